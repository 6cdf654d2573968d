"""Reads a contact list: one contact a row, one variable a column. A bad row is reported and the rest are kept."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from voiceflow.errors import InputError
from voiceflow.flow.model import is_reserved
from voiceflow.jobs.campaigns import cells
from voiceflow.jobs.campaigns.zones import zone_named, zone_of_number
from voiceflow.sheets import MAX_COLUMNS, Row, readings
from voiceflow.tools.phone_numbers import e164, parse_number

MAX_CONTACTS = 100_000
_HEADER_WITHIN_ROWS = 30
_PHONE_HEADINGS = [
    re.compile(r"(tele)?phone(number|no)?|to(number)?|e164"),
    re.compile(r"(mobile|cell|tel|contact)(phone|number|no|phonenumber)?|telefo+ne?o?|handy|movil|celular"),
    re.compile(r"\w{0,12}(phone|mobile|telefon)(number|no|nummer|\d)?|number"),
]
"""The likeliest first."""
_ZONE_HEADINGS = ("timezone", "tz")
_NAME_HEADINGS = ("name", "fullname", "contactname", "customername", "firstname")


class Contact(NamedTuple):
    line: int
    number: str
    timezone: str
    variables: dict[str, Any]


class BadRow(NamedTuple):
    line: int
    problem: str


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    variable_types: dict[str, str] = field(default_factory=dict)
    """The agent's. A column takes the name and type of the variable that it spells."""
    country: str | None = None
    timezone: str | None = None
    """For contacts whose own zone neither a column nor the number tells."""
    phone_column: str | None = None


@dataclass
class ContactList:
    phone_column: str
    variables: list[str]
    contacts: list[Contact] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)


def _squashed(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).lower())


def _phone_columns(headings: list[str], chosen: str | None) -> list[int]:
    squashed = [_squashed(heading) for heading in headings]
    for pattern in [re.compile(re.escape(_squashed(chosen)))] if chosen else _PHONE_HEADINGS:
        if found := [index for index, heading in enumerate(squashed) if pattern.fullmatch(heading)]:
            return found
    return []


def _find_table(content: bytes, options: ListOptions) -> tuple[Row, Iterator[Row]]:
    """The header and the rows below it. A title may name the phone too, but the header is wider."""
    tables, tops = [], []
    for rows in readings(content):
        top = list(islice(rows, _HEADER_WITHIN_ROWS))
        tops.append((top, rows))
        headers = [index for index, row in enumerate(top) if _phone_columns(row.cells, options.phone_column)]
        if headers:
            widest = max(headers, key=lambda index: sum(map(bool, top[index].cells)))
            tables.append((top[widest], chain(top[widest + 1 :], rows)))
            if content.startswith(b"PK"):  # Of a workbook, the first sheet that fits.
                break
    if tables:
        return max(tables, key=lambda table: sum(map(bool, table[0].cells)))
    top, rows = tops[0] if tops else ([], iter(()))
    if not top:
        raise InputError("the file is empty")
    if len(top[0].cells) == 1 and re.fullmatch(r"[\d\s()+.-]{7,}", top[0].cells[0]) and not options.phone_column:
        return Row(0, ["phone"]), chain(top, rows)  # A bare list of numbers.
    wanted = f"called {options.phone_column!r}" if options.phone_column else "of phone numbers"
    raise InputError(f"no column {wanted} was found: head it `phone`, or give its heading as phone_column")


def _variable_names(header: Row, options: ListOptions) -> list[str]:
    """One for each column; empty where it has no heading."""
    declared = {_squashed(name): name for name in options.variable_types}
    plain = (re.sub(r"[\s!-/:-@\[-`{-~]+", "_", unicodedata.normalize("NFC", cell).lower()) for cell in header.cells)
    names = [declared.get(_squashed(name), name.strip("_")) for name in plain]
    if len(names) > MAX_COLUMNS and any(names[MAX_COLUMNS:]):
        raise InputError(f"the list has more than the limit of {MAX_COLUMNS} columns")
    if twice := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise InputError(f"line {header.line}: two columns are called {twice[0]!r}: rename one")
    if reserved := [name for name in names if is_reserved(name)]:
        raise InputError(f"line {header.line}: {reserved[0]!r} is a reserved name: rename the column")
    return names


class _RowReader:
    def __init__(self, header: Row, rows: list[Row], options: ListOptions) -> None:
        self._options = options
        self.phone, *others = _phone_columns(header.cells, options.phone_column)
        if others:
            both = f"{header.cells[self.phone]!r} and {header.cells[others[0]]!r}"
            raise InputError(f"both {both} may hold the number to call: give one as phone_column")
        names = _variable_names(header, options)
        self._width = len(names)
        index_of = {_squashed(name): index for index, name in enumerate(names)}
        self._zone = next((index_of[name] for name in _ZONE_HEADINGS if name in index_of), None)
        columns = {name: index for index, name in enumerate(names) if name}
        if (callee := next((index_of[name] for name in _NAME_HEADINGS if name in index_of), None)) is not None:
            columns.setdefault("callee_name", callee)
        self.columns = {name: (index, self._converter(name, index, rows)) for name, index in columns.items()}

    def _converter(self, name: str, index: int, rows: list[Row]) -> Callable[[str], Any]:
        kind = self._options.variable_types.get(name)
        if kind == "number":
            mark = cells.decimal_mark({row.cells[index] for row in rows if index < len(row.cells)})
            return partial(cells.number, column_mark=mark)
        return cells.boolean if kind == "boolean" else cells.items if kind == "list" else str

    def contact(self, row: Row) -> Contact:
        if row.problem:
            raise InputError(row.problem)
        if any(row.cells[self._width :]):
            raise InputError("it has more cells than the header: put quotation marks round a value with a separator")
        texts = row.cells + [""] * (self._width - len(row.cells))
        if not texts[self.phone]:
            raise InputError("it has no phone number")
        parsed = parse_number(texts[self.phone], self._options.country)
        texts[self.phone] = e164(parsed)
        written = "" if self._zone is None else texts[self._zone]
        zone = zone_named(written) if written else zone_of_number(parsed, self._options.timezone)
        variables = {}
        for name, (index, convert) in self.columns.items():
            if texts[index]:  # An empty cell leaves the agent's default in place.
                try:
                    variables[name] = convert(texts[index])
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None
        return Contact(row.line, texts[self.phone], zone, variables)


def read_contact_list(content: bytes, options: ListOptions) -> ContactList:
    header, below = _find_table(content, options)
    rows = list(islice((row for row in below if row.cells != header.cells), MAX_CONTACTS + 1))
    if len(rows) > MAX_CONTACTS:
        raise InputError(f"the list has more than the limit of {MAX_CONTACTS:,} contacts")
    reader = _RowReader(header, rows, options)
    result = ContactList(header.cells[reader.phone], list(reader.columns))
    first_lines: dict[str, int] = {}
    for row in rows:
        try:
            contact = reader.contact(row)
            if first_lines.setdefault(contact.number, row.line) != row.line:
                raise InputError(f"it has the same number as line {first_lines[contact.number]}")
            result.contacts.append(contact)
        except InputError as error:
            result.bad_rows.append(BadRow(row.line, str(error)))
    return result
