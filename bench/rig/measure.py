"""Running a batch of calls and summing up the result."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import aiohttp
import numpy as np

from .caller.call import Record, place
from .caller.dial import Target
from .scenario import Scenario
from .score import TurnScore, score_call
from .usage import Usage

Result = dict[str, Any]

KINDS = ("fixed", "rule", "ai", "stay")
RAMP_S = 10.0
_WAIT_ALLOWANCE = 1.2
_RIG_LATE_MS = 20


def _spread(values: Iterable[float | None]) -> Result:
    known = [value for value in values if value is not None]
    p50, p95 = (round(float(p)) for p in np.percentile(known, [50, 95])) if known else (None, None)
    return {"mean": round(float(np.mean(known))) if known else None, "p50": p50, "p95": p95, "n": len(known)}


def _quality(scores: list[TurnScore]) -> Result:
    turns = [score for score in scores if score.turn]
    by_kind = {kind: _spread(s.wait_ms for s in turns if s.kind == kind) for kind in KINDS}
    return {
        "wait_ms": {"all": _spread(s.wait_ms for s in turns), **by_kind},
        "greeting_ms": _spread(s.wait_ms for s in scores if not s.turn),
        "barge_in_stop_ms": _spread(s.barge_in_stop_ms for s in turns),
        "held_ms": _spread(s.held_ms for s in turns),
        "answers": len(scores),
        "wrong": sum(s.verdict == "wrong" for s in scores),
        "missing": sum(s.verdict == "missing" for s in scores),
        "gaps": sum(s.gaps for s in scores),
        "cut_ins": sum(s.cut_in for s in turns),
        "paused_turns": sum(s.paused for s in turns),
    }


async def _stats(http: aiohttp.ClientSession, twilio_url: str) -> Any:
    async with http.get(f"{twilio_url}/rig/stats") as response:
        return await response.json()


async def measure(
    scenario: Scenario, target: Target, twilio_url: str, calls: int = 1, repeat: int = 1, pid: int | None = None
) -> Result:
    """Run `calls` lines at once, started over `RAMP_S`, with `repeat` calls in a row on each."""
    timeout = aiohttp.ClientTimeout(total=15)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=timeout) as http:

        async def line(index: int) -> list[Record]:
            await asyncio.sleep(index * RAMP_S / calls)
            return [await place(http, scenario, target, twilio_url, before["hard"]) for _ in range(repeat)]

        before = await _stats(http, twilio_url)
        if before["scenario"] != scenario.name:
            raise ValueError(f"the stand-ins are running scenario {before['scenario']!r}, not {scenario.name!r}")
        server = Usage(pid) if pid else None
        caller, standins = Usage(os.getpid(), children=False), Usage(before["pid"], children=False)
        watcher = asyncio.create_task(server.watch()) if server else None
        started = time.monotonic()
        records = [record for batch in await asyncio.gather(*map(line, range(calls))) for record in batch]
        elapsed = time.monotonic() - started
        counts = Counter((await _stats(http, twilio_url))["counts"]) - Counter(before["counts"])
        if watcher:
            watcher.cancel()

    late = [1000 * late for record in records for late in record.lateness] or [0.0]
    rig = {
        "caller_cores": round(caller.cpu_seconds() / elapsed, 3),
        "standins_cores": round(standins.cpu_seconds() / elapsed, 3),
        "frame_late_p99_ms": round(float(np.percentile(late, 99)), 1),
        "frame_late_max_ms": round(max(late), 1),
    }
    call_seconds = sum(record.ended - record.started for record in records)
    cost = server and {
        "cpu_s_per_call_s": round(server.cpu_seconds() / call_seconds, 4),
        "idle_rss_mb": round(server.idle_rss / 2**20, 1),
        "peak_rss_mb": round(server.peak_rss / 2**20, 1),
    }
    scores = [score_call(scenario, record) for record in records]
    turns = max(1, sum(len(record.spoken) for record in records))
    return {
        "scenario": scenario.name,
        "hard": before["hard"],
        "concurrent": calls,
        "calls": len(records),
        "call_seconds": round(call_seconds, 1),
        **_quality([score for call in scores for score in call]),
        "agent_hung_up": sum(record.agent_hung_up for record in records),
        "errors": [record.error for record in records if record.error],
        "per_turn": {k: round(counts[f"llm_{k}"] / turns, 2) for k in ("requests", "input_tokens", "output_tokens")},
        "per_call": {k: round(counts[k] / len(records), 1) for k in ("tts_characters", "connections")},
        "cold_requests": counts["cold_requests"],
        "over_limit": counts["over_limit"],
        "server": cost,
        "rig": {**rig, "overloaded": rig["frame_late_p99_ms"] > _RIG_LATE_MS},
        "turns": [[asdict(score) for score in call] for call in scores],
    }


def is_clean(result: Result) -> bool:
    return not (result["wrong"] or result["missing"] or result["gaps"] or result["errors"])


def holds(result: Result, one_call: Result) -> bool:
    """Whether a load is carried as well as a single call is."""
    p95, limit = result["wait_ms"]["all"]["p95"], one_call["wait_ms"]["all"]["p95"]
    return is_clean(result) and limit is not None and p95 <= _WAIT_ALLOWANCE * limit
