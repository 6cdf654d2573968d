"""The approvals inbox."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from sqlmodel import col, select

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, Page, PageQuery, View
from voiceflow.calls.switchboard import Switchboard
from voiceflow.context import Context
from voiceflow.store.approvals import ApprovalRow, ApprovalStatus
from voiceflow.store.database import Session
from voiceflow.store.errors import ConflictError, NotFoundError
from voiceflow.store.rows import now
from voiceflow.tools.stored import StoredTools

area = Area("Approvals")

_ANSWERED = "approval_answered"


class ApprovalView(View):
    id: str
    call_id: str
    agent_id: str | None
    step: str
    question: str
    caller: str | None
    collected_fields: dict[str, Any]
    status: ApprovalStatus = Field(validation_alias="status_now", description="`canceled`: the call moved on or ended.")
    created_at: datetime
    expires_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    note: str


class ApprovalQuery(PageQuery):
    status: ApprovalStatus | None = None
    call_id: str | None = None


class ApprovalAnswer(Body):
    note: str = Field("", max_length=2000)


@area.service(order=30)
async def hear_answers(context: Context) -> AsyncIterator[None]:
    async def wake(message: dict[str, Any]) -> None:
        context[StoredTools].approvals.wake(message["id"])

    context[Switchboard].bus.on(_ANSWERED, wake)
    yield


async def _row(session: Session, id: str, *, lock: bool = False) -> ApprovalRow:
    if row := await session.get(ApprovalRow, id, with_for_update=lock or None):
        return row
    raise NotFoundError(f"there is no approval {id!r}")


async def _answer(request: Request, id: str, outcome: Literal["approved", "rejected"], note: str) -> ApprovalView:
    async with request.database.write() as session:
        row = await _row(session, id, lock=True)
        if row.status_now != "pending":
            raise ConflictError(f"the request is already {row.status_now}")
        row.status, row.note, row.decided_by, row.decided_at = outcome, note, request.actor.name, now()
        request.actor.audit(session, f"approval.{outcome}", id)
    request.context[StoredTools].approvals.wake(id)
    request.context[Switchboard].bus.announce(_ANSWERED, {"id": id})
    return ApprovalView.model_validate(row)


@area.get("/api/approvals", role="viewer")
async def list_approvals(request: Request, query: ApprovalQuery) -> Page[ApprovalView]:
    """List requests for approval; `status=pending` is the inbox."""
    statement = select(ApprovalRow).filter_by(**query.model_dump(include={"call_id"}, exclude_none=True))
    if query.status:
        lapsed = (col(ApprovalRow.status) == "pending") & (col(ApprovalRow.expires_at) <= now())
        stored = col(ApprovalRow.status) == query.status
        statement = statement.where(stored | lapsed if query.status == "expired" else stored & ~lapsed)
    async with request.database.read() as session:
        key = (ApprovalRow.created_at, ApprovalRow.id)
        return await query.page(session, statement, *key, view=ApprovalView.model_validate)


@area.get("/api/approvals/{id}", role="viewer")
async def get_approval(request: Request, id: str) -> ApprovalView:
    """Read one request for approval."""
    async with request.database.read() as session:
        return ApprovalView.model_validate(await _row(session, id))


@area.post("/api/approvals/{id}/approve", role="operator")
async def approve(request: Request, id: str, body: ApprovalAnswer) -> ApprovalView:
    """Approve a pending request. The first answer counts."""
    return await _answer(request, id, "approved", body.note)


@area.post("/api/approvals/{id}/reject", role="operator")
async def reject(request: Request, id: str, body: ApprovalAnswer) -> ApprovalView:
    """Reject a pending request. The first answer counts."""
    return await _answer(request, id, "rejected", body.note)
