"""Every write that a tool made or began. A row says `unknown` from the start, so a crash leaves the truth behind."""

from collections import Counter
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import JSON, Field, Index, LargeBinary, String, col, select

from voiceflow.engine.record import CallRecord, ToolCallEntry, ToolStatus
from voiceflow.store.database import Session
from voiceflow.store.outbound import TransferRow
from voiceflow.store.rows import Row, now


class ActionRow(Row, table=True):
    __tablename__ = "actions"
    __table_args__ = (
        Index("ix_actions_newest", "created_at", "id"),
        Index("ix_actions_by_status", "status", "created_at", "id"),
    )

    id: str = Field(primary_key=True)
    """Also its Idempotency-Key."""
    call_id: str = Field(index=True)
    agent_id: str | None
    tool: str
    step: str
    status: ToolStatus = Field(sa_type=String)
    request: Any = Field(sa_type=JSON)
    response: Any = Field(default=None, sa_type=JSON)
    sealed_result: bytes | None = Field(default=None, sa_type=LargeBinary)
    """Encrypted, since the call needs it with no value masked."""
    problem: str | None = None
    created_at: datetime = Field(default_factory=now)
    in_flight_until: datetime
    settled_by: str | None = None
    settled_at: datetime | None = None
    note: str = ""


def awaiting_review() -> ColumnElement[bool]:
    return (col(ActionRow.status) == "unknown") & (col(ActionRow.in_flight_until) <= now())


async def unrecorded_writes(session: Session, record: CallRecord) -> list[ToolCallEntry]:
    """The writes that a call's record lacks, because its server died during that turn."""
    recorded = Counter((entry.name, entry.status) for entry in record.tool_calls)
    unsettled = select(ActionRow).filter_by(call_id=record.id, settled_at=None).order_by(col(ActionRow.created_at))
    missing = []
    for row in await session.exec(unsettled):
        recorded[row.tool, row.status] -= 1
        if recorded[row.tool, row.status] < 0:
            shown = row.model_dump(include={"step", "request", "response", "status"})
            missing.append(ToolCallEntry(name=row.tool, **shown))
    return missing + await _unreported_transfer(session, record)


async def _unreported_transfer(session: Session, record: CallRecord) -> list[ToolCallEntry]:
    """The caller left on a transfer, and Twilio never said how it went."""
    if record.end_reason != "transferred":
        return []
    latest = select(TransferRow).filter_by(call_id=record.id).order_by(col(TransferRow.created_at).desc())
    row = (await session.exec(latest)).first()
    if row is None or any((entry.name, entry.status) == (row.tool, "ok") for entry in record.tool_calls):
        return []
    return [ToolCallEntry(name=row.tool, step=row.step, status="unknown")]
