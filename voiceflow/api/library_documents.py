"""The documents of a library: typed text, files and web pages. A change applies at once, on every node."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Annotated

from pydantic import Field, StringConstraints
from sqlalchemy.orm import defer
from sqlmodel import select

from voiceflow.api.libraries import area, readers_of
from voiceflow.api.request import UPLOAD_BYTES, Request
from voiceflow.api.shapes import Body, Page, PageQuery, View
from voiceflow.jobs.web_pages import fetch_page, note_sync, resync
from voiceflow.knowledge.formats import read_content
from voiceflow.knowledge.stored_libraries import StoredLibraries
from voiceflow.store.database import Session
from voiceflow.store.errors import ConflictError
from voiceflow.store.libraries import (
    DocumentKind,
    DocumentRow,
    get_document_row,
    get_library_row,
    note_change,
    put_document,
    rewrite,
)

_LONGEST_TITLE = 200
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_LONGEST_TITLE)]


class TextDocument(Body):
    title: Title
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        description="Plain or Markdown."
    )


class Upload(Body):
    filename: Title = Field(description="Its ending tells the format: txt, md, pdf, docx, csv, tsv, xlsx or html.")
    title: Title | None = Field(None, description="Left out: the file's name, without its ending.")


class WebPage(Body):
    url: str = Field(max_length=2000)
    title: Title | None = Field(None, description="Left out: the page's own.")
    resync_hours: int | None = Field(24, ge=1, le=24 * 365, description="How often it is fetched again; null: never.")


class DocumentView(View):
    id: str
    title: str
    kind: DocumentKind
    characters: int
    url: str | None
    resync_hours: int | None
    synced_at: datetime | None
    sync_error: str | None
    created_at: datetime
    updated_at: datetime


class DocumentWithText(DocumentView):
    text: str


async def _check_may_change(request: Request, library: str) -> None:
    async with request.database.read() as session:
        await get_library_row(session, library)
    await request.context.directory.catch_up()
    if readers_of(request.context, library):
        request.require("operator")


@asynccontextmanager
async def _changing(request: Request, library: str, action: str, title: str) -> AsyncIterator[Session]:
    async with request.database.write() as session:
        await note_change(session, library)
        yield session
        request.actor.audit(session, f"library.{action}", library, document=title)
    request.context[StoredLibraries].refresh(library)


@area.get("/api/libraries/{name}/documents", role="viewer")
async def list_documents(request: Request, name: str, query: PageQuery) -> Page[DocumentView]:
    """List a library's documents."""
    rows = select(DocumentRow).where(DocumentRow.library == name).options(defer(DocumentRow.text))  # type: ignore[arg-type]
    async with request.database.read() as session:
        await get_library_row(session, name)
        return await query.page(session, rows, DocumentRow.created_at, DocumentRow.id, view=DocumentView.model_validate)


@area.post("/api/libraries/{name}/documents", role="editor", status=201, max_bytes=UPLOAD_BYTES)
async def add_text(request: Request, name: str, body: TextDocument) -> DocumentView:
    """Add a text. It replaces a document of the same title."""
    await _check_may_change(request, name)
    async with _changing(request, name, "document_saved", body.title) as session:
        return DocumentView.model_validate(await put_document(session, name, body.title, body.text, "text"))


@area.post("/api/libraries/{name}/files", role="editor", status=201, max_bytes=UPLOAD_BYTES)
async def add_file(request: Request, name: str, query: Upload, body: bytes) -> DocumentView:
    """Add a file, sent as the request's body. Only its text is kept. It replaces a document of the same title."""
    await _check_may_change(request, name)
    reading = await read_content(body, query.filename)
    title = query.title or PureWindowsPath(query.filename).stem
    async with _changing(request, name, "document_saved", title) as session:
        return DocumentView.model_validate(await put_document(session, name, title, reading.text, "file"))


@area.post("/api/libraries/{name}/pages", role="editor", status=201)
async def add_web_page(request: Request, name: str, body: WebPage) -> DocumentView:
    """Fetch a web page and add it. Its links are not followed."""
    await _check_may_change(request, name)
    url = body.url.strip()
    reading = await fetch_page(request.context, url)
    title = body.title or (reading.title or url)[:_LONGEST_TITLE]
    async with _changing(request, name, "document_saved", title) as session:
        titled = select(DocumentRow.url).where(DocumentRow.library == name, DocumentRow.title == title)
        if not body.title and set(await session.exec(titled)) - {url}:  # Many sites give every page one title.
            title = f"{title[: _LONGEST_TITLE // 2]} ({url})"[: 4 * _LONGEST_TITLE]
        row = await put_document(session, name, title, reading.text, "web_page")
        row.url, row.resync_hours = url, body.resync_hours
        note_sync(row)
        return DocumentView.model_validate(row)


@area.get("/api/libraries/{name}/documents/{id}", role="viewer")
async def get_document(request: Request, name: str, id: str) -> DocumentWithText:
    """Read a document, with its text."""
    async with request.database.read() as session:
        return DocumentWithText.model_validate(await get_document_row(session, name, id))


@area.put("/api/libraries/{name}/documents/{id}", role="editor", max_bytes=UPLOAD_BYTES)
async def edit_document(request: Request, name: str, id: str, body: TextDocument) -> DocumentView:
    """Change a document's title or text. A web page's text lasts until it is next fetched."""
    await _check_may_change(request, name)
    async with _changing(request, name, "document_saved", body.title) as session:
        titled = select(DocumentRow.id).where(DocumentRow.library == name, DocumentRow.title == body.title)
        row = await get_document_row(session, name, id)
        if set(await session.exec(titled)) - {id}:
            raise ConflictError(f"the library has another document called {body.title!r}")
        rewrite(row, body.title, body.text)
        return DocumentView.model_validate(row)


@area.delete("/api/libraries/{name}/documents/{id}", role="editor", status=204)
async def delete_document(request: Request, name: str, id: str) -> None:
    """Delete a document."""
    await _check_may_change(request, name)
    async with _changing(request, name, "document_deleted", id) as session:
        await session.delete(await get_document_row(session, name, id))


@area.post("/api/libraries/{name}/documents/{id}/resync", role="editor")
async def resync_web_page(request: Request, name: str, id: str) -> DocumentView:
    """Fetch a web page again, now. If that fails, the old text stays, and `sync_error` says why."""
    await _check_may_change(request, name)
    async with request.database.read() as session:
        page = await get_document_row(session, name, id)
    await request.audit("library.document_resynced", name, document=page.title)
    synced = await resync(request.context, page)
    request.context[StoredLibraries].refresh(name)
    return DocumentView.model_validate(synced)
