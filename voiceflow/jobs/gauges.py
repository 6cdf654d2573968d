"""Keeps up the gauges that nothing else would."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge

from voiceflow.context import Context
from voiceflow.store.errors import DATABASE_ERRORS

_EVERY_S = 5
_BACKLOG = Gauge("voiceflow_webhook_backlog", "Webhooks not yet delivered.", multiprocess_mode="livemax")
_TASKS = Gauge("voiceflow_tasks", "Tasks on the event loop. Between calls it is flat.", multiprocess_mode="livesum")


async def run(context: Context) -> None:
    while True:
        _TASKS.set(len(asyncio.all_tasks()))
        with suppress(*DATABASE_ERRORS):
            _BACKLOG.set(await context.database.peek("SELECT count(*) FROM webhooks WHERE status = 'pending'"))
        await asyncio.sleep(_EVERY_S)
