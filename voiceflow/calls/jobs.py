"""Work that has no effect on the world, so it can be begun early and thrown away. The driver fills these in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from voiceflow_media.playout import Clip

from voiceflow.engine.effects import AskApproval, RunTool
from voiceflow.engine.record import Passage, Usage
from voiceflow.engine.requests import Decision, DecisionRequest, ReplyRequest, ToolRequest
from voiceflow.providers.shortcuts import guess


@dataclass(eq=False)
class DecisionJob:
    request: DecisionRequest
    decision: Decision | None = None
    """The choice and its values at first; the same with its reasoning once `done`."""
    done: bool = False
    failure: str | None = None
    used: bool = False
    usage: Usage = field(default_factory=Usage)

    @cached_property
    def guess(self) -> Decision | None:
        """A cheap, unsure answer, good for nothing but choosing what to prepare."""
        return guess(self.request)


@dataclass(slots=True, eq=False)
class ReplyJob:
    request: ReplyRequest
    text: str = ""
    pieces: list[str] = field(default_factory=list)
    """The text so far, in whole clauses and sentences."""
    tool_requests: list[ToolRequest] = field(default_factory=list)
    sources: tuple[Passage, ...] = ()
    no_model: bool = False
    done: bool = False
    failure: str | None = None
    used: bool = False
    usage: Usage = field(default_factory=Usage)


Job = DecisionJob | ReplyJob | Clip


class Workers(Protocol):
    """A session's hands. No method waits, and none calls back before it has returned."""

    def start_job(self, job: Job) -> None: ...

    def drop_job(self, job: Job) -> None:
        """The job is no longer needed, whether or not it has finished."""

    def perform(self, effect: RunTool | AskApproval) -> None: ...
