"""What a call needs to start, held in memory: live revisions, who answers which number, and the workspace."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from sqlmodel import col, select

from voiceflow.errors import InputError
from voiceflow.flow.model import Agent
from voiceflow.store.agents import AgentRow, NumberRow, get_agent_row, load_revision
from voiceflow.store.database import WAIT_S, Database, Session
from voiceflow.store.errors import DATABASE_ERRORS, ConflictError
from voiceflow.store.workspace import WORKSPACE_ID, Workspace, WorkspaceRow

POLL_S = 0.25
_CATCH_UP_S = 0.25
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LiveAgent:
    id: str
    revision: int
    agent: Agent


class Directory:
    """While the database is away, it keeps answering from what it last read."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._refreshing = asyncio.Lock()
        self._catching_up: asyncio.Task[None] | None = None
        self.version = -1
        self.workspace = Workspace()
        self.active: dict[str, LiveAgent] = {}
        self.numbers: dict[str, str | None] = {}
        """Each of the workspace's numbers, with the ID of the agent assigned to it."""
        self.reachable = True
        self.listeners: list[Callable[[], None]] = []
        """Called after each change."""

    def serving(self, agent_id: str | None) -> LiveAgent | None:
        """None if the agent is unknown, unpublished, paused or damaged, or the master switch is off."""
        return self.active.get(agent_id) if agent_id and self.workspace.agents_enabled else None

    def answering(self, number: str) -> LiveAgent | None:
        return self.serving(self.numbers.get(number))

    async def require_serving(self, agent_id: str) -> LiveAgent:
        """As `serving`, but up to date, and raising the reason."""
        await self.catch_up()
        if live := self.serving(agent_id):
            return live
        async with self._database.read() as session:
            row = await get_agent_row(session, agent_id)
            if row.live_revision is None:
                raise ConflictError("the agent is not published: publish it, or test its draft")
            if row.status == "paused":
                raise ConflictError("the agent is paused: resume it, or test its draft")
            if not self.workspace.agents_enabled:
                raise ConflictError("all agents are switched off for this workspace")
            return LiveAgent(agent_id, row.live_revision, await load_revision(session, agent_id, row.live_revision))

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[Session]:
        """A transaction that every node will notice, and this one before it returns. They run one at a time."""
        first = self._database.insert(WorkspaceRow).values(id=WORKSPACE_ID, version=1, settings={})
        async with self._database.write() as session:
            await session.exec(
                first.on_conflict_do_update(index_elements=["id"], set_={"version": WorkspaceRow.version + 1})
            )
            yield session
        await self._try_refresh()

    async def catch_up(self) -> None:
        """See what another node did a moment ago. One small query; never fails, and never waits long."""
        if self._catching_up is None or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._try_refresh())
        await asyncio.wait([self._catching_up], timeout=_CATCH_UP_S)

    async def follow(self) -> None:
        try:
            while True:
                await asyncio.sleep(POLL_S)
                await self.catch_up()
        finally:
            if self._catching_up:
                await asyncio.wait([self._catching_up], timeout=1)
                self._catching_up.cancel()

    async def refresh(self) -> None:
        async with self._refreshing:
            async with asyncio.timeout(WAIT_S):
                version = await self._database.peek("SELECT version FROM workspace") or 0
            if version == self.version:
                return
            async with self._database.read() as session:
                settings = (await session.exec(select(WorkspaceRow.settings))).first()
                numbers = dict((await session.exec(select(NumberRow.number, NumberRow.agent_id))).all())
                active = await self._read_active(session)
            self.version, self.active, self.numbers = version, active, numbers
            self.workspace = Workspace.model_validate(settings or {})
        for listener in self.listeners:
            listener()

    async def _try_refresh(self) -> None:
        was_reachable = self.reachable
        with suppress(*DATABASE_ERRORS):
            await self.refresh()
            self.reachable = True
            return
        self.reachable = False
        if was_reachable:
            log.warning("The database does not answer; calls start from what was last read")

    async def _read_active(self, session: Session) -> dict[str, LiveAgent]:
        wanted = select(AgentRow.id, AgentRow.live_revision).where(col(AgentRow.status) == "active")
        active = {}
        for agent_id, number in (await session.exec(wanted)).all():
            held = self.active.get(agent_id)
            if held and held.revision == number:
                active[agent_id] = held
            elif number is not None:
                try:
                    active[agent_id] = LiveAgent(agent_id, number, await load_revision(session, agent_id, number))
                except InputError:
                    log.error("Revision %s of %s is damaged and is not served", number, agent_id)
        return active
