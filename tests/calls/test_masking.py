import json
from datetime import UTC, datetime

import pytest

from voiceflow.calls.masking import Mask
from voiceflow.engine.record import CallRecord, DecisionEntry, InputEntry, ToolCallEntry, TranscriptEntry
from voiceflow.engine.record_json import record_to_json
from voiceflow.flow.model import Agent

AT = datetime(2027, 1, 5, tzinfo=UTC)


class Call:
    """Asks for `secret` on the step `ask`."""

    def __init__(self, field_type):
        path = {"type": "ai", "to": "next", "collect": [{"name": "secret", "type": field_type, "sensitive": True}]}
        steps = [{"id": "ask", "type": "line", "paths": [path]}, {"id": "next", "type": "line"}]
        self.mask = Mask.of(Agent.model_validate({"name": "Bank", "first_step": "ask", "steps": steps}))
        self.record = CallRecord(id="call", started_at=AT, ended_at=AT)

    def say(self, role, text, step="ask", collects=None):
        self.record.transcript.append(TranscriptEntry(role=role, text=text, step=step, at_ms=0))
        if role == "caller":
            self.record.inputs.append(InputEntry(kind="say", text=text, at_ms=0))
        if collects is not None:
            self.record.collected_fields["secret"] = collects
        self.mask.observe(self.record)

    def shown(self):
        return self.mask.applied_to(record_to_json(self.record))

    def texts(self):
        return [entry["text"] for entry in self.shown()["transcript"]]


@pytest.mark.parametrize(
    ("field_type", "value", "form"),
    [
        ("text", "4111111111111111", "4111 1111-1111 1111"),
        ("text", "90417", "nine oh four one seven"),
        ("text", "Swordfish", "s-w-o-r-d-f-i-s-h"),
        ("number", 4200, "four thousand two hundred"),
        ("number", 4200, "4,200"),
        ("phone", "+14155550123", "4 1 5, 5 5 5, 0 1 2 3"),
        ("phone", "+14155550123", "four one five triple five zero one two three"),
        ("date", "1980-05-03", "Saturday, May 3, 1980"),
        ("date", "1980-05-03", "third of May nineteen eighty"),
        ("date", "1980-05-03", "05/03/1980"),
        ("email", "ada@example.com", "ada at example dot com"),
    ],
)
def test_a_value_is_hidden_however_it_is_said_and_the_rest_stays(field_type, value, form):
    call = Call(field_type)
    call.say("caller", f"It is {form} thanks", collects=value)
    call.say("agent", f"I have {form} for your 2 accounts", step="next")
    assert call.texts() == ["It is [masked] thanks", "I have [masked] for your 2 accounts"]
    assert form not in json.dumps(call.shown())


def test_an_answer_in_which_the_value_cannot_be_found_is_hidden_whole():
    call = Call("number")
    call.say("caller", "cuatro dos")
    call.say("agent", "Sorry?")
    call.say("caller", "by the way, cuarenta y dos", step="next", collects=42)
    call.say("caller", "See you at 5", step="next")
    assert call.texts() == ["[masked]", "Sorry?", "[masked]", "See you at 5"]


def test_a_value_that_was_replaced_stays_hidden():
    call = Call("text")
    call.say("caller", "marlin", collects="marlin")
    call.say("agent", "So it is marlin", step="next")
    call.say("caller", "No, tuna", step="next", collects="tuna")
    assert call.texts() == ["[masked]", "So it is [masked]", "No, [masked]"]


def test_reasoning_and_tool_records_hide_it_too():
    call = Call("text")
    call.say("caller", "blue whale & co", collects="blue whale & co")
    call.record.decisions.append(
        DecisionEntry(
            from_step="ask",
            to_step="next",
            changed_step=True,
            reasoning="Gave Blue Whale & Co.",
            turn=1,
            decided_by="ai",
        )
    )
    request = {"url": "https://example.com/?word=blue+whale+%26+co", "body": {"secret": "x", "day": "Friday"}}
    call.record.tool_calls.append(ToolCallEntry(name="t", step="next", status="ok", request=request))
    shown = call.shown()
    assert "whale" not in json.dumps(shown).lower()
    assert shown["tool_calls"][0]["request"]["body"] == {"secret": "[masked]", "day": "Friday"}
