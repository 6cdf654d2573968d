import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from voiceflow_media.clauses import LONGEST_CHARACTERS, ClauseSplitter, sentences
from voiceflow_media.endings import COMPLETE_MS, silence_that_ends_ms


def streamed(text, size=1):
    splitter = ClauseSplitter()
    return [
        piece for start in range(0, len(text), size) for piece in splitter.feed(text[start : start + size])
    ] + splitter.finish()


@pytest.mark.parametrize(
    "pieces",
    [
        ["That comes to $3.50 in all.", "Your number is 42."],
        ["Dr. Lee is at 5 Elm St. at 9 a.m. on Monday."],
        ["Yes, we have parking.", "It is free, and close by."],
        ["Nice to meet you,", "Sam. Write to a.b@example.com."],
    ],
)
def test_a_reply_is_cut_at_its_first_clause_and_then_at_true_sentence_ends(pieces):
    assert streamed(" ".join(pieces)) == pieces


def test_markdown_is_not_read_aloud():
    assert streamed("**Monday** is free.\n- So is `Friday`.") == ["Monday is free.", "So is Friday."]


@settings(derandomize=True, max_examples=200, database=None)
@given(st.text("ab1 .,!?\n", max_size=900), st.integers(1, 30))
def test_no_letter_is_lost_and_no_piece_is_too_long(text, size):
    for pieces in (sentences(text), streamed(text, size)):
        assert list(filter(str.isalnum, "".join(pieces))) == list(filter(str.isalnum, text))
        assert all(len(piece) <= LONGEST_CHARACTERS for piece in pieces)


@pytest.mark.parametrize(
    ("text", "expected", "complete"),
    [
        ("Yes.", (), True),
        ("Who is it for?", (), True),
        ("Yes, it is.", (), True),
        ("Yes", (), False),
        ("I would like to, um.", (), False),
        ("Thursday, no wait.", (), False),
        ("It is 555 123.", ("phone",), False),
        ("Five five five, one two three.", ("phone",), False),
        ("555 123 4567.", ("phone",), True),
        ("I'd rather not say.", ("phone",), True),
        ("It is sam at.", ("email",), False),
    ],
)
def test_the_words_tell_whether_a_turn_is_complete(text, expected, complete):
    assert (silence_that_ends_ms(text, expected) == COMPLETE_MS) is complete
