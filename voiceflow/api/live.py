"""Starts this worker's switchboard, and gives each call the server's tools, knowledge and providers."""

import asyncio
import logging
from collections.abc import AsyncIterator
from functools import partial

from voiceflow.api.area import Area
from voiceflow.calls.call_control import CallControl
from voiceflow.calls.call_state import CallState
from voiceflow.calls.phone_line import PhoneLine
from voiceflow.calls.ports import Services
from voiceflow.calls.switchboard import Switchboard, open_switchboard
from voiceflow.calls.telemetry import exporting_traces
from voiceflow.context import Context
from voiceflow.flow.model import Agent
from voiceflow.jobs.webhooks import Courier
from voiceflow.knowledge.stored_libraries import StoredLibraries
from voiceflow.providers.twilio import TwilioFailed
from voiceflow.tools.stored import StoredTools

area = Area("Calls")
_LAST_WEBHOOKS_S = 3
log = logging.getLogger(__name__)


def _services(context: Context, state: CallState, agent: Agent) -> Services:
    run_tool, ask_approval = context[StoredTools].services(
        agent, test=state.record.test, run_actions=state.run_actions, approval_outcome=state.approval_outcome
    )
    libraries = context[StoredLibraries]
    libraries.warm(agent)
    return Services(
        providers=context.providers, run_tool=run_tool, ask_approval=ask_approval, look_up=libraries.look_up
    )


async def end_at_twilio(context: Context, call_sid: str) -> None:
    try:
        await context[StoredTools].twilio.end_call(call_sid)
    except TwilioFailed as failure:
        log.warning("Twilio did not end a call: %s", failure)


@area.service(order=20)
async def switchboard(context: Context) -> AsyncIterator[None]:
    async with exporting_traces(), open_switchboard(context, partial(_services, context)) as board:
        context.provide(board)
        context.provide(CallControl(board, partial(end_at_twilio, context)))
        context.provide(PhoneLine(board))
        context.provide(Courier(context, context[StoredTools].guard, board.archive.webhook_due))
        yield


@area.drain
async def finish_calls(context: Context) -> None:
    await context[Switchboard].drain()
    await asyncio.wait([context.spawn(context[Courier].send_what_is_due())], timeout=_LAST_WEBHOOKS_S)
