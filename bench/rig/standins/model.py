"""The stand-in language model: what a good model would answer, worked out from the scenario."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ..scenario import Scenario, Turn, fill, shared_start, words

Json = dict[str, Any]

_TOKEN = re.compile(r"[ _]?[A-Za-z]{1,9}| ?\d{1,3}| ?[^\w\s]{1,3}|\s+|.")
_MARKER = re.compile(r"\[step:([\w-]+)\]")
_REPLY_FIELDS = ("reply", "response", "say", "answer")
_REASONING = "The caller's last words fit this choice better than any of the other options."


def tokens(text: str) -> list[str]:
    """Split text roughly as a byte-pair tokeniser would."""
    return _TOKEN.findall(text)


@dataclass
class Prompt:
    """A request, whichever API it came through."""

    messages: list[tuple[str, str]]  # (role, text)
    tools: dict[str, Json] = field(default_factory=dict)  # name -> parameter schema
    must_call: bool = False
    schema: Json | None = None


@dataclass(frozen=True)
class Answer:
    text: str  # the arguments, for a tool call
    tool: str = ""


@dataclass
class Understanding:
    """The newest caller turn in a prompt, and the fields heard in it and before it."""

    turn: Turn | None = None
    decided: bool = False
    values: dict[str, str] = field(default_factory=dict)

    @property
    def target(self) -> str | None:
        turn = self.turn
        if turn and not self.decided:
            return turn.at_first or None
        return turn.step if turn and turn.step != turn.origin else None


def understand(scenario: Scenario, text: str) -> Understanding:
    """Find the caller's turns in a text, whole or begun, as said or as misheard."""
    readings: dict[str, list[tuple[Turn, list[str], dict[str, str]]]] = {}
    for turn in scenario.turns:
        said = " ".join(turn.says)
        misheard = {name: turn.mishear(value) for name, value in turn.collect.items()}
        for script, values in ((words(said), turn.collect), (words(turn.mishear(said)), misheard)):
            readings.setdefault(script[0], []).append((turn, script, values))
    heard, found, position = words(text), Understanding(), 0
    while position < len(heard):
        ahead, length = heard[position : position + 40], 1
        if ahead[0] in readings:
            turn, script, values = max(readings[ahead[0]], key=lambda r: shared_start(ahead, r[1]))
            length = shared_start(ahead, script)
            if length >= min(3, len(script), len(ahead)):
                found.turn, found.decided = turn, length > words(" ".join(turn.says)).index(turn.deciding)
                found.values.update(values if found.decided else {})
            else:
                length = 1
        position += length
    return found


class Model:
    def __init__(self, scenario: Scenario, prompt: Prompt) -> None:
        self._scenario, self._prompt = scenario, prompt
        whole = "\n".join(text for _, text in prompt.messages)
        self._heard = understand(scenario, " ".join(text for role, text in prompt.messages if role == "user"))
        if self._heard.turn is None:
            self._heard = understand(scenario, whole + " end of prompt")
        self._step = next(reversed(_MARKER.findall(whole)), "")
        self._values = dict(self._heard.values)
        for turn in scenario.turns[: self._heard.turn.index if self._heard.turn else 0]:
            self._recall(turn, whole)

    def answer(self) -> Answer:
        prompt = self._prompt
        roles = [role for role, _ in prompt.messages if role in ("user", "tool")]
        if prompt.must_call or roles[-1:] != ["tool"]:
            tool = self._choose(list(prompt.tools)) or self._chooser_tool()
            if tool:
                return Answer(self._json(prompt.tools[tool]), tool)
        return Answer(self._json(prompt.schema) if prompt.schema else self._reply(self._step))

    def _recall(self, turn: Turn, whole: str) -> None:
        """An earlier field is also known if its value appears anywhere in the prompt."""
        for name, value in turn.collect.items():
            if value.lower() in whole.lower():
                self._values.setdefault(name, value)

    def _choose(self, names: list[str]) -> str | None:
        target = self._heard.target
        moves = [name for name in names if target and name in (f"go_to_{target}", target)]
        stays = [name for name in names if name.lower().startswith("stay")]
        return next(iter(moves + stays), None)

    def _chooser_tool(self) -> str | None:
        """A tool that takes the step as an enum argument or, if a call is required, the first."""
        for name, schema in self._prompt.tools.items():
            if any(self._choose(_options(part)) for part in schema.get("properties", {}).values()):
                return name
        return next(iter(self._prompt.tools), None) if self._prompt.must_call else None

    def _reply(self, step_id: str) -> str:
        turn, step = self._heard.turn, self._scenario.steps.get(step_id)
        if step is None or (turn and not self._heard.decided):
            return self._scenario.fallback
        if turn and step_id == turn.origin:
            return turn.answer if turn.step == step_id else self._scenario.fallback
        return fill(step.reply, self._values) or self._scenario.fallback

    def _json(self, schema: Json) -> str:
        return json.dumps(self._value("", {"type": "object", **schema}, schema), separators=(",", ":"))

    def _value(self, name: str, schema: Json, root: Json) -> Any:
        if "$ref" in schema:
            schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
        if name in self._values:
            return self._values[name]
        if choice := self._choose(_options(schema)):
            return choice
        if name == "reasoning":
            return _REASONING
        if name == "confidence" and not _options(schema):
            return 0.95 if self._heard.decided else 0.4
        if name in _REPLY_FIELDS:
            step = self._scenario.steps.get(self._heard.target or self._step)
            return self._reply(step.id) if step and not step.say else ""
        if "anyOf" in schema:
            return self._value(name, self._branch(schema["anyOf"]), root)
        kinds = schema.get("type", "string")
        if "object" in kinds:
            known = {*self._values, *_REPLY_FIELDS, "reasoning", "confidence", *schema.get("required", [])}
            return {
                key: self._value(key, part, root)
                for key, part in schema.get("properties", {}).items()
                if key in known or "properties" in part or self._choose(_options(part))
            }
        if "null" in kinds:
            return None
        blanks: Json = {"boolean": False, "number": 0, "integer": 0, "array": []}
        return next(iter(_options(schema)), blanks.get(str(kinds), ""))

    def _branch(self, branches: list[Json]) -> Json:
        """The `anyOf` branch that names the chosen step, else an object, else the last."""
        named = {
            option: branch
            for branch in branches
            for part in (branch, *branch.get("properties", {}).values())
            for option in _options(part)
        }
        choice = self._choose(list(named))
        return named[choice] if choice else next((b for b in branches if "properties" in b), branches[-1])


def _options(schema: Json) -> list[str]:
    return [option for option in schema.get("enum", [schema.get("const")]) if isinstance(option, str)]
