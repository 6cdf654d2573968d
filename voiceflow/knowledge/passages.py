"""Cuts a document into passages: each small enough to be read out, and filed under its heading or question."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_PASSAGE = 480
_LONGEST_HEADING = 200

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_RULE = re.compile(r"[-=*_|: ]{3,}|(?:```|~~~)\S*")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +")
_LABEL = re.compile(r"^(?:Q|A|Question|Answer) ?: *", re.IGNORECASE)
_MARKUP = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)|\*\*|__|`")
_SENTENCE_END = re.compile(r"(?<=[.!?।。])(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\b\w\.) +")
_ENDINGS = ".!?।。:;,"


@dataclass(frozen=True, slots=True)
class Excerpt:
    heading: str
    text: str

    @property
    def searched_text(self) -> str:
        return f"{self.heading}\n{self.text}" if self.heading else self.text


def excerpts_of(text: str) -> list[Excerpt]:
    """`text` is plain or Markdown. A paragraph is a passage, unless it is too long."""
    excerpts: list[Excerpt] = []
    headings: dict[int, str] = {}
    unused = ""
    for level, block in _blocks(text):
        if level:
            if unused and level <= max(headings):  # Nothing came under it, so it was a statement after all.
                excerpts.append(Excerpt("", unused))
            headings = {above: heading for above, heading in headings.items() if above < level} | {level: block}
            unused = block
        else:
            heading = ": ".join(list(headings.values())[-2:])
            excerpts += [Excerpt(heading, piece) for piece in _pieces(block)]
            unused = ""
    return [*excerpts, Excerpt("", unused)] if unused else excerpts


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Headings with their level, and paragraphs with 0."""
    lines: list[str] = []
    for written in [*unicodedata.normalize("NFC", text).replace("\ufeff", "").splitlines(), ""]:
        line = " ".join(_MARKUP.sub(r"\1", written).split()).removeprefix("> ")
        if line and _RULE.fullmatch(line):
            continue
        if line.startswith("|"):
            line = "- " + ", ".join(cell.strip() for cell in line.strip("|").split("|"))
        line = _LABEL.sub("", line)
        labelled = bool(_LABEL.match(written.strip()))
        heading = _heading(line, may_be_question=not lines or labelled or lines[-1][-1] in ".!")
        if lines and (heading or not line):
            yield (8, lines[0]) if len(lines) == 1 and _is_title(lines[0]) else (0, _joined(lines))
            lines = []
        if heading:
            yield heading
        elif line:
            lines.append(line)


def _heading(line: str, may_be_question: bool) -> tuple[int, str] | None:
    if len(line) > _LONGEST_HEADING:
        return None
    if marked := _HEADING.fullmatch(line):
        return len(marked[1]), marked[2].rstrip("# ")
    is_question = line.endswith("?") and not line[0].islower() and not re.search(r"[.!] ", line)
    return (8, _ITEM.sub("", line)) if may_be_question and is_question else None


def _is_title(line: str) -> bool:
    return len(line.split()) <= 4 and line[-1] not in ".!।。" and not re.search(r"\d|: |^[-*+•]", line)


def _joined(lines: list[str]) -> str:
    """The items of a list become sentences; other lines were only wrapped."""
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        item = _ITEM.match(line)
        ends = _ITEM.match(following) or (item and not following)
        parts.append(line[item.end() if item else 0 :] + ("." if ends and line[-1] not in _ENDINGS else ""))
    return " ".join(parts)


def _pieces(paragraph: str) -> Iterator[str]:
    piece = ""
    for sentence in _SENTENCE_END.split(paragraph) if len(paragraph) > LONGEST_PASSAGE else [paragraph]:
        for part in _wrapped(sentence):
            if len(piece) + len(part) >= LONGEST_PASSAGE and piece:
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    yield piece


def _wrapped(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > LONGEST_PASSAGE:
        space = sentence.rfind(" ", start + 1, start + LONGEST_PASSAGE)
        end = space if space > 0 else start + LONGEST_PASSAGE
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()
