"""Connectors. All but the name is one encrypted value, so even write access to the table cannot rebind the hosts."""

from datetime import datetime

from sqlmodel import Field, LargeBinary

from voiceflow.store.rows import Row, now


class ConnectorRow(Row, table=True):
    __tablename__ = "connectors"

    name: str = Field(primary_key=True)
    sealed: bytes = Field(sa_type=LargeBinary)
    created_at: datetime = Field(default_factory=now)
    updated_at: datetime = Field(default_factory=now)
