"""Makes a write at most once, whichever node asks and whenever one dies."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

from sqlmodel import col, update

from voiceflow.context import Context
from voiceflow.engine.inputs import ToolResult
from voiceflow.errors import InputError
from voiceflow.store.actions import ActionRow
from voiceflow.store.errors import DATABASE_ERRORS
from voiceflow.store.rows import now
from voiceflow.store.sealing import seal, unseal
from voiceflow.tools.use import ToolUse

_SLACK_S = 2
_POLL_S = 0.1
_RETRY_S = 1
_NO_ANSWER = "it was sent, and its server stopped before the answer came"


async def write_once(
    context: Context, use: ToolUse, request: dict[str, Any], send: Callable[[], Awaitable[ToolResult]]
) -> ToolResult:
    try:
        ours = await _claim(context, use, request)
    except DATABASE_ERRORS:
        raise InputError("the database does not answer, so the write could not be recorded first") from None
    if not ours:
        return await _earlier_result(context, use.key, request)
    result = await send()
    # The caller does not wait for a database that has gone away.
    await asyncio.wait([context.spawn(_keep(context, use, result))], timeout=_RETRY_S)
    return result


async def _claim(context: Context, use: ToolUse, request: dict[str, Any]) -> bool:
    attempt = {
        "status": "unknown",
        "step": use.effect.step,
        "request": use.hide_sensitive(request),
        "response": None,
        "sealed_result": None,
        "problem": _NO_ANSWER,
        "in_flight_until": now() + timedelta(seconds=use.timeout_s + _SLACK_S),
    }
    first = context.database.insert(ActionRow).values(
        id=use.key, call_id=use.record.id, agent_id=use.record.agent_id, tool=use.tool.name, created_at=now(), **attempt
    )
    claim = first.on_conflict_do_update(index_elements=["id"], set_=attempt, where=col(ActionRow.status) == "failed")
    async with context.database.write() as session:
        return (await session.exec(claim.returning(col(ActionRow.id)))).first() is not None


async def _earlier_result(context: Context, key: str, request: dict[str, Any]) -> ToolResult:
    """The node that sent it may be alive and still waiting, so this waits as long."""
    while True:
        try:
            async with context.database.read() as session:
                row = await session.get_one(ActionRow, key)
        except DATABASE_ERRORS:
            return ToolResult(status="unknown", request=request, problem="it was sent before; the database is away")
        if row.in_flight_until <= now():
            body = unseal(context.secrets.cipher, row.sealed_result) if row.sealed_result else None
            problem = None if row.settled_at else row.problem
            return ToolResult(status=row.status, request=request, response=row.response, result=body, problem=problem)
        await asyncio.sleep(_POLL_S)


async def _keep(context: Context, use: ToolUse, result: ToolResult) -> None:
    outcome = update(ActionRow).where(col(ActionRow.id) == use.key)
    outcome = outcome.values(
        status=result.status,
        response=use.hide_sensitive(result.response),
        sealed_result=seal(context.secrets.cipher, result.result),
        problem=use.hide_sensitive(result.problem),
        in_flight_until=now(),
    )
    while True:
        try:
            async with context.database.write() as session:
                await session.exec(outcome)
            return
        except DATABASE_ERRORS:
            await asyncio.sleep(_RETRY_S)
