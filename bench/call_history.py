"""Times the call list, its filters, search and CSV over HTTP, on a store of many calls.

python -m bench.call_history [--calls 100000] [--postgres]
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from pathlib import Path

from sqlalchemy import text

from tests.support.live import front_desk
from tests.support.postgres import shared_postgres
from tests.support.server import ADMIN_KEY, Client, IsolatedSettings, running_server
from voiceflow.calls.call_state import CallState
from voiceflow.context import Context
from voiceflow.engine.record import CallRecord, DecisionEntry, TranscriptEntry
from voiceflow.flow.model import Agent
from voiceflow.store.call_writes import write_calls
from voiceflow.store.rows import now

_WORDS = [f"word{number}" for number in range(5000)]
_WEIGHTS = [1 / rank for rank in range(1, 5001)]
_QUERIES = (
    "",
    "agent_id=agent_3",
    "status=failed",
    "status=busy",
    "channel=phone&test=true",
    "until={long_ago}",
    "since={long_ago}",
    "number=%2B12020000007",
    "step=day",
    "q=hello",
    "q=word4000",
    "q=word1+word2&agent_id=agent_3",
    "q=hello&status=busy",
    "q=nowhere",
)


async def store(context: Context, agent: Agent, records: Iterable[CallRecord]) -> None:
    snapshots = (CallState.new(record, agent).snapshot(context.secrets.cipher) for record in records)
    while batch := list(islice(snapshots, 1000)):
        async with context.database.write() as session:
            await write_calls(session, batch)


async def fill(context: Context, count: int) -> None:
    """Eight turns a call. Every call has `hello`, and other words are as uneven as in speech."""
    choose, agent, first = random.Random(1), Agent.model_validate(front_desk()), now() - timedelta(minutes=count)
    lines = [" ".join(choose.choices(_WORDS, _WEIGHTS, k=8)) for _ in range(20_000)]
    entries = [TranscriptEntry(role="caller", text=f"hello {line}", step="day", at_ms=0) for line in lines]
    moves = [DecisionEntry(from_step="a", to_step="b", changed_step=True, reasoning=lines[0], turn=1, decided_by="ai")]

    def record(number: int) -> CallRecord:
        return CallRecord(
            id=f"call_{choose.getrandbits(96):024x}",
            agent_id=f"agent_{number % 10}",
            revision=1,
            channel="phone",
            from_number=f"+1202{number:07}",
            status="completed" if number % 50 else "failed",
            started_at=first + timedelta(minutes=number),
            ended_at=first + timedelta(minutes=number + 1),
            step_path=["name", "day"],
            transcript=choose.choices(entries, k=16),
            decisions=moves * 8,
        )

    await store(context, agent, map(record, range(count)))
    if context.database.is_postgres:  # as autovacuum would have by now
        async with context.database.read() as session:
            await (await session.connection()).execute(text("VACUUM ANALYZE"))


async def timed_ms(node: Client, path: str, *, whole: bool = True) -> float:
    began_s = time.perf_counter()
    async with node.http.get(node.url + path, headers={"Authorization": f"Bearer {ADMIN_KEY}"}) as response:
        response.raise_for_status()
        await (response.read() if whole else response.content.readexactly(10_000))
    return (time.perf_counter() - began_s) * 1000


async def measure(folder: str, count: int, postgres: bool) -> None:
    url = await shared_postgres().new_database() if postgres else None
    async with running_server(IsolatedSettings(data_dir=Path(folder), database_url=url, admin_key=ADMIN_KEY)) as node:
        await fill(node.context, count)
        long_ago = (now() - timedelta(minutes=count * 0.9)).date().isoformat()
        for query in _QUERIES:
            path = f"/api/calls?{query.format(long_ago=long_ago)}"
            began_s = time.process_time()
            median_ms = statistics.median([await timed_ms(node, path) for _ in range(7)])
            print(f"{median_ms:8.1f} ms  ({(time.process_time() - began_s) / 7 * 1000:5.1f} ms of CPU here)  {path}")
        print(f"{await timed_ms(node, '/api/calls.csv', whole=False):8.1f} ms  CSV, first rows")
        print(f"{await timed_ms(node, '/api/calls.csv?agent_id=agent_3'):8.1f} ms  CSV, {count // 10} calls")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--postgres", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(folder, arguments.calls, arguments.postgres))


if __name__ == "__main__":
    main()
