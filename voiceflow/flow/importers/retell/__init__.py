"""Retell's conversation flows, alone or inside a dashboard export."""

import re

from voiceflow.flow.importers.draft import NOW, Draft, Json, without_blanks
from voiceflow.flow.importers.retell.nodes import Flow
from voiceflow.flow.importers.settings import carry, model_choice
from voiceflow.flow.importers.source import Source

_BUILT_IN = {"user_number": "{_from}", "agent_number": "{_to}", "call_id": "{_call_id}"}
_CLOCK = {"time": NOW, "agent_time": NOW, "hour": "{_hour}", "calendar": "{_weekday} {_date}"}
_NOT_SET_HERE = ("direction", "call_type", "session_type", "session_duration", "session_duration_ms", "current_node")
_RETELLS_ZONE = "America/Los_Angeles"
_BOOKKEEPING = (
    *("agent_id", "conversation_flow_id", "version", "version_title", "version_description", "is_published"),
    *("last_modification_timestamp", "response_engine", "channel", "begin_tag_display_position"),
    *("tool_call_strict_mode", "base_version", "assigned_tags"),
)


def recognise(top: Json) -> bool:
    flow = top.get("conversationFlow")
    return (isinstance(flow, dict) and "nodes" in flow) or (
        "start_node_id" in top and isinstance(top.get("nodes"), list)
    )


def convert(root: Source, draft: Draft) -> None:
    flow = root.child("conversationFlow") or root
    flow.where = root.where
    for part in (root, flow):
        part.ignore(*_BOOKKEEPING)
    carry(draft, root, "timezone", draft.call, "timezone")
    draft.built_in = lambda name: _template(draft, flow, name)
    draft.start_at(Flow(draft, flow).add_all(), flow)
    _read_settings(draft, root, flow)
    for name, default in flow.mapping("default_dynamic_variables").items():
        draft.declare(name, default, flow)


def _template(draft: Draft, flow: Source, name: str) -> str | None:
    if clock := re.fullmatch(r"current_(time|agent_time|hour|calendar)(?:_(\w+/[\w/+-]+|UTC))?", name):
        if "timezone" not in draft.call:
            carry(draft, Source({name: clock[2] or _RETELLS_ZONE}), name, draft.call, "timezone")
        zone = draft.call.get("timezone", "the workspace's zone")
        draft.report.add("approximated", flow, f"{{{{{name}}}}} became {_CLOCK[clock[1]]}, in {zone}. Check the zone.")
        return _CLOCK[clock[1]]
    if name in _NOT_SET_HERE:
        draft.report.add(
            "approximated", flow, f"Nothing sets {{{{{name}}}}} here. Send it with the call, as a variable."
        )
    elif name in ("user_number", "agent_number"):
        message = (
            f"{{{{{name}}}}} became {_BUILT_IN[name]}, as on an incoming call. For outgoing calls swap _from and _to."
        )
        draft.report.add("approximated", flow, message)
    return _BUILT_IN.get(name)


def _read_settings(draft: Draft, agent: Source, flow: Source) -> None:
    config = flow.child("model_config")
    chosen = config.child("primary") or flow.child("model_choice")
    for part in (config, chosen):
        part.ignore("type", "high_priority", "tier")
    temperature = config.number("temperature") if config else flow.number("model_temperature")
    languages = agent.texts("language") or [agent.text("language")]
    if "multi" in languages:
        draft.report.add("dropped", agent, "language: 'multi' names none. List those to speak in 'languages'.")
    draft.settings |= without_blanks(
        name=agent.text("agent_name").strip(),
        languages=[language for language in languages if language not in ("", "multi")],
        briefing=draft.text(flow.text("global_prompt")),
        models=without_blanks(reply=model_choice(chosen, "model", temperature=temperature)),
    )
    carry(draft, agent, "max_call_duration_ms", draft.call, "max_seconds", per_second=1000)
    carry(draft, agent, "end_call_after_silence_ms", draft.call, "silence_hangup_seconds", per_second=1000)
    carry(draft, agent, "reminder_trigger_ms", draft.call, "silence_repeat_seconds", per_second=1000)
    if agent.value.get("interruption_sensitivity") == 0:
        draft.call["words_to_interrupt"] = int(agent.take("interruption_sensitivity"))
    if flow.text("start_speaker") == "user":
        message = "The original waits for the caller to speak first; ours opens the call. Check its first words."
        draft.report.add("approximated", flow, message)
    action = agent.child("voicemail_option").child("action")
    if action.value.get("type") in ("hangup", "static_text"):
        message = draft.text(action.text("text"))
        kind = "hang_up" if action.text("type") == "hangup" else "leave_message"
        draft.call["voicemail"] = without_blanks(action=kind, message=message)
