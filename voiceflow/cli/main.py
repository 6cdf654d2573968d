"""The `voiceflow` command. A command's module is imported only when it runs, which keeps start-up short."""

import importlib
import sys
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from voiceflow.errors import InputError

# Each has a module `<name>_command` in this package, with a Typer called `app`.
COMMANDS = {
    "serve": "Start the server and the studio.",
    "chat": "Talk to an agent file in the terminal.",
    "dial": "Ring a running server as a phone would.",
    "check": "Find what is wrong with an agent file.",
    "test": "Run an agent file's scenarios.",
    "replay": "Run recorded calls against an agent file.",
    "simulate": "Try an agent file on simulated callers.",
    "eval": "Score the decision model on labelled cases.",
    "import": "Turn another product's flow into an agent file.",
    "graph": "Print an agent as a Mermaid diagram.",
    "schema": "Print the JSON Schema of the agent file.",
    "agents": "List, pull, push, diff, publish and roll back a server's agents.",
    "doctor": "Run the health checks.",
    "backup": "Save the whole install to one file.",
    "restore": "Fill an empty install from a backup.",
}


class LazyCommands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name = args[0]
        if name in COMMANDS:
            module = importlib.import_module(f"voiceflow.cli.{name}_command")
            self.commands[name] = typer.main.get_command(module.app)
        return super().resolve_command(ctx, args)


def main() -> None:
    listed: Any = {name: TyperCommand(name, help=summary) for name, summary in COMMANDS.items()}
    group = LazyCommands(
        name="voiceflow", commands=listed, help="A voice agent server.", no_args_is_help=True, rich_markup_mode=None
    )
    try:
        group(prog_name="voiceflow")
    except (InputError, OSError) as error:
        print(f"voiceflow: {error}", file=sys.stderr)
        sys.exit(2)
