"""What the executor asks its driver to do. Each piece of work has an ID, and its result comes back with it."""

from dataclasses import dataclass
from typing import Any

from voiceflow.engine.requests import DecisionRequest, ReplyRequest
from voiceflow.flow.model import Tool


@dataclass(frozen=True, slots=True)
class Decide:
    id: int
    request: DecisionRequest


@dataclass(frozen=True, slots=True)
class Say:
    id: int
    text: str
    language: str
    words_to_interrupt: int


@dataclass(frozen=True, slots=True)
class Reply:
    """Ask the reply model, and speak its words as they come."""

    id: int
    request: ReplyRequest
    words_to_interrupt: int


@dataclass(frozen=True, slots=True)
class StopSpeaking:
    pass


@dataclass(frozen=True, slots=True)
class RunTool:
    id: int
    tool: Tool
    step: str
    arguments: dict[str, Any]
    """The tool's parameters, checked and normalised."""
    values: dict[str, Any]
    """The value of each name that the tool's templates use, not yet escaped."""


@dataclass(frozen=True, slots=True)
class AskApproval:
    id: int
    step: str
    question: str
    timeout_s: float


@dataclass(frozen=True, slots=True)
class HangUp:
    """The conversation is over, and its last words have played."""

    reason: str


Effect = Decide | Say | Reply | StopSpeaking | RunTool | AskApproval | HangUp
