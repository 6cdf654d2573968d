"""Cutting text into the pieces that are synthesised: sentences, and a reply's first clause so that it starts sooner."""

import re

_SENTENCE_END = r"[.!?…।][\"'”’)]*\s+|[。！？]|\n+"
_SENTENCE = re.compile(_SENTENCE_END)
_CLAUSE = re.compile(rf"{_SENTENCE_END}|(?P<clause>[,;:]\s+|\s[—–]\s)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Dra|Prof|Sra?|Jr|St|Ave|Rd|Apt|Inc|Ltd|vs|approx|[A-Z])|\w\.[a-z])\.\s+$"
)
_MARKUP = re.compile(r"[*`]+|^\s*(?:#+|[-•])\s+", re.MULTILINE)
SHORTEST_CHARACTERS = 10
"""A lone "Yes." would be over before the next piece is ready, and leave a gap."""
CLAUSE_WORDS = 3
LONGEST_CHARACTERS = 400


def _first_piece_ends(text: str, boundary: re.Pattern[str]) -> int | None:
    for match in boundary.finditer(text, 0, LONGEST_CHARACTERS):
        piece = text[: match.end()]
        too_short = len(piece.strip()) < SHORTEST_CHARACTERS or (match.lastgroup and len(piece.split()) < CLAUSE_WORDS)
        if not too_short and not _ABBREVIATION.search(piece):
            return match.end()
    if len(text) > LONGEST_CHARACTERS:
        return text.rfind(" ", 1, LONGEST_CHARACTERS) + 1 or LONGEST_CHARACTERS
    return None


def sentences(text: str) -> list[str]:
    pieces = []
    while end := _first_piece_ends(text, _SENTENCE):
        pieces.append(text[:end].strip())
        text = text[end:]
    return [piece for piece in (*pieces, text.strip()) if piece]


class ClauseSplitter:
    """For text that arrives a token at a time. A boundary counts once the space after it has come: "3.5" is whole."""

    def __init__(self) -> None:
        self._text = ""
        self._boundary = _CLAUSE

    def feed(self, text: str) -> list[str]:
        self._text += text
        pieces = []
        while end := _first_piece_ends(self._text, self._boundary):
            pieces.append(self._text[:end])
            self._text, self._boundary = self._text[end:], _SENTENCE
        return _speakable(pieces)

    def finish(self) -> list[str]:
        rest, self._text = self._text, ""
        return _speakable([rest])


def _speakable(pieces: list[str]) -> list[str]:
    plain = (" ".join(_MARKUP.sub("", piece).split()) for piece in pieces)
    return [piece for piece in plain if any(character.isalnum() for character in piece)]
