"""The JSON that Pipecat's editor exported in 2025. Its nodes hold what Pipecat's own do."""

from contextlib import suppress
from typing import Any

from voiceflow.flow.document import DocumentError, parse_document
from voiceflow.flow.importers.draft import Draft, Json, rule, without_blanks
from voiceflow.flow.importers.pipecat import add_node, add_shared, add_switch
from voiceflow.flow.importers.source import Source

_OPS = {"<": "lt", "<=": "lte", "==": "eq", ">=": "gte", ">": "gt", "!=": "ne", "in": "in", "not in": "not_in"}


def recognise(top: Json) -> bool:
    kinds = (node.text("type") for node in Source(top).children("nodes", "node"))
    return "meta" in top and any(kind in ("initial", "node", "end") for kind in kinds)


def convert(root: Source, draft: Draft) -> None:
    root.ignore("$id", "$schema", "edges")
    root.child("meta").ignore("version", "description")
    draft.settings |= without_blanks(name=root.child("meta").text("name").strip())
    nodes = root.children("nodes", "node")
    ids = draft.name_steps((node.text("id"), node) for node in nodes)

    def route(function: Source, beside: Json, stay: str) -> str | None:
        decision, following = function.child("decision"), function.text("next_node_id")
        if not decision:
            return ids.get(following, "") if following else None
        decision.ignore("action", "decision_node_position")
        cases = [
            (_case(part), ids.get(part.text("next_node_id"), ""))
            for part in decision.children("conditions", "condition")
        ]
        return add_switch(draft, function, beside, cases, ids.get(decision.text("default_next_node_id"), stay))

    roles: dict[str, str] = {}
    for node in nodes:
        node.ignore("type")
        add_node(draft, node, node.child("data"), route, roles)
    draft.start_at(next((node.step for node in nodes if node.text("type") == "initial"), None), root)
    add_shared(draft, root, route, roles)


def _case(condition: Source) -> Json:
    operator, value = condition.text("operator"), _literal(condition.take("value"))
    return rule("{result}", "eq", False) if operator == "not" else rule("{result}", _OPS.get(operator, "eq"), value)


def _literal(expression: Any) -> Any:
    """Python's simple literals are also YAML. Any other expression stays text."""
    if isinstance(expression, str):
        with suppress(DocumentError):
            return parse_document(expression).value
    return expression
