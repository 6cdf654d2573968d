"""Deletes calls with everything that belongs to them: the rows of every table that has a `call_id`."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import text
from sqlmodel import col, delete, select

from voiceflow.store.call_tables import CallRow
from voiceflow.store.database import Database, Session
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
