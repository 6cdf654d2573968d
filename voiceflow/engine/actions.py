"""Using tools: their values, the read-back, at most once for a write, and where each outcome leads."""

import json
from dataclasses import replace
from typing import Any

from voiceflow.engine import paths, speaking
from voiceflow.engine.context import Context
from voiceflow.engine.effects import RunTool
from voiceflow.engine.failures import give_up
from voiceflow.engine.inputs import ToolResult
from voiceflow.engine.record import ToolCallEntry, ToolStatus
from voiceflow.engine.requests import ToolRequest
from voiceflow.engine.scope import reach
from voiceflow.engine.state import Move, Phase, ToolUse
from voiceflow.flow.model import Tool
from voiceflow.flow.spoken import spoken
from voiceflow.flow.templates import names_in
from voiceflow.flow.values import normalise

NOTE_CHARACTERS = 4000
_TEMPLATED = ("url", "headers", "body", "to", "sender", "subject", "message", "number", "summary", "digits", "where")
TAKES_THE_LINE = ("transfer", "send_digits")
_SHORT_OF_TIME_S = 15
_MEANING = {
    "ok": "It succeeded.",
    "failed": "It failed: nothing was done.",
    "unknown": "It is not known whether it was done: do not say that it was, and do not try again.",
    "declined": "The caller declined: nothing was done.",
}


def tool_of(context: Context, use: ToolUse) -> Tool:
    if use.chosen_by == "failure":
        return Tool(name=use.name, type="transfer", number=context.workspace.fallback_number or "")
    return context.agent.tool_by_name[use.name]


def use_step_tool(context: Context) -> Move | None:
    state, tool = context.state, context.agent.tool_by_name[context.step.tool or ""]
    given = {parameter.name: context.value(parameter.name) for parameter in tool.parameters}
    state.step_tool_used = True
    state.next_tools = [
        ToolUse(name=tool.name, step=state.step, arguments=_checked(context, tool, given), chosen_by="step")
    ]
    return begin(context)


def use_model_tools(context: Context, requests: tuple[ToolRequest, ...]) -> Move | None:
    state, tools = context.state, context.agent.tool_by_name
    for request in requests:
        if request.name in context.step.tools and request.name in tools:
            arguments = _checked(context, tools[request.name], request.arguments)
            state.next_tools.append(ToolUse(name=request.name, step=state.step, arguments=arguments, chosen_by="model"))
        else:
            context.problem(f"the model asked for a tool that step {state.step} does not offer")
            context.note("There is no such tool. Nothing was done.")
    return _next_tool_or_reply(context)


