"""Finding an expected text in what the caller heard."""

from dataclasses import dataclass

from ..scenario import shared_start
from ..tones import skeleton
from .playout import Letter

OPENING = 12  # this many letters identify a line


@dataclass(frozen=True)
class Match:
    start: float
    end: float
    whole: bool  # False: correct so far, with nothing after it
    rest: str  # the skeleton of everything else heard


def _resumed(heard: str, wanted: str) -> tuple[int, int] | None:
    """Where the text lies in what was heard, if it broke off once and went on from there or from earlier."""
    at = heard.find(wanted[:OPENING])
    if at < 0:
        return None
    before = shared_start(heard[at:], wanted)
    after = shared_start(heard[at:][::-1], wanted[::-1])
    return (at, len(heard)) if after and before + after >= len(wanted) - 1 else None


def find(letters: list[Letter], text: str, may_resume: bool = False) -> Match | None:
    merged: list[Letter] = []
    for letter in letters:
        if merged and merged[-1].char == letter.char:
            merged[-1] = letter
        elif letter.char != " ":
            merged.append(letter)
    heard, wanted = "".join(letter.char for letter in merged), skeleton(text)
    if may_resume and (span := _resumed(heard, wanted)):
        return Match(merged[span[0]].start, merged[-1].end, True, heard[: span[0]])
    at = heard.find(wanted)
    if at < 0:
        at = heard.rfind(wanted[:OPENING])
        if at < 0 or not wanted.startswith(heard[at:]):
            return None
    end = min(at + len(wanted), len(heard))
    return Match(merged[at].start, merged[end - 1].end, end - at == len(wanted), heard[:at] + heard[end:])
