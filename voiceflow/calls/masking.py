"""Hides the values of `sensitive` fields in a call's record, however they were said or written."""

import calendar
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self
from urllib.parse import quote, quote_plus

from voiceflow.engine.record import CallRecord
from voiceflow.flow.model import Agent
from voiceflow.flow.numbers import BELOW_100, TENS, digit_runs_in, numbers_in
from voiceflow.flow.spoken import spoken

MASKED = "[masked]"
_SHORTEST_RUN = 3
_ORDINAL = rf"(?:(?:{TENS})[ -])?(?:first|second|third|[a-z]+(?:ie|en|f|r|x|h|n)th|eighth)"
_DAY_OR_YEAR = rf"(?:\d{{1,4}}(?:st|nd|rd|th)?|{_ORDINAL}|{BELOW_100}|thousand|oh)\b"


@dataclass(slots=True)
class Mask:
    """Kept with the call's state, since a value that was later replaced is still a secret."""

    types: dict[str, str] = field(default_factory=dict)
    """Each sensitive field's type."""
    languages: list[str] = field(default_factory=list)
    asking_steps: list[str] = field(default_factory=list)
    tool_steps: list[str] = field(default_factory=list)
    """Steps whose tools take a sensitive value."""
    values: list[list[Any]] = field(default_factory=list)
    """Each a name and a value."""
    telling_turns: list[int] = field(default_factory=list)
    """The transcript entries from which a value was taken."""

    @classmethod
    def of(cls, agent: Agent) -> Self:
        fields = [
            *(f for path in agent.all_paths for f in path.collect),
            *(f for t in agent.tools for f in t.parameters),
        ]
        types: dict[str, str] = {f.name: f.type for f in fields if f.sensitive}
        if not types:
            return cls()
        tools = {tool.name for tool in agent.tools if any(f.name in types for f in tool.parameters)}
        asking = [s.id for s in agent.steps if any(f.name in types for path in s.paths for f in path.collect)]
        using = [step.id for step in agent.steps if tools & {step.tool, *step.tools}]
        return cls(types, list(agent.languages), asking, using)

    def observe(self, record: CallRecord) -> None:
        if not self.types:
            return
        for source in (record.variables, record.collected_fields, *(call.arguments for call in record.tool_calls)):
            for name in self.types.keys() & source.keys():
                if source[name] not in (None, "") and [name, source[name]] not in self.values:
                    self.values.append([name, source[name]])
                    said = [index for index, entry in enumerate(record.transcript) if entry.role == "caller"]
                    self.telling_turns += said[-1:]

    def applied_to(self, record: dict[str, Any]) -> dict[str, Any]:
        return _Masker(self).record(record) if self.types else record


def _digits(value: object) -> str:
    return re.sub(r"\D", "", str(value))


def _spellings(value: Any, field_type: str, languages: list[str]) -> Iterator[str]:
    """Regular expressions for the ways in which we, a model or a tool may write the value."""
    plain = str(value)
    forms = {plain, quote(plain), quote(plain, safe=""), quote_plus(plain), json.dumps(plain)[1:-1]}
    if not isinstance(value, bool):
        forms |= {spoken(value, field_type, language) for language in languages}
    yield from map(re.escape, filter(None, forms))
    if 4 <= len(characters := re.sub(r"\W", "", plain)) <= 40:
        yield r"\W{0,3}".join(characters)
    if field_type == "date":
        with suppress(ValueError):
            day = date.fromisoformat(plain)
            month = f"(?:{calendar.month_name[day.month]}|{calendar.month_abbr[day.month]})"
            after = rf"(?:[ ,.-]+(?:the )?{_DAY_OR_YEAR})"
            yield rf"{_DAY_OR_YEAR} (?:of )?{month}{after}*|{month}{after}+"
            yield rf"0?(?:{day.day}|{day.month})[/.-]0?(?:{day.day}|{day.month})[/.-]\d{{2,4}}"


