"""Other programs that tests need, and waiting for things to happen."""

import asyncio
import inspect
import os
import socket
import time

import pytest


def missing(program):
    """Skip the test, except in CI, where everything must run."""
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


async def eventually(probe, timeout_s=15):
    """Poll a function, plain or async, until it returns something true, and return that."""
    deadline = time.monotonic() + timeout_s
    while True:
        result = probe()
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        assert time.monotonic() < deadline, f"still {result!r} after {timeout_s} s"
        await asyncio.sleep(0.02)
