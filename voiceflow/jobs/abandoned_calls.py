"""Closes calls that nobody will carry on: their node died, their stream never came, or the chat went idle."""

from contextlib import suppress

from voiceflow.calls.switchboard import Switchboard
from voiceflow.calls.waiting import wait_at_most
from voiceflow.context import Context
from voiceflow.store.errors import DATABASE_ERRORS

_EVERY_S = 3


async def run(context: Context) -> None:
    archive = context[Switchboard].archive
    while True:
        archive.expiry_due.clear()
        with suppress(*DATABASE_ERRORS):
            await archive.close_abandoned()
        await wait_at_most(archive.expiry_due, _EVERY_S)
