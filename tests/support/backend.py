"""A customer's HTTP service that notes what it is sent."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass

import pytest
from aiohttp import web

from tests.support.twilio import listening


@dataclass
class Received:
    method: str
    raw_path: str
    query: object
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Backend:
    """The first part of the path says how it answers."""

    def __init__(self):
        self.received = []
        self.release = asyncio.Event()

    async def answer(self, request):
        body = await request.read()
        self.received.append(Received(request.method, request.raw_path, request.query, request.headers, body))
        match request.path.split("/")[1:]:
            case ["status", status]:
                return web.json_response({}, status=int(status))
            case ["redirect", status]:
                return web.Response(status=int(status), headers={"Location": request.query.get("to", request.path)})
            case ["bytes", size]:
                return web.Response(body=b"x" * int(size))
            case ["echo"]:
                return web.json_response({"url": request.raw_path, "headers": dict(request.headers)})
            case ["text"]:
                return web.Response(body=body, headers={"Content-Type": "text/plain; charset=nonsense"})
            case ["drop"]:
                request.transport.abort()
            case ["held"]:
                await self.release.wait()
        return web.json_response({"id": 7})


@asynccontextmanager
async def running_backend():
    backend, application = Backend(), web.Application()
    application.router.add_route("*", "/{path:(?s:.*)}", backend.answer)
    async with listening(application) as url:
        backend.url, backend.host = url, url.removeprefix("http://")
        yield backend


@pytest.fixture
async def backend():
    async with running_backend() as running:
        yield running
