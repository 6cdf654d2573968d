"""The server's libraries. Each node searches its own index, and checks at every look-up that it is current."""

import asyncio
import logging
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, select

from voiceflow.context import Context
from voiceflow.engine.record import Passage
from voiceflow.flow.model import Agent, Knowledge
from voiceflow.knowledge.index import Batch, Index, batches_of
from voiceflow.knowledge.names import library_names
from voiceflow.providers.local import embeddings
from voiceflow.providers.local.workers import in_worker
from voiceflow.providers.protocols import ProviderError
from voiceflow.store.errors import DATABASE_ERRORS
from voiceflow.store.libraries import DocumentRow, LibraryRow, VectorsRow

log = logging.getLogger(__name__)

_CALLER_WAIT_S = 1.5
"""For a changed library to be read, and again for its embeddings. After that a caller gets what is at hand."""
_WORTH_WAITING_FOR = 200
"""Passages. More take too long to embed, and are found by keyword meanwhile."""
_RETRY_MODEL_S = 60
_DOCUMENTS_A_READ = 100


@dataclass
class _Held:
    version: str | None = None
    index: Index = field(default_factory=lambda: Index([]))
    documents: dict[tuple[str, str], list[Batch]] = field(default_factory=dict)
    """By ID and version."""
    reading: asyncio.Task[None] | None = None
    embedding: asyncio.Task[None] | None = None


class StoredLibraries:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._held: dict[str, _Held] = {}
        self._model_loaded = False
        self._retry_model_at = 0.0

    def warm(self, agent: Agent) -> None:
        """Start loading what this agent reads, so that its caller's first question does not wait for it."""
        for name in library_names(agent):
            self.refresh(name)

    def refresh(self, name: str) -> asyncio.Task[None]:
        held = self._held.setdefault(name, _Held())
        if held.reading is None or held.reading.done():
            held.reading = self._context.spawn(self._read(name, held))
        return held.reading

    async def look_up(self, agent: Agent, knowledge: Knowledge, words: str) -> tuple[Passage, ...]:
        return await self.search(await self.current(knowledge.library, _CALLER_WAIT_S), words, knowledge.passages)

    async def search(self, index: Index, words: str, count: int) -> tuple[Passage, ...]:
        return await in_worker("embedding", index.search, words, count, by_meaning=self._model_loaded)

    async def current(self, name: str, wait_s: float) -> Index:
        reading = self.refresh(name)
        held = self._held[name]
        await asyncio.wait([reading], timeout=wait_s if self._context.directory.reachable else 0)
        if held.embedding and (not self._model_loaded or 0 < held.index.not_embedded <= _WORTH_WAITING_FOR):
            await asyncio.wait([held.embedding], timeout=wait_s)
        return held.index

    async def _read(self, name: str, held: _Held) -> None:
        # While the database is away, the index that was last read stays in use.
        with suppress(*DATABASE_ERRORS):
            while (version := await self._stored_version(name)) != held.version:
                held.documents = await self._read_documents(name, held)
                batches = [batch for batches in held.documents.values() for batch in batches]
                held.index, held.version = await in_worker("loading", Index, batches), version
        unfinished = held.index.not_embedded or (held.index and not self._model_loaded)
        if unfinished and (held.embedding is None or held.embedding.done()) and time.monotonic() > self._retry_model_at:
            held.embedding = self._context.spawn(self._embed(held))

    async def _stored_version(self, name: str) -> str | None:
        async with self._context.database.read() as session:
            return (await session.exec(select(LibraryRow.version).where(LibraryRow.name == name))).first()

    async def _read_documents(self, name: str, held: _Held) -> dict[tuple[str, str], list[Batch]]:
        async with self._context.database.read() as session:
            listed = select(DocumentRow.id, DocumentRow.version).where(DocumentRow.library == name)
            keys = [(id, version) for id, version in await session.exec(listed.order_by(col(DocumentRow.title)))]
        documents = {key: held.documents.get(key, []) for key in keys}
        changed = [key for key in keys if key not in held.documents]
        for start in range(0, len(changed), _DOCUMENTS_A_READ):
            some = dict(changed[start : start + _DOCUMENTS_A_READ])
            async with self._context.database.read() as session:
                rows = (await session.exec(select(DocumentRow).where(col(DocumentRow.id).in_(some)))).all()
                stored = await session.exec(select(VectorsRow).where(col(VectorsRow.document_id).in_(some)))
                vectors = {row.key: row.vectors for row in stored}
            for row in rows:
                documents[row.id, some[row.id]] = await in_worker("loading", _batches_with_vectors, row, vectors)
        return documents

    async def _embed(self, held: _Held) -> None:
        try:
            await in_worker("loading", embeddings.load)
        except ProviderError as error:
            self._retry_model_at = time.monotonic() + _RETRY_MODEL_S
            log.warning("Knowledge is searched by keyword alone: %s", error)
            return
        self._model_loaded = True
        while waiting := _not_embedded(held):
            random.shuffle(waiting)  # Nodes that hold the same library then share the work.
            version = held.version
            for document_id, batch, keys in waiting:
                if held.version != version:
                    break
                with suppress(IntegrityError, *DATABASE_ERRORS):  # The document was deleted, or nothing can be kept.
                    await self._fetch_or_embed(document_id, batch, keys)
                if batch.vectors is None:
                    await in_worker("indexing", batch.embed)

    async def _fetch_or_embed(self, document_id: str, batch: Batch, current_keys: list[str]) -> None:
        database = self._context.database
        async with database.read() as session:
            if row := await session.get(VectorsRow, (document_id, batch.key)):
                _restore(batch, row.vectors)
                return
        vectors = (await in_worker("indexing", batch.embed)).astype("<f2").tobytes()
        outdated = col(VectorsRow.document_id) == document_id, col(VectorsRow.key).not_in(current_keys)
        new = database.insert(VectorsRow).values(document_id=document_id, key=batch.key, vectors=vectors)
        async with database.write() as session:
            await session.exec(delete(VectorsRow).where(*outdated))
            await session.exec(new.on_conflict_do_nothing())


def _not_embedded(held: _Held) -> list[tuple[str, Batch, list[str]]]:
    """Each with its document's ID, and the keys of all that document's batches."""
    waiting = []
    for (document_id, _), batches in held.documents.items():
        keys = [batch.key for batch in batches]
        waiting += [(document_id, batch, keys) for batch in batches if batch.vectors is None]
    return waiting


def _batches_with_vectors(row: DocumentRow, vectors: dict[str, bytes]) -> list[Batch]:
    batches = batches_of(row.title, row.text)
    for batch in batches:
        if batch.key in vectors:
            _restore(batch, vectors[batch.key])
    return batches


def _restore(batch: Batch, stored: bytes) -> None:
    batch.vectors = np.frombuffer(stored, "<f2").astype(np.float32).reshape(-1, embeddings.DIMENSIONS)
