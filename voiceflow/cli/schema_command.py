"""`voiceflow schema`"""

import json

import typer

from voiceflow.flow.schema import agent_schema

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def schema() -> None:
    """Print the JSON Schema of the agent file, for an editor to complete and check keys."""
    print(json.dumps(agent_schema(), indent=2))
