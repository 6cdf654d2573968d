"""`POST /v1/chat/completions`, as OpenAI and Sarvam serve it."""

import time
from collections.abc import AsyncIterator

from aiohttp import web

from .generation import Generation, send_events, text_of
from .model import Json


def _usage(run: Generation) -> Json:
    total = run.input_tokens + run.output_tokens
    return {"prompt_tokens": run.input_tokens, "completion_tokens": run.output_tokens, "total_tokens": total}


def _message(run: Generation, text: str) -> Json:
    if not run.answer.tool:
        return {"role": "assistant", "content": text}
    function = {"name": run.answer.tool, "arguments": text}
    call = {"index": 0, "id": f"call_{run.id[:24]}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def _finish_reason(run: Generation) -> str:
    if run.text != run.answer.text:
        return "length"
    return "tool_calls" if run.answer.tool else "stop"


async def _chunks(run: Generation, head: Json, with_usage: bool) -> AsyncIterator[Json]:
    def chunk(delta: Json, finish: str | None = None) -> Json:
        return {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    await run.begin()
    if run.reasons and head["model"].startswith("sarvam"):
        yield chunk({"reasoning_content": "Let me think."})
    yield chunk(_message(run, ""))
    async for piece in run.pieces():
        arguments = {"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}
        yield chunk(arguments if run.answer.tool else {"content": piece})
    yield chunk({}, _finish_reason(run))
    if with_usage:
        yield {**head, "choices": [], "usage": _usage(run)}


async def completions(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    messages = [
        (m["role"], text_of(m.get("content")) + "".join(c["function"]["arguments"] for c in m.get("tool_calls") or []))
        for m in body["messages"]
    ]
    run = Generation(request, messages, body, body.get("response_format") or {})
    head = {"id": f"chatcmpl-{run.id}", "created": int(time.time()), "model": body["model"]}
    if body.get("stream"):
        with_usage = bool((body.get("stream_options") or {}).get("include_usage"))
        chunks = _chunks(run, {**head, "object": "chat.completion.chunk"}, with_usage)
        return await send_events(request, run, chunks, b"data: [DONE]\n\n")
    await run.finish()
    choice = {"index": 0, "message": _message(run, run.text), "finish_reason": _finish_reason(run)}
    return web.json_response({**head, "object": "chat.completion", "choices": [choice], "usage": _usage(run)})
