import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.deciding import option, request
from voiceflow.flow.model import CollectedField
from voiceflow.providers.shortcuts import guess, sure_decision

AGREES, DECLINES = option("book", "The caller agrees."), option("leave", "The caller declines the offer.")
OFFER = [AGREES, DECLINES, option("human", "The caller asks for a person", anywhere=True)]
CLOSING = [option("bye", "The caller needs nothing else."), option("move", "The caller wants to move the visit.")]
SIZE = CollectedField(name="size", allowed=("Small", "Large"))
SIZES = [option("next", "The caller picks a size", SIZE)]
EMERGENCY = option("help", "The caller describes a medical emergency", anywhere=True, urgent=True)


@pytest.mark.parametrize(
    ("options", "asked", "said", "choice", "values"),
    [
        (OFFER, "Shall I book it?", "Yes please, go ahead.", "book", {}),
        (OFFER, "Shall I book it?", "no thanks", "leave", {}),
        ([*OFFER, EMERGENCY], "Shall I book it?", "yes", "book", {}),
        (CLOSING, "All set. Is there anything else?", "No, that's everything, thank you.", "bye", {}),
        (SIZES, "Which size?", "a large one, please", "next", {"size": "Large"}),
    ],
)
def test_a_plain_turn_needs_no_model(options, asked, said, choice, values):
    decision = sure_decision(request(options, asked, said))
    assert (decision.choice, decision.values, decision.model) == (choice, values, "shortcut")


@pytest.mark.parametrize(
    ("options", "asked", "said"),
    [
        (OFFER, "Shall I book it?", "yes, no wait, make it Friday"),
        (OFFER, "Shall I book it?", "yes, well, actually no"),
        (OFFER, "Would you like a reminder?", "that's okay"),
        (OFFER, "Do you mind if I book it?", "no"),
        (OFFER, "You don't want it?", "yes"),
        (OFFER, "Book it now or wait?", "yes"),
        (OFFER, "Which day?", "okay"),
        ([*OFFER, EMERGENCY], "Are you in pain?", "yes"),
        ([option("book", "The caller agrees", "day:date")], "Shall I book it?", "yes"),
        ([option("book", "The caller agrees and is over 18")], "Shall I book it?", "yes"),
        ([AGREES, option("also", "The caller accepts")], "Shall I book it?", "yes"),
        ([AGREES, option("other", "Something else", examples=("Sure!",))], "Shall I book it?", "sure"),
        ([option("none", "The caller does not have an appointment")], "Would you like a reminder?", "no"),
        (CLOSING, "Anything else?", "no, that's all, oh wait, one more thing"),
        (CLOSING, "Will that be all?", "no"),
        (SIZES, "Which size?", "not large"),
        (SIZES, "Which size?", "large, no, small"),
        (SIZES, "Which size?", "large?"),
        ([*SIZES, option("upsell", "The caller wants a large one")], "Which size?", "large"),
    ],
)
def test_any_doubt_is_left_to_the_model(options, asked, said):
    assert sure_decision(request(options, asked, said)) is None


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(["yes", "sure", "that's right", "no", "thanks", "that's all", "large"]), max_size=3),
    st.sampled_from(["wait", "but", "actually", "Friday", "my chest hurts", "hang on", "if", "cancel", "救命"]),
    st.integers(0, 3),
)
def test_one_word_that_is_not_accounted_for_stops_every_shortcut(plain, extra, place):
    said = " ".join([*plain[:place], extra, *plain[place:]])
    for options, asked in ((OFFER, "Shall I book it?"), (CLOSING, "Anything else?"), (SIZES, "Which size?")):
        assert sure_decision(request(options, asked, said)) is None


@pytest.mark.parametrize(
    ("field", "asked", "said", "value"),
    [
        ("name", "What is your full name?", "My name is Ruth Ames.", "Ruth Ames"),
        ("day", "Which day suits you?", "I could do, um, Wednesday afternoon.", "Wednesday"),
        ("time", "We have nine fifteen or noon.", "Let's say nine fifteen.", "nine fifteen"),
        ("day:date", "Which day suits you?", "Friday", "2027-01-08"),
        ("guests:number", "How many guests?", "We are five", 5),
    ],
)
def test_a_guess_has_the_value_in_the_callers_own_words(field, asked, said, value):
    options = [option("next", "The caller gave it", field), option("human", "The caller asks for a person")]
    decision = guess(request(options, asked, said))
    assert (decision.choice, list(decision.values.values())) == ("next", [value])


def test_there_is_no_guess_when_nothing_fits():
    assert guess(request(OFFER, "Shall I book it?", "Do you have parking?")) is None


WORDS = """
    yes no not but actually my name is at from to the first one two Friday 3 pm press , . ? large $5 @ dot Ann
    ſix İ 12 Elm Street
"""


@settings(derandomize=True, deadline=None, max_examples=200)
@given(*[st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(max_size=20)] * 3)
def test_any_words_give_an_offered_option_or_none(when, asked, said):
    fields = ("name", "city", "day", "at:time", "count:number", "phone:phone", "order_id", "reason", "ok:boolean", SIZE)
    options = [*OFFER, option("odd", when), option("all", when, *fields)]
    decision = guess(request(options, asked, said))
    assert decision is None or decision.choice in [one.name for one in options]
