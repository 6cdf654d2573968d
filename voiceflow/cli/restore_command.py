"""`voiceflow restore`: fill an empty install from a backup."""

import asyncio
from pathlib import Path
from typing import IO, Annotated

import typer

from voiceflow.cli.backup_command import show_table
from voiceflow.settings import load_settings
from voiceflow.store.backup import restore_backup
from voiceflow.store.database import open_database

app = typer.Typer(add_completion=False, rich_markup_mode=None)


async def _restore(file: IO[bytes]) -> None:
    settings = load_settings()
    async with open_database(settings) as database:
        await restore_backup(database, settings, file, show_table)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A file that `voiceflow backup` made.")]) -> None:
    """Fill an empty data folder or database from a backup, before its first `voiceflow serve`."""
    with file.open("rb") as backup:
        asyncio.run(_restore(backup))
    typer.echo(f"Restored {file}")
