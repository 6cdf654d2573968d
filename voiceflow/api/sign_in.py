"""Signing in to the studio, by password or by the link that `voiceflow serve` prints."""

from datetime import timedelta
from typing import Annotated

from aiohttp import web
from pydantic import Field, StringConstraints
from sqlmodel import col, delete, func, select

from voiceflow.api.access import COOKIE, refuse_other_sites
from voiceflow.api.area import Area
from voiceflow.api.passwords import NewPassword, hash_password, is_right_password
from voiceflow.api.problems import Problem
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, View
from voiceflow.store.accounts import (
    LIFETIMES,
    OWNER,
    Actor,
    Role,
    SignInAttemptRow,
    UserRow,
    actor_of_token,
    add_sign_in_token,
    end_sessions,
    remove_token,
)
from voiceflow.store.database import Session
from voiceflow.store.errors import ConflictError
from voiceflow.store.rows import now

area = Area("Sign-in")
MAX_FAILURES = 10
FAILURE_WINDOW = timedelta(minutes=15)
Email = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=254)]
Password = Annotated[str, Field(max_length=1000)]


class SignInBody(Body):
    email: Email
    password: Password


class PasswordBody(Body):
    current_password: Password
    new_password: NewPassword


class Me(View):
    id: str = Field(description="A user's or a key's ID, or `owner` for the sign-in link and `VOICEFLOW_ADMIN_KEY`.")
    name: str
    role: Role


def _cookie(request: Request, token: str, max_age_s: float) -> str:
    over_https = request.context.public_url.startswith(f"https://{request.http.host}") or request.http.headers.get(
        "Origin", ""
    ).startswith("https:")
    return f"{COOKIE}={token}; Path=/; Max-Age={max_age_s:.0f}; HttpOnly; SameSite=Strict" + "; Secure" * over_https


async def _start_session(request: Request, session: Session, actor: Actor) -> None:
    token = await add_sign_in_token(session, "session", None if actor is OWNER else actor.id)
    request.headers["Set-Cookie"] = _cookie(request, token, LIFETIMES["session"].total_seconds())


async def _verified_user(request: Request, email: str, password: str) -> UserRow | None:
    """The attempt is counted before the password is checked, so guesses made side by side count too."""
    attempts = col(SignInAttemptRow.email) == email
    async with request.database.write() as session:
        await session.exec(delete(SignInAttemptRow).where(col(SignInAttemptRow.at) < now() - FAILURE_WINDOW))
        user = (await session.exec(select(UserRow).where(UserRow.email == email).with_for_update())).first()
        if (await session.exec(select(func.count()).where(attempts))).one() >= MAX_FAILURES:
            wait_s = FAILURE_WINDOW.seconds
            detail = f"too many failed sign-ins: try again in {wait_s // 60} minutes"
            raise Problem(429, detail, headers={"Retry-After": str(wait_s)})
        session.add(SignInAttemptRow(email=email))
    right = await is_right_password(password, user.password_hash if user else None)
    if user:
        async with request.database.write() as session:
            if right:
                await session.exec(delete(SignInAttemptRow).where(attempts))
            else:
                user.as_actor().audit(session, "user.sign_in_failed", user.id)
    return user if right else None


@area.post("/api/session", role="public")
async def sign_in(request: Request, body: SignInBody) -> Me:
    """Sign in with a password, and get the studio's cookie."""
    refuse_other_sites(request.http, request.context)
    request.limit_by_address()
    user = await _verified_user(request, body.email, body.password)
    if user is None:
        raise Problem(401, "the email address or the password is wrong")
    async with request.database.write() as session:
        await _start_session(request, session, user.as_actor())
        user.as_actor().audit(session, "user.signed_in", user.id)
    return Me.model_validate(user.as_actor())


@area.get("/sign-in/{token}", role="public", listed=False)
async def follow_sign_in_link(request: Request, token: str) -> web.Response:
    request.limit_by_address()
    async with request.database.write() as session:
        if await actor_of_token(session, "link", token) and await remove_token(session, token):
            await _start_session(request, session, OWNER)
            OWNER.audit(session, "user.signed_in", OWNER.id)
        elif not await actor_of_token(session, "session", request.http.cookies.get(COOKIE, "")):
            return web.Response(status=303, headers={"Location": "/sign-in?link=expired"})
    return web.Response(status=303, headers={"Location": "/", **request.headers})


@area.get("/api/session", role="viewer")
async def who_am_i(request: Request) -> Me:
    """Whose key or cookie this is."""
    return Me.model_validate(request.actor)


@area.delete("/api/session", role="viewer")
async def sign_out(request: Request) -> None:
    """End this browser's session."""
    async with request.database.write() as session:
        await remove_token(session, request.http.cookies.get(COOKIE, ""))
    request.headers["Set-Cookie"] = _cookie(request, "", 0)


@area.put("/api/session/password", role="viewer")
async def change_own_password(request: Request, body: PasswordBody) -> None:
    """Change your password, which signs out your other browsers."""
    if not request.actor.id.startswith("user_"):
        raise ConflictError("only a user has a password, and you are not signed in as one")
    user = await _verified_user(request, request.actor.name, body.current_password)
    if user is None:
        raise Problem(422, "current_password: this is not your password")
    password_hash = await hash_password(body.new_password)
    async with request.database.write() as session:
        (await session.get_one(UserRow, user.id)).password_hash = password_hash
        await end_sessions(session, user.id)
        await _start_session(request, session, request.actor)
        request.actor.audit(session, "user.changed", user.id, changed=["password"])
