"""The agent being built, and the building blocks that every format uses."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from voiceflow.errors import InputError
from voiceflow.flow.check import MAX_STEPS
from voiceflow.flow.document import MAX_BYTES, DocumentTooLarge
from voiceflow.flow.importers.credentials import Credentials
from voiceflow.flow.importers.naming import UniqueNames, field_name, value_name
from voiceflow.flow.importers.report import Report
from voiceflow.flow.importers.source import Source
from voiceflow.flow.model import HANG_UP, STAY
from voiceflow.flow.templates import PLACEHOLDER

Json = dict[str, Any]
NOW = "{_weekday} {_date}, {_hour} h {_minute} min"
_BRACES = re.compile(r"(?P<escape>\\)?\{\{(?P<double>[^{}\n]{1,200})\}\}|\{(?P<single>[^\W\d][^{}\s]{0,200})\}")
_FIELD_TYPES = {"number": "number", "integer": "number", "int": "number", "float": "number", "boolean": "boolean"}


class Draft:
    def __init__(self, name: str) -> None:
        self.settings: Json = {"name": name}
        self.call: Json = {}
        self.variables: dict[str, Json] = {}
        self.tools: list[Json] = []
        self.first_step = ""
        self.anywhere: list[Json] = []
        self.steps: dict[str, Json] = {}
        self.sources: dict[str, Source] = {}
        self.needs: dict[str, list[Json]] = {}
        """Values that a step reads from the conversation: every path into it will collect them."""
        self.lead_ins: dict[str, str] = {}
        """For a step, the helper that calls pass through on their way into it."""
        self._characters = 0
        self.report = Report()
        self.credentials = Credentials()
        self.step_names = UniqueNames(58, "step")
        self.tool_names = UniqueNames(64, "tool", taken=(HANG_UP, STAY))
        self.built_in: Callable[[str], str | None] = lambda name: None
        """The format's own variables and filters, as a template of ours."""
        self.single_braces = False
        """Whether `{name}` is a variable in this format, or only `{{name}}`."""

    def name_steps(self, nodes: Iterable[tuple[str, Source]]) -> dict[str, str]:
        """Our ID for each of theirs. IDs that are usable as they are get first choice."""
        ids: dict[str, str] = {}
        for theirs, node in sorted(nodes, key=lambda entry: not self.step_names.is_usable(entry[0])):
            node.step = self.step_names.claim(theirs)
            ids.setdefault(theirs, node.step)
        return ids

    def add_step(self, node: Source, step_type: str, position: Source | None = None, **keys: Any) -> Json:
        step = self._add(node.step or "", node, step_type, keys)
        if position and (x := position.number("x")) is not None and (y := position.number("y")) is not None:
            step["position"] = {"x": x, "y": y}
        return step

    def add_helper(self, beside: Json, role: str, step_type: str, **keys: Any) -> Json:
        """A step that the original did not need."""
        step_id = self.step_names.claim(f"{beside['id'][: 56 - len(role)]}_{role}")
        return self._add(step_id, self.sources[beside["id"]], step_type, keys)

    def _add(self, step_id: str, source: Source, step_type: str, keys: Json) -> Json:
        if len(self.steps) >= MAX_STEPS:
            raise InputError(f"the flow would have more than the limit of {MAX_STEPS:,} steps")
        self.sources[step_id] = source
        step = self.steps[step_id] = {"id": step_id, "type": step_type, "paths": []} | keys
        return step

    def say_before(self, step: Json, words: str) -> None:
        line = self.add_helper(step, "intro", "line", say=words, wait=False, paths=[always(step["id"])])
        self.lead_ins[step["id"]] = line["id"]

    def mark_todo(self, step: Json, source: Source, task: str) -> None:
        step["todo"] = f"{step.get('todo', '')} {task}".strip()
        self.report.add("todo", source, task)

    def start_at(self, step_id: str | None, flow: Source) -> None:
        if not self.steps:
            raise InputError("the flow has no steps")
        self.first_step = step_id or next(iter(self.steps))
        if not step_id:
            self.report.add(
                "approximated", flow, f"No start is marked, so {self.first_step} is used. Check 'first_step'."
            )

    def leads_somewhere(self, edge: Source, target: str | None, condition: str = "") -> bool:
        if not target:
            which = f"The edge {condition[:80]!r}" if condition else "This edge"
            self.report.add("dropped", edge, f"{which} leads nowhere. Add a path if it should lead to a step.")
        return bool(target)

    def declare(self, name: str, default: Any, source: Source) -> None:
        name = field_name(name)
        if default and isinstance(default, str) and self.credentials.withhold_default(name, default):
            self.report.add("dropped", source, f"The default of {name} is a credential. Put it in a connector.")
            default = None
        kind = {bool: "boolean", int: "number", float: "number", list: "list"}.get(type(default), "text")
        self.variables[name] = {"type": kind} | ({} if default is None else {"default": default})

    def text(self, text: str) -> str:
        """Their template as ours. Braces that were only text get a space, which keeps them text here."""

        def translate(match: re.Match[str]) -> str:
            name = (match["double"] or match["single"]).strip()
            if match["escape"]:
                return f"{{ {{ {name} }} }}"
            if match["single"] and not (self.single_braces and re.fullmatch(r"[\w.\[\]-]+(:[^\"']*)?", name)):
                return f"{{ {name} }}" if PLACEHOLDER.fullmatch(match[0]) else match[0]
            if (template := self.built_in(name)) is not None:
                return template
            if not re.fullmatch(r"[\w .\[\]'\"-]+", name):
                return match[0]
            return match[0] if value_name(name) == name else f"{{{value_name(name)}}}"

        return _BRACES.sub(translate, self._counted(text))

    def prefixed(self, shared: str, text: str) -> str:
        return paragraphs(self._counted(shared), text)

    def _counted(self, text: str) -> str:
        """Components and shared prompts are copied, so a small file could make a huge agent."""
        self._characters += len(text)
        if self._characters > MAX_BYTES:
            raise DocumentTooLarge("with its shared parts copied, the flow is larger than the limit of 20 MB")
        return text

    def collected_field(self, name: str, spec: Source, *, required: bool) -> Json:
        """From a JSON Schema property, or any of the formats' likenesses of one."""
        kind = spec.text("type")
        allowed = spec.texts("enum") or spec.texts("choices") or spec.texts("allowed_values")
        description = [spec.text("description") or spec.text("prompt"), spec.text("conditional_prompt")]
        if examples := spec.texts("examples"):
            description.append(f"For example: {', '.join(examples)}.")
        limits = [f"{key} {value}" for key in ("minimum", "maximum", "pattern", "format") if (value := spec.text(key))]
        if limits:
            description.append(f"({', '.join(limits)})")
            self.report.add(
                "approximated", spec, "Its limits are told to the model, not enforced. Add a rule if needed."
            )
        if kind in ("array", "object"):
            spec.ignore_rest()
            self.report.add("approximated", spec, f"This {kind} is collected and sent as text. Check the receiver.")
        spec.ignore("title", "name")
        return without_blanks(
            name=field_name(name),
            type="text" if allowed else _FIELD_TYPES.get(kind, "text"),
            description=" ".join(filter(None, description)),
            allowed=allowed,
            required=None if required else False,
        )

    def schema_fields(self, schema: Source) -> list[Json]:
        schema.ignore("type", "additionalProperties")
        required = schema.texts("required")
        return [
            self.collected_field(name, spec, required=name in required)
            for name, spec in schema.entries("properties", "parameter").items()
        ]


def without_blanks(**keys: Any) -> Json:
    return {key: value for key, value in keys.items() if value not in (None, "", [], {})}


def always(target: str) -> Json:
    return {"type": "always", "to": target}


def ai_path(target: str, when: str, **keys: Any) -> Json:
    return without_blanks(type="ai", to=target, when=when.strip(), **keys)


def rule_path(target: str, rules: list[Json], *, any_of: bool = False) -> Json:
    return without_blanks(type="rule", to=target, match="any" if any_of and len(rules) > 1 else None, rules=rules)


def rule(field: str, op: str, value: Any = None) -> Json:
    """A value that does not suit its comparison is brought into shape."""
    if op in ("filled", "empty"):
        return {"field": field, "op": op}
    if op in ("in", "not_in"):
        value = value if isinstance(value, list) else [part.strip() for part in str(value).split(",")]
    elif not isinstance(value, str | int | float):
        value = "" if value is None else str(value)
    return {"field": field, "op": op, "value": value}


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text.strip())
