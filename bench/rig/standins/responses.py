"""OpenAI `POST /v1/responses`, without stored conversations."""

import time
from collections.abc import AsyncIterator
from itertools import count

from aiohttp import web

from .generation import Generation, send_events, text_of
from .model import Json


def _messages(body: Json) -> list[tuple[str, str]]:
    given = body.get("input", [])
    messages = [("system", body["instructions"])] if body.get("instructions") else []
    for item in [{"role": "user", "content": given}] if isinstance(given, str) else given:
        if item.get("type") == "function_call_output":
            messages.append(("tool", text_of(item["output"])))
        else:
            messages.append((item.get("role", "assistant"), text_of(item.get("content") or item.get("arguments"))))
    return messages


def _part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": []}


def _item(run: Generation, done: bool) -> Json:
    item = {"id": f"item_{run.id}", "status": "completed" if done else "in_progress"}
    if run.answer.tool:
        call = {"call_id": f"call_{run.id[:24]}", "name": run.answer.tool, "arguments": run.text if done else ""}
        return {**item, "type": "function_call", **call}
    return {**item, "type": "message", "role": "assistant", "content": [_part(run.text)] if done else []}


def _response(run: Generation, body: Json, done: bool) -> Json:
    usage = {
        "input_tokens": run.input_tokens,
        "output_tokens": run.output_tokens,
        "total_tokens": run.input_tokens + run.output_tokens,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    return {
        "id": f"resp_{run.id}",
        "object": "response",
        "created_at": int(time.time()),
        "model": body["model"],
        "status": "completed" if done else "in_progress",
        "output": [_item(run, True)] if done else [],
        "parallel_tool_calls": False,
        "tool_choice": body.get("tool_choice", "auto"),
        "tools": body.get("tools", []),
        "usage": usage if done else None,
    }


async def _events(run: Generation, body: Json) -> AsyncIterator[Json]:
    numbers = count()

    def event(kind: str, **fields: object) -> Json:
        return {"type": f"response.{kind}", "sequence_number": next(numbers), **fields}

    place = {"item_id": f"item_{run.id}", "output_index": 0}
    yield event("created", response=_response(run, body, False))
    yield event("in_progress", response=_response(run, body, False))
    await run.begin()
    yield event("output_item.added", output_index=0, item=_item(run, False))
    if run.answer.tool:
        async for piece in run.pieces():
            yield event("function_call_arguments.delta", **place, delta=piece)
        yield event("function_call_arguments.done", **place, name=run.answer.tool, arguments=run.text)
    else:
        place["content_index"] = 0
        yield event("content_part.added", **place, part=_part(""))
        async for piece in run.pieces():
            yield event("output_text.delta", **place, delta=piece, logprobs=[])
        yield event("output_text.done", **place, text=run.text, logprobs=[])
        yield event("content_part.done", **place, part=_part(run.text))
    yield event("output_item.done", output_index=0, item=_item(run, True))
    yield event("completed", response=_response(run, body, True))


async def create(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    if body.get("previous_response_id"):
        raise web.HTTPBadRequest(text="the stand-in stores no responses; send the whole input")
    output_format = (body.get("text") or {}).get("format") or {}
    run = Generation(request, _messages(body), body, output_format)
    if body.get("stream"):
        return await send_events(request, run, _events(run, body))
    await run.finish()
    return web.json_response(_response(run, body, True))