def _checked(context: Context, tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    today = context.local_time.date()
    values = {
        field.name: normalise(field, given[field.name], today)
        for field in tool.parameters
        if given.get(field.name) is not None
    }
    return {name: value for name, value in values.items() if value is not None}


def _template_values(context: Context, tool: Tool, use: ToolUse) -> dict[str, Any]:
    parameters = {parameter.name for parameter in tool.parameters}
    names = names_in([getattr(tool, part) for part in _TEMPLATED])
    return {name: use.arguments.get(name) if name in parameters else context.value(name) for name in names}


def parameters_of(context: Context, use: ToolUse) -> dict[str, Any]:
    names = {parameter.name for parameter in tool_of(context, use).parameters}
    return {name: value for name, value in use.arguments.items() if name in names and value is not None}


def _identity(context: Context, tool: Tool, use: ToolUse) -> dict[str, Any]:
    return _template_values(context, tool, use) | use.arguments


def begin(context: Context) -> Move | None:
    """Start on the first of `next_tools`."""
    use = context.state.next_tools[0]
    tool = tool_of(context, use)
    if missing := [field.name for field in tool.parameters if field.required and field.name not in use.arguments]:
        return finish_unsent(context, "failed", f"{tool.name} was not run: it has no value for {', '.join(missing)}")
    if tool.is_write and tool.type not in TAKES_THE_LINE:
        identity = _identity(context, tool, use)
        for earlier in context.record.tool_calls:
            if earlier.name == tool.name and earlier.arguments == identity and earlier.status in ("ok", "unknown"):
                return _follow(context, context.state.next_tools.pop(0), earlier)
    if tool.confirm:
        context.state.unclear_answers = 0
        read_back(context)
        return None
    return go_ahead(context)


def read_back(context: Context) -> None:
    use = context.state.next_tools[0]
    tool = tool_of(context, use)
    types = {name: field.type for name, field in context.agent.field_by_name.items()}
    types |= {parameter.name: parameter.type for parameter in tool.parameters}
    details = ", ".join(
        f"{name.rpartition('.')[2].replace('_', ' ')} {spoken(value, types.get(name), context.state.language)}"
        for name, value in (use.arguments or _template_values(context, tool, use)).items()
        if value is not None and not name.startswith("_")
    )
    if details:
        context.say(f"{context.phrase('confirm_details')} {details}. {context.phrase('confirm_question')}")
    else:
        context.say(f"{tool.description.rstrip('.')}. {context.phrase('confirm_plain')}".lstrip(". "))
    context.state.confirming = True
    context.wait_for(Phase.LISTENING)


def go_ahead(context: Context) -> Move | None:
    state = context.state
    tool = tool_of(context, state.next_tools[0])
    state.confirming = False
    if not (context.may_spend("same_tool", tool.name) and context.may_spend("tool_calls")):
        if state.next_tools[0].chosen_by == "step":
            return finish_unsent(context, "failed", None)
        state.next_tools = []
        context.say(context.phrase("trouble"))
        context.wait_for(Phase.LISTENING)
        return None
    takes_the_line = tool.type in TAKES_THE_LINE
    if context.step.type == "action":
        context.say(context.text_of(context.step.say), whole=takes_the_line)
    if takes_the_line:
        context.wait_for(Phase.WORDS_THEN_TOOL)
    else:
        send(context)
    return None


def send(context: Context) -> None:
    use = context.state.next_tools.pop(0)
    tool = tool_of(context, use)
    if tool.type not in TAKES_THE_LINE and context.seconds_left < (tool.timeout_seconds or _SHORT_OF_TIME_S):
        tool = tool.model_copy(update={"timeout_seconds": context.seconds_left})
    work_id = context.wait_for(Phase.ACTING)
    context.state.running_tools[work_id] = replace(
        use, arguments=_identity(context, tool, use), started_ms=context.now_ms
    )
    context.effects.append(RunTool(work_id, tool, use.step, use.arguments, _template_values(context, tool, use)))


def finish_unsent(context: Context, status: ToolStatus, problem: str | None) -> Move | None:
    context.state.confirming = False
    use = replace(context.state.next_tools.pop(0), started_ms=context.now_ms)
    return _follow(context, use, _write_result(context, use, ToolResult(status=status, problem=problem)), problem)


def tool_ended(context: Context, work_id: int, result: ToolResult) -> Move | None:
    """The result is kept whatever has happened since: an interruption, an event or the end of the call."""
    use = context.state.running_tools.pop(work_id, None)
    if use is None:
        return None
    entry = _write_result(context, use, result)
    if not context.awaits(work_id, Phase.ACTING):
        _keep_result(context, use, entry)
        return None
    if tool_of(context, use).type in TAKES_THE_LINE:
        context.state.turn_started_ms = context.now_ms
    elif context.seconds_left <= 0:
        context.may_spend("seconds")
    return _follow(context, use, entry)


def _write_result(context: Context, use: ToolUse, result: ToolResult) -> ToolCallEntry:
    if result.problem:
        context.problem(result.problem)
    entry = ToolCallEntry(
        name=use.name,
        step=use.step,
        request=result.request,
        response=result.response,
        status=result.status,
        simulated=result.simulated,
        latency_ms=context.now_ms - use.started_ms,
        arguments=use.arguments,
        result=result.result,
        turn=context.state.total_turns,
    )
    context.record.tool_calls.append(entry)
    return entry


def _keep_result(context: Context, use: ToolUse, entry: ToolCallEntry) -> None:
    answer = {"body": entry.result if entry.status == "ok" else None}
    kept = {name: reach(answer, f"body.{path}".rstrip(".")) for name, path in tool_of(context, use).keep.items()}
    if use.chosen_by == "step" and (save_as := context.agent.step_by_id[use.step].save_as):
        kept[save_as] = entry.result
    for name, value in kept.items():
        if value is None:
            # The answer to an earlier request must not pass for this one's.
            context.record.collected_fields.pop(name, None)
        else:
            context.record.collected_fields[name] = value


def _follow(context: Context, use: ToolUse, entry: ToolCallEntry, problem: str | None = None) -> Move | None:
    _keep_result(context, use, entry)
    answer = "" if entry.result is None else f" It answered: {_as_json(entry.result)}"
    context.note(
        f"The tool {use.name} was used with {_as_json(use.arguments)}. {problem or _MEANING[entry.status]}{answer}"
    )
    if tool_of(context, use).type == "transfer":
        if entry.status == "ok":
            context.say_goodbye("", "transferred")
            return None
        if use.chosen_by == "failure":
            context.say_goodbye(context.phrase("goodbye"), "failure")
            return None
        if entry.status != "declined":
            context.say(context.phrase("transfer_failed"))
    if use.chosen_by == "model":
        return _next_tool_or_reply(context)
    if move := paths.outcome_move(context, entry.status, f"The tool {use.name}"):
        return move
    if context.step.type == "action":
        return give_up(context, f"The tool {use.name} ended {entry.status}, and no path takes that")
    if entry.status == "ok" and entry.result is None:
        context.wait_for(Phase.WORDS_THEN_STEP_END)
    else:
        speaking.speak(context)
    return None


def _next_tool_or_reply(context: Context) -> Move | None:
    if context.state.next_tools:
        return begin(context)
    speaking.speak(context)
    return None


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)[:NOTE_CHARACTERS]
