"""Finds a row in a table that is part of the agent: branches, opening hours, a few known callers."""

from voiceflow.engine.inputs import ToolResult
from voiceflow.flow.rules import holds
from voiceflow.flow.templates import render
from voiceflow.tools.use import Prepared, ToolUse, as_text


def prepare(use: ToolUse) -> Prepared:
    # A chat has no caller's number: that finds nobody, and is no fault.
    known = use.effect.values | use.effect.arguments
    wanted = {
        column: render(template, lambda name: as_text(known.get(name))) for column, template in use.tool.where.items()
    } or use.effect.arguments

    async def find() -> ToolResult:
        for row in use.tool.rows:
            if all(value != "" and holds(row.get(column), "eq", value) for column, value in wanted.items()):
                return ToolResult(status="ok", response={"status": 200, "body": row}, result=row)
        return ToolResult(status="failed", response={"status": 404, "body": None})

    return Prepared({"where": wanted}, find)
