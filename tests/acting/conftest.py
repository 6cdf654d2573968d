"""Whole servers that act on the world: a Twilio account, a voice and a customer's service, all on loopback."""

import pytest

from tests.support.backend import backend  # noqa: F401
from tests.support.server import IsolatedSettings, database_kind, running_server, settings  # noqa: F401
from tests.support.standins import run_standins
from tests.support.twilio import twilio  # noqa: F401


@pytest.fixture
async def node_settings(settings, twilio):  # noqa: F811
    async with run_standins() as standins:
        voice = {name.lower(): value for name, value in standins.env.items() if name.startswith("DEEPGRAM")}
        fast = {"allow_hosts": ("127.0.0.1",), "calls_per_second": 1000}
        yield IsolatedSettings(**(dict(settings) | voice | twilio.settings | fast))


@pytest.fixture
async def server(node_settings, monkeypatch):
    monkeypatch.setattr("voiceflow.jobs.dialler.IDLE_S", 0.05)
    async with running_server(node_settings) as client:
        yield client
