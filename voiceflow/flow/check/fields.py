"""What is known of the values that a rule's field can take."""

from typing import NamedTuple

from voiceflow.flow.model import Agent

VARIABLE_PREFIX = "recipient_data."


class Domain(NamedTuple):
    type: str | None = None
    members: tuple[str, ...] = ()
    """The only values, if they can be listed."""
    whole_numbers: range | None = None
    always_set: bool = False


def _counts(start: int, end: int = 10**18) -> Domain:
    return Domain("number", whole_numbers=range(start, end + 1), always_set=True)


_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CLOCK_FIELDS = {
    "_hour": _counts(0, 23),
    "_minute": _counts(0, 59),
    "_weekday": Domain("text", _WEEKDAYS, always_set=True),
    "_day": _counts(1, 31),
    "_month": _counts(1, 12),
    "_year": _counts(1),
    "_date": Domain("date", always_set=True),
}
BUILT_IN_FIELDS = {
    **CLOCK_FIELDS,
    **dict.fromkeys(("_step_turns", "_total_turns", "_silences"), _counts(0)),
    **dict.fromkeys(("detected_language", "_from", "_to", "_call_id", "_digits", "_last_event"), Domain()),
}


def domains_of(agent: Agent) -> dict[str, Domain]:
    """A name that is collected in two different ways could hold anything."""
    domains = {VARIABLE_PREFIX + name: Domain(held.type) for name, held in agent.variables.items()}
    for path in agent.all_paths:
        for field in path.collect:
            domain = Domain(field.type, field.allowed)
            domains[field.name] = domain if domains.get(field.name, domain) == domain else Domain()
    return domains | {name: Domain() for tool in agent.tools for name in tool.keep} | BUILT_IN_FIELDS


def root_of(name: str) -> str:
    """The value that a dotted name reaches into."""
    return name.partition(".")[0]
