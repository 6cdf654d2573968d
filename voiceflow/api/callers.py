"""Simulated callers, tried on the draft."""

from pydantic import Field

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body
from voiceflow.api.testing import draft_of, stage_for
from voiceflow.evals.awkward_callers import Attempts, trials, try_awkward_callers
from voiceflow.evals.personas import Persona, play_persona
from voiceflow.evals.results import ScenarioResult

area = Area("Testing")


class BuiltInCallersBody(Body):
    step: str | None = Field(None, description="Left out: every step that waits for the caller.")


@area.post("/api/agents/{id}/callers/built-in", role="editor")
async def try_built_in_callers(request: Request, id: str, body: BuiltInCallersBody) -> Attempts:
    """Where a caller gets stuck who says no, asks a question first, goes quiet or asks for a person."""
    agent = await draft_of(request, id)
    wanted = trials(agent, body.step)
    return await try_awkward_callers(await stage_for(request.context, agent), wanted)


@area.post("/api/agents/{id}/callers/persona", role="editor")
async def try_persona(request: Request, id: str, body: Persona) -> ScenarioResult:
    """Have the reply model play a caller with a goal. Writes are simulated, and no call is stored."""
    return await play_persona(await stage_for(request.context, await draft_of(request, id)), body)
