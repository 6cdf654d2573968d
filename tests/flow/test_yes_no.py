import pytest

from voiceflow.flow.yes_no import yes_or_no


@pytest.mark.parametrize(
    "said", ["Yes.", "um, yeah, that's right, thanks", "Yes please, go ahead", "no problem", "yes I do"]
)
def test_an_unreserved_yes_is_true(said):
    assert yes_or_no(said, "en") is True


@pytest.mark.parametrize("said", ["No", "no thanks", "nope, that's not correct", "not right now", "absolutely not"])
def test_a_plain_no_is_false(said):
    assert yes_or_no(said, "en") is False


@pytest.mark.parametrize(
    "said",
    [
        "yes, but make it Friday",
        "yes, well, actually no",
        "yes no",
        "no, Friday",
        "right?",
        "thanks",
        "",
        "yes if it's free",
        "No, problem",
        "not sure",
        "yes " * 500,
    ],
    ids=lambda said: said[:30],
)
def test_anything_else_is_neither(said):
    assert yes_or_no(said, "en") is None


@pytest.mark.parametrize(
    ("said", "language", "answer"),
    [
        ("Sí, claro", "es", True),
        ("no, gracias", "es-MX", False),
        ("sí, pero el viernes", "es", None),
        ("जी हाँ", "hi", True),
        ("नहीं।", "hi", False),
        ("yes", "ja", True),
    ],
)
def test_the_calls_language_is_understood_beside_english(said, language, answer):
    assert yes_or_no(said, language) is answer
