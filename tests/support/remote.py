"""The real adapters, pointed at the stand-ins."""

from contextlib import aclosing, asynccontextmanager
from datetime import date

from tests.support.standins import run_standins
from voiceflow.engine.requests import Message, ReplyRequest
from voiceflow.flow.model import Agent
from voiceflow.providers.registry import make_providers
from voiceflow.settings import Settings

TODAY = date(2027, 1, 5)
NO_KEYS = {
    f"{provider}_{part}": None for provider in ("OPENAI", "DEEPGRAM", "SARVAM") for part in ("API_KEY", "BASE_URL")
}


def providers_with(**env):
    return make_providers(Settings(_env_file=None, **(NO_KEYS | env)))


@asynccontextmanager
async def remote_providers(**behaviour):
    """The providers, and the stand-ins' world."""
    async with run_standins(**behaviour) as standins:
        providers = providers_with(**standins.env, **standins.sarvam_env)
        async with closing(providers):
            yield providers, standins.world


@asynccontextmanager
async def closing(providers):
    try:
        yield providers
    finally:
        await providers.close()


def agent(**settings):
    return Agent(name="Test", first_step="talk", **{"steps": [{"id": "talk", "type": "reply"}], **settings})


def reply_request(said="Hello", **changes):
    usual = {"step": "talk", "briefing": "Be kind.", "instructions": "Chat.", "messages": (Message("caller", said),)}
    return ReplyRequest(today=TODAY, **(usual | changes))


async def everything(stream):
    return [part async for part in stream]


async def first_only(stream):
    async with aclosing(stream):
        return await anext(stream)
