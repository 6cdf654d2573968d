"""Who did what, and when."""

from datetime import datetime
from typing import Any

from sqlmodel import JSON, Field

from voiceflow.store.rows import Row, now


class AuditRow(Row, table=True):
    __tablename__ = "audit_entries"

    id: int | None = Field(default=None, primary_key=True)
    at: datetime = Field(default_factory=now)
    actor: str
    actor_id: str
    action: str = Field(index=True)
    subject: str = Field(index=True)
    details: dict[str, Any] = Field(sa_type=JSON)
