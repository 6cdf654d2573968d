"""Acts on a call from any node: here if this node runs it, else by asking the node that does."""

import asyncio
import random
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from voiceflow.calls.archive import CallEndedError
from voiceflow.calls.bus import NotThereError
from voiceflow.calls.call_state import CallState
from voiceflow.calls.chat_call import ChatCall
from voiceflow.calls.held import HeldCall
from voiceflow.calls.switchboard import Switchboard
from voiceflow.calls.waiting import wait_at_most
from voiceflow.engine.inputs import CallerSaid, EventArrived, Silence, VoicemailReached
from voiceflow.engine.record import Status
from voiceflow.flow.model import Agent
from voiceflow.store.call_tables import CallRow
from voiceflow.store.calls import no_such_call, read_record
from voiceflow.store.errors import ConflictError
from voiceflow.store.rows import now

CHAT_IDLE_S = 30 * 60
HUNG_UP_BY_API = "hung_up_by_api"
_CHAT_IN_MEMORY_S = 60
_WATCH_S = 5
_WATCH_STORED_S = 0.25
_PAUSES_S = (0, 0, 0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64)
"""Before each try. Nodes that want a chat at once take it from each other until one gives way."""


class NotConnectedError(ConflictError):
    def __init__(self) -> None:
        super().__init__("the call is still connecting, or is being transferred")


