"""Twilio's side of a phone call whose caller only presses keys. It plays everything at once."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from xml.etree import ElementTree

from bench.rig.standins.twilio_rest import Call
from tests.support.programs import eventually
from tests.support.twilio import OUR_NUMBER
from voiceflow.calls.soft_phone.exchange import Exchange

CALLER = "+12125550188"


def zone_where_it_is(hour):
    offset = (hour - datetime.now(UTC).hour + 12) % 24 - 12
    return f"Etc/GMT{-offset:+}"


class Telephone:
    def __init__(self, server, exchange, call):
        self._server, self._exchange, self.call = server, exchange, call
        self._echoes = []

    async def post(self, url, **fields):
        """A signed callback. Returns its TwiML, if any."""
        body = await self._exchange.post(url, CallSid=self.call.sid, **fields)
        return ElementTree.fromstring(body) if body else None

    async def connect(self, twiml):
        stream = twiml.find("Connect/Stream")
        self.call.status = "in-progress"
        self._socket = await self._exchange.open_stream(stream.get("url"))
        parameters = {parameter.get("name"): parameter.get("value") for parameter in stream}
        start = {"callSid": self.call.sid, "streamSid": "MZ1", "customParameters": parameters}
        await self._socket.send_json({"event": "start", "start": start})
        self._echoes.append(asyncio.create_task(self._echo_marks(self._socket)))

    async def press(self, key):
        await self._socket.send_json({"event": "dtmf", "dtmf": {"digit": key}})

    async def stop(self):
        with suppress(ConnectionError):
            await self._socket.send_json({"event": "stop"})

    async def redirected(self):
        """The TwiML that replaced the stream."""
        await eventually(lambda: self.call.twiml_updates)
        await self.stop()
        return ElementTree.fromstring(self.call.twiml_updates.pop(0))

    async def record(self, until=lambda record: record["ended_at"]):
        async def probe():
            items = (await self._server.get("/api/calls?channel=phone"))["items"]
            return items and until(items[0]) and items[0]

        return await eventually(probe)

    async def _echo_marks(self, socket):
        async for frame in socket:
            if json.loads(frame.data)["event"] == "mark":
                await socket.send_str(frame.data)


@asynccontextmanager
async def telephone(server, twilio, call=None):
    """For `call`, one that the server placed; else for a new one that `CALLER` makes."""
    call = call or Call({"From": CALLER, "To": OUR_NUMBER})
    twilio.calls[call.sid] = call
    exchange = Exchange(
        server.url, server.context.public_url, twilio.settings["twilio_auth_token"], call.form["To"], call.form["From"]
    )
    phone = Telephone(server, exchange, call)
    try:
        yield phone
    finally:
        for echo in phone._echoes:
            echo.cancel()
        await asyncio.gather(*phone._echoes, return_exceptions=True)
        await exchange.close()
