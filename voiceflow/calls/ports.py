"""What the driver needs from the world. The server, the command line and the test runner each supply their own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from voiceflow.engine.effects import AskApproval, RunTool
from voiceflow.engine.inputs import ApprovalEnded, ToolResult
from voiceflow.engine.record import CallRecord, Passage
from voiceflow.flow.model import Agent, Knowledge
from voiceflow.providers.protocols import Providers


@dataclass(frozen=True, slots=True, kw_only=True)
class CallSetup:
    agent: Agent
    record: CallRecord
    """With its ID, channel, numbers, variables, start time and the call's own time zone, if it has one."""
    workspace_variables: dict[str, Any] = field(default_factory=dict)
    workspace_timezone: str | None = None
    fallback_number: str | None = None
    checkpoint: dict[str, Any] | None = None
    """From `Call.checkpoint()`: carry on from there, with `record` as it was saved then."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Services:
    providers: Providers
    run_tool: Callable[[RunTool, CallRecord], Awaitable[ToolResult]]
    """Has its own deadline. Never cancelled for a write: a call's end waits for the result."""
    ask_approval: Callable[[AskApproval, CallRecord], Awaitable[ApprovalEnded | None]]
    """Waits for the outcome, `expired` included, and is cancelled if the call moves on. None: a test stops here."""
    look_up: Callable[[Agent, Knowledge, str], Awaitable[tuple[Passage, ...]]]
    """The passages that fit the caller's words; none if too little does."""
