"""Turns a draft into an agent that passes Check, by adding what our engine needs and the original left implied."""

import copy
from collections import defaultdict
from typing import Any

from voiceflow.flow.check.fields import BUILT_IN_FIELDS, VARIABLE_PREFIX, root_of
from voiceflow.flow.check.graph import Graph, outcomes_of
from voiceflow.flow.importers.draft import Draft, Json, ai_path, always, without_blanks
from voiceflow.flow.importers.layout import lay_out
from voiceflow.flow.importers.naming import UniqueNames
from voiceflow.flow.model import BACK, HANG_UP, STAY, Agent, TurnLimits
from voiceflow.flow.templates import names_in, sole_name

_MOST_MOVES = 25
_STEP_KEYS = ("id", "type", "todo", "instructions", "say", "tool", "tools")


def finish(draft: Draft) -> Json:
    for step in draft.steps.values():
        step["paths"].sort(key=lambda path: path["type"] == "always")
    _add_defaults(draft)
    _collect_on_the_way(draft)
    _pass_through_lead_ins(draft)
    _break_circles(draft)
    _name_ai_paths(draft)
    _settle_fields(draft)
    _raise_limits(draft)
    lay_out(draft)
    return _document(draft)


def _document(draft: Draft) -> Json:
    # Keys in the order that people read them, with the long ones last.
    steps = [
        without_blanks(**dict.fromkeys(_STEP_KEYS) | dict(sorted(step.items(), key=lambda item: item[0] == "paths")))
        for step in draft.steps.values()
    ]
    rest = without_blanks(variables=draft.variables, call=draft.call, tools=draft.tools, anywhere=draft.anywhere)
    return {"format": 1, **without_blanks(**draft.settings), **rest, "first_step": draft.first_step, "steps": steps}


def _path_lists(draft: Draft) -> list[list[Json]]:
    return [*(step["paths"] for step in draft.steps.values()), draft.anywhere]


def _add_defaults(draft: Draft) -> None:
    """Elsewhere a call can rest on a silent step until the caller speaks. Here that takes a step that waits."""
    agent = Agent.model_validate(_document(draft))
    for step in agent.steps:
        handled = {path.outcome or path.type for path in step.paths}
        is_stuck = step.type == "branch" or (step.type == "action" and not handled >= set(outcomes_of(agent, step)))
        if "always" in handled or not is_stuck:
            continue
        silent = draft.steps[step.id]
        waiting = draft.add_helper(
            silent,
            "wait",
            "reply",
            instructions="Tell the caller briefly where things stand, and ask how they would like to go on.",
            say="How would you like to go on?",
            paths=[copy.deepcopy(path) for path in silent["paths"] if path["type"] in ("rule", "ai")],
        )
        silent["paths"].append(always(waiting["id"]))
        message = f"Nothing says where to go otherwise, so the call then waits at {waiting['id']}. Give it a way on."
        draft.report.add("approximated", draft.sources[step.id], message)


def _collect_on_the_way(draft: Draft) -> None:
    """An AI path collects the values at no extra cost. Any other path goes by a branch that does."""
    entering = defaultdict(list)
    for paths in _path_lists(draft):
        for path in paths:
            entering[path["to"]].append(path)
    answers = {name for tool in draft.tools for name in tool.get("keep", ())}
    for step_id, fields in draft.needs.items():
        if "tool" in draft.steps[step_id]:  # What another tool answered is not for a model to fill in.
            fields = [field for field in fields if field["name"] not in answers]
        gatherer = None
        for path in entering[step_id] if fields else ():
            if path["type"] != "ai":
                if gatherer is None:
                    when = "Always choose this, and fill in each value that the conversation gives"
                    gatherer = draft.add_helper(draft.steps[step_id], "values", "branch")
                    gatherer["paths"] = [_collecting(ai_path(step_id, when), fields), always(step_id)]
                path["to"] = gatherer["id"]
            else:
                _collecting(path, fields)


def _collecting(path: Json, fields: list[Json]) -> Json:
    own = path.setdefault("collect", [])
    names = {field["name"] for field in own}
    own += [field | {"required": False} for field in fields if field["name"] not in names]
    return path


