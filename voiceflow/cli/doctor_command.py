"""`voiceflow doctor`: the health checks, run on this machine's settings, with or without a running server."""

import asyncio
from typing import Annotated

import typer

from voiceflow.api.health import Health, database_away, health_of, schema_item, summed_up
from voiceflow.cli.files import printable
from voiceflow.context import open_context
from voiceflow.errors import InputError
from voiceflow.settings import load_settings
from voiceflow.store import schema
from voiceflow.store.database import open_database

app = typer.Typer(add_completion=False, rich_markup_mode=None)
_LABELS = {
    "ready": ("ready", "green"),
    "ready_with_notes": ("ready, with notes", "yellow"),
    "needs_attention": ("needs attention", "red"),
}


async def _examine(probe: bool) -> Health:
    settings = load_settings()
    try:
        async with open_database(settings, migrate=False) as database:
            stored = await schema.stored_version(database)
    except InputError as error:
        return summed_up([database_away(str(error))])
    if stored not in (None, schema.latest_version()):
        return summed_up([schema_item(stored)])  # servers of another version may be using it
    async with open_context(settings, "http://127.0.0.1:8080") as context:
        return await health_of(context, probe=probe)


@app.command()
def doctor(
    probe: Annotated[bool, typer.Option("--probe", help="Really ask each provider, and the public URL.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Run the health checks. Exits 1 if one needs attention."""
    health = asyncio.run(_examine(probe))
    if as_json:
        typer.echo(health.model_dump_json(indent=2))
    else:
        for item in health.checks:
            label, colour = _LABELS[item.status]
            typer.echo(f"{typer.style(label.ljust(18), fg=colour)} {item.name}: {printable(item.detail)}")
            if item.remedy:
                typer.echo(f"{'':18} {item.remedy}")
    raise typer.Exit(health.status == "needs_attention")
