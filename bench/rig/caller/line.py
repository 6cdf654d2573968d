"""One Twilio media stream: 20 ms frames out in real time, the agent's audio in."""

import asyncio
import json
import time
import uuid
from base64 import b64decode, b64encode
from collections import deque
from contextlib import suppress
from itertools import count

import aiohttp
import numpy as np

from .. import audio
from ..audio import FRAME, FRAME_S
from ..standins.common import ACCOUNT_SID, sleep_until
from .dial import Dialled
from .playout import Playout
from .street import Street

_NOISE = audio.to_mulaw(np.random.default_rng(1).normal(0, 25, 50 * FRAME).astype(np.float32))


def line_noise(index: int) -> bytes:
    """A frame of a quiet line, about -62 dBFS."""
    return _NOISE[index % 50 * FRAME :][:FRAME]


class Line:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, call: Dialled, street: Street | None = None) -> None:
        self._socket, self._call, self._street = socket, call, street
        self._stream_sid = f"MZ{uuid.uuid4().hex}"
        self._sequence = count(1)
        self._speech: deque[bytes] = deque()
        self._next_frame_start = time.monotonic()
        self.playout = Playout()
        self.ended = False
        self.lateness: list[float] = []  # how far behind schedule each frame left

    def say(self, mulaw: bytes) -> float:
        """Queue whole frames of speech and return the moment they begin."""
        start = self._next_frame_start + len(self._speech) * FRAME_S
        self._speech.extend(mulaw[i : i + FRAME] for i in range(0, len(mulaw), FRAME))
        return start

    async def press(self, digit: str) -> None:
        await self._send("dtmf", {"track": "inbound_track", "digit": digit})

    def end(self) -> None:
        """The call is over; audio that has not played yet is lost."""
        if not self.ended:
            self.ended = True
            self.playout.clear(time.monotonic())

    async def run(self) -> None:
        """Carry audio both ways until the call ends."""
        receiver = asyncio.create_task(self._receive())
        try:
            with suppress(ConnectionError):
                await self._start()
                await self._transmit()
                await self._send("stop", {"accountSid": ACCOUNT_SID, "callSid": self._call.call_sid})
        finally:
            self.end()
            receiver.cancel()
        with suppress(asyncio.CancelledError):
            await receiver

    async def _start(self) -> None:
        await self._socket.send_json({"event": "connected", "protocol": "Call", "version": "1.0.0"})
        details = {
            "accountSid": ACCOUNT_SID,
            "callSid": self._call.call_sid,
            "streamSid": self._stream_sid,
            "tracks": ["inbound"],
            "customParameters": self._call.parameters,
            "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": audio.RATE, "channels": 1},
        }
        await self._send("start", details)

    async def _transmit(self) -> None:
        """A frame leaves once its 20 ms have been spoken."""
        for index in count():
            frame = self._speech.popleft() if self._speech else line_noise(index)
            if self._street:
                frame = self._street.mix(frame, self._next_frame_start)
            self._next_frame_start += FRAME_S
            await sleep_until(self._next_frame_start)
            if self.ended:
                return
            now = time.monotonic()
            self.lateness.append(now - self._next_frame_start)
            media = {"track": "inbound", "chunk": str(index + 1), "timestamp": str(index * 20)}
            await self._send("media", {**media, "payload": b64encode(frame).decode()})
            for name in self.playout.played_marks(now):
                await self._send("mark", {"name": name})

    async def _receive(self) -> None:
        try:
            async for raw in self._socket:
                message = json.loads(raw.data) if raw.type is aiohttp.WSMsgType.TEXT else {}
                if self.ended or message.get("streamSid") != self._stream_sid:
                    continue
                match message.get("event"):
                    case "media":
                        sound = b64decode(message["media"]["payload"])
                        start = self.playout.add(sound, time.monotonic())
                        if self._street:
                            self._street.played(sound, start)
                    case "mark":
                        self.playout.mark(message["mark"]["name"])
                    case "clear":
                        self.playout.clear(time.monotonic())
                        if self._street:
                            self._street.cleared(time.monotonic())
        finally:
            self.end()

    async def _send(self, event: str, body: object) -> None:
        number = str(next(self._sequence))
        await self._socket.send_json(
            {"event": event, "sequenceNumber": number, "streamSid": self._stream_sid, event: body}
        )
