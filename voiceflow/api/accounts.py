"""Users, API keys and the audit log: the admin's routes."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, StringConstraints
from sqlmodel import col, delete, or_, select

from voiceflow.api.area import Area
from voiceflow.api.passwords import NewPassword, hash_password
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, Page, PageQuery, View
from voiceflow.store.accounts import KeyRow, Role, SignInAttemptRow, UserRow, add_key, end_sessions
from voiceflow.store.audit import AuditRow
from voiceflow.store.database import Session
from voiceflow.store.errors import ConflictError, NotFoundError

area = Area("Accounts")
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
NewEmail = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=254, pattern=r"^\s*[^@\s]+@[^@\s]+\s*$")
]


class KeyBody(Body):
    name: Name
    role: Role


class KeyView(View):
    id: str
    name: str
    role: Role
    ends_with: str
    created_by: str
    created_at: datetime


class NewKey(KeyView):
    key: str = Field(description="Shown this once.")


class UserBody(Body):
    email: NewEmail
    name: Name | None = None
    role: Role
    password: NewPassword


class UserChange(Body):
    name: Name | None = None
    role: Role | None = None
    password: NewPassword | None = None


class UserView(View):
    id: str
    email: str
    name: str
    role: Role
    created_at: datetime


class AuditQuery(PageQuery):
    action: str | None = Field(None, description="Such as `agent.published`, or `agent` for all of that kind.")
    subject: str | None = None
    actor: str | None = Field(None, description="A name or an ID.")


class AuditEntry(View):
    id: int
    at: datetime
    actor: str
    actor_id: str
    action: str
    subject: str
    details: dict[str, Any]


@area.get("/api/keys", role="admin")
async def list_keys(request: Request, query: PageQuery) -> Page[KeyView]:
    """The API keys in force."""
    async with request.database.read() as session:
        return await query.page(session, select(KeyRow), KeyRow.created_at, KeyRow.id, view=KeyView.model_validate)


@area.post("/api/keys", role="admin", status=201)
async def create_key(request: Request, body: KeyBody) -> NewKey:
    """Make an API key. Only its hash is kept."""
    async with request.database.write() as session:
        row, key = add_key(session, body.name, body.role, request.actor)
    return NewKey.model_validate(row.model_dump() | {"key": key})


@area.delete("/api/keys/{id}", role="admin")
async def revoke_key(request: Request, id: str) -> None:
    """Revoke a key, on every node at once."""
    async with request.database.write() as session:
        row = await session.get(KeyRow, id)
        if row is None:
            raise NotFoundError(f"there is no key {id!r}")
        await session.delete(row)
        request.actor.audit(session, "key.revoked", id, name=row.name)


async def _get_user(session: Session, id: str) -> UserRow:
    row = await session.get(UserRow, id, with_for_update=True)
    if row is None:
        raise NotFoundError(f"there is no user {id!r}")
    return row


@area.get("/api/users", role="admin")
async def list_users(request: Request, query: PageQuery) -> Page[UserView]:
    """Who can sign in to the studio."""
    async with request.database.read() as session:
        return await query.page(session, select(UserRow), UserRow.created_at, UserRow.id, view=UserView.model_validate)


@area.post("/api/users", role="admin", status=201)
async def create_user(request: Request, body: UserBody) -> UserView:
    """Add a user."""
    password_hash = await hash_password(body.password)
    row = UserRow(email=body.email, name=body.name or body.email, role=body.role, password_hash=password_hash)
    async with request.database.write() as session:
        if (await session.exec(select(UserRow.id).where(UserRow.email == body.email))).first():
            raise ConflictError(f"there already is a user {body.email}")
        session.add(row)
        request.actor.audit(session, "user.created", row.id, email=row.email, role=row.role)
    return UserView.model_validate(row)


@area.patch("/api/users/{id}", role="admin")
async def change_user(request: Request, id: str, body: UserChange) -> UserView:
    """Change a user's name, role or password. A new password signs them out, and lifts a sign-in block."""
    if id == request.actor.id and body.role not in (None, "admin"):
        raise ConflictError("you cannot lower your own role: ask another admin")
    password_hash = await hash_password(body.password) if body.password else None
    async with request.database.write() as session:
        row = await _get_user(session, id)
        row.name, row.role = body.name or row.name, body.role or row.role
        if password_hash:
            row.password_hash = password_hash
            await end_sessions(session, id)
            await session.exec(delete(SignInAttemptRow).where(col(SignInAttemptRow.email) == row.email))
        request.actor.audit(session, "user.changed", id, role=row.role, changed=[name for name, new in body if new])
    return UserView.model_validate(row)


@area.delete("/api/users/{id}", role="admin")
async def delete_user(request: Request, id: str) -> None:
    """Remove a user, and end their sessions."""
    if id == request.actor.id:
        raise ConflictError("you cannot delete yourself: ask another admin")
    async with request.database.write() as session:
        row = await _get_user(session, id)
        await session.delete(row)
        request.actor.audit(session, "user.deleted", id, email=row.email)


@area.get("/api/audit", role="admin")
async def list_audit(request: Request, query: AuditQuery) -> Page[AuditEntry]:
    """Who did what, and when."""
    statement = select(AuditRow)
    if query.action:
        of_kind = col(AuditRow.action).startswith(f"{query.action}.", autoescape=True)
        statement = statement.where(or_(AuditRow.action == query.action, of_kind))
    if query.subject:
        statement = statement.where(AuditRow.subject == query.subject)
    if query.actor:
        statement = statement.where(or_(AuditRow.actor == query.actor, AuditRow.actor_id == query.actor))
    async with request.database.read() as session:
        return await query.page(session, statement, AuditRow.id, view=AuditEntry.model_validate)
