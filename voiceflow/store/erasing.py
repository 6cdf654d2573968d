"""Deletes calls with everything that belongs to them: the rows of every table that has a `call_id`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import text
from sqlmodel import col, delete, exists, select

from voiceflow.store.call_tables import CallRow
from voiceflow.store.database import Database, Session
from voiceflow.store.outbound import ContactRow
from voiceflow.store.rows import all_tables

_BATCH = 200
"""Calls in progress get the database between two batches."""


async def delete_calls(session: Session, call_ids: Sequence[str]) -> None:
    for table in all_tables().tables.values():
        if "call_id" in table.c:
            await session.exec(delete(table).where(table.c.call_id.in_(call_ids)))
    await session.exec(delete(CallRow).where(col(CallRow.id).in_(call_ids)))


async def delete_calls_where(database: Database, *conditions: Any) -> int:
    deleted = 0
    while True:
        async with database.write() as session:
            call_ids = (await session.exec(select(CallRow.id).where(*conditions).limit(_BATCH))).all()
            if not call_ids:
                return deleted
            await delete_calls(session, call_ids)
        deleted += len(call_ids)


async def delete_finished_contacts(database: Database, before: datetime) -> int:
    """Each goes with its last call or, if it was never rung, by the time of its upload."""
    finished = select(ContactRow.id).where(
        col(ContactRow.status).not_in(("waiting", "calling")),
        col(ContactRow.due_at) < before,
        ~exists().where(col(CallRow.id) == ContactRow.last_call_id),
    )
    deleted, last_id = 0, 0
    while True:
        # Finding them may scan every contact, so it takes no write lock.
        following = finished.where(col(ContactRow.id) > last_id).order_by(col(ContactRow.id))
        async with database.read() as session:
            ids = (await session.exec(following.limit(_BATCH))).all()
        if not ids:
            return deleted
        async with database.write() as session:
            still_finished = finished.where(col(ContactRow.id).in_(ids)).correlate(None)
            await session.exec(delete(ContactRow).where(col(ContactRow.id).in_(still_finished)))
        deleted, last_id = deleted + len(ids), ids[-1] or 0


async def delete_mentions(session: Session, number: str) -> None:
    """The rows that hold the number in a column marked `erase`, such as a campaign's contacts."""
    for table in all_tables().tables.values():
        for column in table.c:
            if column.info.get("erase"):
                await session.exec(delete(table).where(column == number))


async def purge_search_index(database: Database) -> None:
    """SQLite's index keeps deleted words until it is next merged."""
    if not database.is_postgres:
        async with database.write() as session:
            merge = text("INSERT INTO call_words_index (call_words_index) VALUES ('optimize')")
            await (await session.connection()).execute(merge)
