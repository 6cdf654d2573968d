"""Settings that all agents share. They are outside revisions and apply at once."""

from typing import Any

from pydantic import BaseModel, ConfigDict
from sqlmodel import JSON, Field

from voiceflow.store.rows import Row

WORKSPACE_ID = "workspace"


class Workspace(BaseModel):
    model_config = ConfigDict(frozen=True)

    variables: dict[str, Any] = {}
    timezone: str | None = None
    agents_enabled: bool = True
    """The master switch."""
    retention_days: int | None = None
    """None: nothing is deleted."""


class WorkspaceRow(Row, table=True):
    __tablename__ = "workspace"

    id: str = Field(primary_key=True)
    version: int
    """Raised by every change that the directory must see."""
    settings: dict[str, Any] = Field(sa_type=JSON)
