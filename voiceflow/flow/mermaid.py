"""An agent as a Mermaid flowchart."""

import re

from voiceflow.flow.model import BACK, Agent, Path, Step

_SHAPES = {"reply": '("{}")', "line": '["{}"]', "branch": '{{"{}"}}', "action": '[["{}"]]', "approval": '{{{{"{}"}}}}'}
_LABEL_CHARACTERS = 60
_OPS = {"eq": "=", "ne": "≠", "gt": ">", "gte": "≥", "lt": "<", "lte": "≤"}


def mermaid(agent: Agent) -> str:
    # Prefixed, because `end` and other likely IDs are Mermaid's own words; a `-` could be read as part of an arrow.
    nodes = {step.id: "s_" + step.id.replace("_", "_u").replace("-", "_h") for step in agent.steps} | {BACK: "back"}
    lines = ["flowchart TD", f'start(("start")) --> {nodes[agent.first_step]}']
    lines += (nodes[step.id] + _shape(step) for step in agent.steps)
    if any(path.to == BACK for path in agent.all_paths):
        lines.append('back(("back"))')
    for step in agent.steps:
        lines += (f'{nodes[step.id]} -->|"{_label(path)}"| {nodes[path.to]}' for path in step.paths)
    lines += (f'anywhere(("anywhere")) -.->|"{_label(path)}"| {nodes[path.to]}' for path in agent.anywhere)
    if agent.call.failure_step:
        lines.append(f'failure(("failure")) -.-> {nodes[agent.call.failure_step]}')
    return "\n    ".join(lines) + "\n"


def _shape(step: Step) -> str:
    text = step.id + (f": {step.tool}" if step.type == "action" else "") + (" (to do)" if step.todo else "")
    return ('(["{}"])' if step.closes else _SHAPES[step.type]).format(_escaped(text))


def _label(path: Path) -> str:
    rules = (
        f"{rule.field} {_OPS.get(rule.op, rule.op)} {'' if rule.value is None else rule.value}" for rule in path.rules
    )
    text = {
        "rule": (" or " if path.match == "any" else " and ").join(rules),
        "ai": path.when,
        "event": f"event {path.event}",
        "outcome": path.outcome,
    }.get(path.type)
    text = " ".join((text or path.type).split()) or path.type
    return _escaped(text if len(text) <= _LABEL_CHARACTERS else text[: _LABEL_CHARACTERS - 1] + "…")


def _escaped(text: str) -> str:
    return re.sub(r'["#&<>`|%\\\x00-\x1f]', lambda match: f"#{ord(match[0])};", text)
