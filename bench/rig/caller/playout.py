"""Twilio's playout buffer: what the caller hears, and when."""

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass

from .. import tones
from ..audio import FRAME, RATE

_BREAK_S = 0.1


@dataclass(frozen=True)
class Letter:
    char: str
    start: float
    end: float


class Playout:
    """Audio plays in arrival order at 8,000 samples a second, starting at once if the buffer is empty."""

    def __init__(self) -> None:
        self._busy_until = 0.0
        self._unread = bytearray()
        self._partial = 0  # samples received of the newest frame
        self._times: list[float] = []  # when each frame starts to play
        self._symbols = ""
        self._marks: deque[tuple[float, str]] = deque()

    def add(self, mulaw: bytes, now: float) -> float:
        """Queue audio and return when it starts to play."""
        start = max(now, self._busy_until)
        self._times += [start + offset / RATE for offset in range(-self._partial % FRAME, len(mulaw), FRAME)]
        self._partial = (self._partial + len(mulaw)) % FRAME
        self._unread += mulaw
        self._busy_until = start + len(mulaw) / RATE
        return start

    def mark(self, name: str) -> None:
        self._marks.append((self._busy_until, name))

    def clear(self, now: float) -> None:
        self._read()
        self._symbols = self._symbols[: self._frames_before(now)]
        del self._times[len(self._symbols) :]
        self._unread.clear()
        self._partial, self._busy_until = 0, min(now, self._busy_until)
        self._marks = deque((now, name) for _, name in self._marks)

    def played_marks(self, now: float) -> list[str]:
        names = []
        while self._marks and self._marks[0][0] <= now:
            names.append(self._marks.popleft()[1])
        return names

    def letters(self, since: float, until: float) -> list[Letter]:
        """The characters played in a span of time, spaces included."""
        first, symbols = self._span(since, until)
        return [self._letter(char, first + start, first + end) for char, start, end in tones.characters(symbols)]

    def sounds(self, since: float, until: float) -> list[float]:
        """The start of every audible frame in a span of time."""
        first, symbols = self._span(since, until)
        return [self._times[i] for i, symbol in enumerate(symbols, first) if symbol != tones.SILENCE]

    def _letter(self, char: str, start: int, end: int) -> Letter:
        """The same tone on both sides of an empty buffer is two letters; the later one counts."""
        times = self._times
        start = next((i for i in range(end - 1, start, -1) if times[i] - times[i - 1] > _BREAK_S), start)
        return Letter(char, times[start], times[end - 1] + FRAME / RATE)

    def _span(self, since: float, until: float) -> tuple[int, str]:
        self._read()
        first = self._frames_before(since)
        return first, self._symbols[first : self._frames_before(until)]

    def _frames_before(self, moment: float) -> int:
        return bisect_left(self._times, moment)

    def _read(self) -> None:
        if whole := len(self._unread) // FRAME * FRAME:
            self._symbols += tones.read_frames(self._unread[:whole])
            del self._unread[:whole]
