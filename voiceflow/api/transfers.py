"""What Twilio asks and reports during a transfer."""

from collections.abc import AsyncIterator

from aiohttp import web

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.api.twilio_inbound import twiml_response
from voiceflow.api.twilio_signatures import signed_form
from voiceflow.calls.phone_line import PhoneLine
from voiceflow.calls.switchboard import Switchboard
from voiceflow.calls.transfers import TRANSFER_PATH, Transfers
from voiceflow.context import Context
from voiceflow.tools.stored import StoredTools

area = Area("Twilio")


@area.service(order=30)
async def give_tools_the_line(context: Context) -> AsyncIterator[None]:
    tools = context[StoredTools]
    tools.line = context.provide(Transfers(context[Switchboard], context[PhoneLine], tools.twilio))
    yield


@area.post(TRANSFER_PATH + "/{id}/answered", role="public", listed=False)
async def transfer_answered(request: Request, id: str) -> None:
    if (await signed_form(request)).get("CallStatus") in ("in-progress", "answered"):
        await request.context[Transfers].connected(id)


@area.post(TRANSFER_PATH + "/{id}/brief", role="public", listed=False)
async def brief_transfer_recipient(request: Request, id: str) -> web.Response:
    await signed_form(request)
    return twiml_response(await request.context[Transfers].briefing(id))


@area.post(TRANSFER_PATH + "/{id}/key", role="public", listed=False)
async def transfer_key_pressed(request: Request, id: str) -> web.Response:
    form = await signed_form(request)
    return twiml_response(await request.context[Transfers].key_pressed(id, form.get("Digits", "")))


@area.post(TRANSFER_PATH + "/{id}/ended", role="public", listed=False)
async def transfer_ended(request: Request, id: str) -> web.Response:
    form = await signed_form(request)
    return twiml_response(await request.context[Transfers].ended(id, form))
