import csv
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.programs import eventually
from tests.support.server import on_both_databases, running_server
from tests.support.telephone import telephone, zone_where_it_is
from tests.support.twilio import OUR_NUMBER

AGENT = {
    "name": "Reminder",
    "variables": {"balance": {"type": "number", "default": 0}},
    "first_step": "bye",
    "steps": [{"id": "bye", "type": "line", "say": "You owe {balance}.", "tool": "hang_up"}],
}
ALWAYS = {"start": "00:00", "end": "24:00"}


def numbers(count):
    return [f"+1212555{index:04}" for index in range(count)]


class Campaign:
    def __init__(self, server, created):
        self._server, self.path, self.agent_id = server, f"/api/campaigns/{created['id']}", created["agent_id"]

    async def upload(self, text, query=""):
        return await self._server.post(f"{self.path}/contacts{query}", data=text.encode())

    async def do(self, action):
        return await self._server.post(f"{self.path}/{action}")

    async def reaches(self, **wanted):
        async def probe():
            view = await self._server.get(self.path)
            return wanted.items() <= (view | view["progress"]).items() and view

        return await eventually(probe)


@pytest.fixture
def campaign(server):
    async def campaign(contacts=(), **settings):
        body = {
            "agent_id": await server.publish(AGENT, OUR_NUMBER),
            "calling_hours": ALWAYS,
            "calls_per_minute": 60_000,
        }
        made = Campaign(server, await server.post("/api/campaigns", body | settings))
        if contacts:
            await made.upload("\n".join(["phone", *contacts]))
        return made

    return campaign


@pytest.fixture
def ring_out(server, twilio):
    async def ring_out(index, status):
        await eventually(lambda: len(twilio.calls) > index)
        async with telephone(server, twilio, list(twilio.calls.values())[index]) as phone:
            await phone.post(phone.call.form["StatusCallback"], CallStatus=status)

    return ring_out


def rung(twilio):
    return Counter(call.form["To"] for call in twilio.calls.values())


async def test_a_list_is_rung_with_its_variables_and_comes_back_as_safe_csv(server, twilio, campaign):
    made = await campaign()
    listed = await made.upload('March\n\nName;Phone;Balance\n=1+1;212 555 0188;"12,50"\nBo;12;3\nCy;+13125550144;1\n')
    assert (listed["added"], [row["line"] for row in listed["bad_rows"]]) == (2, [5])
    await server.post("/api/do-not-call", {"numbers": ["+13125550144"]})
    await made.do("start")
    async with telephone(server, twilio, await eventually(lambda: next(iter(twilio.calls.values()), None))) as phone:
        await phone.connect(await phone.post(phone.call.form["Url"]))
        record = await phone.record()
    assert (record["variables"]["balance"], record["timezone"]) == (12.5, "America/New_York")
    await made.reaches(status="completed", completed=1, do_not_call=1, total=2)
    first, second = csv.DictReader((await server.request("GET", f"{made.path}/results.csv")).text.splitlines())
    assert (first["name"], first["status"], first["last_step"]) == ("'=1+1", "completed", "bye")
    assert (second["status"], second["attempts"], len(twilio.calls)) == ("do_not_call", "0", 1)


@on_both_databases
async def test_two_nodes_and_a_restart_ring_everyone_once(node_settings, twilio, campaign):
    made = await campaign(numbers(12), max_concurrent=100)
    twilio.faults["create_call"] += [None, "error_after"]
    async with running_server(node_settings):
        await made.do("start")
        await eventually(lambda: len(twilio.calls) >= 4)
        await made.do("pause")
    async with running_server(node_settings):
        await made.do("resume")
        await made.reaches(calling=12)
        await eventually(lambda: len(twilio.calls) >= 12)
    assert rung(twilio) == dict.fromkeys(numbers(12), 1)


async def test_busy_and_unanswered_calls_are_tried_again_and_failed_ones_are_not(twilio, campaign, ring_out):
    made = await campaign(numbers(2), max_concurrent=1, max_attempts=2, retry_minutes=0)
    await made.do("start")
    for index, status in enumerate(["busy", "failed", "no-answer"]):
        await ring_out(index, status)
    await made.reaches(status="completed", no_answer=1, failed=1)
    assert list(rung(twilio).values()) == [2, 1]


@on_both_databases
async def test_a_retry_waits_and_a_cancel_drops_whoever_is_left(server, twilio, campaign, ring_out):
    made = await campaign(numbers(3), max_concurrent=1)
    await made.do("start")
    await ring_out(0, "busy")
    await eventually(lambda: len(twilio.calls) == 2)
    retry = (await server.get(f"{made.path}/contacts?status=waiting"))["items"][-1]
    assert datetime.fromisoformat(retry["due_at"]) > datetime.now(UTC) + timedelta(minutes=55)
    await made.do("cancel")
    await ring_out(1, "busy")
    await made.reaches(status="canceled", canceled=2, busy=1)
    assert (await server.request("POST", f"{made.path}/resume")).status == 409


async def test_only_contacts_within_their_own_calling_hours_are_rung(twilio, campaign):
    day, night = zone_where_it_is(hour=12), zone_where_it_is(hour=2)
    made = await campaign(calling_hours={})
    await made.upload(f"phone,time zone\n+12125550001,{night}\n+12125550002,{day}\n")
    await made.do("start")
    await eventually(lambda: twilio.calls)
    await made.reaches(calling=1, waiting=1)
    assert list(rung(twilio)) == ["+12125550002"]


async def test_the_pace_holds_a_campaign_back_until_it_is_raised(server, twilio, campaign):
    slow, witness = await campaign(numbers(2), calls_per_minute=0.1), await campaign(numbers(5))
    await slow.do("start")
    await witness.do("start")
    await witness.reaches(calling=5)
    await slow.reaches(calling=1, waiting=1)
    await server.patch(slow.path, {"calls_per_minute": 600})
    assert (await slow.reaches(calling=2))["calling_hours"]["end"] == "24:00"


async def test_a_paused_agent_dials_nobody_until_it_is_resumed(server, twilio, campaign, ring_out):
    made = await campaign(numbers(2), max_concurrent=1)
    await made.do("start")
    await made.reaches(calling=1)
    await server.post(f"/api/agents/{made.agent_id}/pause")
    await ring_out(0, "failed")
    await made.reaches(waiting_for="agent", failed=1, waiting=1)
    await server.post(f"/api/agents/{made.agent_id}/resume")
    await made.reaches(calling=1)


async def test_a_refused_account_pauses_the_campaign_and_costs_no_contact(campaign):
    made = await campaign(numbers(20), **{"from": "+13125550144"})
    await made.do("start")
    assert "Twilio refused" in (await made.reaches(status="paused", waiting=20))["problem"]


@on_both_databases
async def test_a_preview_adds_nobody_and_a_second_upload_only_the_new(server, campaign):
    made = await campaign()
    assert (await made.upload("+12125550000", "?preview=true"))["added"] == 1
    assert (await server.request("POST", f"{made.path}/start")).status == 409
    await made.upload("+12125550000")
    large = await made.upload("\n".join(["phone", *numbers(2000), "none"]))
    assert (large["added"], [row["line"] for row in large["bad_rows"]]) == (1999, [2, 2002])
    assert len((await server.request("GET", f"{made.path}/results.csv")).text.splitlines()) == 2001
    refused = await server.request("POST", f"{made.path}/contacts", data=b"a,b\n" * 10_000)
    assert (refused.status, "phone_column" in refused.json["detail"]) == (422, True)
    await server.delete(made.path)
    assert (await server.get("/api/campaigns"))["items"] == []
