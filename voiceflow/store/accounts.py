"""Users, API keys and sign-in sessions. Only hashes of passwords and tokens are kept."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, get_args

from sqlmodel import Field, String, col, delete, select

from voiceflow.store.audit import AuditRow
from voiceflow.store.database import Session
from voiceflow.store.rows import Row, new_id, now

Role = Literal["viewer", "editor", "operator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
TokenKind = Literal["session", "link"]
LIFETIMES: dict[TokenKind, timedelta] = {"session": timedelta(days=14), "link": timedelta(hours=24)}


@dataclass(frozen=True, slots=True)
class Actor:
    id: str
    name: str
    role: Role

    def may_act_as(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def audit(self, session: Session, action: str, subject: str, **details: Any) -> None:
        """Log an action in the transaction that carries it out."""
        session.add(AuditRow(actor=self.name, actor_id=self.id, action=action, subject=subject, details=details))


OWNER = Actor("owner", "Owner", "admin")
"""Whoever runs the server: the command line, `VOICEFLOW_ADMIN_KEY` and the sign-in link."""


class UserRow(Row, table=True):
    __tablename__ = "users"

    id: str = Field(default_factory=lambda: new_id("user"), primary_key=True)
    email: str = Field(unique=True)
    name: str
    role: Role = Field(sa_type=String)
    password_hash: str
    created_at: datetime = Field(default_factory=now)

    def as_actor(self) -> Actor:
        return Actor(self.id, self.email, self.role)


class KeyRow(Row, table=True):
    __tablename__ = "api_keys"

    id: str = Field(default_factory=lambda: new_id("key"), primary_key=True)
    name: str
    role: Role = Field(sa_type=String)
    token_hash: str = Field(unique=True)
    ends_with: str
    created_by: str
    created_at: datetime = Field(default_factory=now)


class SignInTokenRow(Row, table=True):
    __tablename__ = "sign_in_tokens"

    token_hash: str = Field(primary_key=True)
    kind: TokenKind = Field(sa_type=String)
    user_id: str | None = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    """None: the owner."""
    expires_at: datetime


class SignInAttemptRow(Row, table=True):
    """Written before the password is checked, and removed if it was right."""

    __tablename__ = "sign_in_attempts"

    id: int | None = Field(default=None, primary_key=True)
    email: str = Field(index=True)
    at: datetime = Field(default_factory=now, index=True)


def hash_token(token: str) -> str:
    """Tokens are random and long, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def add_key(session: Session, name: str, role: Role, creator: Actor) -> tuple[KeyRow, str]:
    key = f"vf_{secrets.token_urlsafe(32)}"
    row = KeyRow(name=name, role=role, token_hash=hash_token(key), ends_with=key[-4:], created_by=creator.name)
    session.add(row)
    creator.audit(session, "key.created", row.id, name=name, role=role)
    return row, key


async def actor_of_key(session: Session, key: str) -> Actor | None:
    row = (await session.exec(select(KeyRow).where(KeyRow.token_hash == hash_token(key)))).first()
    return Actor(row.id, row.name, row.role) if row else None


async def add_sign_in_token(session: Session, kind: TokenKind, user_id: str | None) -> str:
    await session.exec(delete(SignInTokenRow).where(col(SignInTokenRow.expires_at) < now()))
    token = secrets.token_urlsafe(32)
    expires_at = now() + LIFETIMES[kind]
    session.add(SignInTokenRow(token_hash=hash_token(token), kind=kind, user_id=user_id, expires_at=expires_at))
    return token


async def actor_of_token(session: Session, kind: TokenKind, token: str) -> Actor | None:
    row = await session.get(SignInTokenRow, hash_token(token))
    if row is None or row.kind != kind or row.expires_at < now():
        return None
    if row.user_id is None:
        return OWNER
    user = await session.get(UserRow, row.user_id)
    return user.as_actor() if user else None


async def end_sessions(session: Session, user_id: str) -> None:
    await session.exec(delete(SignInTokenRow).where(col(SignInTokenRow.user_id) == user_id))


async def remove_token(session: Session, token: str) -> bool:
    removed = await session.exec(delete(SignInTokenRow).where(col(SignInTokenRow.token_hash) == hash_token(token)))
    return removed.rowcount == 1
