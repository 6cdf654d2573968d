"""What a caller's words say about whether they have finished, and whether they mean to take the floor."""

import re
from collections.abc import Container

# How long a silence ends the turn.
COMPLETE_MS = 320
UNPUNCTUATED_MS = 1200
DANGLING_MS = 1700
PART_OF_A_VALUE_MS = 2200

_WORD = re.compile(r"[^\s.,!?;:…\"¿¡。、！？।—–-]+")
_FULL_STOP = re.compile(r"(?<!\.)[.!?。！？।][\"'”’)]*$")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_HESITATIONS = _set("um umm uh uhh er erm ah eh em este euh äh ähm")
_MURMURS = _HESITATIONS | _set("mm mmm hm hmm mhm mhmm mmhm mmhmm huh aha ajá oh")
_AGREEMENTS = _set("yeah yep yes ok okay right sure alright great i see got it thanks sí vale claro ja oui haan")
# Words that no statement ends on, whatever full stop the recogniser puts after them.
_DANGLING = _HESITATIONS | _set(
    "and but or because if the a an my our your their its i'm i'd i'll i've it's that's actually wait well "
    "y pero porque el la los las una mi de del et mais und aber"
)
# These can end a question ("Who is it for?"), and a few statements.
_DANGLING_IN_A_STATEMENT = _set("is are was be to for of with at about from like than as i we")
_DIGIT_WORDS = _set(
    "zero oh one two three four five six seven eight nine cero uno dos tres cuatro cinco seis siete ocho nueve"
)
_PHONE_DIGITS = 10


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("’", "'"))


def silence_that_ends_ms(text: str, expected_types: Container[str]) -> int:
    words = words_of(text)
    if not words:
        return COMPLETE_MS
    if "phone" in expected_types and _is_part_of_a_number(words):
        return PART_OF_A_VALUE_MS
    if "email" in expected_types and (words[-1] in ("at", "dot") or words[-1].endswith("@")):
        return PART_OF_A_VALUE_MS
    text = text.rstrip()
    if not text.endswith("?") and (
        words[-1] in _DANGLING or (words[-1] in _DANGLING_IN_A_STATEMENT and len(words) > 3)
    ):
        return DANGLING_MS
    return COMPLETE_MS if _FULL_STOP.search(text) else UNPUNCTUATED_MS


def _is_part_of_a_number(words: list[str]) -> bool:
    digits = [1 if word in _DIGIT_WORDS or word == "double" else sum(map(str.isdigit, word)) for word in words]
    return bool(digits[-1]) and sum(digits) < _PHONE_DIGITS


def count_words(text: str, *, agreement_counts: bool) -> int:
    """Murmurs are no words. Nor is "yeah, right" from someone who is only showing that they listen."""
    words = [word for word in words_of(text) if word not in _MURMURS]
    if not agreement_counts and all(word in _AGREEMENTS for word in words):
        return 0
    # Scripts without spaces: about two characters a word.
    return sum(max(1, len(word) // 2) if ord(word[0]) > 0x2FFF else 1 for word in words)


def is_echo(heard: str, said: str) -> bool:
    heard_words, said_words = words_of(heard), set(words_of(said))
    return sum(word in said_words for word in heard_words) * 4 >= len(heard_words) * 3
