"""What a provider must offer. The driver owns deadlines: it cancels or closes whatever it no longer wants."""

from collections.abc import AsyncGenerator, Callable
from typing import Protocol

from voiceflow.engine.record import Usage
from voiceflow.engine.requests import Decision, DecisionRequest, ReplyRequest, ToolRequest
from voiceflow.flow.model import Agent, ModelChoice
from voiceflow_media.formats import AudioFormat
from voiceflow_media.hearing import Transcript


class ProviderError(Exception):
    """A provider failed. The message is one line for the record, with no secret in it."""


class DecisionModel(Protocol):
    def decide(self, request: DecisionRequest, usage: Usage) -> AsyncGenerator[Decision]:
        """Yield as soon as the choice and its values are known, and once more if the reasoning follows."""


class ReplyModel(Protocol):
    def reply(self, request: ReplyRequest, usage: Usage) -> AsyncGenerator[str | ToolRequest]:
        """Yield text as it is written, then any tool requests."""


class Listener(Protocol):
    """One call's recognition. No method waits: audio sent before the connection is up is kept."""

    def send(self, audio: bytes) -> None: ...

    def voice_started(self, audio_ms: int) -> None: ...

    def voice_paused(self, audio_ms: int) -> None:
        """Settle the words so far, now."""

    def next_turn(self) -> None:
        """Forget the words reported so far, provisional ones included."""

    async def run(self, report: Callable[[Transcript], None]) -> None:
        """Connect and report until cancelled. Reconnects a bounded number of times, then raises `ProviderError`."""


class Recogniser(Protocol):
    def listen(self, agent: Agent, audio_format: AudioFormat, usage: Usage) -> Listener: ...


class Voice(Protocol):
    name: str
    """Provider and voice: with the text and the format, it identifies a piece of audio."""

    def speak(self, text: str, audio_format: AudioFormat, usage: Usage) -> AsyncGenerator[bytes]: ...


class Providers(Protocol):
    """Picks a provider from the agent's choice and the server's keys. Picking is cheap and loads nothing."""

    def decision_model(self, choice: ModelChoice) -> DecisionModel: ...

    def reply_model(self, choice: ModelChoice) -> ReplyModel | None: ...

    def recogniser(self, agent: Agent) -> Recogniser: ...

    def voice(self, agent: Agent, language: str) -> Voice: ...

    async def prepare(self, agent: Agent, *, audio: bool) -> None:
        """Download, load and warm what this agent needs, so that no turn's deadline pays for it. Cheap once done."""

    async def close(self) -> None: ...
