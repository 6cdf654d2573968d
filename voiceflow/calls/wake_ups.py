"""How one node tells another to look at its messages: NOTIFY on PostgreSQL, a loopback datagram beside SQLite."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any, Protocol

from sqlmodel import func, select

from voiceflow.context import Context
from voiceflow.store.database import Database, Session
from voiceflow.store.errors import DATABASE_ERRORS

_LOOPBACK = "127.0.0.1"
_RECONNECT_S = 0.5


class WakeUps(Protocol):
    node: str
    """This node's name, which is also its address."""
    woken: asyncio.Event

    def transaction(self, nodes: list[str]) -> AbstractAsyncContextManager[Session]:
        """A write that wakes those nodes once it has committed."""


class _Notifications:
    def __init__(self, database: Database, worker_id: str) -> None:
        self._database = database
        self.node, self.woken = worker_id, asyncio.Event()

    @asynccontextmanager
    async def transaction(self, nodes: list[str]) -> AsyncIterator[Session]:
        async with self._database.write() as session:
            yield session
            for node in nodes:
                await session.exec(select(func.pg_notify(node, "")))

    async def keep_listening(self) -> None:
        import asyncpg

        while True:
            with suppress(*DATABASE_ERRORS, asyncpg.PostgresError, asyncpg.InterfaceError):
                await self._listen()
            await asyncio.sleep(_RECONNECT_S)

    async def _listen(self) -> None:
        lost = asyncio.Event()
        async with self._database.engine.connect() as connection:
            try:
                driver: Any = (await connection.get_raw_connection()).driver_connection
                driver.add_termination_listener(lambda _: lost.set())
                await driver.add_listener(self.node, lambda *_: self.woken.set())
                self.woken.set()
                await lost.wait()
            finally:
                await connection.invalidate()


class _Datagrams(asyncio.DatagramProtocol):
    """Nodes that share SQLite share a machine. The datagram says nothing, so anyone may send one."""

    transport: asyncio.DatagramTransport

    def __init__(self, database: Database, node: str) -> None:
        self._database = database
        self.node, self.woken = node, asyncio.Event()

    def datagram_received(self, data: bytes, addr: object) -> None:
        self.woken.set()

    @asynccontextmanager
    async def transaction(self, nodes: list[str]) -> AsyncIterator[Session]:
        async with self._database.write() as session:
            yield session
        for node in nodes:
            self.transport.sendto(b".", (_LOOPBACK, int(node.rpartition(":")[2])))


@asynccontextmanager
async def open_wake_ups(context: Context) -> AsyncIterator[WakeUps]:
    if context.database.is_postgres:
        notifications = _Notifications(context.database, context.worker_id)
        context.spawn(notifications.keep_listening())
        yield notifications
        return
    port = socket.socket(type=socket.SOCK_DGRAM)
    port.bind((_LOOPBACK, 0))
    datagrams = _Datagrams(context.database, f"{context.worker_id}:{port.getsockname()[1]}")
    datagrams.transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: datagrams, sock=port)
    try:
        yield datagrams
    finally:
        datagrams.transport.close()
