"""Labelled decisions, one JSON object a line, and how each is put to the executor."""

import json
from datetime import UTC, date, datetime, time
from pathlib import Path as FilePath
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from voiceflow.engine.conversation import Conversation
from voiceflow.engine.effects import Decide
from voiceflow.engine.inputs import CallerSaid
from voiceflow.engine.record import CallRecord, TranscriptEntry
from voiceflow.engine.state import Phase
from voiceflow.errors import InputError
from voiceflow.flow.model import STAY, Agent, CollectedField, ModelChoice, Models, Path, Step

_STEP = "asking"
_TYPE_NAMES = {"string": "text", "integer": "number"}


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_left_out(cls, given: object) -> object:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class CaseField(CollectedField, _Part):
    model_config = ConfigDict(extra="ignore")

    @field_validator("type", mode="before")
    @classmethod
    def _own_type_name(cls, name: object) -> object:
        return _TYPE_NAMES.get(str(name), name)


class CasePath(_Part):
    to: str
    condition: str
    examples: tuple[str, ...] = ()
    collect: tuple[CaseField, ...] = ()


class CaseTurn(_Part):
    role: Literal["agent", "caller"]
    text: str


class Case(_Part):
    id: str = ""
    kind: str = "all"
    history: tuple[CaseTurn, ...] = ()
    utterance: str
    paths: tuple[CasePath, ...]
    expected: str
    expected_fields: dict[str, Any] = {}
    also_accepted: dict[str, list[Any]] = {}
    today: date = date(2019, 3, 1)

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if not self.utterance or not self.paths:
            raise ValueError("a case needs an utterance and at least one path")
        if self.expected not in (STAY, *(path.to for path in self.paths)):
            raise ValueError(f"expected is {self.expected!r}, which is neither a path's `to` nor {STAY!r}")
        return self


def read_cases(path: FilePath) -> list[Case]:
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text: save it as UTF-8") from None
    cases = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            raise InputError(f"{path}:{number}: {_cause(error)}") from None
        cases.append(case if case.id else case.model_copy(update={"id": f"line {number}"}))
    if not cases:
        raise InputError(f"{path}: the file has no cases")
    return cases


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    if not first["loc"] and first["type"] != "value_error":
        return "each line must be one whole JSON object"
    place = ".".join(map(str, first["loc"]))
    return f"{place}: {first['msg']}" if place else first["msg"].removeprefix("Value error, ")


def agent_for(case: Case, model: ModelChoice) -> Agent:
    """One step with the case's paths, in their order."""
    paths = tuple(
        Path(
            type="ai",
            to=f"path_{index}",
            name=_option_name(path.to),
            when=path.condition,
            examples=path.examples,
            collect=path.collect,
        )
        for index, path in enumerate(case.paths)
    )
    steps = (
        Step(id=_STEP, type="line", say="?", paths=paths),
        *(Step(id=path.to, type="line", say=".") for path in paths),
    )
    return Agent(name="eval", first_step=_STEP, steps=steps, models=Models(decision=model))


def _option_name(to: str) -> str:
    return "go_to_" + "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in to[:50])


def pose(case: Case, model: ModelChoice) -> tuple[Conversation, Decide]:
    """A conversation that has heard the case's utterance, and the decision that it now waits for."""
    history = [TranscriptEntry(role=turn.role, text=turn.text, step=_STEP, at_ms=0) for turn in case.history]
    started_at = datetime.combine(case.today, time(12), UTC)
    record = CallRecord(
        id=case.id, test=True, started_at=started_at, timezone="UTC", transcript=history, step_path=[_STEP]
    )
    listening = {"step": _STEP, "language": "en", "phase": Phase.LISTENING}
    conversation = Conversation(agent_for(case, model), record, checkpoint=listening)
    effects = conversation.handle(CallerSaid(text=case.utterance), 0)
    return conversation, next(effect for effect in effects if isinstance(effect, Decide))


def path_taken(case: Case, conversation: Conversation) -> str:
    step = conversation.state.step
    return STAY if step == _STEP else case.paths[int(step.removeprefix("path_"))].to
