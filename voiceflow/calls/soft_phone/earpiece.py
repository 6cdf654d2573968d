"""What the far end plays, laid on the call's timeline. It is told the time."""

from collections import deque

import numpy as np
from voiceflow_media.codecs import decode, silence
from voiceflow_media.formats import PHONE

_AUDIBLE = 0.01


class Earpiece:
    def __init__(self) -> None:
        self._timeline = bytearray()
        self._marks: deque[tuple[int, str]] = deque()

    @property
    def busy_until_ms(self) -> int:
        return len(self._timeline) // PHONE.bytes_per_ms

    def play(self, audio: bytes, now_ms: int) -> None:
        self._timeline += silence(max(now_ms - self.busy_until_ms, 0), PHONE) + audio

    def mark(self, name: str) -> None:
        self._marks.append((self.busy_until_ms, name))

    def clear(self, now_ms: int) -> None:
        """As at Twilio, the marks behind the dropped audio are echoed like played ones."""
        del self._timeline[now_ms * PHONE.bytes_per_ms :]
        self._marks = deque((0, name) for _, name in self._marks)

    def marks_reached(self, now_ms: int) -> list[str]:
        reached = []
        while self._marks and self._marks[0][0] <= now_ms:
            reached.append(self._marks.popleft()[1])
        return reached

    def heard(self, from_ms: int, until_ms: int) -> bytes:
        return bytes(self._timeline[from_ms * PHONE.bytes_per_ms : until_ms * PHONE.bytes_per_ms])

    def first_sound_ms(self, from_ms: int) -> int | None:
        audible = np.abs(decode(self.heard(from_ms, self.busy_until_ms), PHONE)) > _AUDIBLE
        return from_ms + int(audible.argmax()) // PHONE.bytes_per_ms if audible.any() else None
