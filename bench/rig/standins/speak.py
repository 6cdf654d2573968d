"""Text to speech: Deepgram's `/v1/speak`, as a websocket and as a REST call, and Sarvam's stream."""

import asyncio
import json
import struct
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

from .. import audio, tones
from .common import TTS_FIRST_AUDIO_S, TTS_SPEED, WORLD, Refusal, World, audio_format, sleep_until

_CHUNK_S = 0.16
_MAX_CHARACTERS = 2000
_FLUSHES_A_MINUTE = 20


async def _stream(
    world: World, send: Callable[[bytes], Awaitable[None]], text: str, encoding: str, rate: int, due: float
) -> None:
    sound = tones.synthesise(text, encoding, rate)
    size = round(rate * _CHUNK_S) * audio.sample_width(encoding)
    start = max(time.monotonic(), due)
    for index, offset in enumerate(range(0, len(sound), size)):
        await sleep_until(start + index * world.delay_scale * _CHUNK_S / TTS_SPEED)
        await send(sound[offset : offset + size])


def _wav_header(encoding: str, rate: int) -> bytes:
    width, unknown_size = audio.sample_width(encoding), 0x7FFF0000
    layout = struct.pack("<IHHIIHH", 16, 7 if encoding == "mulaw" else 1, 1, rate, rate * width, width, 8 * width)
    return b"RIFF%bWAVEfmt %bdata%b" % (struct.pack("<I", unknown_size + 36), layout, struct.pack("<I", unknown_size))


async def _respond(request: web.Request, text: str, encoding: str, rate: int, wav: bool) -> web.StreamResponse:
    """The fault `mute` gives no audio."""
    world = request.app[WORLD]
    if len(text) > _MAX_CHARACTERS:
        raise Refusal(413, "the text is too long")
    if world.next_fault("speak_rest") == "mute":
        return web.Response()
    due = time.monotonic() + world.delay(TTS_FIRST_AUDIO_S)
    world.counts.update(tts_requests=1, tts_characters=len(text))
    response = web.StreamResponse(headers={"dg-request-id": str(uuid.uuid4()), "dg-char-count": str(len(text))})
    response.content_type = "audio/wav" if wav else "audio/mulaw" if encoding == "mulaw" else "audio/l16"
    await sleep_until(due)
    with suppress(ConnectionError):
        await response.prepare(request)
        if wav:
            await response.write(_wav_header(encoding, rate))
        await _stream(world, response.write, text, encoding, rate, due)
    return response


async def speak_rest(request: web.Request) -> web.StreamResponse:
    encoding, rate = audio_format(request, "mp3", 24000)
    text, wav = (await request.json())["text"], request.query.get("container", "wav") == "wav"
    request.app[WORLD].requests["speak_rest"].append(request.query)
    with request.app[WORLD].slot("speak_rest"):
        return await _respond(request, text, encoding, rate, wav)


async def speak_sarvam(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    request.app[WORLD].requests["speak_rest"].append(body)
    if "api-subscription-key" not in request.headers:
        raise Refusal(403, "no subscription key")
    if body.get("output_audio_codec") not in ("mulaw", "linear16") or not body["language_code"].endswith("-IN"):
        raise Refusal(400, "the stand-in needs mulaw or linear16, and a language such as hi-IN")
    return await _respond(request, body["text"], body["output_audio_codec"], body["speech_sample_rate"], wav=False)


async def speak_socket(request: web.Request) -> web.WebSocketResponse:
    with request.app[WORLD].slot("speak_socket"):
        return await _speak_socket(request)


async def _speak_socket(request: web.Request) -> web.WebSocketResponse:
    """The fault `drop` closes the socket at its first flush."""
    world = request.app[WORLD]
    world.requests["speak_socket"].append(request.query)
    fault = world.next_fault("speak_socket")
    encoding, rate = audio_format(request, "linear16", 24000)
    socket = web.WebSocketResponse(compress=False)
    await socket.prepare(request)
    identity = str(uuid.uuid4())
    await socket.send_json(
        {
            "type": "Metadata",
            "request_id": identity,
            "model_name": "stand-in",
            "model_version": "1",
            "model_uuid": identity,
        }
    )
    jobs: list[asyncio.Task[None]] = []

    async def flush(text: str, sequence: int, due: float, earlier: list[asyncio.Task[None]]) -> None:
        await asyncio.gather(*earlier)
        with suppress(ConnectionError):
            await _stream(world, socket.send_bytes, text, encoding, rate, due)
            await socket.send_json({"type": "Flushed", "sequence_id": sequence})

    def drop_jobs() -> None:
        while jobs:
            jobs.pop().cancel()

    text, clears = "", 0
    flushed: list[float] = []
    try:
        async for message in socket:
            command = json.loads(message.data) if message.type is WSMsgType.TEXT else {}
            match command.get("type"):
                case "Speak":
                    text += command["text"]
                    world.counts["tts_characters"] += len(command["text"])
                case "Flush" if fault == "drop":
                    break
                case "Flush" if world.limits and sum(at > time.monotonic() - 60 for at in flushed) >= _FLUSHES_A_MINUTE:
                    world.counts["over_limit"] += 1
                    await socket.send_json({"type": "Warning", "code": "EXCESSIVE_FLUSH", "description": "not flushed"})
                case "Flush":
                    world.counts["tts_requests"] += 1
                    due = time.monotonic() + world.delay(TTS_FIRST_AUDIO_S)
                    jobs.append(asyncio.create_task(flush(text, len(flushed), due, jobs[-1:])))
                    text = ""
                    flushed.append(time.monotonic())
                case "Clear":
                    drop_jobs()
                    with suppress(ConnectionError):
                        await socket.send_json({"type": "Cleared", "sequence_id": clears})
                    text, clears = "", clears + 1
                case "Close":
                    await asyncio.gather(*jobs)
                    break
    finally:
        drop_jobs()
    return socket
