"""Runs every job: a module of this package with `async def run(context)`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from voiceflow.context import Context
from voiceflow.discovery import modules_of

_RESTART_S = 1
log = logging.getLogger(__name__)


async def _keep_running(name: str, job: Callable[[Context], Awaitable[None]], context: Context) -> None:
    while True:
        try:
            return await job(context)
        except Exception:
            log.exception("The job %s failed and starts again", name)
            await asyncio.sleep(_RESTART_S)


def start_jobs(context: Context) -> None:
    for module in modules_of("voiceflow.jobs"):
        if hasattr(module, "run"):
            context.spawn(_keep_running(module.__name__, module.run, context))
