"""Waiting for a signal that may never come."""

import asyncio
from contextlib import suppress


async def wait_at_most(signal: asyncio.Event, timeout_s: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout_s):
            await signal.wait()
