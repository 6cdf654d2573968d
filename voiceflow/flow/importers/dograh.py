"""Dograh's workflows."""

import re

from voiceflow.flow.importers.draft import NOW, Draft, Json, ai_path, always, paragraphs, without_blanks
from voiceflow.flow.importers.naming import value_name
from voiceflow.flow.importers.settings import carry
from voiceflow.flow.importers.source import Source
from voiceflow.flow.model import HANG_UP

_NOT_STEPS = {
    "trigger": "Start outbound calls with POST /api/calls instead.",
    "webhook": "Set 'webhook.url' once the receiver reads our call record.",
    "qa": "Write scenarios, or review the call record that the webhook sends.",
}
_CANVAS_KEYS = ("measured", "selected", "dragging", "animated", "width", "height", "sourceHandle", "targetHandle")
_EDITOR_KEYS = ("name", "is_start", "is_end", "invalid", "validationMessage")


def recognise(top: Json) -> bool:
    kinds = (node.text("type") for node in Source(top).children("nodes", "node"))
    return "workflow_definition" in top or any(kind in ("startCall", "agentNode") for kind in kinds)


def convert(root: Source, draft: Draft) -> None:
    flow = root.child("workflow_definition") or root
    flow.where = root.where
    flow.ignore("viewport")
    draft.built_in = lambda name: _template(draft, flow, name)
    nodes, shared_prompts = [], []
    for node in flow.children("nodes", "node"):
        node.ignore(*_CANVAS_KEYS)
        if node.text("type") == "globalNode":
            node.ignore_rest()
            shared_prompts.append(draft.text(Source(node.value.get("data")).text("prompt")))
        elif advice := _NOT_STEPS.get(node.text("type")):
            node.ignore_rest()
            draft.report.add("dropped", node, f"A {node.text('type')} node is not a step. {advice}")
        else:
            nodes.append(node)
    ids = draft.name_steps((node.text("id"), node) for node in nodes)
    shared = paragraphs(*shared_prompts)
    is_briefing = all([node.child("data").flag("add_global_prompt", True) for node in nodes])  # noqa: C419 (reads each)
    draft.settings |= without_blanks(name=root.text("name").strip(), briefing=shared if is_briefing else "")
    extracted = {node.step: _add_node(draft, node, "" if is_briefing else shared) for node in nodes}
    for edge in flow.children("edges", "edge"):
        edge.ignore("id", "type", *_CANVAS_KEYS)
        source = edge.step = ids.get(edge.text("source"))
        _add_edge(
            draft, edge, draft.steps.get(source or ""), ids.get(edge.text("target"), ""), extracted.get(source, [])
        )
    draft.start_at(next((node.step for node in nodes if node.text("type") == "startCall"), None), flow)


def _template(draft: Draft, flow: Source, written: str) -> str | None:
    name, bar, fallback = (part.strip() for part in written.partition("|"))
    if clock := re.fullmatch(r"current_(time|weekday)(?:_(.+))?", name):
        carry(draft, Source({"the zone": clock[2]}, flow.where), "the zone", draft.call, "timezone")
        return NOW if clock[1] == "time" else "{_weekday}"
    ours = value_name(re.sub(r"^(initial|gathered)_context\.", "", name))
    if bar:
        default = fallback.removeprefix("fallback").removeprefix(":").strip()
        if draft.variables.setdefault(ours, {"type": "text", "default": default})["default"] != default:
            draft.report.add("approximated", flow, f"{ours} has several fallbacks, and the first is its default.")
    return None if ours == written else f"{{{ours}}}"


def _add_node(draft: Draft, node: Source, shared_prompt: str) -> list[Json]:
    """Returns the values that Dograh extracts on leaving the node."""
    data, kind = node.child("data"), node.text("type")
    data.ignore(*_EDITOR_KEYS)
    prompt = draft.prefixed(
        shared_prompt if data.flag("add_global_prompt", True) else "", draft.text(data.text("prompt"))
    )
    step = draft.add_step(node, "reply", node.child("position"), instructions=prompt)
    if not data.flag("allow_interrupt", True):
        step["words_to_interrupt"] = 0
    fields = [
        draft.collected_field(spec.text("name"), spec, required=False)
        for spec in (data.children("extraction_variables", "variable") if data.flag("extraction_enabled", True) else ())
    ]
    if kind == "startCall":
        data.ignore("greeting_type")
        draft.settings["welcome"] = draft.text(data.text("greeting"))
    elif kind == "endCall":
        step["tool"], draft.needs[step["id"]] = HANG_UP, fields
    elif kind != "agentNode":
        draft.mark_todo(step, node, f"A node of type {kind!r} cannot run here. Rebuild it from our steps.")
    return fields


def _add_edge(draft: Draft, edge: Source, step: Json | None, target: str, fields: list[Json]) -> None:
    data = edge.child("data")
    data.ignore("label", *_EDITOR_KEYS)
    when = draft.text(data.text("condition") or data.text("label"))
    if step is None or "tool" in step:
        draft.report.add("dropped", edge, "No call can take this edge: it starts at an ending, or at no step.")
    elif draft.leads_somewhere(edge, target, when):
        if data.text("transition_speech_type") == "audio":
            draft.report.add("dropped", edge, "Its recording is not in the file. Add a fixed line with its words.")
        elif speech := draft.text(data.text("transition_speech")):
            target = draft.add_helper(step, "leaving", "line", say=speech, wait=False, paths=[always(target)])["id"]
        step["paths"].append(ai_path(target, when, collect=list(fields)))
