"""Bolna's graph agents."""

import re

from voiceflow.flow.check.fields import VARIABLE_PREFIX
from voiceflow.flow.importers.bolna_tools import Tools
from voiceflow.flow.importers.draft import NOW, Draft, Json, ai_path, always, rule, rule_path, without_blanks
from voiceflow.flow.importers.naming import value_name
from voiceflow.flow.importers.settings import carry, model_choice
from voiceflow.flow.importers.source import Source
from voiceflow.flow.model import HANG_UP

_WRAPPERS = ("agent_config", "tools_config", "llm_agent", "llm_config")
_OPS = {"neq": "ne", "exists": "filled", "not_exists": "empty"} | {
    op: op for op in ("eq", "gt", "gte", "lt", "lte", "in", "not_in", "contains")
}
_BUILT_IN = {
    "_node_turns": "_step_turns",
    "_silence_repeats": "_silences",
    **{name: name for name in ("_total_turns", "_last_event", "detected_language")},
    **{f"current_{unit}": f"_{unit}" for unit in ("hour", "minute", "weekday", "day", "month", "year", "date")},
    **dict.fromkeys(("call_sid", "execution_id"), "_call_id"),
    **dict.fromkeys(("from_number", "user_number"), "_from"),
    **dict.fromkeys(("to_number", "agent_number"), "_to"),
}


def recognise(top: Json) -> bool:
    return "llm_config" in _layers(Source(top))


def _layers(source: Source) -> dict[str, Source]:
    """The graph, as `llm_config`, and whichever wrappers the file has around it."""
    if "current_node_id" in source.value and isinstance(source.value.get("nodes"), list):
        return {"llm_config": source}
    inner = [(key, source.child(key)) for key in _WRAPPERS if source.value.get(key)]
    for key, part in [*inner, *(("task", task) for task in source.children("tasks", "task"))]:
        if layers := _layers(part):
            part.where = "the flow"
            return {key: part} | layers
    return {}


def convert(root: Source, draft: Draft) -> None:
    layers = _layers(root)
    graph, agent = layers["llm_config"], layers.get("agent_config", root)
    for layer in (root, *layers.values()):
        layer.ignore("_comment", "agent_type", "agent_flow_type", "task_type", "toolchain", "input", "output")
    draft.single_braces, draft.built_in = True, lambda name: _template(draft, graph, name)
    nodes = graph.children("nodes", "node")
    ids = draft.name_steps((node.text("id"), node) for node in nodes)
    tools = Tools(draft, layers.get("tools_config", root).child("api_tools"))
    for node in nodes:
        _add_node(draft, node, ids, tools)
    draft.start_at(ids.get(graph.text("current_node_id")), graph)
    _read_settings(draft, agent, layers.get("task", root).child("task_config"), graph)


def _read_settings(draft: Draft, agent: Source, task: Source, graph: Source) -> None:
    lines = [step["say"] for step in draft.steps.values() if isinstance(step.get("say"), dict)]
    draft.settings |= without_blanks(
        name=agent.text("agent_name").strip(),
        languages=sorted(
            {language for line in lines for language in line if language}, key=lambda code: (code != "en", code)
        ),
        welcome=draft.text(agent.text("agent_welcome_message")),
        briefing=draft.text(graph.text("agent_information")),
        decision_guidance=draft.text(graph.text("routing_instructions")),
        models=_models(graph, graph),
    )
    carry(draft, task, "call_terminate", draft.call, "max_seconds")
    carry(draft, task, "number_of_words_for_interruption", draft.call, "words_to_interrupt")
    # Our hang-up counts all silence in a row, so theirs would cut the repeats short.
    if not any("silence_repeat_seconds" in step for step in draft.steps.values()):
        carry(draft, task, "hangup_after_silence", draft.call, "silence_hangup_seconds")
    context = graph.child("context_data")
    given = context.child("recipient_data") or context
    carry(draft, given, "timezone", draft.call, "timezone")
    for name in given.value:
        if name != "timezone":
            draft.declare(name, given.take(name), given)
    for path, kind in graph.mapping("variable_types").items():
        name = path.removeprefix(VARIABLE_PREFIX)
        if kind in ("number", "boolean") and name != path and name not in _BUILT_IN:
            draft.variables.setdefault(value_name(name), {"type": kind})


def _models(reply: Source, routing: Source) -> Json:
    options = {key: reply.number(key) for key in ("temperature", "max_tokens")}
    if reply.value.get("provider") == "openai":
        reply.ignore("provider")
    return without_blanks(
        reply=model_choice(reply, "model", **options), decision=model_choice(routing, "routing_model")
    )


