"""Retell's edges and their conditions, as paths."""

from voiceflow.flow.importers.draft import Draft, Json, ai_path, always, rule, rule_path
from voiceflow.flow.importers.source import Source
from voiceflow.flow.model import BACK
from voiceflow.flow.templates import sole_name

_OPS = {
    "==": "eq",
    "!=": "ne",
    ">": "gt",
    ">=": "gte",
    "<": "lt",
    "<=": "lte",
    "exists": "filled",
    "not_exist": "empty",
    "not_exists": "empty",
    "contains": "contains",
    "not_contains": "not_contains",
}
_MIRRORED = {"gt": "lt", "gte": "lte", "lt": "gt", "lte": "gte", "contains": "in", "not_contains": "not_in"}
_UNWRITTEN = ("", "describe the transition condition")


class Edges:
    def __init__(self, draft: Draft, ids: dict[str, str]) -> None:
        self._draft, self._ids = draft, ids

    def conditional(self, node: Source, *, silent: bool) -> list[Json]:
        """The listed edges, and a global node's ways back."""
        paths = []
        listed = node.children("edges", "edge")
        for edge in listed:
            edge.ignore("id", "condition")
            condition, target = edge.child("transition_condition"), self._ids.get(edge.text("destination_node_id"), "")
            prompt = condition.text("prompt") or edge.text("condition")
            if not self._draft.leads_somewhere(edge, target, prompt):
                condition.ignore_rest()
            elif (
                silent
                and len(listed) == 1
                and prompt.strip().lower() in _UNWRITTEN
                and "equations" not in condition.value
            ):
                condition.ignore("type")
                paths.append(always(target))
            else:
                paths += self._paths(condition, target, prompt, self._examples(node, edge.text("destination_node_id")))
        for way_back in node.child("global_node_setting").children("go_back_conditions", "way back"):
            way_back.ignore("id", "condition")
            condition = way_back.child("transition_condition")
            paths += self._paths(condition, BACK, condition.text("prompt"), [])
        return paths

    def single(self, node: Source, key: str) -> str:
        """The target of an edge whose meaning is in its key."""
        edge = node.child(key)
        edge.ignore_rest()
        target = self._ids.get(edge.text("destination_node_id"), "")
        return target if edge and self._draft.leads_somewhere(edge, target) else ""

    def into_global(self, node: Source) -> list[Json]:
        setting, target = node.child("global_node_setting"), node.step or ""
        examples = _last_words(setting.children("positive_finetune_examples", "example"))
        if prompt := setting.text("condition"):
            return [ai_path(target, self._draft.text(prompt), examples=examples)]
        condition = setting.child("condition")
        prompt = condition.text("prompt") or condition.text("prompt_condition")
        prompt = prompt or condition.child("prompt_condition").text("prompt")
        condition.child("prompt_condition").ignore("type")
        return self._paths(condition, target, prompt, examples) if condition else []

    def _paths(self, condition: Source, target: str, prompt: str, examples: list[str]) -> list[Json]:
        kind, any_of = condition.text("type"), condition.text("operator") == "||"
        asked = ai_path(target, self._draft.text(prompt), examples=examples)
        rules = [self._rule(equation) for equation in condition.children("equations", "equation")]
        if kind != "equation" and not condition.value.get("equations"):
            return [asked]
        if not rules or not all(rules):
            self._draft.report.add("dropped", condition, "Its equations are incomplete. Add a rule path by hand.")
            return []
        ruled = rule_path(target, rules, any_of=any_of)
        if kind != "equation_prompt" or "when" not in asked:
            return [ruled]
        if any_of:
            return [ruled, asked]
        message = "The model now weighs its equations along with its prompt. Add a branch to make them strict."
        self._draft.report.add("approximated", condition, message)
        tests = (f"'{part['field']}' {part['op']} '{part.get('value', '')}'".removesuffix(" ''") for part in rules)
        return [asked | {"when": f"{asked['when']} (only if {' and '.join(tests)})"}]

    def _rule(self, equation: Source) -> Json:
        op, written = _OPS.get(equation.text("operator").lower()), equation.text("left").strip()
        left, right = self._draft.text(written), equation.take("right")
        if isinstance(right, str):
            right = self._draft.text(right.strip())
            right = right[1:-1] if len(right) > 1 and right[0] == right[-1] in "\"'" else right
        if not (op and written):
            return {}
        if (
            not sole_name(left)
            and sole_name(right)
            and (not written.isidentifier() or op in ("contains", "not_contains"))
        ):
            return rule(str(right), _MIRRORED.get(op, op), left.strip("\"'"))
        if "{" not in written:
            left = self._draft.text(f"{{{{{written}}}}}")
        return rule(left, op, right) if sole_name(left) else {}

    def _examples(self, node: Source, destination: str) -> list[str]:
        examples = node.children("finetune_transition_examples", "example")
        return _last_words([example for example in examples if example.text("destination_node_id") == destination])


def _last_words(examples: list[Source]) -> list[str]:
    """What the caller says last in each example."""
    words = []
    for example in examples:
        example.ignore("id")
        turns = [Source(turn) for turn in example.take("transcript", list) or ()]
        words += [turn.text("content") for turn in turns if turn.text("role") == "user"][-1:]
    return list(filter(None, words))
