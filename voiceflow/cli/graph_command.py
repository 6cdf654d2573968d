"""`voiceflow graph`"""

from pathlib import Path
from typing import Annotated

import typer

from voiceflow.cli.files import load_agent
from voiceflow.flow.mermaid import mermaid

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def graph(file: Annotated[Path, typer.Argument(help="An agent file, JSON or YAML.")]) -> None:
    """Print an agent as a Mermaid diagram, for a pull request or a wiki."""
    print(mermaid(load_agent(file)), end="")
