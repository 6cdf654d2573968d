"""A small agent with no findings, and ways to spoil it."""

import copy
from datetime import date

from tests.support.talk import ai, always, outcome, rule
from voiceflow.flow.check import Context, check

TODAY = date(2027, 1, 5)
ABSENT = object()
SOUND = {
    "name": "Clinic",
    "languages": ["en", "es"],
    "variables": {"balance": {"type": "number", "default": 0}},
    "models": {"reply": {"provider": "openai", "model": "gpt-6-luna", "temperature": 0.5, "effort": "none"}},
    "call": {"timezone": "Europe/Paris"},
    "knowledge": {"library": "faq"},
    "tools": [
        {
            "name": "book",
            "type": "http",
            "method": "POST",
            "url": "https://example.com/slots",
            "connector": "diary",
            "parameters": [{"name": "day", "type": "date"}],
        }
    ],
    "first_step": "greet",
    "steps": [
        {
            "id": "greet",
            "type": "reply",
            "instructions": "Ask what they need.",
            "paths": [
                rule("sorry", "_hour", "gte", 18),
                ai("route", {"name": "day", "type": "date"}, when="The caller wants an appointment"),
                ai("sorry", when="The caller does not want an appointment"),
            ],
        },
        {"id": "route", "type": "branch", "paths": [rule("sorry", "recipient_data.balance", "gt", 5), always("act")]},
        {
            "id": "act",
            "type": "action",
            "tool": "book",
            "paths": [outcome("ok", "bye"), outcome("unknown", "sorry"), always("sorry")],
        },
        {"id": "bye", "type": "line", "say": {"en": "See you {day}.", "es": "Hasta {day}."}, "tool": "hang_up"},
        {"id": "sorry", "type": "line", "say": "Sorry.", "tool": "hang_up"},
    ],
}


def changed(changes, document=SOUND):
    """Each key is a dotted place. An index past the end appends."""
    document = copy.deepcopy(document)
    for place, value in changes.items():
        *way, last = (int(key) if key.isdigit() else key for key in place.split("."))
        holder = document
        for key in way:
            holder = holder[key]
        if value is ABSENT:
            del holder[last]
        elif isinstance(holder, list):
            holder[last : last + 1] = [value]
        else:
            holder[last] = value
    return document


def agent(*steps, **settings):
    return {"name": "Test", "first_step": steps[0]["id"], "steps": list(steps), **settings}


def found(document, code=None, *, previous=None, **context):
    findings = check(document, Context(**{"today": TODAY} | context), previous=previous)
    return [finding for finding in findings if code in (None, finding.code)]


def place(finding):
    return "/".join(str(part) for part in (finding.setting, finding.step, finding.path) if part is not None)
