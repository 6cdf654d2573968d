"""Twilio's REST API for calls, messages and numbers, with its refusals. Its user plays the people who are rung."""

import asyncio
import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from secrets import token_hex
from typing import Any, Literal
from xml.etree import ElementTree

from aiohttp import encode_basic_auth, hdrs, web
from aiohttp.typedefs import Handler
from multidict import MultiDict

from .common import ACCOUNT_SID, AUTH_TOKEN

ROOT = f"/2010-04-01/Accounts/{ACCOUNT_SID}"
FINAL = ("completed", "busy", "no-answer", "failed", "canceled")
MAX_TWIML = 4000
MAX_MESSAGE = 1600
STATUS_EVENTS = {"initiated", "ringing", "answered", "completed"}

Fault = Literal["rate_limited", "error_before", "error_after", "silent_after"]
"""`after`: the thing is done, and only the answer is lost."""


@dataclass
class Call:
    form: MultiDict[str]
    sid: str = field(default_factory=lambda: f"CA{token_hex(16)}")
    status: str = "queued"
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    twiml_updates: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {
            "sid": self.sid,
            "status": self.status,
            "to": self.form.get("To"),
            "from": self.form.get("From"),
            "date_created": format_datetime(self.created_at),
            "queue_time": "0",
        }


class _Refusal(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        self.body = {"code": code, "message": message, "more_info": "", "status": status}
        self.status = status


def _require(holds: object, code: int, message: str, status: int = 400) -> None:
    if not holds:
        raise _Refusal(status, code, message)


async def _form(request: web.Request) -> MultiDict[str]:
    return MultiDict((name, str(value)) for name, value in (await request.post()).items())


def _check_twiml(twiml: str) -> None:
    _require(len(twiml) <= MAX_TWIML, 32018, "Twiml is too long")
    try:
        _require(ElementTree.fromstring(twiml).tag == "Response", 12100, "Document parse failure")
    except ElementTree.ParseError:
        raise _Refusal(400, 12100, "Document parse failure") from None


class TwilioRest:
    def __init__(self, *numbers: str) -> None:
        self.numbers = {number: {"sid": f"PN{token_hex(16)}", "phone_number": number} for number in numbers}
        self.calls: dict[str, Call] = {}
        self.messages: list[MultiDict[str]] = []
        self.faults: defaultdict[str, deque[Fault]] = defaultdict(deque)
        """What befalls the next requests to a handler, by its name, such as `create_call`."""

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._gate])
        application.add_routes(
            [
                web.post(f"{ROOT}/Calls.json", self.create_call),
                web.get(f"{ROOT}/Calls.json", self.list_calls),
                web.get(f"{ROOT}/Calls/{{sid}}.json", self.fetch_call),
                web.post(f"{ROOT}/Calls/{{sid}}.json", self.update_call),
                web.post(f"{ROOT}/Messages.json", self.send_message),
                web.get(f"{ROOT}/IncomingPhoneNumbers.json", self.list_numbers),
                web.post(f"{ROOT}/IncomingPhoneNumbers/{{sid}}.json", self.update_number),
            ]
        )
        return application

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        waiting = self.faults[getattr(request.match_info.handler, "__name__", "")]
        fault = waiting.popleft() if waiting else None
        try:
            signed_in = request.headers.get(hdrs.AUTHORIZATION) == encode_basic_auth(ACCOUNT_SID, AUTH_TOKEN)
            _require(signed_in, 20003, "Authenticate", 401)
            _require(fault != "rate_limited", 20429, "Too Many Requests", 429)
            _require(fault != "error_before", 20500, "Internal Server Error", 500)
            response = await handler(request)
            _require(fault != "error_after", 20500, "Internal Server Error", 500)
        except _Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        if fault == "silent_after":
            await asyncio.Event().wait()
        return response

    def _check_parties(self, form: MultiDict[str]) -> None:
        to, sender = form.get("To", ""), form.get("From", "")
        _require(re.fullmatch(r"(whatsapp:)?\+[1-9]\d{6,14}", to), 21211, f"Invalid 'To' Phone Number: {to}")
        _require(sender.removeprefix("whatsapp:") in self.numbers, 21210, "The source phone number is not yours")
        _require(to.startswith("whatsapp:") == sender.startswith("whatsapp:"), 21910, "Invalid From and To pair")

    def _call(self, request: web.Request) -> Call:
        _require(request.match_info["sid"] in self.calls, 20404, "The requested resource was not found", 404)
        return self.calls[request.match_info["sid"]]

    async def create_call(self, request: web.Request) -> web.Response:
        form = await _form(request)
        self._check_parties(form)
        _require("Url" in form or "Twiml" in form, 21205, "Url parameter is required")
        _require(set(form.getall("StatusCallbackEvent", [])) <= STATUS_EVENTS, 21626, "Invalid StatusCallbackEvent")
        _require(int(form.get("Timeout", "60")) <= 600, 20001, "Timeout is too long")
        _require(form.get("AsyncAmd", "true") in ("true", "false"), 20001, "AsyncAmd is not true or false")
        call = Call(form)
        self.calls[call.sid] = call
        return web.json_response(call.to_json(), status=201)

    async def list_calls(self, request: web.Request) -> web.Response:
        wanted = {name: request.query[name] for name in ("To", "From") if name in request.query}
        calls = [call for call in self.calls.values() if all(call.form.get(name) == wanted[name] for name in wanted)]
        return web.json_response({"calls": [call.to_json() for call in reversed(calls)], "next_page_uri": None})

    async def fetch_call(self, request: web.Request) -> web.Response:
        return web.json_response(self._call(request).to_json())

    async def update_call(self, request: web.Request) -> web.Response:
        call, form = self._call(request), await _form(request)
        _require(not ("Twiml" in form and "Url" in form), 20001, "Give Twiml or Url, not both")
        if "Twiml" in form:
            _require(call.status == "in-progress", 21220, "Call is not in-progress. Cannot redirect.")
            _check_twiml(form["Twiml"])
            call.twiml_updates.append(form["Twiml"])
        elif call.status == "in-progress":
            call.status = "completed" if form.get("Status") == "completed" else call.status
        elif "Status" in form and call.status not in FINAL:
            call.status = "canceled"
        return web.json_response(call.to_json())

    async def send_message(self, request: web.Request) -> web.Response:
        form = await _form(request)
        self._check_parties(form)
        _require(form.get("Body"), 21602, "Message body is required")
        _require(len(form["Body"]) <= MAX_MESSAGE, 21617, "The message body exceeds the 1600 character limit")
        self.messages.append(form)
        return web.json_response({"sid": f"SM{token_hex(16)}", "status": "queued"}, status=201)

    async def list_numbers(self, request: web.Request) -> web.Response:
        numbers = [held for number, held in self.numbers.items() if request.query.get("PhoneNumber", "") in number]
        return web.json_response({"incoming_phone_numbers": numbers, "next_page_uri": None})

    async def update_number(self, request: web.Request) -> web.Response:
        found = [held for held in self.numbers.values() if held["sid"] == request.match_info["sid"]]
        _require(found, 20404, "The requested resource was not found", 404)
        form = await _form(request)
        found[0].update(voice_url=form.get("VoiceUrl", ""), status_callback=form.get("StatusCallback", ""))
        return web.json_response(found[0])
