"""The workers that are alive, and the messages waiting for each."""

from sqlalchemy import LargeBinary
from sqlmodel import Field

from voiceflow.store.rows import Row


class NodeRow(Row, table=True):
    __tablename__ = "nodes"
    __table_args__ = ({"info": {"backup": False}},)

    id: str = Field(primary_key=True)
    beats: int
    """A count and not a time, so that nodes need not agree on the clock."""
    draining: bool


class BusMessageRow(Row, table=True):
    __tablename__ = "bus_messages"
    __table_args__ = ({"info": {"backup": False}},)

    id: str = Field(primary_key=True)
    node: str = Field(index=True)
    body: bytes = Field(sa_type=LargeBinary)
    """Encrypted, since it may hold a caller's words."""
