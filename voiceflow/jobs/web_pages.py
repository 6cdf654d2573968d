"""Fetches the web pages of knowledge libraries, and again when each is due."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

from sqlmodel import col, select, update

from voiceflow.context import Context
from voiceflow.errors import InputError
from voiceflow.knowledge.formats import MAX_BYTES, Reading, read_content
from voiceflow.store.errors import NotFoundError
from voiceflow.store.libraries import DocumentRow, get_document_row, note_change, rewrite
from voiceflow.store.rows import now
from voiceflow.tools.guard import REDIRECTS, Guard, RequestFailed

_FETCH_S = 20
_POLL_S = 60
_RETRY = timedelta(hours=1)


async def fetch_page(context: Context, url: str) -> Reading:
    try:
        async with Guard(context.settings.allow_hosts) as guard:
            answer = await guard.request("GET", url, timeout_s=_FETCH_S, max_bytes=MAX_BYTES, follow=REDIRECTS)
    except RequestFailed as error:
        raise InputError(f"the page could not be fetched: {error}") from None
    if answer.status != 200:
        raise InputError(f"the page could not be fetched: it answered {answer.status}")
    name = urlsplit(answer.url).path.rpartition("/")[2] or "the page"
    return await read_content(answer.body, name, answer.content_type, answer.charset)


def note_sync(row: DocumentRow) -> None:
    row.synced_at, row.sync_error = now(), None
    row.resync_at = now() + timedelta(hours=row.resync_hours) if row.resync_hours else None


async def resync(context: Context, page: DocumentRow) -> DocumentRow:
    """If the page cannot be had, its old text stays in use, and `sync_error` says why."""
    if page.url is None:
        raise InputError("only a web page can be fetched again")
    try:
        text, problem = (await fetch_page(context, page.url)).text, None
    except InputError as error:
        text, problem = "", str(error)
    async with context.database.write() as session:
        await note_change(session, page.library)
        row = await get_document_row(session, page.library, page.id)
        if problem:
            row.sync_error = problem
        elif row.url == page.url:
            rewrite(row, row.title, text)
            note_sync(row)
        return row


async def resync_due(context: Context) -> None:
    is_due = col(DocumentRow.resync_at) <= now()
    async with context.database.read() as session:
        due = (await session.exec(select(DocumentRow.id).where(is_due))).all()
    for document_id in due:
        # Putting it off claims it for this node, and is also the retry if the fetch fails or the node dies.
        claim = update(DocumentRow).where(col(DocumentRow.id) == document_id, is_due).values(resync_at=now() + _RETRY)
        async with context.database.write() as session:
            page = await session.get(DocumentRow, document_id) if (await session.exec(claim)).rowcount else None
        if page:
            with suppress(NotFoundError):
                await resync(context, page)


async def run(context: Context) -> None:
    while True:
        await asyncio.sleep(_POLL_S)
        await resync_due(context)
