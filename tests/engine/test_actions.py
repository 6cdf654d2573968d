import pytest

from tests.support.talk import Talk, ai, always, event, line, outcome
from voiceflow.engine import inputs
from voiceflow.engine.effects import Reply
from voiceflow.engine.requests import ToolRequest

BOOK = {"name": "book", "type": "http", "method": "POST", "url": "https://example.com", "parameters": [{"name": "day"}]}
FIND = {"name": "find", "type": "http", "url": "https://example.com/{_call_id}"}
DESK = {"name": "desk", "type": "transfer", "number": "+15555550123"}


def booking(tool=BOOK, day="Friday", **settings):
    paths = [outcome(name, name) for name in ("ok", "unknown", "declined")]
    act = {"id": "act", "type": "action", "tool": "book", "save_as": "visit", "paths": [*paths, always("failed")]}
    ends = [line(name, always("act")) for name in ("ok", "unknown", "declined", "failed", "other")]
    talk = Talk(line("a", ai("act", {"name": "day", "required": False})), act, *ends, tools=[tool], **settings)
    talk.read_back = talk.say("book it", "go_to_act", day=day)
    return talk


def with_tools(*tools, **settings):
    step = {"id": "a", "type": "reply", "instructions": "Help.", "tools": [tool["name"] for tool in tools]}
    return Talk(step, tools=tools, **settings)


@pytest.mark.parametrize("status", ["ok", "unknown", "failed"])
def test_an_action_follows_its_outcome(status):
    talk = booking()
    assert talk.asked.arguments == {"day": "Friday"}
    assert talk.tool(status) == [f"{status}."]


def test_the_answer_is_kept_under_save_as_and_keep():
    talk = booking(BOOK | {"keep": {"room": "rooms.0"}})
    talk.tool(result={"rooms": ["A"]})
    assert talk.record.collected_fields == {"day": "Friday", "visit": {"rooms": ["A"]}, "room": "A"}


@pytest.mark.parametrize(("status", "sent"), [("ok", 1), ("unknown", 1), ("failed", 2)])
def test_only_a_failed_write_is_sent_again(status, sent):
    talk = booking()
    talk.tool(status)
    talk.say("again")
    assert len(talk.tools_run) == sent


def test_a_tool_that_lacks_a_value_sends_nothing():
    talk = booking(day=None)
    assert (talk.tools_run, talk.step, talk.record.tool_calls[0].status) == ([], "failed", "failed")
    assert "day" in talk.record.problems[0]


def test_confirm_reads_the_details_back_and_a_correction_again():
    talk = booking(BOOK | {"confirm": True})
    assert talk.read_back == ["Let me confirm: day Friday. Is that right?"]
    assert talk.say("yes, but on Monday", "details_confirmed", day="Monday") != []
    assert talk.tools_run == []
    assert "Monday" in talk.record.transcript[-1].text
    talk.say("yes please")
    assert talk.asked.arguments == {"day": "Monday"}


def test_a_no_declines():
    talk = booking(BOOK | {"confirm": True})
    assert (talk.say("no"), talk.tools_run) == (["declined."], [])


def test_a_second_unclear_answer_declines_and_an_unsure_yes_is_unclear():
    talk = booking(BOOK | {"confirm": True})
    assert talk.say("banana", "stay") == talk.read_back
    assert (talk.say("I suppose, perhaps", "details_confirmed", 0.5), talk.tools_run) == (["declined."], [])


def test_anywhere_paths_are_open_during_a_read_back():
    talk = booking(BOOK | {"confirm": True}, anywhere=[{**event("closed", "other")}])
    assert (talk.tell(inputs.EventArrived("closed")), talk.tools_run) == (["other."], [])


def test_an_event_waits_for_a_tool_under_way():
    talk = booking(anywhere=[event("closed", "other")])
    running = talk.asked
    assert talk.tell(inputs.EventArrived("closed")) == []
    talk.asked = running
    assert talk.tool() == ["other."]
    assert talk.record.step_path == ["a", "act", "ok", "other"]


def test_a_model_reads_the_result_of_its_tool():
    talk = with_tools(FIND)
    talk.reply("Let me look.", ToolRequest("find", {}))
    assert talk.asked.values == {"_call_id": "call"}
    talk.tool(result={"open": True})
    assert [message.role for message in talk.asked.request.messages] == ["agent", "note"]
    assert '{"open": true}' in talk.asked.request.messages[-1].text


def test_a_tool_that_the_step_does_not_offer_is_not_run():
    talk = with_tools(FIND)
    talk.reply("", ToolRequest("book", {"day": "Friday"}))
    assert (talk.tools_run, type(talk.asked)) == ([], Reply)


@pytest.mark.parametrize(
    ("limits", "runs", "named"),
    [
        ({}, 3, "same_tool"),
        ({"tool_calls": 2}, 2, "tool_calls"),
        ({"seconds": 15}, 2, "seconds"),
        ({"same_tool": 20, "tool_calls": 20, "seconds": 999}, 8, "model_requests"),
    ],
)
def test_a_model_that_keeps_calling_a_tool_is_stopped_at_each_limit(limits, runs, named):
    talk = with_tools(FIND, call={"limits": limits})
    while isinstance(talk.asked, Reply):
        talk.reply("", ToolRequest("find", {}))
        talk.now_ms += 10_000
        if talk.asked:
            talk.tool()
    assert len(talk.tools_run) == runs
    assert named in talk.record.problems[0]
    assert talk.conversation.listening
    assert talk.record.transcript[-1].text.startswith("Sorry")


@pytest.mark.parametrize("status", ["ok", "failed"])
def test_a_transfer_ends_our_part_or_the_caller_is_told(status):
    talk = Talk(
        {"id": "a", "type": "action", "tool": "desk", "say": "Hold on.", "paths": [always("b")]},
        line("b"),
        tools=[DESK],
    )
    assert talk.opening == ["Hold on."]
    assert talk.tool(status) == ([] if status == "ok" else ["Sorry, I could not put you through.", "b."])
    assert talk.record.end_reason == ("transferred" if status == "ok" else None)


def test_a_replys_own_tool_runs_once_a_visit_after_its_words():
    talk = Talk({"id": "a", "type": "reply", "instructions": "Help.", "tool": "find"}, tools=[FIND])
    talk.reply("Hello.")
    talk.tool()
    talk.say("hi")
    talk.reply("Again.")
    assert len(talk.tools_run) == 1


@pytest.mark.parametrize("result", ["approved", "rejected", "expired"])
def test_an_approval_keeps_the_caller_company_and_follows_its_outcome(result):
    names = ("approved", "rejected", "expired")
    ask = {"id": "a", "type": "approval", "say": "Let me ask.", "paths": [outcome(name, name) for name in names]}
    talk = Talk(ask, *map(line, names))
    request = talk.asked
    talk.now_ms = 100_000
    assert talk.say("hello?") == talk.tell(inputs.Silence(12)) != []
    assert talk.tell(inputs.ApprovalEnded(request.id, result)) == [f"{result}."]
    assert talk.record.problems == []
