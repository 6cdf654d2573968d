"""Reading a quiet caller's audio three frames at a time.

Waking for a frame costs more CPU than the frame does, and a caller is quiet for most of a call. The voice detector
needs three frames to report a start, and gathering ends with the first sound, so no interruption is noticed later.
"""

import asyncio
import socket
from contextlib import suppress

_FRAMES = 2.5
_STALLED_S = 0.3


class Gathering:
    def __init__(self, transport: asyncio.Transport | None) -> None:
        self._transport = transport
        self._watch: asyncio.TimerHandle | None = None
        self._audio_came = False

    def frame_came(self, size: int, *, quiet: bool) -> None:
        self._audio_came = True
        if not quiet:
            self.stop()
        elif self._watch is None:
            self._wake_at(int(size * _FRAMES))
            self._watch_later()

    def stop(self) -> None:
        if self._watch:
            self._watch.cancel()
            self._watch = None
            self._wake_at(1)

    def _watch_later(self) -> None:
        self._audio_came = False
        self._watch = asyncio.get_running_loop().call_later(_STALLED_S, self._look)

    def _look(self) -> None:
        """If audio stops coming, a mark or a key must not wait behind it."""
        if self._audio_came:
            self._watch_later()
        else:
            self.stop()

    def _wake_at(self, unread_bytes: int) -> None:
        if self._transport is None or self._transport.is_closing():
            return
        with suppress(OSError):  # Windows has no such option.
            self._transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, unread_bytes)
