"""When a contact may be rung, by their own clock."""

from datetime import UTC, datetime, time, timedelta
from typing import Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, model_validator

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


class CallingHours(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    start: str = Field("09:00", pattern=r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$")
    end: str = Field("20:00", pattern=r"^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$")
    days: list[Weekday] = Field(list(WEEKDAYS), min_length=1)

    @model_validator(mode="after")
    def _opens(self) -> Self:
        if _since_midnight(self.start) >= _since_midnight(self.end):
            raise ValueError("calling hours must start before they end, on the same day")
        return self

    def next_open(self, moment: datetime, zone: str) -> datetime:
        """`moment` itself, if it is within the hours."""
        clock = ZoneInfo(zone)
        day = moment.astimezone(clock).date()
        while True:
            midnight = datetime.combine(day, time(), clock)
            opens, closes = ((midnight + _since_midnight(edge)).astimezone(UTC) for edge in (self.start, self.end))
            if WEEKDAYS[day.weekday()] in self.days and max(moment, opens) < closes:
                return max(moment, opens)
            day += timedelta(days=1)


def _since_midnight(text: str) -> timedelta:
    hours, minutes = map(int, text.split(":"))
    return timedelta(hours=hours, minutes=minutes)
