"""Keeps all nodes together under the Twilio account's rate. Twilio would queue the excess, and ring it hours late."""

from datetime import timedelta

from sqlmodel import col

from voiceflow.context import Context
from voiceflow.store.database import Session
from voiceflow.store.outbound import PaceRow
from voiceflow.store.rows import now


async def take_turn(context: Context, session: Session) -> bool:
    following = {"next_at": now() + timedelta(seconds=1 / context.settings.calls_per_second)}
    first = context.database.insert(PaceRow).values(id="twilio", **following)
    turn = first.on_conflict_do_update(index_elements=["id"], set_=following, where=col(PaceRow.next_at) <= now())
    return (await session.exec(turn.returning(col(PaceRow.id)))).first() is not None
