import pytest

from tests.support.talk import Talk, ai, always, line

SIZE = {"name": "size", "allowed": ["small", "large"]}
PRICE = {"name": "price", "type": "http", "url": "https://example.com/price", "parameters": [{"name": "size"}]}
ORDER = PRICE | {"name": "order", "method": "POST", "confirm": True}


def ordering(after_size, after_price="name"):
    talk = Talk(
        line("size", ai(after_size, SIZE), skip_if_answered=True),
        line("name", ai("order", {"name": "name"})),
        {"id": "price", "type": "action", "tool": "price", "paths": [always(after_price)]},
        {"id": "order", "type": "action", "tool": "order", "paths": [always("name")]},
        tools=[PRICE, ORDER],
    )
    talk.say("small", f"go_to_{after_size}", size="small")
    return talk


@pytest.mark.parametrize(("said", "kept"), [("actually, make it large", "large"), ("I have a large dog", "small")])
def test_an_earlier_answer_changes_only_when_the_caller_corrects_it(said, kept):
    talk = ordering("name")
    talk.say(said, "stay", size="large")
    assert talk.record.collected_fields == {"size": kept}


def test_an_answer_that_a_tool_has_used_is_not_changed_in_passing():
    talk = ordering("price")
    talk.tool()
    talk.say("make it large", "stay", size="large")
    assert (talk.step, talk.record.collected_fields) == ("name", {"size": "small"})


def test_a_read_back_takes_only_the_answers_that_the_field_allows():
    talk = ordering("order")
    talk.say("no, huge", "details_corrected", size="huge")
    assert talk.record.collected_fields == {"size": "small"}


def test_a_correction_that_outdates_an_earlier_tools_answer_is_noted():
    talk = ordering("price", "order")
    talk.tool()
    talk.say("no, large", "details_corrected", size="large")
    assert talk.record.problems == [
        "size was corrected in a read-back, after the tool price had run with the old value"
    ]
