"""The Twilio REST stand-in, and any other small service, on a free loopback port."""

from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from bench.rig.standins.common import ACCOUNT_SID, AUTH_TOKEN
from bench.rig.standins.twilio_rest import TwilioRest

OUR_NUMBER = "+14155550100"


@asynccontextmanager
async def listening(application):
    """Yields its URL."""
    runner = web.AppRunner(application, handler_cancellation=True, shutdown_timeout=0.01)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def running_twilio():
    """A `TwilioRest` that owns `OUR_NUMBER`, with the `.settings` that point a server at it."""
    twilio = TwilioRest(OUR_NUMBER)
    async with listening(twilio.application()) as url:
        twilio.settings = {"twilio_account_sid": ACCOUNT_SID, "twilio_auth_token": AUTH_TOKEN, "twilio_base_url": url}
        yield twilio


@pytest.fixture
async def twilio():
    async with running_twilio() as running:
        yield running