class CallControl:
    def __init__(self, board: Switchboard, end_at_carrier: Callable[[str], Awaitable[None]]) -> None:
        self._board, self._end_at_carrier = board, end_at_carrier
        self._actions: dict[str, Callable[..., Awaitable[Any]]] = {
            action.__name__: action
            for action in (self._event, self._voicemail, self._hang_up, self._message, self._next_view)
        }
        board.bus.on("call", self._asked)

    async def record(self, call_id: str) -> dict[str, Any]:
        if (held := self._board.known(call_id)) and not held.refused:
            return held.view()
        async with self._board.context.database.read() as session:
            record = await read_record(session, call_id)
        if record is None:
            raise no_such_call(call_id)
        return record

    async def start_chat(self, state: CallState, agent: Agent) -> dict[str, Any]:
        state.expire_in(CHAT_IDLE_S, "idle")
        held = self._board.hold(state, agent)
        async with held.one_message_at_a_time:
            await self._open_chat(held)
            return {"id": held.id} | await self._chat_answer(held)

    async def message(self, call_id: str, message: dict[str, Any]) -> dict[str, Any]:
        return dict(await self._act(call_id, self._message, message))

    async def event(self, call_id: str, name: str, data: dict[str, Any]) -> str:
        return str(await self._act(call_id, self._event, name, data))

    async def voicemail(self, call_id: str) -> None:
        await self._act(call_id, self._voicemail)

    async def hang_up(self, call_id: str) -> None:
        """Does nothing to a call that has ended."""
        with suppress(CallEndedError):
            try:
                await self._act(call_id, self._hang_up, wake=False)
            except NotConnectedError:
                row = await self._row(call_id)
                if row.call_sid and row.leg:
                    await self._end_at_carrier(row.call_sid)
                status: Status = "completed" if row.status == "in_progress" else "canceled"
                await self._board.archive.close(call_id, status, HUNG_UP_BY_API, even_if_held=True)

    async def watch(self, call_id: str) -> AsyncGenerator[dict[str, Any] | None]:
        """The record now and after each change, to its end. None every few seconds in between."""
        seen, record = -1, await self.record(call_id)
        yield record
        while record["ended_at"] is None:
            try:
                seen, latest = await self._act(call_id, self._next_view, seen, wake=False)
            except ConflictError as refusal:
                await asyncio.sleep(0 if isinstance(refusal, CallEndedError) else _WATCH_STORED_S)
                latest = await self.record(call_id)
            yield latest if latest != record else None
            record = latest

    async def _act(
        self, call_id: str, action: Callable[..., Awaitable[Any]], *arguments: Any, wake: bool = True
    ) -> Any:
        """`wake`: take up a chat that no node has in memory."""
        board, request = self._board, {"id": call_id, "action": action.__name__, "arguments": arguments}
        for pause_s in _PAUSES_S:
            if pause_s:
                await asyncio.sleep(pause_s * random.uniform(0.5, 1.5))
            with suppress(NotThereError):
                return await self._asked(request)
            row = await self._row(call_id)
            if row.ended_at:
                raise CallEndedError
            if row.held and row.node and row.node != board.bus.node:
                with suppress(NotThereError):
                    return await board.bus.ask(row.node, "call", request)
            if row.channel != "chat" or not wake:
                raise NotConnectedError
            await self._wake_chat(row)
        raise ConflictError("the chat is busy on another node: try again")

    async def _asked(self, request: dict[str, Any]) -> Any:
        held = self._board.calls.get(request["id"])
        if held is None or held.refused or (not held.connected and held.state.record.channel != "chat"):
            raise NotThereError("this node does not have the call")
        return await self._actions[request["action"]](held, *request["arguments"])

    async def _row(self, call_id: str) -> CallRow:
        if unsaved := self._board.writer.waiting.get(call_id):
            await self._board.writer.flush(unsaved)
        if (row := await self._board.archive.row(call_id)) is None:
            raise no_such_call(call_id)
        return row

    async def _event(self, held: HeldCall, name: str, data: dict[str, Any]) -> str:
        async with held.one_message_at_a_time:
            self._require_running(held)
            result = held.call.event(name, data)
            if isinstance(held.call, ChatCall):
                await held.call.settled()
                self._keep_chat(held)
            await self._store(held)
            return result

    async def _voicemail(self, held: HeldCall) -> None:
        held.call.tell(VoicemailReached())

    async def _hang_up(self, held: HeldCall) -> None:
        held.call.end(HUNG_UP_BY_API)
        await self._store(held)

    async def _next_view(self, held: HeldCall, seen: int) -> tuple[int, dict[str, Any]]:
        if held.changes == seen:
            await wait_at_most(held.changed, _WATCH_S)
        return held.changes, held.view()

    async def _message(self, held: HeldCall, message: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(chat := held.call, ChatCall):
            raise ConflictError("this is a voice call, not a chat")
        async with held.one_message_at_a_time:
            self._require_running(held)
            if message["event"]:
                await chat.send(EventArrived(message["event"], message["data"]))
            elif message["silence"]:
                await chat.send(Silence())
            else:
                await chat.send(CallerSaid(text=message["text"] or "", digits=message["digits"] or ""))
            return await self._chat_answer(held)

    def _require_running(self, held: HeldCall) -> None:
        if held.call.ended:
            raise CallEndedError
        if held.suspended or not held.connected:
            raise NotThereError("this node has let the call go")

    async def _store(self, held: HeldCall) -> None:
        """So that whichever node gets the next request knows of this one."""
        if held.call.ended:
            await held.released.wait()
        await self._board.writer.flush(held)
        if held.refused:
            raise NotThereError("the call had ended, or another node had taken it")

    async def _wake_chat(self, row: CallRow) -> None:
        if row.expires_at and row.expires_at < now():
            await self._board.archive.close_abandoned()
            return
        if (leaving := self._board.calls.get(row.id)) and leaving.suspended:
            await leaving.released.wait()
            await self._board.writer.flush(leaving)
        stored = await self._board.archive.load(row.id)
        if stored and stored.state.leg == row.leg and row.id not in self._board.calls:
            held = self._board.take_up(stored.state, stored.agent)
            async with held.one_message_at_a_time:
                if await self._board.claimed(held):
                    await self._open_chat(held)

    async def _open_chat(self, held: HeldCall) -> None:
        assert isinstance(held.call, ChatCall)
        held.connected = True
        self._keep_chat(held)
        await held.call.start()

    async def _chat_answer(self, held: HeldCall) -> dict[str, Any]:
        """Sensitive values are whole here: this is the conversation itself, and a read-back must be readable."""
        call, state = held.call, held.state
        fresh, state.entries_sent = call.record.transcript[state.entries_sent :], len(call.record.transcript)
        self._keep_chat(held)
        await self._store(held)
        messages = [asdict(entry) for entry in fresh if entry.role == "agent"]
        return {"messages": messages, "step": call.step, "ended": call.ended}

    def _keep_chat(self, held: HeldCall) -> None:
        if not held.call.ended:
            held.state.expire_in(CHAT_IDLE_S, "idle")
            self._board.writer.note(held)
            self._put_away_later(held)

    def _put_away_later(self, held: HeldCall) -> None:
        held.cancel_timer()
        held.timer = asyncio.get_running_loop().call_later(_CHAT_IN_MEMORY_S, self._put_away, held)

    def _put_away(self, held: HeldCall) -> None:
        """An idle chat leaves memory, unless it is waiting for an approval."""
        if held.one_message_at_a_time.locked() or held.call.agent.step_by_id[held.call.step].type == "approval":
            self._put_away_later(held)
        else:
            held.suspend()
