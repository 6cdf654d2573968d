"""A call from a browser: JSON for control, and 16 kHz PCM in binary frames."""

from collections.abc import Callable

import orjson
from aiohttp import WSMsgType, web
from pydantic import ValidationError
from voiceflow_media.formats import WIDEBAND

from voiceflow.api.area import Area
from voiceflow.api.audio_sockets import HANDSHAKE_S, KEYS, Sender, Socket, accept, closing_with, start_message
from voiceflow.api.call_shapes import Opening
from voiceflow.api.problems import Problem, invalid, problem_for
from voiceflow.api.request import Request, parse_json
from voiceflow.calls.held import HeldCall
from voiceflow.calls.switchboard import Switchboard
from voiceflow.calls.voice_call import VoiceCall
from voiceflow.providers.protocols import ProviderError
from voiceflow.store.rows import now

area = Area("Calls")


class _BrowserLine:
    format = WIDEBAND

    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def play(self, audio: bytes) -> None:
        self._sender.binary(audio)

    def mark(self, name: str) -> None:
        self._sender.json({"event": "mark", "name": name})

    def clear(self) -> None:
        self._sender.json({"event": "clear"})


@area.get("/api/web-call", role="editor", listed=False)
async def carry_web_call(request: Request) -> web.StreamResponse:
    board, socket = request.context[Switchboard], await accept(request)
    sender = Sender(request, socket)
    try:
        held = await _open(request, await start_message(socket))
    except Exception as error:
        sender.json({"event": "error", "message": str(problem_for(error, request.http))})
        await socket.close()
        return socket
    assert isinstance(held.call, VoiceCall)
    try:
        sender.json({"event": "started", "id": held.id})
        hear = board.connect(held, _BrowserLine(sender))
        async with closing_with(board, held, socket):
            await _receive(socket, held.call, hear)
    finally:
        board.line_closed(held, on_purpose=True)
    return socket


async def _open(request: Request, start: bytes | None) -> HeldCall:
    if start is None:
        raise Problem(400, f'send {{"event": "start", "agent_id": ...}} first, within {HANDSHAKE_S} seconds')
    try:
        opening = Opening.model_validate({key: value for key, value in parse_json(start).items() if key != "event"})
    except ValidationError as error:
        raise invalid(error, "start") from None
    state, agent = await opening.call(request, "web")
    try:
        # A draft has not been warmed up, and its models may need downloading first.
        await request.context.providers.prepare(agent, audio=True)
    except ProviderError as error:
        raise Problem(503, str(error)) from None
    board = request.context[Switchboard]
    if board.full or request.context.draining:
        raise Problem(503, "this server is stopping, or has VOICEFLOW_MAX_CALLS calls: try again shortly")
    state.record.started_at = now()
    return board.hold(state, agent)


async def _receive(socket: Socket, call: VoiceCall, hear: Callable[[bytes], None]) -> None:
    async for frame in socket:
        if frame.type is WSMsgType.BINARY:
            if audio := frame.data[: len(frame.data) & ~1]:
                hear(audio)
            continue
        try:
            message = orjson.loads(frame.data)
        except orjson.JSONDecodeError:
            continue
        match message:
            case {"event": "mark", "name": str(name)}:
                call.mark_played(name)
            case {"event": "dtmf", "digit": str(key)} if key in KEYS:
                call.key_pressed(key)
