from datetime import date

from voiceflow.engine.requests import DecisionRequest, Message, Option
from voiceflow.flow.model import CollectedField

TUESDAY = date(2027, 1, 5)


def option(name, when, *fields, **more):
    """A field is a `CollectedField`, or "name" or "name:type"."""
    collect = tuple(
        CollectedField(**dict(zip(("name", "type"), field.split(":"), strict=False)))
        if isinstance(field, str)
        else field
        for field in fields
    )
    return Option(name, when, collect=collect, **more)


def request(options, *said, **more):
    """`said` alternates between the agent and the caller, and ends with the caller."""
    messages = tuple(Message(("agent", "caller")[index % 2], text) for index, text in enumerate(said))
    return DecisionRequest(step="step", options=tuple(options), messages=messages, today=TUESDAY, **more)
