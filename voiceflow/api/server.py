"""One worker's HTTP server, with its services and jobs, from start to drained."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from voiceflow.api.area import all_areas, all_routes
from voiceflow.api.problems import problem_for
from voiceflow.api.request import REQUEST_BYTES
from voiceflow.context import Context
from voiceflow.jobs.runner import start_jobs

_SAFETY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; media-src 'self'; frame-ancestors 'none'",
}
_LAST_REQUESTS_S = 1


@web.middleware
async def _answer_with_problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Exception as error:
        if isinstance(error, web.HTTPException) and error.status < 400:
            raise
        return problem_for(error, request).response()


async def _add_safety_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _SAFETY_HEADERS.items():
        response.headers.setdefault(name, value)


def _application(context: Context) -> web.Application:
    application = web.Application(middlewares=[_answer_with_problems], client_max_size=REQUEST_BYTES)
    application.on_response_prepare.append(_add_safety_headers)
    for route in sorted(all_routes(), key=lambda route: route.path):
        application.router.add_route(route.method, route.path, partial(route.answer, context=context))
    return application


@asynccontextmanager
async def serving(context: Context, listener: socket.socket) -> AsyncIterator[None]:
    runner = web.AppRunner(_application(context), access_log=None, shutdown_timeout=_LAST_REQUESTS_S)
    services = sorted((service for area in all_areas() for service in area.services), key=lambda service: service[0])
    async with AsyncExitStack() as stack:
        for _, service in services:
            await stack.enter_async_context(service(context))
        stack.push_async_callback(context.cancel_spawned)
        context.spawn(context.directory.follow())
        start_jobs(context)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.SockSite(runner, listener, backlog=1024).start()
        yield


async def drain(context: Context) -> None:
    """Stop being ready, and wait for the work in progress."""
    context.draining = True
    await asyncio.gather(*(hook(context) for area in all_areas() for hook in area.drain))
