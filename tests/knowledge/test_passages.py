import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voiceflow.knowledge.passages import LONGEST_PASSAGE, excerpts_of

PARTS = ["\n", "\n\n", "# ", "### ", "- ", "? ", ". ", "|", "Q: ", "---", " ", "W", "W", "x" * 300]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One fact.\n\nAnother, which\nwraps.", [("", "One fact."), ("", "Another, which wraps.")]),
        (
            "# Shop\n## Hours\nWe open at **9**.\n## Map\nSee [the map](http://x).",
            [("Shop: Hours", "We open at 9."), ("Shop: Map", "See the map.")],
        ),
        ("Q: Is there parking?\nA: Yes\nQ: And wifi?\nA: No", [("Is there parking?", "Yes"), ("And wifi?", "No")]),
        ("Parking\n\nIt is free.", [("", "Parking. It is free.")]),
        ("Where are you?\nHow do I find you?\nBy the river.", [("Where are you? How do I find you?", "By the river.")]),
        ("We take:\n- cards\n- cash", [("", "We take: cards. cash.")]),
        ("\ufeffOpen daily\r\n\r\nClosed on holidays\r\n", [("", "Open daily"), ("", "Closed on holidays")]),
    ],
)
def test_a_paragraph_is_filed_under_its_heading_or_question(text, expected):
    assert [(excerpt.heading, excerpt.text) for excerpt in excerpts_of(text)] == expected


def test_a_long_paragraph_is_cut_between_sentences():
    sentence = "Dr. Okafor sees new patients on each working day."
    excerpts = excerpts_of(" ".join([sentence] * 30))
    assert len(excerpts) > 2 and all(excerpt.text.replace(sentence, "").strip() == "" for excerpt in excerpts)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PARTS)))
def test_no_word_is_lost_and_no_passage_is_empty_or_too_long(parts):
    text = "".join(f" Word{chr(0x4E00 + index)} " if part == "W" else part for index, part in enumerate(parts))
    excerpts = excerpts_of(text)
    assert all(0 < len(excerpt.text) <= LONGEST_PASSAGE for excerpt in excerpts)
    kept = " ".join(excerpt.searched_text for excerpt in excerpts)
    assert all(word in kept for word in re.findall(r"Word\w", text))
