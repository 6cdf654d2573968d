"""The last result of each scenario of a draft."""

from datetime import datetime
from typing import Any

from sqlmodel import JSON, Field

from voiceflow.store.rows import Row


class ScenarioResultRow(Row, table=True):
    __tablename__ = "scenario_results"

    agent_id: str = Field(primary_key=True, foreign_key="agents.id", ondelete="CASCADE")
    key: str = Field(primary_key=True)
    """From the scenario's name, which may be long and need not be unique."""
    fingerprint: str
    """Of the scenario and the agent as they were run."""
    ran_at: datetime
    result: dict[str, Any] = Field(sa_type=JSON)
