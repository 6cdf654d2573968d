"""Wording that findings share."""

import json
from collections.abc import Collection, Iterable

# A search costs time in proportion to the document, so only the first near misses get one.
MAX_SEARCHES = 200


class NearMisses:
    def __init__(self) -> None:
        self._searches = 0

    def hint(self, word: object, choices: Collection[str]) -> str:
        """A sentence to append, or nothing."""
        self._searches += 1
        if not isinstance(word, str) or len(word) > 100 or self._searches > MAX_SEARCHES:
            return ""
        from rapidfuzz import fuzz, process

        best = process.extractOne(word, list(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=66)
        return f" Did you mean {shown(best[0])}?" if best else ""


def shown(value: object) -> str:
    """A value as a message quotes it: short, and on one line."""
    if isinstance(value, dict | list | tuple):
        return "a mapping" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return repr(value if len(value) <= 70 else value[:67] + "...")
    return json.dumps(value, default=str)


def one_of(choices: Iterable[object]) -> str:
    *most, last = map(str, choices)
    return f"{', '.join(most)} or {last}" if most else last
