"""What every table shares."""

import secrets
from datetime import UTC, datetime

from sqlalchemy import MetaData
from sqlmodel import SQLModel

from voiceflow.discovery import modules_of

# SQLite alters a table by rebuilding it, which needs every constraint to have a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


class Row(SQLModel):
    """The base of every table."""


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"


def now() -> datetime:
    return datetime.now(UTC)


def all_tables() -> MetaData:
    modules_of("voiceflow.store")
    return SQLModel.metadata
