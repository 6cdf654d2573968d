"""Cuts a document into passages: each small enough to be read out, and filed under its heading or question."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_PASSAGE = 480
_LONGEST_HEADING = 200
_QUESTION_LEVEL = 7

Block = tuple[int, str]
"""A heading with its level, or a paragraph with 0."""

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_RULE = re.compile(r"[-=*_|: ]{3,}|(?:```|~~~)\S*")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +")
_LABEL = re.compile(r"^(?:Q|A|Question|Answer) ?: *", re.IGNORECASE)
_MARKUP = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)|\*\*|__|`")
_SENTENCE_END = re.compile(r"(?<=[.!?।。])(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\b\w\.) +")
_BARE_WORDS = re.compile(r"(?:\S+ ){0,5}\S+(?<![.!?।。])")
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
    follows_heading = False
    for level, block in [*_with_titles_attached(_blocks(text)), (1, "")]:
        path = ": ".join(filter(None, headings.values()))
        if not level:
            excerpts += [Excerpt(path, piece) for piece in _pieces(block) if piece]
        elif follows_heading and level == _QUESTION_LEVEL == max(headings) and len(path) < _LONGEST_HEADING:
            headings[level] += f" {block}"  # Another wording of the same question.
        else:
            if follows_heading and level <= max(headings):  # Nothing came under it, so it is a statement.
                excerpts += [Excerpt("", piece) for piece in _pieces(path) if piece]
            headings = {above: heading for above, heading in headings.items() if above < level} | {level: block}
        follows_heading = bool(level)
    return excerpts


def _blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    lines: list[str] = []
    for written in [*unicodedata.normalize("NFC", text).replace("\ufeff", "").splitlines(), ""]:
        line = " ".join(_MARKUP.sub(r"\1", written).split()).removeprefix("> ")
        if _RULE.fullmatch(line):
            continue
        if line.startswith("|"):
            line = "- " + ", ".join(cell.strip() for cell in line.strip("|").split("|"))
        line, labelled = _LABEL.subn("", line)
        heading = _heading(line, may_be_question=bool(labelled) or not lines or lines[-1][-1] in ".!")
        if lines and (heading or not line):
            blocks.append((0, _joined(lines)))
            lines = []
        if heading:
            blocks.append(heading)
        elif line:
            lines.append(line)
    return blocks


def _heading(line: str, may_be_question: bool) -> Block | None:
    if len(line) > _LONGEST_HEADING:
        return None
    if marked := _HEADING.fullmatch(line):
        return len(marked[1]), marked[2].rstrip("# ")
    is_question = line.endswith("?") and not line[0].islower() and not re.search(r"[.!] ", line)
    return (_QUESTION_LEVEL, _ITEM.sub("", line)) if may_be_question and is_question else None


def _with_titles_attached(blocks: list[Block]) -> Iterator[Block]:
    """A few words with no full stop may be an unmarked title or a short fact. Either is safe in the next paragraph."""
    lead = ""
    for (level, block), (next_level, following) in zip(blocks, [*blocks[1:], (1, "")], strict=False):
        if not level and not next_level and _BARE_WORDS.fullmatch(block) and not _BARE_WORDS.fullmatch(following):
            lead = block + (" " if block[-1] in _ENDINGS else ". ")
        else:
            yield level, lead + block
            lead = ""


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
