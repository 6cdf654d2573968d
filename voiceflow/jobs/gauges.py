"""Keeps up the gauges that nothing else would."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge
from sqlmodel import func, select

from voiceflow.context import Context
from voiceflow.store.errors import DATABASE_ERRORS
from voiceflow.store.webhooks import WebhookRow

_EVERY_S = 5
_BACKLOG = Gauge("voiceflow_webhook_backlog", "Webhooks not yet delivered.", multiprocess_mode="livemax")
_TASKS = Gauge("voiceflow_tasks", "Tasks on the event loop. Between calls it is flat.", multiprocess_mode="livesum")


async def run(context: Context) -> None:
    pending = select(func.count()).select_from(WebhookRow).where(WebhookRow.status == "pending")
    while True:
        _TASKS.set(len(asyncio.all_tasks()))
        with suppress(*DATABASE_ERRORS):
            async with context.database.read() as session:
                _BACKLOG.set((await session.exec(pending)).one())
        await asyncio.sleep(_EVERY_S)
