"""A test call through the real audio path, in real time: a voice speaks for the caller, and the agent must hear it."""

import asyncio
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self

from voiceflow_media.codecs import silence
from voiceflow_media.formats import PHONE

from voiceflow.calls.ports import CallSetup, Services
from voiceflow.calls.soft_phone.earpiece import Earpiece
from voiceflow.calls.voice_call import VoiceCall
from voiceflow.engine.inputs import CallerSaid
from voiceflow.engine.state import Phase
from voiceflow.errors import InputError
from voiceflow.providers.protocols import ProviderError

_FRAME_MS = 20
_FRAME = silence(_FRAME_MS, PHONE)
_PAUSE_MS = 400
"""How long the agent has been quiet before the caller speaks."""
_UNHEARD_MS = 6000
_LONGEST_TURN_MS = 120_000


class _Line:
    format = PHONE

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._opened_at = self._loop.time()
        self.earpiece = Earpiece()

    @property
    def now_ms(self) -> int:
        return round((self._loop.time() - self._opened_at) * 1000)

    def play(self, audio: bytes) -> None:
        self.earpiece.play(audio, self.now_ms)

    def mark(self, name: str) -> None:
        self.earpiece.mark(name)

    def clear(self) -> None:
        self.earpiece.clear(self.now_ms)


class SpokenRehearsal(VoiceCall):
    def __init__(self, setup: CallSetup, services: Services) -> None:
        record = replace(setup.record, channel="phone", started_at=datetime.now(UTC))
        super().__init__(replace(setup, record=record), services, PHONE)
        self._line = _Line()
        self._unsaid = bytearray()

    async def __aenter__(self) -> Self:
        self._carrying = asyncio.create_task(self._carry_audio())
        return self

    async def __aexit__(self, *_: Any) -> None:
        self._carrying.cancel()
        self.suspend()
        await self.finished()

    async def start(self) -> None:
        self.connect(self._line)
        await self._until_answered(inputs_before=-1)

    async def take(self, said: CallerSaid) -> None:
        voice, inputs_before = self._services.providers.voice(self.agent, self.agent.languages[0]), self._turns
        try:
            async with aclosing(voice.speak(said.text, PHONE, self.record.usage)) as chunks:
                self._unsaid += b"".join([chunk async for chunk in chunks])
        except ProviderError as error:
            raise InputError(f"the caller has no voice: {error}") from None
        while self._unsaid and not self.ended:
            await asyncio.sleep(_FRAME_MS / 1000)
        await self._until_answered(inputs_before)

    @property
    def _turns(self) -> int:
        return sum(entry.kind == "say" for entry in self.record.inputs)

    async def _until_answered(self, inputs_before: int) -> None:
        line, began_ms = self._line, self._line.now_ms
        while not self.ended and line.now_ms - began_ms < _LONGEST_TURN_MS:
            heard = self._turns > inputs_before or line.now_ms - began_ms > _UNHEARD_MS
            waits = self._conversation.listening or self._conversation.state.phase is Phase.APPROVING
            if heard and waits and line.now_ms > line.earpiece.busy_until_ms + _PAUSE_MS:
                return
            await asyncio.sleep(_FRAME_MS / 1000)

    async def _carry_audio(self) -> None:
        line, sent_ms = self._line, 0
        while not self.ended:
            sent_ms += _FRAME_MS
            await asyncio.sleep((sent_ms - line.now_ms) / 1000)
            self.hear(bytes(self._unsaid[: len(_FRAME)]).ljust(len(_FRAME), _FRAME[:1]))
            del self._unsaid[: len(_FRAME)]
            for name in line.earpiece.marks_reached(line.now_ms):
                self.mark_played(name)
