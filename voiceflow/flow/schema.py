"""The JSON Schema of the agent file, for editors."""

from typing import Any

from voiceflow.flow.model import Agent


def agent_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Agent.model_json_schema()}
