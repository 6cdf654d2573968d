"""Times one agent's analytics over HTTP, with its calls spread over a year.

python -m bench.analytics_speed [--calls 100000]
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from bench.call_history import store, timed_ms
from tests.support.ordering import order_line
from tests.support.server import ADMIN_KEY, IsolatedSettings, running_server
from voiceflow.context import Context
from voiceflow.engine.record import CallRecord, DecisionEntry, TurnTiming
from voiceflow.evals.counting import count_ended_calls
from voiceflow.flow.model import Agent
from voiceflow.store.rows import new_id, now

_STEPS, _TURNS, _DAYS, _REVISIONS = 30, 6, 365, 12


def record(agent_id: str, share_of_year: float, choose: random.Random) -> CallRecord:
    began, step_path, decisions = now() - timedelta(days=_DAYS * (1 - share_of_year)), ["step0"], []
    for turn in range(1, _TURNS + 1):
        index, at = choose.randrange(4), step_path[-1]
        to = f"step{(int(at[4:]) * 3 + index) % _STEPS}" if index else at
        move = {"from_step": at, "to_step": to, "path": f"{at}/{index}" if index else None, "changed_step": to != at}
        by_model = {"decided_by": "ai" if index else "stay", "decision_model": "any", "confidence": choose.random()}
        decisions.append(DecisionEntry(**move, **by_model, reasoning="", turn=turn))
        step_path += [to] * bool(index)
    return CallRecord(
        id=new_id("call"),
        agent_id=agent_id,
        revision=1 + int(share_of_year * _REVISIONS),
        status="completed",
        end_reason=choose.choice(["completed", "caller_hung_up"]),
        started_at=began,
        ended_at=began,
        step_path=step_path,
        decisions=decisions,
        turns=[TurnTiming(turn=n, caller_waited_ms=int(choose.lognormvariate(6.5, 0.5))) for n in range(_TURNS)],
    )


async def fill_a_year(context: Context, agent_id: str, count: int) -> None:
    choose = random.Random(1)
    records = (record(agent_id, number / count, choose) for number in range(count))
    await store(context, Agent.model_validate(order_line()), records)
    while await count_ended_calls(context.database):
        pass


async def measure(folder: str, count: int) -> None:
    async with running_server(IsolatedSettings(data_dir=Path(folder), admin_key=ADMIN_KEY)) as node:
        agent_id = await node.publish(order_line())
        await fill_a_year(node.context, agent_id, count)
        for query in ("", "?days=30", "?days=365", f"?revision={_REVISIONS}"):
            path = f"/api/agents/{agent_id}/analytics{query}"
            calls, began_s = (await node.get(path))["calls"], time.process_time()
            median_ms = statistics.median([await timed_ms(node, path) for _ in range(7)])
            cpu_ms = (time.process_time() - began_s) / 7 * 1000
            print(f"{median_ms:6.1f} ms  ({cpu_ms:5.1f} ms of CPU)  {calls} calls  analytics{query}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(folder, parser.parse_args().calls))


if __name__ == "__main__":
    main()
