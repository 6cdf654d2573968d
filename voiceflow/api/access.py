"""Who is asking: by API key, or by the studio's cookie."""

import hmac
from urllib.parse import urlsplit

from aiohttp import web

from voiceflow.api.problems import Problem
from voiceflow.context import Context
from voiceflow.store.accounts import OWNER, Actor, actor_of_key, actor_of_token, hash_token

COOKIE = "voiceflow_session"


def refuse_other_sites(request: web.Request, context: Context) -> None:
    """A browser attaches cookies whoever asks, but it also says which page asked, for sockets too."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site is not None:
        allowed = site in ("same-origin", "none")
    else:
        allowed = origin is None or origin.partition("://")[2] in (request.host, urlsplit(context.public_url).netloc)
    if not allowed:
        raise Problem(403, "a page of another site cannot use the studio's sign-in: send an API key")


async def _actor_of_key(context: Context, key: str) -> Actor | None:
    admin_key = context.settings.admin_key
    if admin_key and hmac.compare_digest(hash_token(key), hash_token(admin_key.get_secret_value())):
        return OWNER
    async with context.database.read() as session:
        return await actor_of_key(session, key)


async def identify(request: web.Request, context: Context) -> Actor:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    actor, cause = None, "sign in, or send `Authorization: Bearer KEY`"
    if scheme.lower() == "bearer":
        actor, cause = await _actor_of_key(context, key.strip()), "the API key is wrong, or was revoked"
    elif token := request.cookies.get(COOKIE):
        refuse_other_sites(request, context)
        async with context.database.read() as session:
            actor, cause = await actor_of_token(session, "session", token), "the sign-in has ended: sign in again"
    if actor is None:
        raise Problem(401, cause, headers={"WWW-Authenticate": "Bearer"})
    return actor
