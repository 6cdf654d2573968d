"""Knowledge libraries, their documents, and the documents' embeddings."""

import secrets
from datetime import datetime
from typing import Literal

from sqlmodel import Field, String, UniqueConstraint, col, select, update

from voiceflow.store.database import Session
from voiceflow.store.errors import NotFoundError
from voiceflow.store.rows import Row, new_id, now

DocumentKind = Literal["text", "file", "web_page"]


def _new_version() -> str:
    return secrets.token_hex(8)


class LibraryRow(Row, table=True):
    __tablename__ = "libraries"

    name: str = Field(primary_key=True)
    description: str = ""
    version: str = Field(default_factory=_new_version)
    """Another with each change of content, which is how other nodes learn of it."""
    created_at: datetime = Field(default_factory=now)


class DocumentRow(Row, table=True):
    __tablename__ = "library_documents"
    __table_args__ = (UniqueConstraint("library", "title"),)

    id: str = Field(default_factory=lambda: new_id("doc"), primary_key=True)
    library: str = Field(foreign_key="libraries.name", ondelete="CASCADE")
    title: str
    kind: DocumentKind = Field(sa_type=String)
    text: str
    version: str = Field(default_factory=_new_version)
    characters: int
    url: str | None = None
    resync_hours: int | None = None
    resync_at: datetime | None = Field(default=None, index=True)
    synced_at: datetime | None = None
    sync_error: str | None = None
    created_at: datetime = Field(default_factory=now)
    updated_at: datetime = Field(default_factory=now)


class VectorsRow(Row, table=True):
    """The embeddings of a run of one document's passages. They can be made again, so a backup leaves them out."""

    __tablename__ = "library_vectors"
    __table_args__ = ({"info": {"backup": False}},)

    document_id: str = Field(foreign_key="library_documents.id", ondelete="CASCADE", primary_key=True)
    key: str = Field(primary_key=True)
    """A hash of the model's name and the passages."""
    vectors: bytes


async def get_library_row(session: Session, name: str) -> LibraryRow:
    if row := await session.get(LibraryRow, name):
        return row
    raise NotFoundError(f"there is no library {name!r}")


async def get_document_row(session: Session, library: str, document_id: str) -> DocumentRow:
    row = await session.get(DocumentRow, document_id)
    if row is None or row.library != library:
        raise NotFoundError(f"the library {library!r} has no document {document_id!r}")
    return row


async def note_change(session: Session, library: str) -> None:
    """Call it first: it also makes other writers to this library wait."""
    changed = await session.exec(
        update(LibraryRow).where(col(LibraryRow.name) == library).values(version=_new_version())
    )
    if not changed.rowcount:
        raise NotFoundError(f"there is no library {library!r}")


def rewrite(row: DocumentRow, title: str, text: str) -> None:
    if (row.title, row.text) != (title, text):
        row.title, row.text, row.characters = title, text, len(text)
        row.version, row.updated_at = _new_version(), now()


async def put_document(session: Session, library: str, title: str, text: str, kind: DocumentKind) -> DocumentRow:
    """It replaces the library's document of that title, if there is one."""
    await note_change(session, library)
    same_title = select(DocumentRow).where(DocumentRow.library == library, DocumentRow.title == title)
    row = (await session.exec(same_title)).first()
    row = row or DocumentRow(library=library, title=title, text=text, characters=len(text), kind=kind)
    rewrite(row, title, text)
    row.kind = kind
    row.url = row.resync_hours = row.resync_at = row.synced_at = row.sync_error = None
    session.add(row)
    return row
