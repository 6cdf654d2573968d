"""Who is asking: by API key, or by the studio's cookie."""

import hmac
from urllib.parse import urlsplit

from aiohttp import web

from voiceflow.api.problems import Problem
from voiceflow.api.rates import Rates
from voiceflow.context import Context
from voiceflow.store.accounts import OWNER, Actor, actor_of_key, actor_of_token, hash_token

COOKIE = "voiceflow_session"
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def refuse_other_sites(request: web.Request, context: Context) -> None:
    """A browser attaches cookies whoever asks, but it also says which page asked, for sockets too."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site is not None:
        allowed = site in ("same-origin", "none")
    else:
        allowed = origin is None or origin.partition("://")[2] in (request.host, urlsplit(context.public_url).netloc)
    if not allowed:
        raise Problem(403, "a page of another site cannot use the studio's sign-in: send an API key")


async def _actor_of(context: Context, credential: str, *, is_key: bool) -> Actor | None:
    admin_key = context.settings.admin_key
    if is_key and admin_key and hmac.compare_digest(hash_token(credential), hash_token(admin_key.get_secret_value())):
        return OWNER
    async with context.database.read() as session:
        return await (actor_of_key(session, credential) if is_key else actor_of_token(session, "session", credential))


async def identify(request: web.Request, context: Context) -> Actor:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    is_key = scheme.lower() == "bearer"
    credential = key.strip() if is_key else request.cookies.get(COOKIE)
    if not credential:
        raise Problem(401, "sign in, or send `Authorization: Bearer KEY`", headers=_CHALLENGE)
    if not is_key:
        refuse_other_sites(request, context)
    rates, address, fingerprint = context[Rates], request.remote or "", hash_token(credential)
    if fingerprint not in rates.proven:
        rates.wrong_credentials.check(address)
    actor = await _actor_of(context, credential, is_key=is_key)
    if actor is None:
        rates.proven.discard(fingerprint)
        rates.wrong_credentials.spend(address)
        cause = "the API key is wrong, or was revoked" if is_key else "the sign-in has ended: sign in again"
        raise Problem(401, cause, headers=_CHALLENGE)
    rates.proven.add(fingerprint)
    if actor is not OWNER:
        rates.by_actor.spend(actor.id)
    return actor
