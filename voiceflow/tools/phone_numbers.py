"""Phone numbers as people write them, to E.164."""

import re

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat, ValidationResult

from voiceflow.errors import InputError

_ROUNDED = re.compile(r"\d[.,]\d*E\+?\d+", re.IGNORECASE)
_SHORTEST_WITHOUT_PLUS = 11


def country_of(number: str | None) -> str | None:
    parsed = _possible(number or "", None)
    return phonenumbers.region_code_for_country_code(parsed.country_code or 0) if parsed else None


def _possible(text: str, country: str | None) -> PhoneNumber | None:
    try:
        number = phonenumbers.parse(text, country)
    except phonenumbers.NumberParseException:
        return None
    return number if phonenumbers.is_possible_number_with_reason(number) == ValidationResult.IS_POSSIBLE else None


def parse_number(text: str, country: str | None = None) -> PhoneNumber:
    """A number with no country code is read as one of `country`."""
    if _ROUNDED.search(text):
        raise InputError(f"a spreadsheet has rounded the phone number to {text}: format the column as text")
    written = text.strip().removesuffix(".0") if re.fullmatch(r"\d{7,}\.0", text.strip()) else text
    number = _possible(written, country)
    # Spreadsheets drop the plus, and most countries write it as 00.
    digits = "" if "+" in written else re.sub(r"\D", "", written).removeprefix("00")
    if len(digits) >= _SHORTEST_WITHOUT_PLUS and not (number and phonenumbers.is_valid_number(number)):
        abroad = _possible(f"+{digits}", None)
        if abroad and (number is None or phonenumbers.is_valid_number(abroad)):
            number = abroad
    if number is None:
        hint = "" if country or "+" in text else ": write it with its country code, as in +14155550123"
        raise InputError(f"{text[:40]!r} is not a phone number{hint}")
    if number.extension:
        raise InputError(f"{text[:40]!r} has an extension, which cannot be dialled")
    return number


def e164(number: str | PhoneNumber, country: str | None = None) -> str:
    parsed = parse_number(number, country) if isinstance(number, str) else number
    return phonenumbers.format_number(parsed, PhoneNumberFormat.E164)
