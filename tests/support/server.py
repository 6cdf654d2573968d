"""Servers for tests: in this process, or a real `voiceflow serve`. A conftest imports the fixtures that it needs."""

import asyncio
import json
import os
import socket
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import pytest

from tests.support.postgres import shared_postgres
from tests.support.programs import eventually
from voiceflow.api.server import listening, running_services
from voiceflow.context import open_context
from voiceflow.settings import Settings
from voiceflow.store.database import open_database

ADMIN_KEY = "test-admin-key-0123456789"
SETTING_PREFIXES = ("VOICEFLOW_", "OPENAI_", "DEEPGRAM_", "SARVAM_", "TWILIO_")
on_both_databases = pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])


class IsolatedSettings(Settings):
    """Blind to the environment and `.env`, so that a developer's keys never reach a test."""

    @classmethod
    def settings_customise_sources(cls, settings_cls, init_settings, **_):
        return (init_settings,)


@dataclass
class Answer:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


class Client:
    """Asks as the admin, unless given another `key` or `key=None`."""

    def __init__(self, url, http):
        self.url, self.http = url, http

    async def request(self, method, path, json=None, *, key=ADMIN_KEY, headers=None, **options):
        headers = ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        async with self.http.request(method, self.url + path, json=json, headers=headers, **options) as response:
            return Answer(response.status, response.headers, await response.read())

    async def _succeed(self, method, path, json=None, **options):
        answer = await self.request(method, path, json, **options)
        assert answer.status < 300, f"{method} {path}: {answer.status} {answer.text}"
        return answer.json if answer.body else None

    async def get(self, path, **options):
        return await self._succeed("GET", path, **options)

    async def post(self, path, json=None, **options):
        return await self._succeed("POST", path, json, **options)

    async def put(self, path, json=None, **options):
        return await self._succeed("PUT", path, json, **options)

    async def patch(self, path, json=None, **options):
        return await self._succeed("PATCH", path, json, **options)

    async def delete(self, path, **options):
        return await self._succeed("DELETE", path, **options)

    def socket(self, path, *, key=ADMIN_KEY, headers=None):
        headers = ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        return self.http.ws_connect(self.url + path, headers=headers)

    async def key_for(self, role):
        return (await self.post("/api/keys", {"name": f"{role} key", "role": role}))["key"]

    async def publish(self, document, number=None):
        """Add the agent, publish it and return its ID."""
        agent_id = (await self.post("/api/agents", document))["id"]
        await self.post(f"/api/agents/{agent_id}/publish", {"allow_unsafe_http": True, "skip_tests": True})
        if number:
            await self.put(f"/api/numbers/{number}", {"agent_id": agent_id})
        return agent_id


@asynccontextmanager
async def running_server(settings, providers=None, **changes):
    """A `Client` with `.context`. Two on the same settings are two nodes. No examples, and nothing warmed up."""
    settings = IsolatedSettings(**(dict(settings) | changes))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with (
            open_context(settings, url, providers) as context,
            running_services(context),
            listening(context, listener),
            aiohttp.ClientSession() as http,
        ):
            client = Client(url, http)
            client.context = context
            yield client


def clean_environment(**variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(SETTING_PREFIXES)}
    return kept | {name: str(value) for name, value in variables.items() if value is not None}


VOICEFLOW = (sys.executable, "-c", "from voiceflow.cli.main import main; main()")


async def run_command(folder, *arguments, **variables):
    """Run `voiceflow ...` in the folder; returns the exit code, standard output and standard error."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *VOICEFLOW, *map(str, arguments), cwd=folder, env=clean_environment(**variables), stdout=pipe, stderr=pipe
    )
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


@asynccontextmanager
async def serve_process(folder, *arguments, **variables):
    """A real `voiceflow serve` on a free port: a `Client` with `.process` and `.output()`. Keywords: environment."""
    log = Path(folder) / f"serve-{os.urandom(4).hex()}.log"
    environment = clean_environment(**{"VOICEFLOW_ADMIN_KEY": ADMIN_KEY, **variables})
    command = (*VOICEFLOW, "serve", "--port", "0", *map(str, arguments))
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=folder, env=environment, stdin=asyncio.subprocess.DEVNULL, stdout=output, stderr=output
        )

    def listening_url():
        assert process.returncode is None, log.read_text()
        return log.read_text().partition("Listening on ")[2].partition("\n")[0]

    try:
        async with aiohttp.ClientSession() as http:
            client = Client(await eventually(listening_url, timeout_s=90), http)
            client.process, client.output = process, log.read_text
            yield client
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@pytest.fixture
def database_kind():
    """Overridden by `on_both_databases`."""
    return "sqlite"


@pytest.fixture
async def settings(tmp_path, database_kind):
    url = await shared_postgres().new_database() if database_kind == "postgresql" else None
    return IsolatedSettings(data_dir=tmp_path / "data", database_url=url, admin_key=ADMIN_KEY)


@pytest.fixture
async def database(settings):
    async with open_database(settings) as database:
        yield database


@pytest.fixture
async def server(settings):
    async with running_server(settings) as client:
        yield client
