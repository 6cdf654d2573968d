"""Reading calls back: one, a filtered list, or what an agent has spent."""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field
from sqlmodel import col, false, func, select

from voiceflow.engine.record import Channel, Status
from voiceflow.store.call_search import positions_with, query_words, step_word
from voiceflow.store.call_tables import CallBodyRow, CallRow
from voiceflow.store.database import Session
from voiceflow.store.errors import NotFoundError
from voiceflow.store.pages import fetch_page


def _in_utc(time: datetime) -> datetime:
    if not 1970 <= time.year < 9999:
        raise ValueError("the year is out of range")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def international(number: str) -> str:
    """Without its punctuation. The + is put back, since a query string turns it into a space."""
    digits = re.sub(r"[\s()+.-]", "", number)
    return f"+{digits}" if digits.isdigit() else number


_Time = Annotated[datetime, AfterValidator(_in_utc)]
_EXACT = ("agent_id", "revision", "status", "channel", "direction", "test", "end_reason")


class CallFilter(BaseModel):
    agent_id: str | None = None
    revision: int | None = Field(None, ge=1, lt=2**31)
    status: Status | None = None
    channel: Channel | None = None
    direction: Literal["inbound", "outbound"] | None = None
    test: bool | None = None
    end_reason: str | None = None
    number: str | None = Field(None, description="Either end of the call, with its country code.")
    step: str | None = Field(None, description="A step that the call entered.")
    since: _Time | None = Field(None, description="Started at or after. UTC, if no offset is given.")
    until: _Time | None = Field(None, description="Started before.")
    q: str | None = Field(None, max_length=200, description="Whole words, all of which the call must hold.")

    def conditions(self, *, postgres: bool) -> list[Any]:
        found = [getattr(CallRow, name) == value for name in _EXACT if (value := getattr(self, name)) is not None]
        if self.number:
            found.append(involves(international(self.number)))
        if self.since:
            found.append(col(CallRow.started_at) >= self.since)
        if self.until:
            found.append(col(CallRow.started_at) < self.until)
        words = query_words(self.q or "")
        if self.q and self.q.strip() and not words:
            found.append(false())
        if self.step:
            words.append(step_word(self.step))
        if words:
            found.append(col(CallRow.position).in_(positions_with(words, postgres=postgres)))
        return found


def involves(number: str) -> Any:
    return (col(CallRow.from_number) == number) | (col(CallRow.to_number) == number)


def no_such_call(call_id: str) -> NotFoundError:
    return NotFoundError(f"there is no call {call_id[:100]!r}")


async def read_row(session: Session, call_id: str, *, lock: bool = False) -> CallRow | None:
    wanted = select(CallRow).where(CallRow.id == call_id)
    return (await session.exec(wanted.with_for_update() if lock else wanted)).first()


async def read_row_by_sid(session: Session, call_sid: str) -> CallRow | None:
    return (await session.exec(select(CallRow).where(CallRow.call_sid == call_sid))).first()


async def read_record(session: Session, call_id: str) -> dict[str, Any] | None:
    stored = (await session.exec(select(CallBodyRow.record).where(CallBodyRow.call_id == call_id))).first()
    return json.loads(stored) if stored else None


async def list_json(
    session: Session, wanted: CallFilter, limit: int, cursor: str | None
) -> tuple[list[str], str | None]:
    """Each record as the JSON text that is stored, newest first, and the next cursor."""
    postgres = session.get_bind().dialect.name == "postgresql"
    matching = select(CallRow.position, CallRow.id).where(*wanted.conditions(postgres=postgres))
    rows, cursor = await fetch_page(session, matching, CallRow.position, limit=limit, cursor=cursor)
    bodies = select(CallBodyRow.call_id, CallBodyRow.record).where(col(CallBodyRow.call_id).in_([r.id for r in rows]))
    records = dict((await session.exec(bodies)).all())
    return [records[row.id] for row in rows if row.id in records], cursor


async def list_records(
    session: Session, wanted: CallFilter, limit: int, cursor: str | None = None
) -> tuple[list[dict[str, Any]], str | None]:
    records, cursor = await list_json(session, wanted, limit, cursor)
    return [json.loads(record) for record in records], cursor


async def spent_since(session: Session, agent_id: str, since: datetime) -> float:
    total = select(func.sum(CallRow.cost)).where(CallRow.agent_id == agent_id, CallRow.started_at >= since)
    return (await session.exec(total)).one() or 0
