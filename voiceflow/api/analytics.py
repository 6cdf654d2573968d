"""How an agent's calls went."""

from pydantic import Field

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body
from voiceflow.evals.analytics import Analytics, analytics_of
from voiceflow.store.agents import get_agent_row

area = Area("Analytics")


class AnalyticsQuery(Body):
    revision: int | None = Field(None, ge=1, lt=2**31, description="Left out: all of them.")
    days: int | None = Field(None, ge=1, le=10_000, description="Today and the days before it, in UTC. Left out: all.")
    tests: bool = Field(False, description="Count test calls and chats instead of real ones.")


@area.get("/api/agents/{id}/analytics", role="viewer")
async def get_analytics(request: Request, id: str, query: AnalyticsQuery) -> Analytics:
    """Outcomes, waits, cost, the use of each step and path, and what to change. Calls count once they have ended."""
    async with request.database.read() as session:
        await get_agent_row(session, id)
    return await analytics_of(request.database, id, **dict(query))
