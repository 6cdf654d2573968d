"""What both OpenAI APIs share: pacing tokens, counting them, and server-sent events."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import web

from . import refusals
from .common import LLM_FIRST_TOKEN_S, LLM_REASONING_S, LLM_TOKENS_PER_S, WORLD, sleep_until
from .model import Json, Model, Prompt, tokens

_EVENTS_BEFORE_FAULT = 3


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return " ".join(part.get("text", "") for part in content)
    return str(content or "")


def _prompt(messages: list[tuple[str, str]], body: Json, output_format: Json) -> Prompt:
    specs = [tool.get("function", tool) for tool in body.get("tools") or []]
    tools = {spec["name"]: spec.get("parameters") or {} for spec in specs}
    choice = body.get("tool_choice") or "auto"
    if isinstance(choice, dict) and (name := choice.get("function", choice).get("name")):
        tools, choice = {name: tools[name]}, "required"
    schema = output_format.get("json_schema", output_format).get("schema")
    return Prompt(messages, {} if choice == "none" else tools, choice == "required", schema)


class Generation:
    """One answer being produced. A tool's name costs tokens, and so time, like any other output."""

    def __init__(self, request: web.Request, messages: list[tuple[str, str]], body: Json, output_format: Json) -> None:
        world = request.app[WORLD]
        world.requests["model"].append(body)
        self.fault = world.next_fault("model")
        refusals.check(body, output_format, request.headers)
        self.reasons = refusals.reasons(body)
        self._first_token = time.monotonic() + world.delay(LLM_FIRST_TOKEN_S + self.reasons * LLM_REASONING_S)
        self._token_s = world.delay_scale / LLM_TOKENS_PER_S
        self._counts = world.counts
        self.id = uuid.uuid4().hex
        prompt = _prompt(messages, body, output_format)
        self.answer = world.script(prompt) if world.script else Model(world.scenario, prompt).answer()
        self._name_tokens = len(tokens(self.answer.tool))
        limits = (body.get(key) for key in ("max_tokens", "max_completion_tokens", "max_output_tokens"))
        self._pieces = tokens(self.answer.text)[: next(filter(None, limits), None)]
        self.text = "".join(self._pieces)
        definitions = [part for part in (body.get("tools"), prompt.schema) if part]
        self.input_tokens = sum(4 + len(tokens(text)) for _, text in prompt.messages)
        self.input_tokens += sum(len(tokens(json.dumps(part, separators=(",", ":")))) for part in definitions)
        self.output_tokens = self._name_tokens + len(self._pieces)
        self._counts.update(llm_requests=1, llm_input_tokens=self.input_tokens)

    async def begin(self) -> None:
        await sleep_until(self._first_token + max(0, self._name_tokens - 1) * self._token_s)
        self._counts["llm_output_tokens"] += self._name_tokens

    async def pieces(self) -> AsyncIterator[str]:
        for index, piece in enumerate(self._pieces, self._name_tokens):
            await sleep_until(self._first_token + index * self._token_s)
            self._counts["llm_output_tokens"] += 1
            yield piece

    async def finish(self) -> None:
        await self.begin()
        async for _ in self.pieces():
            pass


async def _break_off(request: web.Request, response: web.StreamResponse, fault: str) -> None:
    """Faults: `truncated` (a clean end, too early), `cut`, `stall`, `garbage`, `error`."""
    if fault == "stall":
        await asyncio.Event().wait()
    elif fault == "cut" and request.transport:
        request.transport.close()
    elif fault != "truncated":
        await response.write(b"data: <html>\n\n" if fault == "garbage" else b'data: {"error":{"message":"busy"}}\n\n')


async def send_events(
    request: web.Request, run: Generation, events: AsyncIterator[Json], last: bytes = b""
) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    with suppress(ConnectionError):
        await response.prepare(request)
        sent = 0
        async for event in events:
            if run.fault and sent == _EVENTS_BEFORE_FAULT:
                await _break_off(request, response, run.fault)
                return response
            name = f"event: {event['type']}\n" if "type" in event else ""
            await response.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            sent += 1
        await response.write_eof(last)
    return response
