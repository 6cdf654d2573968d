"""A contact's time zone, from its name or from the phone number."""

from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from phonenumbers import PhoneNumber, is_valid_number

from voiceflow.errors import InputError

# People who write EST mean New York's clock, summer time included. CST and IST name several zones, and are refused.
_EVERYDAY_NAMES = {
    "America/New_York": ("eastern", "et", "est", "edt"),
    "America/Chicago": ("central", "ct", "cdt"),
    "America/Denver": ("mountain", "mt", "mdt"),
    "America/Los_Angeles": ("pacific", "pt", "pst", "pdt"),
}


@cache
def _zones_by_spelling() -> dict[str, str]:
    everyday = {spelling: zone for zone, spellings in _EVERYDAY_NAMES.items() for spelling in spellings}
    return {zone.lower(): zone for zone in available_timezones()} | everyday


def zone_named(text: str) -> str:
    zone = _zones_by_spelling().get(text.strip().lower().replace(" ", "_"))
    if zone is None:
        raise InputError(f"{text[:40]!r} is not a time zone: write it as in America/New_York")
    return zone


@cache
def _clock(zone: str) -> tuple[timedelta | None, ...]:
    """Equal for zones whose clocks agree in winter and in summer."""
    year = datetime.now(UTC).year
    return tuple(ZoneInfo(zone).utcoffset(datetime(year, month, 15)) for month in (1, 7))


@cache
def _one_of(zones: tuple[str, ...], default: str | None) -> str | None:
    clocks = {_clock(zone) for zone in zones if zone != "Etc/Unknown"}
    if default and (not clocks or _clock(default) in clocks):
        return default
    return zones[-1] if len(clocks) == 1 else None


def zone_of_number(number: PhoneNumber, default: str | None) -> str:
    """Where the number leaves several zones open, `default` counts only if it is one of them."""
    from phonenumbers.timezone import time_zones_for_geographical_number, time_zones_for_number

    # North American mobiles have area codes, which spares the slow question of what kind of number it is.
    zones_of = time_zones_for_geographical_number if number.country_code == 1 else time_zones_for_number
    zone = _one_of(tuple(zones_of(number)), default)
    if zone is None and not is_valid_number(number):
        zone = default
    if zone is None:
        raise InputError("its number does not tell its time zone: add a `timezone` column, or set the campaign's")
    return zone
