"""Campaigns: their settings, their progress, and starting and stopping them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import Field
from sqlmodel import col, delete, func, select, update

from voiceflow.api.area import Area
from voiceflow.api.outbound import moment_of, require_twilio, sender_for
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, Page, PageQuery, View
from voiceflow.api.workspace import TimeZone
from voiceflow.calls.switchboard import Switchboard
from voiceflow.context import Context
from voiceflow.flow.model import Agent
from voiceflow.jobs.campaigns.calling_hours import CallingHours
from voiceflow.jobs.campaigns.dialling import has_contacts_left, open_timezones
from voiceflow.store.agents import load_draft
from voiceflow.store.database import Session
from voiceflow.store.errors import ConflictError, NotFoundError
from voiceflow.store.outbound import CampaignRow, CampaignStatus, ContactRow, ContactStatus
from voiceflow.store.rows import now

area = Area("Campaigns")

_CHANGE_BATCH = 4000

WaitingFor = Literal["start_time", "agent", "budget", "calling_hours"]


class CampaignSettings(Body):
    name: str = Field("Campaign", min_length=1, max_length=200)
    calling_hours: CallingHours = Field(default_factory=CallingHours, description="By each contact's clock.")
    calls_per_minute: float = Field(30, ge=0.01, le=60_000)
    max_concurrent: int = Field(5, ge=1, le=10_000)
    max_attempts: int = Field(2, ge=1, le=10, description="Only busy and unanswered calls are tried again.")
    retry_minutes: float = Field(60, ge=0, le=43_200)


class NewCampaign(CampaignSettings):
    agent_id: str
    sender: str | None = Field(None, alias="from", description="Default: the agent's number, or the only one there is.")
    timezone: TimeZone | None = Field(None, description="For contacts whose own zone cannot be told.")
    start_at: datetime | None = Field(None, description="Once started, it rings nobody before this.")


class CampaignView(View):
    id: str
    name: str
    agent_id: str
    sender: str = Field(alias="from")
    status: CampaignStatus
    timezone: str | None
    calling_hours: CallingHours
    calls_per_minute: float
    max_concurrent: int
    max_attempts: int
    retry_minutes: float
    start_at: datetime | None
    columns: list[str] = Field(description="The variables that its lists gave.")
    total: int
    progress: dict[ContactStatus, int] = Field(description="How many contacts have each status.")
    waiting_for: WaitingFor | None = Field(description="Why a running campaign is ringing nobody.")
    problem: str | None = Field(description="Why it paused itself.")
    created_at: datetime


async def campaign_row(session: Session, id: str, *, lock: bool = False) -> CampaignRow:
    if row := await session.get(CampaignRow, id, with_for_update=lock or None):
        return row
    raise NotFoundError(f"there is no campaign {id!r}")


def require_status(row: CampaignRow, action: str, *allowed: CampaignStatus) -> None:
    if row.status not in allowed:
        raise ConflictError(f"the campaign is {row.status}: it must be {' or '.join(allowed)} to {action}")


async def agent_to_run(context: Context, agent_id: str) -> Agent:
    """The live revision, or the draft of an agent that is not active."""
    await context.directory.catch_up()
    if live := context.directory.active.get(agent_id):
        return live.agent
    async with context.database.read() as session:
        return await load_draft(session, agent_id)


async def _waiting_for(context: Context, row: CampaignRow) -> WaitingFor | None:
    if row.status != "running":
        return None
    if row.start_at and row.start_at > now():
        return "start_time"
    if (live := context.directory.serving(row.agent_id)) is None:
        return "agent"
    if await context[Switchboard].refusal(live.id, live.agent) == "over_budget":
        return "budget"
    return None if open_timezones(row) else "calling_hours"


async def _views(context: Context, rows: Sequence[CampaignRow]) -> list[CampaignView]:
    group = (col(ContactRow.campaign_id), col(ContactRow.status))
    counts = select(*group, func.count()).where(group[0].in_([row.id for row in rows])).group_by(*group)
    progress: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(get_args(ContactStatus), 0))
    async with context.database.read() as session:
        for campaign_id, status, count in await session.exec(counts):
            progress[campaign_id][status] = count
    views = []
    for row in rows:
        state: dict[str, Any] = {"progress": progress[row.id], "total": sum(progress[row.id].values())}
        state["waiting_for"] = await _waiting_for(context, row)
        views.append(CampaignView.model_validate(row.model_dump() | state))
    return views


async def _view(context: Context, row: CampaignRow) -> CampaignView:
    return (await _views(context, [row]))[0]


async def _to_contacts(request: Request, change: Any, **which: str) -> None:
    """A batch at a time, since calls in progress wait for the same write lock."""
    batch = select(ContactRow.id).filter_by(**which).limit(_CHANGE_BATCH)
    statement = change.where(col(ContactRow.id).in_(batch)).execution_options(synchronize_session=False)
    changed = True
    while changed:
        async with request.database.write() as session:
            changed = (await session.exec(statement)).rowcount


@area.post("/api/campaigns", role="operator", status=201)
async def create_campaign(request: Request, body: NewCampaign) -> CampaignView:
    """Add a campaign. It rings nobody until it has contacts and is started."""
    context = request.context
    agent = await agent_to_run(context, body.agent_id)
    zone = body.timezone or agent.call.timezone or context.directory.workspace.timezone
    start_at = moment_of("start_at", body.start_at, zone) if body.start_at else None
    row = CampaignRow(
        **body.model_dump(exclude={"sender", "timezone", "start_at"}),
        sender=sender_for(context, body.agent_id, body.sender),
        timezone=zone,
        start_at=start_at,
        next_dial_at=start_at or now(),
    )
    async with request.database.write() as session:
        session.add(row)
        request.actor.audit(session, "campaign.created", row.id, agent_id=row.agent_id)
    return await _view(context, row)


@area.get("/api/campaigns", role="viewer")
async def list_campaigns(request: Request, query: PageQuery) -> Page[CampaignView]:
    """List the campaigns, with their progress."""
    async with request.database.read() as session:
        key = (CampaignRow.created_at, CampaignRow.id)
        page = await query.page(session, select(CampaignRow), *key, view=lambda row: row)
    return Page(items=await _views(request.context, page.items), next=page.next)


@area.get("/api/campaigns/{id}", role="viewer")
async def get_campaign(request: Request, id: str) -> CampaignView:
    """Read a campaign, with its progress."""
    async with request.database.read() as session:
        row = await campaign_row(session, id)
    return await _view(request.context, row)


@area.patch("/api/campaigns/{id}", role="operator")
async def change_campaign(request: Request, id: str, body: CampaignSettings) -> CampaignView:
    """Change some of the settings, also while it runs. What is left out stays as it is."""
    changes = body.model_dump(include=body.model_fields_set)
    async with request.database.write() as session:
        row = await campaign_row(session, id, lock=True)
        row.sqlmodel_update(changes)
        if "calls_per_minute" in changes:
            row.next_dial_at = row.start_at or now()
        request.actor.audit(session, "campaign.changed", id, changes=changes)
    return await _view(request.context, row)


@area.delete("/api/campaigns/{id}", role="operator")
async def delete_campaign(request: Request, id: str) -> None:
    """Delete a campaign that is not running, with its contacts. Its calls stay in the history."""
    async with request.database.write() as session:
        row = await campaign_row(session, id, lock=True)
        if row.status == "running":
            raise ConflictError("the campaign is running: pause or cancel it first")
        row.status = "canceled"
    await _to_contacts(request, delete(ContactRow), campaign_id=id)
    async with request.database.write() as session:
        await session.exec(delete(CampaignRow).filter_by(id=id))
        request.actor.audit(session, "campaign.deleted", id)


async def _move(request: Request, id: str, action: str, to: CampaignStatus, *allowed: CampaignStatus) -> CampaignView:
    async with request.database.write() as session:
        row = await campaign_row(session, id, lock=True)
        if row.status != to:
            require_status(row, action, *allowed)
            if action == "start" and not await has_contacts_left(session, id):
                raise ConflictError("the campaign has no contacts: upload a list first")
            row.status, row.problem = to, None
            request.actor.audit(session, f"campaign.{to}", id)
    if to == "canceled":
        await _to_contacts(request, update(ContactRow).values(status=to), campaign_id=id, status="waiting")
    return await _view(request.context, row)


@area.post("/api/campaigns/{id}/start", role="operator")
async def start_campaign(request: Request, id: str) -> CampaignView:
    """Start ringing. Each call runs the revision that is live when it is dialled."""
    async with request.database.read() as session:
        row = await campaign_row(session, id)
    require_twilio(request.context)
    await request.context.directory.require_serving(row.agent_id)
    return await _move(request, id, "start", "running", "draft")


@area.post("/api/campaigns/{id}/pause", role="operator")
async def pause_campaign(request: Request, id: str) -> CampaignView:
    """Ring nobody new. Calls in progress carry on."""
    return await _move(request, id, "pause", "paused", "running")


@area.post("/api/campaigns/{id}/resume", role="operator")
async def resume_campaign(request: Request, id: str) -> CampaignView:
    """Carry on after a pause."""
    return await _move(request, id, "resume", "running", "paused")


@area.post("/api/campaigns/{id}/cancel", role="operator")
async def cancel_campaign(request: Request, id: str) -> CampaignView:
    """Stop for good. Calls in progress carry on."""
    return await _move(request, id, "cancel", "canceled", "draft", "running", "paused")
