"""The writes that tools made, and the review of those whose outcome is not known."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from sqlmodel import col, func, select

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, HealthItem, Page, PageQuery, View
from voiceflow.context import Context
from voiceflow.store.actions import ActionRow, awaiting_review
from voiceflow.store.errors import ConflictError, NotFoundError
from voiceflow.store.rows import now

area = Area("Actions")

ActionStatus = Literal["ok", "failed", "unknown"]


class ActionView(View):
    id: str = Field(description="Also the Idempotency-Key that was sent.")
    call_id: str
    agent_id: str | None
    tool: str
    step: str
    status: ActionStatus
    request: Any
    response: Any
    problem: str | None
    created_at: datetime
    settled_by: str | None
    settled_at: datetime | None
    note: str


class ActionQuery(PageQuery):
    status: ActionStatus | None = Field(None, description="`unknown` gives the review list.")
    call_id: str | None = None


class Settlement(Body):
    outcome: Literal["ok", "failed"]
    note: str = Field("", max_length=2000)


@area.health_check
async def actions_awaiting_review(context: Context, _probe: bool) -> list[HealthItem]:
    async with context.database.read() as session:
        count = (await session.exec(select(func.count()).select_from(ActionRow).where(awaiting_review()))).one()
    if not count:
        return [HealthItem(name="actions", status="ready", detail="No action awaits review.")]
    detail = f"Actions that may or may not have been carried out: {count}."
    remedy = "Look each up in the other system, and settle it in the studio (or GET /api/actions?status=unknown)."
    return [HealthItem(name="actions", status="needs_attention", detail=detail, remedy=remedy)]


@area.get("/api/actions", role="viewer")
async def list_actions(request: Request, query: ActionQuery) -> Page[ActionView]:
    """List the writes that are no longer in flight."""
    filters = query.model_dump(include={"status", "call_id"}, exclude_none=True)
    statement = select(ActionRow).filter_by(**filters).where(col(ActionRow.in_flight_until) <= now())
    async with request.database.read() as session:
        return await query.page(session, statement, ActionRow.created_at, ActionRow.id, view=ActionView.model_validate)


@area.post("/api/actions/{id}/settle", role="operator")
async def settle_action(request: Request, id: str, body: Settlement) -> ActionView:
    """Say what became of a write whose outcome was unknown. Nothing is sent."""
    async with request.database.write() as session:
        row = await session.get(ActionRow, id, with_for_update=True)
        if row is None:
            raise NotFoundError(f"there is no action {id!r}")
        if row.status != "unknown" or row.in_flight_until > now():
            raise ConflictError("the action does not await review: it is in flight, or its outcome is known")
        row.status, row.note, row.settled_by, row.settled_at = body.outcome, body.note, request.actor.name, now()
        request.actor.audit(session, "action.settled", id, outcome=body.outcome)
    return ActionView.model_validate(row)
