"""Keeps the totals behind analytics up with the calls that end."""

import asyncio
from contextlib import suppress

from voiceflow.context import Context
from voiceflow.evals.counting import count_ended_calls
from voiceflow.store.errors import DATABASE_ERRORS

_EVERY_S = 5
_BETWEEN_BATCHES_S = 0.05
"""Calls in progress get the database meanwhile."""


async def run(context: Context) -> None:
    while True:
        await asyncio.sleep(_EVERY_S)
        with suppress(*DATABASE_ERRORS):
            while await count_ended_calls(context.database):
                await asyncio.sleep(_BETWEEN_BATCHES_S)
