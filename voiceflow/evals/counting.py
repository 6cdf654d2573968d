"""Adds ended calls to the totals of their agent, revision and day, each exactly once."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime

from sqlalchemy import text
from sqlmodel import col, select, update

from voiceflow.evals.tally import Tally
from voiceflow.store.call_tables import CallBodyRow
from voiceflow.store.database import Database
from voiceflow.store.tallies import EndedCallRow, TallyRow

TESTS = 0
"""The revision under which tests are counted."""
ALL_TIME = date(1970, 1, 1)
"""The day under which a revision's calls are counted once more, so that its whole life is one row."""
BATCH = 200


async def count_ended_calls(database: Database) -> bool:
    """One batch. False if there was nothing to do."""
    if not await database.peek("SELECT 1 FROM ended_calls WHERE NOT counted LIMIT 1"):
        return False
    waiting = select(EndedCallRow.call_id).where(text("NOT counted")).limit(BATCH).with_for_update(skip_locked=True)
    async with database.write() as session:
        call_ids = (await session.exec(waiting)).all()
        records = (await session.exec(select(CallBodyRow.record).where(col(CallBodyRow.call_id).in_(call_ids)))).all()
        # In one order on every node, so that two batches cannot deadlock.
        for (agent_id, revision, day), fresh in sorted((await asyncio.to_thread(_tallies, records)).items()):
            key = {"agent_id": agent_id, "revision": revision, "day": day}
            await session.exec(database.insert(TallyRow).values(counts={}, examples={}, **key).on_conflict_do_nothing())
            row, total = await session.get_one(TallyRow, key, with_for_update=True), Tally()
            total.add(row.counts, row.examples)
            total.add(fresh.counts, fresh.examples)
            row.counts, row.examples = dict(total.counts), total.examples
        await session.exec(update(EndedCallRow).where(col(EndedCallRow.call_id).in_(call_ids)).values(counted=True))
    return bool(call_ids)


def _tallies(stored: Sequence[str]) -> dict[tuple[str, int, date], Tally]:
    tallies: dict[tuple[str, int, date], Tally] = defaultdict(Tally)
    for record in sorted(map(json.loads, stored), key=lambda record: record["started_at"]):
        if record["agent_id"]:
            revision = TESTS if record["test"] else record["revision"] or TESTS
            day = datetime.fromisoformat(record["started_at"]).astimezone(UTC).date()
            call = Tally.of_call(record)
            for period in {day, ALL_TIME}:
                tallies[record["agent_id"], revision, period].add(call.counts, call.examples)
    return tallies
