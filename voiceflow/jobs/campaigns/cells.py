"""A spreadsheet's cell as the type that the agent declares for its variable."""

import re
import unicodedata
from collections.abc import Iterable

from voiceflow.errors import InputError

_YES = {"true", "yes", "y", "1", "x"}
_NO = {"false", "no", "n", "0"}
_ORNAMENT = re.compile(r"[\s'’$€£¥₹]|\b(?:USD|EUR|GBP|INR|CAD|AUD|CHF|Rs)\b\.?")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_WITH_DECIMAL_MARK = {
    mark: re.compile(rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d{{0,18}})(?:[{mark}]\d+)?")
    for mark, group in (".,", ",.")
}


def _bare(text: str) -> str:
    bare = _ORNAMENT.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")
    return re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", bare)  # How accountants write a negative.


def decimal_mark(column: Iterable[str]) -> str | None:
    """The mark that the column's clear values agree on: `1,234` could be either, `12,50` could not."""
    marks = set()
    for bare in map(_bare, column):
        fitting = [mark for mark, form in _WITH_DECIMAL_MARK.items() if form.fullmatch(bare)]
        if len(fitting) == 1:
            marks.add(fitting[0])
    return marks.pop() if len(marks) == 1 else None


def number(text: str, column_mark: str | None) -> int | float:
    bare = _bare(text)
    if _AMBIGUOUS.fullmatch(bare):
        if column_mark is None:
            raise InputError(f"{text!r} may be thousands or a decimal: write it with no thousands separator")
        mark = column_mark
    else:
        mark = next((mark for mark, form in _WITH_DECIMAL_MARK.items() if form.fullmatch(bare)), "")
    if not mark or not bare[-1:].isdigit() or len(bare) > 24:
        raise InputError(f"{text[:40]!r} is not a number")
    value = float(bare.replace("," if mark == "." else ".", "").replace(",", "."))
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def boolean(text: str) -> bool:
    if text.lower() not in _YES | _NO:
        raise InputError(f"{text[:40]!r} is neither yes nor no")
    return text.lower() in _YES


def items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;|\n]", text) if item.strip()]
