import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlmodel import select, update

from tests.support.programs import eventually
from tests.support.server import on_both_databases, running_server
from tests.support.telephone import CALLER, telephone, zone_where_it_is
from tests.support.twilio import OUR_NUMBER
from voiceflow.store.outbound import DialRow

AGENT = {
    "name": "Reminder",
    "variables": {"callee_name": {"default": "there"}},
    "call": {"voicemail": {"action": "leave_message", "message": "Please call back."}},
    "tools": [{"name": "opt_out", "type": "do_not_call"}],
    "first_step": "hello",
    "steps": [
        {
            "id": "hello",
            "type": "line",
            "say": "Hello {callee_name}.",
            "paths": [{"type": "rule", "to": "stop", "rules": [{"field": "_digits", "op": "contains", "value": "9"}]}],
        },
        {"id": "stop", "type": "action", "tool": "opt_out", "paths": [{"type": "always", "to": "bye"}]},
        {"id": "bye", "type": "line", "say": "Goodbye.", "tool": "hang_up"},
    ],
}


@pytest.fixture
async def call(server):
    return {"agent_id": await server.publish(AGENT, OUR_NUMBER), "to": "(212) 555-0188"}


@pytest.fixture
def quick_follow_up(monkeypatch):
    monkeypatch.setattr("voiceflow.calls.outbound.ASK_EVERY", timedelta(seconds=0.1))


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


async def ended(server, placed):
    async def probe():
        record = await server.get(f"/api/calls/{placed['id']}")
        return record["ended_at"] and (record["status"], record["end_reason"])

    return await eventually(probe)


async def make_due(server, late=timedelta(0)):
    async with server.context.database.write() as session:
        await session.exec(update(DialRow).filter_by(state="waiting").values(due_at=datetime.now(UTC) - late))


async def first_call(twilio):
    return await eventually(lambda: next(iter(twilio.calls.values()), None))


async def test_a_placed_call_greets_by_name_and_can_put_its_number_on_the_do_not_call_list(server, twilio, call):
    placed = await server.post("/api/calls", call | {"callee_name": "Ann"})
    assert [placed[key] for key in ("status", "direction", "from", "to")] == ["queued", "outbound", OUR_NUMBER, CALLER]
    async with telephone(server, twilio, await first_call(twilio)) as phone:
        await phone.connect(await phone.post(phone.call.form["Url"]))
        await phone.record(until=lambda record: record["transcript"])
        await phone.press("9")
        await phone.press("#")
        record = await phone.record()
    assert (record["id"], record["status"], record["transcript"][0]["text"]) == (
        placed["id"],
        "completed",
        "Hello Ann.",
    )
    assert (await server.get("/api/do-not-call"))["items"][0]["added_by"] == placed["id"]
    assert (await server.request("POST", "/api/calls", call)).status == 409
    await server.delete(f"/api/do-not-call/{CALLER}")
    await server.post("/api/calls", call)


async def test_a_mailbox_gets_the_message_even_if_the_verdict_beats_the_stream(server, twilio, call):
    await server.post("/api/calls", call)
    async with telephone(server, twilio, await first_call(twilio)) as phone:
        assert (phone.call.form["AsyncAmd"], phone.call.form["MachineDetection"]) == ("true", "DetectMessageEnd")
        twiml = await phone.post(phone.call.form["Url"])
        await phone.post(phone.call.form["AsyncAmdStatusCallback"], AnsweredBy="machine_end_beep")
        await phone.connect(twiml)
        record = await phone.record()
    assert (record["end_reason"], record["transcript"][-1]["text"]) == ("voicemail", "Please call back.")


@on_both_databases
async def test_one_idempotency_key_is_one_call_even_when_sent_together(server, twilio, call):
    key = {"Idempotency-Key": "order-1"}
    answers = await asyncio.gather(*(server.post("/api/calls", call, headers=key) for _ in range(4)))
    assert (len({answer["id"] for answer in answers}), len(twilio.calls)) == (1, 1)
    assert (await server.request("POST", "/api/calls", call | {"to": "+13125550144"}, headers=key)).status == 422


async def test_a_final_status_sticks_through_late_and_repeated_callbacks(server, twilio, call):
    placed = await server.post("/api/calls", call)
    async with telephone(server, twilio, await first_call(twilio)) as phone:
        seen = []
        for status in ("ringing", "initiated", "busy", "ringing", "completed", "busy"):
            await phone.post(phone.call.form["StatusCallback"], CallStatus=status)
            seen.append((await server.get(f"/api/calls/{placed['id']}"))["status"])
        assert seen == ["ringing", "ringing", "busy", "busy", "busy", "busy"]
        assert [verb.tag for verb in await phone.post(phone.call.form["Url"])] == ["Hangup"]


@pytest.mark.parametrize("fault", [None, "error_after"])
async def test_with_no_callback_or_no_answer_to_the_create_twilio_is_asked(
    server, twilio, call, quick_follow_up, fault
):
    twilio.faults["create_call"].append(fault)
    placed = await server.post("/api/calls", call)
    (await first_call(twilio)).status = "no-answer"
    assert await ended(server, placed) == ("no_answer", "no_answer")
    assert len(twilio.calls) == 1


