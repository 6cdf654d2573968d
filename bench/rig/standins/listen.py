"""Deepgram live transcription: Nova on `/v1/listen`, Flux on `/v2/listen`."""

import asyncio
import json
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from aiohttp import WSCloseCode, WSMsgType, web

from .. import audio
from .common import STT_LAG_S, WORLD, Refusal, audio_format, sleep_until
from .noisy import NoisyRecogniser
from .recogniser import Event, Options, Phrase, Recogniser

PHRASES = web.AppKey("phrases", list[Phrase])
IDLE_CLOSE_S = 10.0
_DROP_AFTER_S = 1.0
_FLUX = Options(interims=True, vad_events=False, endpointing_s=0.5, utterance_end_s=None)
_NOT_ON_FLUX = {"language", "endpointing", "interim_results", "smart_format", "punctuate", "channels"}

Outbox = asyncio.Queue[tuple[float, Event | None]]


def _options(query: Mapping[str, str]) -> Options:
    endpointing = query.get("endpointing", "true").lower().replace("true", "10")
    return Options(
        interims=query.get("interim_results", "").lower() == "true",
        vad_events=query.get("vad_events", "").lower() == "true",
        endpointing_s=None if endpointing == "false" else int(endpointing) / 1000,
        utterance_end_s=int(query.get("utterance_end_ms", 0)) / 1000 or None,
    )


def _metadata(request_id: str, duration: float) -> Event:
    return {
        "type": "Metadata",
        "transaction_key": "deprecated",
        "request_id": request_id,
        "sha256": "0" * 64,
        "created": datetime.now(UTC).isoformat(),
        "duration": duration,
        "channels": 1,
    }


def _turn_info(results: Event) -> Event:
    """Nova's results as Flux would give them."""
    best = results["channel"]["alternatives"][0]
    ending = {"event": "EndOfTurn", "trigger": "manual" if results["from_finalize"] else "model"}
    return {
        "type": "TurnInfo",
        "request_id": results["metadata"]["request_id"],
        **(ending if results["is_final"] else {"event": "Update"}),
        "audio_window_start": results["start"],
        "audio_window_end": round(results["start"] + results["duration"], 3),
        "transcript": best["transcript"],
        "words": [{"word": word["punctuated_word"], "confidence": word["confidence"]} for word in best["words"]],
        "end_of_turn_confidence": 0.9 if results["is_final"] else 0.1,
        "languages": best.get("languages"),
    }


async def _deliver(socket: web.WebSocketResponse, outbox: Outbox) -> None:
    with suppress(ConnectionError):
        while True:
            due, event = await outbox.get()
            if event is None:
                return
            await sleep_until(due)
            await socket.send_json(event)


async def listen(request: web.Request) -> web.WebSocketResponse:
    with request.app[WORLD].slot("listen"):
        return await _listen(request, flux=request.path.startswith("/v2"))


async def _listen(request: web.Request, flux: bool) -> web.WebSocketResponse:
    """Faults: `drop` (after a second of audio), `mute`, `garbage`, `no_finals`."""
    world, query = request.app[WORLD], request.query
    world.requests["listen"].append(query)
    fault = world.next_fault("listen")
    if flux and _NOT_ON_FLUX & set(query):
        raise Refusal(400, "unknown query parameter")
    encoding, rate = audio_format(request, "", 16000)
    frame_bytes = round(rate * audio.FRAME_S) * audio.sample_width(encoding)
    request_id = str(uuid.uuid4())
    kind = NoisyRecogniser if world.hard else Recogniser
    recogniser = kind(request.app[PHRASES], _FLUX if flux else _options(query), request_id)
    multilingual = "multi" in query.get("model" if flux else "language", "")
    socket = web.WebSocketResponse(receive_timeout=None if flux else IDLE_CLOSE_S, compress=False)
    socket.headers["dg-request-id"] = request_id
    await socket.prepare(request)
    world.counts["stt_streams"] += 1
    outbox: Outbox = asyncio.Queue()
    sender = asyncio.create_task(_deliver(socket, outbox))

    def post(*events: Event | None) -> None:
        for event in events:
            if event and (fault == "mute" or (fault == "no_finals" and event.get("is_final"))):
                continue
            if event and event["type"] == "Results":
                if multilingual and world.language:
                    event["channel"]["alternatives"][0]["languages"] = [world.language]
                event = _turn_info(event) if flux else event
            outbox.put_nowait((time.monotonic() + world.delay(STT_LAG_S), event))

    buffer = b""
    try:
        if fault == "garbage":
            await socket.send_str("<html>")
        async for message in socket:
            if message.type is WSMsgType.BINARY:
                world.counts["stt_audio_messages"] += 1
                buffer += message.data
                while len(buffer) >= frame_bytes:
                    post(*recogniser.hear(audio.decode(buffer[:frame_bytes], encoding)))
                    buffer = buffer[frame_bytes:]
                if fault == "drop" and recogniser.clock >= _DROP_AFTER_S:
                    await socket.close(code=WSCloseCode.INTERNAL_ERROR)
            elif message.type is WSMsgType.TEXT:
                command = json.loads(message.data).get("type")
                if command == ("ForceEndTurn" if flux else "Finalize"):
                    if recogniser.has_words or not (world.hard or flux):
                        post(recogniser.finalise(from_finalize=True))
                elif command == "CloseStream":
                    post(recogniser.finalise(), _metadata(request_id, recogniser.clock), None)
                    await sender
                    break
                elif flux:
                    await socket.send_json({"type": "Error", "code": "UNPARSABLE", "description": "unknown message"})
                    break
    except TimeoutError:
        await socket.close(code=WSCloseCode.INTERNAL_ERROR, message=b"NET-0001: no audio or KeepAlive")
    finally:
        sender.cancel()
    return socket
