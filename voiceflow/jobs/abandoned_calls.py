"""Closes calls that nobody will carry on: their node died, their stream never came, or the chat went idle."""

import asyncio
from contextlib import suppress

from voiceflow.calls.switchboard import Switchboard
from voiceflow.context import Context
from voiceflow.store.errors import DATABASE_ERRORS

_EVERY_S = 1


async def run(context: Context) -> None:
    while True:
        with suppress(*DATABASE_ERRORS):
            await context[Switchboard].archive.close_abandoned()
        await asyncio.sleep(_EVERY_S)
