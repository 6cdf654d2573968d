"""What the phone's and the browser's sockets share: limits, sending without waiting, and the end of a call."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Literal

import orjson
from aiohttp import WSMsgType, web
from websockets.frames import Frame, Opcode

from voiceflow.api.live import end_at_twilio
from voiceflow.api.request import Request
from voiceflow.calls.held import HeldCall
from voiceflow.calls.switchboard import Switchboard

KEYS = frozenset("0123456789*#ABCD")
HANDSHAKE_S = 5
MESSAGE_BYTES = 64 * 1024
_UNSENT_BYTES = 8 * 1024 * 1024
"""Minutes of audio: a far end that is this far behind has stopped reading."""
_CLOSE_S = 2
Socket = web.WebSocketResponse[Literal[False]]
"""Text stays bytes, which is what the JSON parser wants."""


async def accept(request: Request) -> Socket:
    socket = Socket(compress=False, max_msg_size=MESSAGE_BYTES, timeout=_CLOSE_S, decode_text=False)
    await socket.prepare(request.http)
    return socket


async def start_message(socket: Socket) -> bytes | None:
    """None if none comes in time."""
    with suppress(TimeoutError, orjson.JSONDecodeError, KeyError, TypeError):
        async with asyncio.timeout(HANDSHAKE_S):
            while (message := await socket.receive()).type is WSMsgType.TEXT:
                if orjson.loads(message.data)["event"] == "start":
                    return bytes(message.data)
    return None


class Sender:
    """aiohttp's own sends are coroutines, which would need a queue and a task to keep their order."""

    def __init__(self, request: Request, socket: Socket) -> None:
        self._transport, self._socket = request.http.transport, socket

    def json(self, message: dict[str, Any]) -> None:
        self._send(Opcode.TEXT, orjson.dumps(message))

    def binary(self, payload: bytes) -> None:
        self._send(Opcode.BINARY, payload)

    def _send(self, opcode: Opcode, payload: bytes) -> None:
        transport = self._transport
        if transport is None or transport.is_closing() or self._socket.closed:
            return
        if transport.get_write_buffer_size() > _UNSENT_BYTES:
            transport.abort()
        else:
            transport.write(Frame(opcode, payload).serialize(mask=False))


@asynccontextmanager
async def closing_with(board: Switchboard, held: HeldCall, socket: Socket) -> AsyncIterator[None]:
    """Closes the socket once the call is let go and stored: whichever node Twilio asks next must know of the end."""

    async def close() -> None:
        await held.released.wait()
        if not await board.writer.flush(held) and held.call.ended and held.state.call_sid:
            # Another node would find the call still open, and bring the caller back.
            hanging_up = board.context.spawn(end_at_twilio(board.context, held.state.call_sid))
            await asyncio.wait([hanging_up], timeout=1)
        await socket.close()

    closing = asyncio.create_task(close())
    try:
        yield
    finally:
        closing.cancel()
