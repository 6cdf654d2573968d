import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voiceflow.providers.local.pronunciation import spelled_out
from voiceflow.providers.local.voice import DEFAULT_VOICES


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It is $42.50.", "It is 42 dollars and 50 cents."),
        ("$1, £0.01 or ₹1,20,000", "1 dollar, 1 penny or 120,000 rupees"),
        ("$1.5 million", "1.5 million dollars"),
        ("$12345", "12,345 dollars"),
        ("Call (415) 555-0123.", "Call 4 1 5, 5 5 5, 0 1 2 3."),
        ("Due 2027-01-08", "Due Friday, January eighth, twenty twenty-seven"),
        ("See Dr. Okafor at 12 Elm St. Open today.", "See Doctor Okafor at 12 Elm Street. Open today."),
        ("Mon-Fri, 9am-5:30 PM", "Monday to Friday, 9 A-M to 5 30 P-M"),
        ("At 10:05 a.m. or 3:00", "At 10 oh 5 A-M or 3 o'clock"),
        ("3-5 days", "3 to 5 days"),
        ("Order #48213, for 20000 people", "Order number 4 8 2 1 3, for 20000 people"),
        ("Write to dana.w@example.com", "Write to dana dot w at example dot com"),
        ("**Read** [this](https://example.com/a) [[həlˈoʊ]]", "Read this həlˈoʊ"),
        ("No. 3.14 is near enough", "No. 3.14 is near enough"),
    ],
)
def test_english_is_spelled_out(written, said):
    assert spelled_out(written, "en") == said


def test_money_follows_the_language():
    assert spelled_out("Son 1.234,50 €", "es") == "Son 1234 euros 50"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("0123456789 $€.,:-+@()[]apmDr\n٣²", max_size=30), st.sampled_from([*DEFAULT_VOICES, "en", "xyz"]))
def test_any_text_is_taken_and_holds_no_raw_phonemes(text, language):
    assert "[[" not in spelled_out(text + "$5", language)
