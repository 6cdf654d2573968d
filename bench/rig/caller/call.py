"""One scripted call: listen, speak the next turn, and note when everything happened."""

import asyncio
import time
from dataclasses import dataclass, field
from itertools import cycle, pairwise

import aiohttp

from ..audio import RATE
from ..scenario import Scenario, Turn
from ..standins.common import sleep_until
from . import hearing
from .dial import DialError, Target, dial, signature
from .line import Line, line_noise
from .playout import Playout
from .street import COUGH, Street

_THINK_S = 0.5  # between the end of an answer and the caller's next words
_GIVE_UP_S = 6.0  # of silence without the right answer
_TURN_LIMIT_S = 20.0
_HANG_UP_WAIT_S = 4.0
_NOISE_AFTER_S = 1.2  # into an answer


@dataclass(frozen=True)
class Spoken:
    turn: Turn
    start: float
    end: float


@dataclass
class Record:
    started: float
    ended: float = 0.0
    spoken: list[Spoken] = field(default_factory=list)
    playout: Playout = field(default_factory=Playout)
    noises: dict[int, float] = field(default_factory=dict)  # turn index -> when a noise began during its answer
    lateness: list[float] = field(default_factory=list)
    agent_hung_up: bool = False
    error: str = ""


def _speak(line: Line, scenario: Scenario, turn: Turn) -> Spoken:
    speech = b"".join(line_noise(i) for i in range(turn.pause_ms // 20)).join(scenario.speech(turn))
    start = line.say(speech)
    return Spoken(turn, start, start + len(speech) / RATE)


async def _listen(line: Line, answer: str, since: float, barge_in_s: float, may_resume: bool = False) -> None:
    """Return when it is time for the caller to speak again."""
    await sleep_until(since)
    while not line.ended and (now := time.monotonic()) < since + _TURN_LIMIT_S:
        letters = line.playout.letters(since - 0.5, now)
        quiet = now - max(since, letters[-1].end if letters else since)
        match = hearing.find(letters, answer, may_resume)
        if match and barge_in_s:
            await sleep_until(match.start + barge_in_s)
            return
        if quiet >= (_THINK_S if match and match.whole else _GIVE_UP_S):
            return
        await asyncio.sleep(0.15)


def _noises(scenario: Scenario) -> dict[int, bytes]:
    """A murmur or a cough, in turn, during every other answer that the caller hears out."""
    heard_out = [turn.index for turn, following in pairwise(scenario.turns) if not following.barge_in_ms]
    return dict(zip(heard_out[1::2], cycle([scenario.murmur_file.read_bytes(), COUGH])))


async def _converse(line: Line, scenario: Scenario, record: Record, noises: dict[int, bytes]) -> None:
    answer, since = scenario.greeting, time.monotonic()
    for turn in scenario.turns:
        await _listen(line, answer, since, turn.barge_in_ms / 1000, turn.index - 1 in noises)
        if line.ended:
            return
        for digit in turn.keys:
            await line.press(digit)
        record.spoken.append(_speak(line, scenario, turn))
        answer, since = turn.answer, record.spoken[-1].end
        if turn.index in noises:
            await _listen(line, answer, since, _NOISE_AFTER_S)
            record.noises[turn.index] = line.say(noises[turn.index])
    await _listen(line, answer, since, 0)


async def _end_on_rest_hang_up(http: aiohttp.ClientSession, url: str, line: Line) -> None:
    async with http.get(url, timeout=aiohttp.ClientTimeout()):
        line.end()


async def place(http: aiohttp.ClientSession, scenario: Scenario, target: Target, twilio_url: str, hard: bool) -> Record:
    record = Record(started=time.monotonic())
    try:
        call = await dial(http, target)
        async with http.ws_connect(call.url, headers=signature(call.url, {})) as socket:
            line = Line(socket, call, Street(time.monotonic()) if hard else None)
            record.playout, record.lateness = line.playout, line.lateness
            carrier = asyncio.create_task(line.run())
            watcher = asyncio.create_task(_end_on_rest_hang_up(http, f"{twilio_url}/rig/ended/{call.call_sid}", line))
            try:
                await _converse(line, scenario, record, _noises(scenario) if hard else {})
                await asyncio.wait([carrier], timeout=_HANG_UP_WAIT_S)
                record.agent_hung_up = line.ended
            finally:
                line.end()
                watcher.cancel()
                await carrier
    except (aiohttp.ClientError, DialError, ConnectionError, TimeoutError, ValueError, KeyError) as error:
        record.error = f"{type(error).__name__}: {error}"
    record.ended = time.monotonic()
    return record
