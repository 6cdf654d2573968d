"""What tools work with. This one has no database and no phone line; a server's has both."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from voiceflow.engine.inputs import ToolResult
from voiceflow.errors import InputError
from voiceflow.settings import Settings
from voiceflow.tools.connectors import Connector

if TYPE_CHECKING:
    from voiceflow.providers.twilio import Twilio
    from voiceflow.tools.guard import Guard
    from voiceflow.tools.use import ToolUse


@dataclass(frozen=True, slots=True, kw_only=True)
class Transfer:
    number: str
    summary: str | None
    """For a warm transfer: what the recipient hears before taking the call."""
    ring_s: int

    @property
    def request(self) -> dict[str, Any]:
        return {"number": self.number, "warm": self.summary is not None, "summary": self.summary}


class Toolbox:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._guard: Guard | None = None
        self._twilio: Twilio | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._guard:
            await self._guard.close()
        if self._twilio:
            await self._twilio.close()

    # These two import late, so that a chat or a test that sends nothing does not load an HTTP client.
    @property
    def guard(self) -> "Guard":
        from voiceflow.tools.guard import Guard

        self._guard = self._guard or Guard(self.settings.allow_hosts)
        return self._guard

    @property
    def twilio(self) -> "Twilio":
        from voiceflow.providers.twilio import Twilio

        self._twilio = self._twilio or Twilio(self.settings)
        return self._twilio

    async def connector(self, name: str) -> Connector:
        raise InputError(f"the connector {name!r} is kept on a server: test there, or give the tool a mock")

    async def write(
        self, use: "ToolUse", request: dict[str, Any], send: Callable[[], Awaitable[ToolResult]]
    ) -> ToolResult:
        """With no database a call cannot outlive its process, so the executor's own memory of writes is enough."""
        return await send()

    async def stop_calling(self, number: str, added_by: str) -> None:
        raise InputError("the do-not-call list is kept on a server")

    async def transfer(self, use: "ToolUse", transfer: Transfer) -> ToolResult:
        raise InputError("only a phone call can be transferred")

    async def send_digits(self, use: "ToolUse", digits: str) -> ToolResult:
        raise InputError("keys can be pressed only on a phone call")
