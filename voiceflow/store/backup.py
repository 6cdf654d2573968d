"""The whole install as one zip file: a manifest, and each table as JSON lines. Either database reads either's."""

import base64
import zipfile
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import date, datetime
from typing import IO, Any, Literal

import orjson
from pydantic import BaseModel
from sqlalchemy import Column, Date, DateTime, LargeBinary, Table, delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from voiceflow.errors import InputError
from voiceflow.settings import Settings
from voiceflow.store import schema
from voiceflow.store.database import Database, sqlite_engine
from voiceflow.store.install_secrets import KEY_CHECK, SECRET_KEY, SecretRow, check_value_of, key_file
from voiceflow.store.rows import all_tables, now

Progress = Callable[[str, int], None]
"""Told each table's name and its number of rows."""
_MANIFEST = "manifest.json"
_BATCH_BYTES = 2_000_000
_BATCH_ROWS = 100
_DECODERS: dict[type, Callable[[str], Any]] = {
    DateTime: datetime.fromisoformat,
    Date: date.fromisoformat,
    LargeBinary: base64.b64decode,
}


class _Manifest(BaseModel):
    format: Literal["voiceflow-backup"]
    schema_version: str
    created_at: datetime
    key_from_file: str | None


def _tables() -> list[Table]:
    """Parents before their children."""
    return [table for table in all_tables().sorted_tables if table.info.get("backup", True)]


@asynccontextmanager
async def _snapshot(database: Database) -> AsyncIterator[AsyncConnection]:
    """One moment's view of every table, which holds up no writer."""
    if database.is_postgres:
        engine = database.engine.execution_options(isolation_level="REPEATABLE READ")
    else:
        engine = sqlite_engine(database.url, "query_only=ON", begin="BEGIN")
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


async def write_backup(database: Database, file: IO[bytes], progress: Progress) -> None:
    version = await schema.stored_version(database)
    if version != schema.latest_version():
        raise InputError(
            f"the database has schema {version}: back it up with the version of voiceflow that serves it"
            if version
            else "the database is empty: check VOICEFLOW_DATA_DIR or VOICEFLOW_DATABASE_URL"
        )
    kept_at = key_file(database)
    key = kept_at.read_text().strip() if kept_at and kept_at.exists() else None
    manifest = _Manifest(format="voiceflow-backup", schema_version=version, created_at=now(), key_from_file=key)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json())
        async with _snapshot(database) as connection:
            for table in _tables():
                count = 0
                with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as lines:
                    rows = await connection.stream(select(table).execution_options(yield_per=_BATCH_ROWS))
                    async for batch in rows.partitions():
                        lines.writelines(_line(dict(zip(table.columns.keys(), row, strict=True))) for row in batch)
                        count += len(batch)
                progress(table.name, count)


def _line(row: dict[str, Any]) -> bytes:
    return orjson.dumps(row, default=lambda data: base64.b64encode(data).decode(), option=orjson.OPT_APPEND_NEWLINE)


def _decoder(column: Column[Any]) -> Callable[[str], Any] | None:
    kind = getattr(column.type, "impl", column.type)
    return next((decode for sql_type, decode in _DECODERS.items() if isinstance(kind, sql_type)), None)


async def _fill(connection: AsyncConnection, table: Table, lines: IO[bytes]) -> int:
    decoders = {column.key: decode for column in table.columns if (decode := _decoder(column))}
    count = 0
    while batch := [orjson.loads(line) for line in lines.readlines(_BATCH_BYTES)]:
        for row in batch:
            row.update({name: decode(row[name]) for name, decode in decoders.items() if row[name] is not None})
        await connection.execute(insert(table), batch)
        count += len(batch)
    if connection.dialect.name == "postgresql" and (counter := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, counter.name)
        await connection.execute(select(func.setval(sequence, func.max(counter))))
    return count


async def _place_key(connection: AsyncConnection, database: Database, settings: Settings, key: str | None) -> None:
    """The encryption key goes where this kind of install keeps it."""
    kept = {row.name: row.value for row in await connection.execute(select(SecretRow))}
    await connection.execute(delete(SecretRow).filter_by(name=SECRET_KEY))
    key = settings.secret_key.get_secret_value() if settings.secret_key else key or kept.get(SECRET_KEY)
    if KEY_CHECK in kept and (key is None or check_value_of(key) != kept[KEY_CHECK]):
        raise InputError("VOICEFLOW_SECRET_KEY must be as it was where the backup was made, or unset if it was unset")
    if key is None or settings.secret_key:
        return
    if file := key_file(database):
        file.touch(mode=0o600)
        file.write_text(key)
    else:
        await connection.execute(insert(SecretRow).values(name=SECRET_KEY, value=key))


async def restore_backup(database: Database, settings: Settings, file: IO[bytes], progress: Progress) -> None:
    """All of it or, if anything is wrong, none."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = _Manifest.model_validate_json(archive.read(_MANIFEST))
            if manifest.schema_version != schema.latest_version():
                raise InputError(
                    f"the backup has schema {manifest.schema_version}, and this version has {schema.latest_version()}:"
                    " restore it with the version that made it, then upgrade"
                )
            async with database.engine.begin() as connection:
                await connection.execute(delete(SecretRow))  # `voiceflow doctor` may have made some
                for table in _tables():
                    if (await connection.execute(select(1).select_from(table).limit(1))).first():
                        raise InputError("this install already holds data: restore into an empty folder or database")
                for table in _tables():
                    with archive.open(f"{table.name}.jsonl") as lines:
                        progress(table.name, await _fill(connection, table, lines))
                await _place_key(connection, database, settings, manifest.key_from_file)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError):
        raise InputError("this is not a file that `voiceflow backup` made, or it is damaged") from None
