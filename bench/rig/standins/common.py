"""The delays, credentials and state that all stand-ins share."""

import asyncio
import random
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from ..scenario import Scenario
from .model import Answer, Prompt

HANDSHAKE_S = 0.100
STT_LAG_S = 0.150
STT_INTERIM_S = 0.250
TTS_FIRST_AUDIO_S = 0.150
TTS_SPEED = 4.0
LLM_FIRST_TOKEN_S = 0.350
LLM_TOKENS_PER_S = 80.0
LLM_REASONING_S = 1.0

_JITTER = 0.15
_SLOW_SHARE = 0.04
_CONCURRENCY = {"listen": 150, "speak_socket": 45, "speak_rest": 15}

ACCOUNT_SID = "AC" + "0" * 32
AUTH_TOKEN = "rig-twilio-token"


@dataclass
class World:
    """How the stand-ins behave, and what they were asked."""

    scenario: Scenario
    hard: bool = False
    """Jitter, a slow tail, and a recogniser that has to listen through noise."""
    limits: bool = False
    """Deepgram's concurrency and flush limits."""
    counts: Counter[str] = field(default_factory=Counter)
    in_use: Counter[str] = field(default_factory=Counter)

    # The rest is for tests; the command line sets none of it.
    delay_scale: float = 1.0
    script: Callable[[Prompt], Answer] | None = None
    models: list[str] = field(default_factory=list)
    language: str | None = None
    """What a multilingual recogniser says that it heard."""
    faults: defaultdict[str, deque[str]] = field(default_factory=lambda: defaultdict(deque))
    """By service (`model`, `listen`, `speak_socket`, `speak_rest`): each request takes the next one."""
    requests: defaultdict[str, deque[Any]] = field(default_factory=lambda: defaultdict(lambda: deque(maxlen=200)))
    _random: random.Random = field(default_factory=lambda: random.Random(1))

    def delay(self, usual_s: float) -> float:
        """On the hard rig, never less than usual: 15% more on average, and one time in 25 two to four times as much."""
        if self.hard:
            slow = self._random.random() < _SLOW_SHARE
            usual_s *= self._random.uniform(2, 4) if slow else 1 + self._random.expovariate(1 / _JITTER)
        return usual_s * self.delay_scale

    def next_fault(self, service: str) -> str:
        """A fault that is a number is raised as that HTTP status; the service acts out any other."""
        fault = self.faults[service].popleft() if self.faults[service] else ""
        if fault.isdigit():
            raise Refusal(int(fault), "refused on purpose")
        return fault

    @contextmanager
    def slot(self, service: str) -> Iterator[None]:
        if self.limits and self.in_use[service] >= _CONCURRENCY[service]:
            self.counts["over_limit"] += 1
            raise Refusal(429, "too many requests at once")
        self.in_use[service] += 1
        try:
            yield
        finally:
            self.in_use[service] -= 1


class Refusal(Exception):
    """Answered as an error in OpenAI's shape."""

    def __init__(self, status: int, message: str, param: str | None = None) -> None:
        self.status, self.body = status, {"error": {"message": message, "param": param}}


WORLD = web.AppKey("world", World)


async def sleep_until(moment: float) -> None:
    await asyncio.sleep(max(0.0, moment - time.monotonic()))


def audio_format(request: web.Request, default_encoding: str, default_rate: int) -> tuple[str, int]:
    encoding = request.query.get("encoding", default_encoding)
    if encoding not in ("mulaw", "linear16"):
        raise web.HTTPBadRequest(text="the stand-in needs encoding=mulaw or encoding=linear16")
    return encoding, int(request.query.get("sample_rate", 8000 if encoding == "mulaw" else default_rate))