class _Masker:
    def __init__(self, mask: Mask) -> None:
        self._mask = mask
        spellings = {s for name, value in mask.values for s in _spellings(value, mask.types[name], mask.languages)}
        longest_first = "|".join(sorted(spellings, key=len, reverse=True)) or "(?!)"
        self._written = re.compile(rf"(?:(?<![^\W_])|(?<=%[0-9A-F]{{2}}))(?:{longest_first})(?![^\W_])", re.IGNORECASE)
        self._runs = [digits for _, value in mask.values if len(digits := _digits(value)) >= _SHORTEST_RUN]
        self._numbers = [value for _, value in mask.values if type(value) in (int, float)]

    def record(self, record: dict[str, Any]) -> dict[str, Any]:
        delicate = {*self._mask.asking_steps, *self._mask.tool_steps}
        undecided = len(record["transcript"]) - 1 if record["ended_at"] is None else None
        transcript, hidden = [], {}
        for index, entry in enumerate(record["transcript"]):
            by_caller, telling = entry["role"] == "caller", index in self._mask.telling_turns
            near = telling or entry["step"] in delicate
            text = self._speech(entry["text"], any_number_from=(1 if by_caller else _SHORTEST_RUN) if near else None)
            if by_caller and near:
                # What could not be told apart from the rest of the answer takes the rest with it.
                asked = telling or entry["step"] in self._mask.asking_steps
                text = MASKED if index == undecided or (asked and not self._found_in(entry["text"])) else text
                hidden[entry["text"]] = text
            transcript.append(entry | {"text": text})
        return record | {
            "transcript": transcript,
            "decisions": [d | {"reasoning": self._reasoning(d, delicate, hidden)} for d in record["decisions"]],
            "inputs": [self._input(entry, hidden) for entry in record["inputs"]],
            "tool_calls": [self._parts(c, "request", "response", "arguments", "result") for c in record["tool_calls"]],
            **{name: self._data(record[name]) for name in ("variables", "collected_fields", "problems")},
        }

    def _reasoning(self, decision: dict[str, Any], delicate: set[str], hidden: dict[str, str]) -> str:
        reasoning: str = decision["reasoning"]
        if decision["from_step"] not in delicate:
            return self._speech(reasoning)
        for said, shown in hidden.items():
            if quoted := said.strip(" .!?"):
                reasoning = re.sub(rf"(?<!\w){re.escape(quoted)}(?!\w)", shown.replace("\\", ""), reasoning, flags=re.I)
        return self._speech(reasoning, any_number_from=_SHORTEST_RUN)

    def _input(self, entry: dict[str, Any], hidden: dict[str, str]) -> dict[str, Any]:
        text = entry["text"]
        if entry["kind"] == "dtmf" and any(_digits(text) in _digits(said) for said in hidden):
            text = MASKED
        elif entry["kind"] != "event":
            text = hidden.get(text) or self._speech(text)
        return self._parts(entry, "data") | {"text": text}

    def _parts(self, entry: dict[str, Any], *names: str) -> dict[str, Any]:
        return entry | {name: self._data(entry[name]) for name in names}

    def _data(self, value: Any) -> Any:
        match value:
            case dict():
                return {key: MASKED if key in self._mask.types else self._data(item) for key, item in value.items()}
            case list():
                return [self._data(item) for item in value]
            case str():
                return self._written.sub(MASKED, value)
            case int() | float() if not isinstance(value, bool) and self._written.fullmatch(str(value)):
                return MASKED
        return value

    def _found_in(self, text: str) -> bool:
        return self._speech(text) != text

    def _speech(self, text: str, any_number_from: int | None = None) -> str:
        """`any_number_from`: also hide every run of that many digits, such as an attempt that was refused."""

        def secret(run: str) -> bool:
            if any_number_from and len(run) >= any_number_from:
                return True
            return len(run) >= _SHORTEST_RUN and any(run in known or known in run for known in self._runs)

        text = self._written.sub(MASKED, text)
        if self._numbers:
            text = _without(text, [(m.start, m.end) for m in numbers_in(text) if m.value in self._numbers])
        if self._runs or any_number_from:
            text = _without(text, [(m.start, m.end) for m in digit_runs_in(text) if secret(_digits(m.value))])
        return text


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        text = text[:start] + MASKED + text[end:]
    return text
