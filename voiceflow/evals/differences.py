"""Where a replay first parts from the recorded call: in a decision, a tool call or the ending, never in wording."""

import json
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from voiceflow.engine.record import CallRecord, DecisionEntry, ToolCallEntry
from voiceflow.evals.expectations import same_value
from voiceflow.evals.recorded import ended_by_the_flow, is_masked, was_sent
from voiceflow.evals.results import Report
from voiceflow.flow.model import Agent

FAILS = "fails"
_NO_TOOL = "uses no tool"
_TURNS = ("say", "dtmf")


class Difference(Report):
    kind: Literal["start", "decision", "tool", "ending"]
    turn: int = Field(description="How many times the caller had spoken.")
    step: str
    said: str = Field(description="The caller's last words or keys, the event's name, or nothing for a silence.")
    expected: str
    actual: str
    reasoning: str = Field(description="Why the replay decided as it did.")


def turns_in(record: CallRecord) -> int:
    return sum(entry.kind in _TURNS for entry in record.inputs)


def _move(entry: DecisionEntry | None) -> str:
    if entry is None:
        return "waits"
    return "stays" if entry.to_step == entry.from_step and not entry.path else f"goes to {entry.to_step}"


def _use(call: ToolCallEntry | None) -> str:
    if call is None:
        return _NO_TOOL
    return f"uses {call.name}" if was_sent(call) else f"does not send {call.name} ({call.status})"


@dataclass(frozen=True, slots=True)
class Comparison:
    agent: Agent
    then: CallRecord
    now: CallRecord
    cut_short: bool
    unanswered: Difference | None
    """The tool at which the replay stopped, for lack of a recorded answer."""

    def unrecorded_tool(self, step: str, name: str) -> Difference:
        then = next(iter(self.then.tool_calls[len(self.now.tool_calls) :]), None)
        return self._differs("tool", step, _use(then), f"uses {name}")

    def _differs(
        self, kind: Literal["start", "decision", "tool", "ending"], step: str, expected: str, actual: str, why: str = ""
    ) -> Difference:
        return Difference(
            kind=kind,
            turn=turns_in(self.now),
            step=step,
            said=self.now.inputs[-1].text if self.now.inputs else "",
            expected=expected,
            actual=actual,
            reasoning=why,
        )

    def first_difference(self, *, at_end: bool = False) -> Difference | None:
        then, now = self.then, self.now
        if then.step_path[0] != now.step_path[0]:
            first = then.step_path[0]
            return self._differs("start", first, f"starts at {first}", f"starts at {now.step_path[0]}")
        # The call is behind if the caller is about to speak again and something of an earlier turn has not happened.
        unsent = [entry.kind in _TURNS for entry in then.inputs[len(now.inputs) :]]
        due, open_ended = at_end or any(unsent[:1]), self.cut_short and not unsent
        decided, index = self._decision_difference(due=due, open_ended=open_ended)
        tool = self._tool_difference(due=due and not decided, open_ended=open_ended)
        # Of the two, a tool comes first if it ran on a step that both calls reached.
        if tool and (not decided or tool.step in now.step_path[: 1 + sum(bool(d.path) for d in now.decisions[:index])]):
            return tool
        if decided or not at_end:
            return decided
        if any(unsent):
            return self._differs("ending", self.now.step_path[-1], "goes on", f"ends the call ({now.end_reason})")
        if ended_by_the_flow(then) and now.end_reason != then.end_reason:
            actual = f"ends the call ({now.end_reason})" if now.end_reason else "goes on"
            return self._differs("ending", self.now.step_path[-1], f"ends the call ({then.end_reason})", actual)
        if ended_by_the_flow(now) and not ended_by_the_flow(then) and not self.cut_short:
            return self._differs("ending", self.now.step_path[-1], "goes on", f"ends the call ({now.end_reason})")
        return None

    def _decision_difference(self, *, due: bool, open_ended: bool) -> tuple[Difference | None, int]:
        """With the number of decisions before it."""
        expected, actual = self.then.decisions, self.now.decisions
        for index, made in enumerate(actual):
            then = expected[index] if index < len(expected) else None
            if then is None and open_ended:
                break
            then = then if then and then.turn == made.turn else None
            if then and then.decided_by == "error" and made.decided_by != "error":
                return self._differs("decision", made.from_step, FAILS, _move(made), made.reasoning), index
            if _move(then) != _move(made):
                return self._differs("decision", made.from_step, _move(then), _move(made), made.reasoning), index
        missed = next(iter(expected[len(actual) :]), None)
        if due and missed and missed.turn <= turns_in(self.now) and not self.unanswered:
            return self._differs("decision", missed.from_step, _move(missed), _move(None)), len(actual)
        return None, len(actual)

    def _tool_difference(self, *, due: bool, open_ended: bool) -> Difference | None:
        expected, actual = self.then.tool_calls, self.now.tool_calls
        for index, made in enumerate(actual):
            then = expected[index] if index < len(expected) else None
            if then is None and open_ended:
                break
            if then is None or _use(then) != _use(made):
                return self._differs("tool", made.step, _use(then), _use(made))
            if name := self._changed_argument(then, made):
                before, after = (json.dumps(call.arguments[name], ensure_ascii=False) for call in (then, made))
                return self._differs("tool", made.step, *(f"{_use(made)} with {name} {v}" for v in (before, after)))
        missed = next(iter(expected[len(actual) :]), None)
        if due and missed and missed.turn <= turns_in(self.now) and not self.unanswered:
            return self._differs("tool", missed.step, _use(missed), _NO_TOOL)
        return self.unanswered

    def _changed_argument(self, then: ToolCallEntry, made: ToolCallEntry) -> str | None:
        """Free text from a caller or a model is wording, and the clock moves by itself."""
        for name, value in then.arguments.items():
            field = self.agent.field_by_name.get(name)
            is_wording = field is not None and field.type == "text" and not field.allowed
            comparable = name in made.arguments and not (is_wording or name.startswith("_") or is_masked(value))
            if comparable and not same_value(value, made.arguments[name]):
                return name
        return None
