"""The numbers of the Twilio account, and pointing them at this server."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import Field

from voiceflow.api.area import Area
from voiceflow.api.outbound import require_twilio
from voiceflow.api.problems import Problem
from voiceflow.api.request import Request
from voiceflow.api.shapes import Page, View
from voiceflow.api.workspace import own_number
from voiceflow.context import Context
from voiceflow.providers.twilio import CarrierNumber, Twilio, TwilioFailed
from voiceflow.store.errors import ConflictError, NotFoundError
from voiceflow.tools.stored import StoredTools

area = Area("Workspace")


class TwilioNumberView(View):
    number: str
    name: str
    voice_url: str | None
    points_here: bool = Field(description="Whether Twilio sends its calls to this server.")
    agent_id: str | None


@contextmanager
def _asking_twilio(context: Context) -> Iterator[Twilio]:
    require_twilio(context)
    try:
        yield context[StoredTools].twilio
    except TwilioFailed as failure:
        raise Problem(502, str(failure)) from None


def _voice_url(context: Context) -> str:
    return f"{context.public_url}/twilio/voice"


def _view(context: Context, owned: CarrierNumber, voice_url: str | None) -> TwilioNumberView:
    return TwilioNumberView(
        number=owned.number,
        name=owned.name,
        voice_url=voice_url,
        points_here=(voice_url or "").partition("#")[0] == _voice_url(context),
        agent_id=context.directory.numbers.get(owned.number),
    )


@area.get("/api/twilio/numbers", role="operator")
async def list_twilio_numbers(request: Request) -> Page[TwilioNumberView]:
    """List the numbers that the Twilio account owns."""
    with _asking_twilio(request.context) as twilio:
        return Page(items=[_view(request.context, owned, owned.voice_url) for owned in await twilio.numbers()])


@area.post("/api/twilio/numbers/{e164}/webhook", role="operator")
async def point_twilio_number_here(request: Request, e164: str) -> TwilioNumberView:
    """Have Twilio send the number's calls to this server, in place of wherever they go now."""
    context, number = request.context, own_number(e164)
    with _asking_twilio(context) as twilio:
        if not context.settings.public_url:
            raise ConflictError("set VOICEFLOW_PUBLIC_URL first, to the address at which Twilio reaches this server")
        owned = next((owned for owned in await twilio.numbers(number) if owned.number == number), None)
        if owned is None:
            raise NotFoundError(f"the Twilio account does not own {number}")
        await twilio.set_webhooks(owned.sid, _voice_url(context), f"{context.public_url}/twilio/status")
    await request.audit("number.webhook_set", number, was=owned.voice_url)
    return _view(context, owned, _voice_url(context))
