"""Running totals of ended calls, so that analytics never reads the calls themselves."""

from datetime import date

from sqlalchemy import text
from sqlmodel import JSON, Field, Index

from voiceflow.store.rows import Row

_WAITING = text("NOT counted")


class EndedCallRow(Row, table=True):
    """Written with a call's end. It stays once counted, since an end may be written twice."""

    __tablename__ = "ended_calls"
    __table_args__ = (Index("ix_ended_calls_waiting", "call_id", sqlite_where=_WAITING, postgresql_where=_WAITING),)

    call_id: str = Field(primary_key=True)
    counted: bool = False


class TallyRow(Row, table=True):
    __tablename__ = "tallies"

    agent_id: str = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    """0 for tests."""
    day: date = Field(primary_key=True)
    counts: dict[str, float] = Field(sa_type=JSON)
    examples: dict[str, list[str]] = Field(sa_type=JSON)
    """The last few calls behind each count that can become a finding."""
