from contextlib import asynccontextmanager

import pytest

from tests.support.server import running_server
from tests.support.telephone import CALLER, telephone
from tests.support.twilio import OUR_NUMBER

DESK = "+13125550144"
SUMMARY = "A caller for <sales> & more"


def agent_with(**tool):
    return {
        "name": "Switchboard",
        "first_step": "act",
        "tools": [{"name": "desk", "type": "transfer", "number": DESK, **tool}],
        "steps": [
            {
                "id": "act",
                "type": "action",
                "say": "One moment.",
                "tool": "desk",
                "paths": [{"type": "outcome", "outcome": "ok", "to": "done"}, {"type": "always", "to": "sorry"}],
            },
            {"id": "done", "type": "line", "say": "Done.", "tool": "hang_up"},
            {"id": "sorry", "type": "line", "say": "Call again.", "tool": "hang_up"},
        ],
    }


@pytest.fixture
def calling(server, twilio):
    @asynccontextmanager
    async def calling(**tool):
        await server.publish(agent_with(**tool), OUR_NUMBER)
        async with telephone(server, twilio) as phone:
            await phone.connect(await phone.post("/twilio/voice"))
            yield phone

    return calling


def outcomes(record):
    return record["end_reason"], [call["status"] for call in record["tool_calls"]]


async def test_a_cold_transfer_ends_our_part_when_it_is_answered(calling):
    async with calling() as phone:
        dial = (await phone.redirected()).find("Dial")
        assert (dial.findtext("Number"), dial.get("callerId")) == (DESK, CALLER)
        await phone.post(dial.find("Number").get("statusCallback"), CallStatus="in-progress")
        record = await phone.record()
        assert outcomes(record) == ("transferred", ["ok"])
        assert [entry["text"] for entry in record["transcript"]] == ["One moment."]
        after = await phone.post(dial.get("action"), DialCallStatus="completed", DialBridged="true")
        assert [verb.tag for verb in after] == ["Hangup"]
        assert await phone.record() == record


async def test_a_transfer_whose_answer_was_never_reported_is_settled_by_its_end(calling):
    async with calling() as phone:
        dial = (await phone.redirected()).find("Dial")
        await phone.post(dial.get("action"), DialCallStatus="completed", DialBridged="true")
        assert outcomes(await phone.record()) == ("transferred", ["ok"])


async def test_a_transfer_that_twilio_never_reports_on_is_unknown(calling):
    async with calling() as phone:
        await phone.redirected()
        await phone.post("/twilio/status", CallStatus="completed")
        assert outcomes(await phone.record()) == ("transferred", ["unknown"])


async def test_when_nobody_answers_the_caller_is_told_and_goes_on_at_any_node(calling, server, node_settings, twilio):
    async with calling() as phone, running_server(node_settings, public_url=server.url) as other:
        dial = (await phone.redirected()).find("Dial")
        async with telephone(other, twilio, phone.call) as back:
            await back.connect(await back.post(dial.get("action"), DialCallStatus="no-answer"))
            record = await back.record()
    assert outcomes(record) == ("completed", ["failed"])
    assert record["step_path"] == ["act", "sorry"]
    assert len(record["transcript"]) == 3
    assert "no-answer" in record["problems"][0]


async def test_a_caller_who_leaves_while_it_rings_was_not_transferred(calling):
    async with calling() as phone:
        dial = (await phone.redirected()).find("Dial")
        await phone.post("/twilio/status", CallStatus="completed")
        await phone.post(dial.get("action"), DialCallStatus="no-answer", CallStatus="completed")
        assert outcomes(await phone.record()) == ("caller_hung_up", ["failed"])


async def test_a_transfer_that_twilio_refuses_fails_on_the_same_stream(calling, twilio):
    twilio.faults["update_call"].append("rate_limited")
    async with calling() as phone:
        record = await phone.record()
    assert (record["step_path"], outcomes(record)) == (["act", "sorry"], ("completed", ["failed"]))


async def test_a_sip_address_is_dialled_as_one(calling):
    async with calling(number="sip:desk@pbx.example") as phone:
        assert (await phone.redirected()).findtext("Dial/Sip") == "sip:desk@pbx.example"


async def test_a_warm_transfer_briefs_the_recipient_who_accepts_by_key(calling):
    async with calling(warm=True, summary=SUMMARY) as phone:
        number = (await phone.redirected()).find("Dial/Number")
        gather = (await phone.post(number.get("url"))).find("Gather")
        assert gather.findtext("Say") == SUMMARY
        assert list(await phone.post(gather.get("action"), Digits="1")) == []
        assert outcomes(await phone.record()) == ("transferred", ["ok"])


async def test_a_warm_transfer_to_a_mailbox_is_not_a_connection(calling):
    async with calling(warm=True, summary=SUMMARY) as phone:
        dial = (await phone.redirected()).find("Dial")
        assert (await phone.post(dial.find("Number").get("url")))[-1].tag == "Hangup"
        await phone.connect(await phone.post(dial.get("action"), DialCallStatus="completed", DialBridged="false"))
        assert (await phone.record())["step_path"] == ["act", "sorry"]


async def test_keys_are_played_and_the_call_goes_on_over_a_new_stream(calling):
    async with calling(type="send_digits", number="", digits="1w2#") as phone:
        twiml = await phone.redirected()
        assert twiml.find("Play").get("digits") == "1w2#"
        await phone.connect(twiml)
        record = await phone.record()
    assert (record["step_path"], outcomes(record)) == (["act", "done"], ("completed", ["ok"]))


async def test_a_live_chat_cannot_be_transferred_and_a_test_pretends(server):
    agent_id = await server.publish(agent_with())
    live, test = [await server.post("/api/chats", {"agent_id": agent_id, "draft": draft}) for draft in (False, True)]
    assert live["step"] == "sorry"
    [simulated] = (await server.get(f"/api/calls/{test['id']}"))["tool_calls"]
    assert (simulated["status"], simulated["simulated"]) == ("ok", True)


async def test_the_callbacks_of_transfers_and_outbound_calls_must_be_signed(server):
    paths = [f"transfers/x/{event}" for event in ("ended", "brief", "key", "answered")]
    for path in [*paths, "outbound/answer", "outbound/machine"]:
        assert (await server.request("POST", f"/twilio/{path}", data={"CallSid": "CA1"}, key=None)).status == 403
