"""What `voiceflow serve` sets up: examples and an admin key on an empty database, the given agent, a sign-in link."""

import logging
from typing import Any

from sqlmodel import select

from voiceflow.api.checking import Refused
from voiceflow.api.drafts import Draft
from voiceflow.api.publishing import PublishBody, publish, set_status
from voiceflow.api.reference import examples
from voiceflow.api.workspace import assign_number
from voiceflow.context import Context
from voiceflow.store.accounts import OWNER, UserRow, add_key, add_sign_in_token
from voiceflow.store.agents import AgentRow, get_agent_row
from voiceflow.store.audit import AuditRow
from voiceflow.store.database import Session

EXAMPLE_NUMBER = "+15555550100"
log = logging.getLogger(__name__)


async def _has_happened(session: Session, action: str) -> bool:
    """The audit log remembers, so what was deleted or revoked does not come back at the next start."""
    return (await session.exec(select(AuditRow.id).where(AuditRow.action == action).limit(1))).first() is not None


async def _is_empty(session: Session) -> bool:
    has_agents = (await session.exec(select(AgentRow.id).limit(1))).first() is not None
    return not has_agents and not await _has_happened(session, "agent.deleted")


async def add_examples(context: Context, *, answer: bool) -> None:
    """With `answer`, the first is published and answers `EXAMPLE_NUMBER`."""
    async with context.database.read() as session:
        if not await _is_empty(session):
            return
    drafts = [await Draft.checked(context, example.document) for example in examples()]
    async with context.directory.changing() as session:
        if not await _is_empty(session):
            return  # another node was quicker
        rows = [await draft.save(context, session) for draft in reversed(drafts)]
        for row in rows:
            OWNER.audit(session, "agent.created", row.id, name=row.name, hash=row.draft_hash)
    if answer and rows:
        try:
            await publish(context, OWNER, rows[-1], PublishBody(note="The example, as shipped", skip_tests=True))
        except Refused as refusal:
            log.warning("The example was %s", refusal)
        else:
            await assign_number(context, OWNER, EXAMPLE_NUMBER, rows[-1].id)


async def serve_document(context: Context, document: Any, wishes: PublishBody, number: str | None) -> None:
    """Make it the live revision of the agent of its name. Starting again with the same file changes nothing."""
    draft = await Draft.checked(context, document)
    async with context.directory.changing() as session:
        named = select(AgentRow.id).where(AgentRow.name == str(document["name"])).order_by("created_at")
        agent_id = (await session.exec(named)).first()
        row = await get_agent_row(session, agent_id, lock=True) if agent_id else None
        if row is None or row.live_hash != draft.hash:
            row = await draft.save(context, session, row)
            OWNER.audit(session, "agent.saved" if agent_id else "agent.created", row.id, name=row.name, hash=draft.hash)
    if row.live_hash != draft.hash:
        await publish(context, OWNER, row, wishes)
    async with context.database.write() as session:
        await draft.keep_libraries(context, session, publishing=True)
    await set_status(context, OWNER, row.id, "active")
    if number and context.directory.numbers.get(number) != row.id:
        await assign_number(context, OWNER, number, row.id)


async def first_admin_key(context: Context) -> str | None:
    if context.settings.admin_key:
        return None
    async with context.directory.changing() as session:
        if await _has_happened(session, "key.created"):
            return None
        return add_key(session, "First admin key", "admin", OWNER)[1]


async def sign_in_path(context: Context) -> str:
    """A link that signs in once, until there is an admin with a password."""
    async with context.database.write() as session:
        if (await session.exec(select(UserRow.id).where(UserRow.role == "admin").limit(1))).first():
            return "/"
        return f"/sign-in/{await add_sign_in_token(session, 'link', None)}"
