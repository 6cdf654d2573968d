"""CSV downloads that a spreadsheet opens as text, sent a page at a time."""

import csv
import io
from collections.abc import AsyncIterable, Iterable, Sequence
from typing import Any

from aiohttp import web

from voiceflow.api.request import Request

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _cell(value: Any) -> Any:
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))):
        return f"'{value}"
    return value


def _lines(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")


async def stream_csv(
    request: Request, name: str, header: Sequence[str], pages: AsyncIterable[Iterable[Sequence[Any]]]
) -> web.StreamResponse:
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": f'attachment; filename="{name}"'}
    response = web.StreamResponse(headers=headers)
    await response.prepare(request.http)
    try:
        await response.write("\ufeff".encode() + _lines([header]))  # without the mark, Excel misreads UTF-8
        async for rows in pages:
            await response.write(_lines(rows))
    except Exception:
        # Too late for an error status, and a file that is cut short must not look whole.
        if request.http.transport:
            request.http.transport.abort()
        raise
    return response
