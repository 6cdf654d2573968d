from base64 import b64encode

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from twilio.request_validator import RequestValidator
from voiceflow_media.codecs import encode, silence
from voiceflow_media.formats import PHONE

from tests.support.programs import eventually, free_port
from tests.support.sounds import tones
from voiceflow.calls.soft_phone.earpiece import Earpiece
from voiceflow.calls.soft_phone.exchange import DialError, SignatureRefused
from voiceflow.calls.soft_phone.phone import SoftPhone

TOKEN, NUMBER, PUBLIC = "token", "+15555550100", "https://calls.example.com"
BEEP = encode(tones(100, 440), PHONE)
STREAM = (
    '<Connect><Stream url="wss://calls.example.com/stream"><Parameter name="token" value="once"/></Stream></Connect>'
)


@pytest.fixture
async def far_end():
    """A server behind a proxy. It beeps, and closes the stream at the first key."""

    def require_signature(request, url, form):
        if not RequestValidator(TOKEN).validate(url, form, request.headers["X-Twilio-Signature"]):
            raise web.HTTPForbidden

    async def twiml(request):
        require_signature(request, PUBLIC + request.raw_path, dict(await request.post()))
        after = "<Say>Putting you through</Say><Dial><Number>+15555550199</Number></Dial>"
        verbs = after if "next" in request.query else f"{STREAM}<Redirect>{PUBLIC}/twilio/voice?next=1</Redirect>"
        return web.Response(text=f"<Response>{verbs}</Response>")

    async def stream(request):
        require_signature(request, "wss://calls.example.com/stream", {})
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"event": "media", "media": {"payload": b64encode(server.greeting).decode()}})
        await socket.send_json({"event": "mark", "mark": {"name": "beeped"}})
        async for message in socket:
            server.received[message.json()["event"]] = message.json()
            if "dtmf" in server.received:
                await socket.close()
        return socket

    app = web.Application()
    app.add_routes([web.post("/twilio/voice", twiml), web.get("/stream", stream)])
    async with TestServer(app) as server:
        server.received, server.greeting, server.url = {}, BEEP, str(server.make_url(""))
        yield server


async def test_it_hears_the_answer_echoes_its_mark_and_stops_the_stream_on_leaving(far_end):
    async with SoftPhone(far_end.url, TOKEN, NUMBER, public_url=PUBLIC) as phone:
        assert (await phone.listen(quiet_s=0.1)).audio == BEEP
        assert await phone.listen(within_s=0.05) is None
    assert far_end.received["start"]["start"]["customParameters"] == {"token": "once"}
    assert far_end.received["mark"]["mark"] == {"name": "beeped"}
    await eventually(lambda: "stop" in far_end.received)


async def test_an_answer_that_began_while_the_caller_spoke_is_marked(far_end):
    far_end.greeting = BEEP * 25
    async with SoftPhone(far_end.url, TOKEN, NUMBER, public_url=PUBLIC) as phone:
        await phone.say(BEEP * 10)
        assert (await phone.listen(quiet_s=0)).overlapped


@pytest.mark.parametrize("closed_by", ["server", "network"])
async def test_after_the_stream_it_follows_the_twiml(far_end, closed_by):
    async with SoftPhone(far_end.url, TOKEN, NUMBER, public_url=PUBLIC) as phone:
        await phone.listen(quiet_s=0)
        await phone.press("1") if closed_by == "server" else phone.drop_stream()
        assert await phone.wait_for_hang_up(10)
    assert phone.carrier_verbs == [("Say", "Putting you through"), ("Dial", "+15555550199")]


async def test_a_refused_signature_says_which_settings_must_match(far_end):
    with pytest.raises(SignatureRefused, match="TWILIO_AUTH_TOKEN"):
        await SoftPhone(far_end.url, "another", NUMBER, public_url=PUBLIC).__aenter__()


@pytest.mark.parametrize(
    ("url", "cause"), [("http://127.0.0.1:{}", "no server answers"), ("nowhere", "not an address")]
)
async def test_an_address_that_cannot_be_rung_is_named(url, cause):
    with pytest.raises(DialError, match=cause):
        await SoftPhone(url.format(free_port()), TOKEN, NUMBER).__aenter__()


def test_a_mark_is_reached_only_when_the_audio_before_it_has_played():
    earpiece = Earpiece()
    earpiece.play(BEEP, 50)
    earpiece.play(BEEP, 60)
    earpiece.mark("end")
    assert (earpiece.marks_reached(249), earpiece.marks_reached(250)) == ([], ["end"])
    assert earpiece.heard(0, 300) == silence(50, PHONE) + BEEP * 2 and earpiece.first_sound_ms(0) == 50


def test_clear_drops_what_has_not_played_and_echoes_its_marks():
    earpiece = Earpiece()
    earpiece.play(BEEP, 0)
    earpiece.mark("end")
    earpiece.clear(30)
    assert earpiece.marks_reached(30) == ["end"] and earpiece.heard(0, 100) == BEEP[:240]
