"""Search by whole words. Text is split here, so both databases find the same calls."""

import hashlib
import re
from typing import Any

from sqlalchemy import column, text

# `\w` leaves out the vowel signs of Indian scripts.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])+")
_LONGEST_WORD = 64
_PHONE_ENDINGS = (4, 7, 10)
_MATCHES = {
    False: "SELECT rowid AS position FROM call_words_index WHERE call_words_index MATCH :words",
    True: "SELECT position FROM call_words WHERE call_words_split(words) @> string_to_array(:words, ' ')",
}


def words_in(said: str) -> list[str]:
    return [word[:_LONGEST_WORD] for word in _WORD.findall(said.casefold())]


def step_word(step: str) -> str:
    """A word that nobody says."""
    return "s" + hashlib.sha256(step.encode(errors="replace")).hexdigest()[:12]


def words_of(record: dict[str, Any]) -> str:
    values = [*record["collected_fields"].values(), *record["variables"].values()]
    numbers = [number for number in (record["from"], record["to"]) if number]
    texts = [
        record["id"],
        *numbers,
        *(number[-digits:] for number in numbers for digits in _PHONE_ENDINGS),
        *(str(value) for value in values if isinstance(value, str | int | float)),
        *(entry["text"] for entry in record["transcript"]),
        *map(step_word, set(record["step_path"])),
    ]
    return " ".join(sorted(set(words_in(" ".join(texts)))))


def query_words(query: str) -> list[str]:
    """A phone number is one word, however it is punctuated."""
    digits = re.sub(r"[\s()+.-]", "", query)
    return [digits[-10:]] if digits.isdigit() and len(digits) in range(10, 16) else words_in(query)


def positions_with(words: list[str], *, postgres: bool) -> Any:
    wanted = " ".join(words if postgres else (f'"{word}"' for word in words))
    return text(_MATCHES[postgres]).bindparams(words=wanted).columns(column("position"))
