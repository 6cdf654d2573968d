"""`voiceflow backup`: save the whole install to one file, while it serves."""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import IO, Annotated

import typer

from voiceflow.errors import InputError
from voiceflow.settings import load_settings
from voiceflow.store.backup import write_backup
from voiceflow.store.database import open_database

app = typer.Typer(add_completion=False, rich_markup_mode=None)


def show_table(name: str, rows: int) -> None:
    if rows:
        typer.echo(f"{rows:>12,} {name}", err=True)


async def _write(file: IO[bytes]) -> None:
    async with open_database(load_settings(), migrate=False) as database:
        await write_backup(database, file, show_table)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Save the whole install to one file. It holds secrets and callers' words: keep it as safe as the database."""
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"{file}: name a file in a folder that exists")
    # Written beside its place and then moved, so that a failure leaves yesterday's backup whole.
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        unfinished = Path(folder) / file.name
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as output:
            asyncio.run(_write(output))
            output.flush()
            os.fsync(output.fileno())
        unfinished.replace(file)
    typer.echo(f"Saved {file}")
