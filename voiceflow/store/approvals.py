"""Requests for a team member's approval."""

from datetime import datetime
from typing import Any, Literal

from sqlmodel import JSON, Field, Index, String

from voiceflow.store.rows import Row, now

ApprovalStatus = Literal["pending", "approved", "rejected", "expired", "canceled"]


class ApprovalRow(Row, table=True):
    __tablename__ = "approvals"
    __table_args__ = (
        Index("ix_approvals_newest", "created_at", "id"),
        Index("ix_approvals_by_status", "status", "created_at", "id"),
    )

    id: str = Field(primary_key=True)
    call_id: str = Field(index=True)
    agent_id: str | None
    step: str
    question: str
    caller: str | None
    collected_fields: dict[str, Any] = Field(sa_type=JSON)
    """With sensitive values masked."""
    status: ApprovalStatus = Field(default="pending", sa_type=String)
    created_at: datetime = Field(default_factory=now)
    expires_at: datetime
    decided_by: str | None = None
    decided_at: datetime | None = None
    note: str = ""

    @property
    def status_now(self) -> ApprovalStatus:
        """A request whose server died is still `pending` in the table."""
        return "expired" if self.status == "pending" and self.expires_at <= now() else self.status
