"""Numbers that no outbound call may ring."""

from datetime import datetime

from pydantic import Field
from sqlmodel import select

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, Page, PageQuery, View
from voiceflow.store.errors import NotFoundError
from voiceflow.store.outbound import DoNotCallRow
from voiceflow.store.rows import now
from voiceflow.tools.phone_numbers import e164

area = Area("Campaigns")


class DoNotCallView(View):
    number: str
    added_by: str = Field(description="A person's name, or the ID of the call in which they asked.")
    created_at: datetime


class DoNotCallQuery(PageQuery):
    number: str | None = Field(None, max_length=100)


class DoNotCallNumbers(Body):
    numbers: list[str] = Field(min_length=1, max_length=1000, description="Each with its country code.")


@area.get("/api/do-not-call", role="viewer")
async def list_do_not_call(request: Request, query: DoNotCallQuery) -> Page[DoNotCallView]:
    """List the numbers that are never rung."""
    statement = select(DoNotCallRow).filter_by(**({"number": e164(query.number)} if query.number else {}))
    async with request.database.read() as session:
        key = (DoNotCallRow.created_at, DoNotCallRow.number)
        return await query.page(session, statement, *key, view=DoNotCallView.model_validate)


@area.post("/api/do-not-call", role="operator")
async def add_do_not_call(request: Request, body: DoNotCallNumbers) -> None:
    """Add numbers. It applies at once, to scheduled calls and running campaigns too."""
    entries = [{"number": e164(text), "added_by": request.actor.name, "created_at": now()} for text in body.numbers]
    async with request.database.write() as session:
        await session.exec(request.database.insert(DoNotCallRow).on_conflict_do_nothing(), params=entries)
        request.actor.audit(session, "do_not_call.added", "do_not_call", count=len(entries))


@area.delete("/api/do-not-call/{number}", role="operator")
async def remove_do_not_call(request: Request, number: str) -> None:
    """Let a number be rung again."""
    async with request.database.write() as session:
        row = await session.get(DoNotCallRow, e164(number))
        if row is None:
            raise NotFoundError(f"{e164(number)} is not on the do-not-call list")
        await session.delete(row)
        request.actor.audit(session, "do_not_call.removed", "do_not_call", ending=row.number[-4:])