def _template(draft: Draft, graph: Source, name: str) -> str | None:
    path, colon, _ = name.partition(":")
    if colon and re.fullmatch(r"[\w.\[\]]+", path):
        draft.report.add("approximated", graph, f"The format of {{{name}}} is left out: values are read aloud by type.")
    elif colon:
        return None
    bare = path.removeprefix(VARIABLE_PREFIX)
    if bare == "current_time":
        return NOW
    return f"{{{_BUILT_IN.get(bare) or value_name(bare)}}}" if colon or bare != path or bare in _BUILT_IN else None


def _add_node(draft: Draft, node: Source, ids: dict[str, str], tools: Tools) -> None:
    kind = {"static": "line", "router": "branch"}.get(node.text("node_type"), "reply")
    step = draft.add_step(node, kind, node.child("position"))
    node.ignore("description")
    if kind == "reply":
        step["instructions"] = draft.text(node.text("prompt"))
        if examples := node.mapping("examples"):
            shown = "".join(f"\n- {language}: {example}" for language, example in examples.items())
            step["instructions"] += draft.text(f"\n\nExample replies:{shown}")
        step |= without_blanks(tools=tools.open_on(node.text("id")), models=_models(node.child("llm_config"), node))
    elif kind == "line":
        by_language = {code: draft.text(str(text)) for code, text in node.mapping("static_message").items()}
        step["say"] = by_language or draft.text(node.text("static_message"))
    carry(draft, node, "repeat_after_silence_seconds", step, "silence_repeat_seconds")
    carry(draft, node, "number_of_words_for_interruption", step, "words_to_interrupt")
    found = [(edge, _path(draft, edge, ids, kind)) for edge in node.children("edges", "edge")]
    ranked = [(edge.number("priority"), path) for edge, path in found if path]
    ranked.sort(key=lambda entry: entry[0] if entry[0] is not None else 100 if entry[1]["type"] == "ai" else 0)
    step["paths"] = [path for _, path in ranked]
    if kind != "branch" and (forced := node.text("function_call")):
        _force(draft, node, step, forced, tools)


def _force(draft: Draft, node: Source, step: Json, forced: str, tools: Tools) -> None:
    if forced == "end_call":
        if step["type"] == "reply" and step["paths"]:
            draft.report.add("dropped", node, "Its edges are never taken, since it ends the call. Nothing to do.")
            step["paths"] = []
        if not step["paths"]:
            step["tool"] = HANG_UP
    elif tool := tools.by_name.get(forced):
        draft.needs[step["id"]] = tool.get("parameters", [])
        if step["type"] == "reply":
            step |= {"tool": tool["name"], "tools": [name for name in step.get("tools", ()) if name != tool["name"]]}
        else:
            draft.report.add("dropped", node, f"A fixed line cannot run {forced}. Add an action step after it.")
    else:
        draft.mark_todo(step, node, f"The tool {forced} is not in the file. Add it, and name it in 'tool'.")


def _path(draft: Draft, edge: Source, ids: dict[str, str], step_type: str) -> Json | None:
    kind, target, condition = edge.text("condition_type"), ids.get(edge.text("to_node_id"), ""), edge.text("condition")
    edge.ignore("label", "priority")
    if not draft.leads_somewhere(edge, target, condition):
        return None
    if kind == "unconditional":
        return always(target)
    if kind == "event" and edge.text("event_name").strip() and step_type != "branch":
        return {"type": "event", "to": target, "event": edge.text("event_name")}
    if kind == "expression":
        expression = edge.child("expression")
        rules = [_rule(draft, part) for part in expression.children("conditions", "condition")]
        if rules and all(rules):
            return rule_path(target, rules, any_of=expression.text("logic").lower() == "or")
    if kind not in ("", "llm"):
        draft.report.add("dropped", edge, f"This {kind} edge is incomplete, or cannot be taken here. Add it by hand.")
        return None
    fields = [
        draft.collected_field(name, spec or Source({"type": edge.value["parameters"][name]}), required=True)
        for name, spec in edge.entries("parameters", "parameter").items()
    ]
    when = draft.text(edge.text("function_description") or condition or edge.text("label"))
    return ai_path(target, when, name=edge.text("function_name"), collect=fields)


def _rule(draft: Draft, condition: Source) -> Json:
    variable, op, value = (
        condition.text("variable").strip(),
        _OPS.get(condition.text("operator")),
        condition.take("value"),
    )
    if not (variable and op):
        return {}
    if any(
        isinstance(part, str) and part.lower() != part.upper()
        for part in (value if isinstance(value, list) else [value])
    ):
        draft.report.add(
            "approximated", condition, "Letter case is ignored here. Check that no two values differ only so."
        )
    bare = variable.removeprefix(VARIABLE_PREFIX)
    prefix = VARIABLE_PREFIX if bare != variable else ""
    return rule(_BUILT_IN.get(bare) or prefix + value_name(bare), op, value)
