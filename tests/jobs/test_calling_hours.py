from datetime import datetime

import pytest

from voiceflow.jobs.campaigns.calling_hours import CallingHours


@pytest.mark.parametrize(
    ("hours", "moment", "opens"),
    [
        ({}, "2027-03-01T08:59-05:00", "2027-03-01T09:00-05:00"),
        ({}, "2027-03-01T19:59-05:00", "2027-03-01T19:59-05:00"),
        ({}, "2027-03-01T20:00-05:00", "2027-03-02T09:00-05:00"),
        ({}, "2027-03-13T21:00-05:00", "2027-03-14T09:00-04:00"),
        ({"days": ["monday"]}, "2027-03-01T21:00-05:00", "2027-03-08T09:00-05:00"),
        ({"start": "0:00", "end": "24:00"}, "2027-03-01T23:59:59-05:00", "2027-03-01T23:59:59-05:00"),
    ],
)
def test_the_hours_open_by_the_contacts_clock(hours, moment, opens):
    found = CallingHours(**hours).next_open(datetime.fromisoformat(moment), "America/New_York")
    assert found == datetime.fromisoformat(opens)


def test_hours_that_never_open_are_refused():
    with pytest.raises(ValueError, match="start before"):
        CallingHours(start="20:00", end="09:00")