async def test_a_create_in_doubt_that_twilio_never_shows_is_given_up(
    server, twilio, call, quick_follow_up, monkeypatch
):
    monkeypatch.setattr("voiceflow.calls.outbound.GIVE_UP_AFTER", timedelta(0))
    twilio.faults["create_call"].append("error_before")
    assert await ended(server, await server.post("/api/calls", call)) == ("failed", "no_status")
    assert twilio.calls == {}


async def test_a_refusal_by_twilio_is_in_the_record(server, call):
    record = await server.post("/api/calls", call | {"from": "+13125550144"})
    assert (record["status"], record["end_reason"]) == ("failed", "account_refused")
    assert "21210" in record["problems"][0]


async def test_hanging_up_a_ringing_call_stops_the_ringing(server, twilio, call):
    placed = await server.post("/api/calls", call)
    await server.post(f"/api/calls/{placed['id']}/hangup")
    ringing = await first_call(twilio)
    await eventually(lambda: ringing.status == "canceled")


@on_both_databases
async def test_scheduled_calls_ring_once_on_the_revision_that_is_live_by_then(server, node_settings, twilio, call):
    async with running_server(node_settings):
        await server.put(f"/api/agents/{call['agent_id']}", AGENT | {"welcome": "Good day."})
        at = in_seconds(3600)
        placed = [await server.post("/api/calls", call | {"at": at}) for _ in range(5)]
        await server.post(f"/api/calls/{placed[0]['id']}/hangup")
        await server.post(f"/api/agents/{call['agent_id']}/publish", {})
        await make_due(server)
        await eventually(lambda: len(twilio.calls) >= 4)
    assert sorted(made.form["Url"].partition("=")[2] for made in twilio.calls.values()) == sorted(
        record["id"] for record in placed[1:]
    )
    assert (placed[1]["revision"], (await server.get(f"/api/calls/{placed[1]['id']}"))["revision"]) == (1, 2)


@pytest.mark.parametrize("reason", ["agent_unavailable", "do_not_call"])
async def test_a_scheduled_call_is_weighed_again_when_it_is_due(server, twilio, call, reason):
    placed = await server.post("/api/calls", call | {"at": in_seconds(3600)})
    if reason == "do_not_call":
        await server.post("/api/do-not-call", {"numbers": ["+1 212 555 0188"]})
    else:
        await server.post(f"/api/agents/{call['agent_id']}/pause")
    await make_due(server)
    assert (await ended(server, placed), twilio.calls) == (("canceled", reason), {})


async def test_a_scheduled_call_that_is_hours_late_does_not_ring_at_night(server, twilio, call):
    await server.post("/api/calls", call | {"at": in_seconds(3600), "timezone": zone_where_it_is(hour=2)})
    await make_due(server, late=timedelta(hours=7))

    async def put_off():
        async with server.context.database.read() as session:
            return (await session.exec(select(DialRow.due_at))).one() > datetime.now(UTC) + timedelta(hours=5)

    await eventually(put_off)
    assert twilio.calls == {}


async def test_a_draft_can_be_tried_by_phone(server, twilio):
    agent_id = (await server.post("/api/agents", AGENT))["id"]
    call = {"agent_id": agent_id, "to": CALLER, "from": OUR_NUMBER}
    assert (await server.request("POST", "/api/calls", call)).status == 409
    await server.post("/api/calls", call | {"draft": True})
    async with telephone(server, twilio, await first_call(twilio)) as phone:
        await phone.connect(await phone.post(phone.call.form["Url"]))
        record = await phone.record(until=lambda record: record["transcript"])
        await phone.stop()
    assert (record["test"], record["revision"]) == (True, None)


async def test_bad_requests_name_their_cause(server, twilio, call):
    for changes, cause in [
        ({"to": "555-0188"}, "not a phone number"),
        ({"at": "2020-01-01T00:00:00Z"}, "has passed"),
        ({"at": "9999-12-31T23:00:00-10:00"}, "a year"),
        ({"at": in_seconds(600)[:19]}, "offset"),
        ({"timezone": "Mars/Base"}, "time zone"),
    ]:
        answer = await server.request("POST", "/api/calls", call | changes)
        assert (answer.status, cause in answer.json["detail"]) == (422, True), answer.text
    assert twilio.calls == {}


async def test_the_accounts_numbers_are_listed_and_pointed_at_the_public_address(server, node_settings, twilio):
    path = f"/api/twilio/numbers/{OUR_NUMBER}/webhook"
    assert "VOICEFLOW_PUBLIC_URL" in (await server.request("POST", path)).json["detail"]
    async with running_server(node_settings, public_url="https://voice.example") as public:
        assert [owned["points_here"] for owned in (await public.get("/api/twilio/numbers"))["items"]] == [False]
        await public.post(path)
        assert [owned["points_here"] for owned in (await public.get("/api/twilio/numbers"))["items"]] == [True]
        assert twilio.numbers[OUR_NUMBER]["status_callback"] == "https://voice.example/twilio/status"
        assert (await public.request("POST", f"/api/twilio/numbers/{CALLER}/webhook")).status == 404