def _pass_through_lead_ins(draft: Draft) -> None:
    lead_ins = draft.lead_ins
    draft.first_step = lead_ins.get(draft.first_step, draft.first_step)
    for owner, paths in zip([*draft.steps, ""], _path_lists(draft), strict=True):
        for path in paths:
            if path["to"] in lead_ins:
                stays = path["type"] == "always" and draft.sources.get(owner) is draft.sources[path["to"]]
                path["to"] = path["to"] if stays else lead_ins[path["to"]]


def _break_circles(draft: Draft) -> None:
    steps = list(draft.steps.values())
    for source, target in Graph(Agent.model_validate(_document(draft)), ()).circle_closers():
        step, target_id = steps[source], steps[target]["id"]
        pause = draft.add_helper(step, "again", "line", say="Tell me when you are ready to go on.")
        pause["paths"].append(always(target_id))
        for path in step["paths"]:
            if path["to"] == target_id or (path["to"] == BACK and target_id == draft.first_step):
                path["to"] = pause["id"]
        message = f"The call could circle without the caller, so it now waits at {pause['id']}. Reword that line."
        draft.report.add("approximated", draft.sources[step["id"]], message)


def _name_ai_paths(draft: Draft) -> None:
    taken = [STAY, HANG_UP, *(tool["name"] for tool in draft.tools)]
    for paths in reversed(_path_lists(draft)):
        names = UniqueNames(64, "path", taken)
        for path in paths:
            if path["type"] == "ai":
                usual = f"go_to_{path['to']}"
                if (name := names.claim(path.pop("name", usual))) != usual:
                    path["name"] = name
                if paths is draft.anywhere:
                    taken.append(name)


def _settle_fields(draft: Draft) -> None:
    """Declares the variables, and gives each `{name}` field of a rule the plainest spelling that reads the same."""
    agent = Agent.model_validate(_document(draft))
    bits, unset = _unset_values(agent)
    for node, paths in enumerate(_path_lists(draft)):
        for rule in (rule for path in paths for rule in path.get("rules", ())):
            if either := sole_name(rule["field"]):
                root = root_of(either)
                if root not in bits:
                    rule["field"] = either if either in BUILT_IN_FIELDS else VARIABLE_PREFIX + either
                elif root not in draft.variables and not unset[node] & bits[root]:
                    rule["field"] = either
            if rule["field"].startswith(VARIABLE_PREFIX):
                kind = "number" if type(rule.get("value")) in (int, float) else "text"
                draft.variables.setdefault(root_of(rule["field"].removeprefix(VARIABLE_PREFIX)), {"type": kind})
    parameters = {field.name for tool in agent.tools for field in tool.parameters}
    for name in names_in(_document(draft)):
        root = root_of(name.removeprefix(VARIABLE_PREFIX))
        if root not in BUILT_IN_FIELDS and root not in bits and root not in parameters:
            draft.variables.setdefault(root, {"type": "text"})


def _unset_values(agent: Agent) -> tuple[dict[str, int], list[int]]:
    """A bit for each name that the flow may set, and for each step the names that a call can reach it without."""
    graph = Graph(agent, ())
    bits: dict[str, int] = {}
    set_by_move = []
    for source, _, path in graph.moves:
        names = [field.name for field in path.collect] if path else []
        if source < len(agent.steps):
            used = map(agent.tool_by_name.get, (agent.steps[source].tool or "", *agent.steps[source].tools))
            names += (name for tool in used if tool for name in tool.keep)
        set_by_move.append(sum({bits.setdefault(name, 1 << len(bits)) for name in names}))
    return bits, graph.unset_at_each_node((1 << len(bits)) - 1, set_by_move)


def _raise_limits(draft: Draft) -> None:
    """The original has no limit on the steps that one turn passes, so ours must allow its longest run."""
    run = min(Graph(Agent.model_validate(_document(draft)), ()).longest_silent_run() + 1, _MOST_MOVES)
    usual: dict[str, Any] = TurnLimits().model_dump()
    if run > usual["moves"]:
        draft.call["limits"] = {key: max(usual[key], run + 1) for key in ("moves", "model_requests", "tool_calls")}
