"""Calls the reference bot and checks that the rig reports what the bot was built to do."""

import asyncio

from aiohttp import web

from . import reference_bot, tones
from .caller.dial import Target
from .measure import Result, is_clean, measure
from .reference_bot import Behaviour
from .scenario import Scenario
from .standins import server
from .standins.common import World

_TOLERANCE_MS = 25


def _faulty(scenario: Scenario) -> Behaviour:
    turns = scenario.turns
    plain = [t.index + 1 for t in turns[:-1] if not (t.misheard or t.pause_ms or turns[t.index + 1].barge_in_ms)]
    wrong = next(t.index + 1 for t in turns if t.mishear(t.answer) != t.answer)
    cut_in = next(t.index + 1 for t in turns if t.pause_ms)
    return Behaviour(1000, wrong=wrong, missing=plain[0], filler=plain[1], gap=plain[2], cut_in=cut_in)


def _checks(good: Result, bad: Result, faults: Behaviour) -> list[tuple[str, object, object]]:
    """(name, measured, expected). Floats are times and get a tolerance."""
    waits, turns = [score["wait_ms"] or 0 for score in good["turns"][0][1:]], bad["turns"][0]
    filler_ms = 1000 * tones.CHAR_S * len(reference_bot.FILLER)
    return [
        ("shortest wait", min(waits), float(Behaviour.wait_ms)),
        ("longest wait", max(waits), float(Behaviour.wait_ms)),
        ("greeting delay", good["greeting_ms"]["p50"], float(reference_bot.GREETING_MS)),
        ("barge-in stop", good["barge_in_stop_ms"]["p50"], float(reference_bot.BARGE_IN_MS)),
        ("a good call is clean", is_clean(good) and not good["cut_ins"], True),
        ("hang-up after the closing mark", good["agent_hung_up"], 1),
        ("a slower bot's wait", bad["wait_ms"]["all"]["p50"], float(faults.wait_ms)),
        ("filler does not stop the clock", turns[faults.filler]["wait_ms"], faults.wait_ms + filler_ms),
        ("one wrong word", [s["turn"] for s in turns if s["verdict"] == "wrong"], [faults.wrong]),
        ("missing answer", [s["turn"] for s in turns if s["verdict"] == "missing"], [faults.missing]),
        ("playout gap", [s["turn"] for s in turns if s["gaps"]], [faults.gap]),
        ("cut-in", [s["turn"] for s in turns if s["cut_in"]], [faults.cut_in]),
    ]


def _agrees(measured: object, expected: object) -> bool:
    if isinstance(expected, float) and isinstance(measured, int):
        return abs(measured - expected) <= _TOLERANCE_MS
    return measured == expected


async def run(scenario: Scenario) -> bool:
    behaviours = {"good": Behaviour(), "bad": _faulty(scenario)}
    runner = web.AppRunner(reference_bot.application(scenario, behaviours), access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, server.HOST, 0).start()
        webhook = f"http://{server.HOST}:{runner.addresses[0][1]}/twilio/voice"
        async with server.serve(World(scenario)) as settings:
            runs = (measure(scenario, Target(webhook, to=to), settings["TWILIO_BASE_URL"]) for to in behaviours)
            good, bad = await asyncio.gather(*runs)
    finally:
        await runner.cleanup()
    checks = _checks(good, bad, behaviours["bad"])
    for name, measured, expected in checks:
        print(f"{'ok' if _agrees(measured, expected) else 'FAILED':<8}{name}: measured {measured}, expected {expected}")
    return all(_agrees(measured, expected) for _, measured, expected in checks)
