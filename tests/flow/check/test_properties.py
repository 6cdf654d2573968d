import json
import random
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.checking import SOUND, agent, found
from tests.support.spoiling import json_values, spoiled
from tests.support.talk import ai, always, event, outcome, rule
from voiceflow.engine import inputs
from voiceflow.engine.conversation import Conversation
from voiceflow.engine.effects import AskApproval, Decide, Reply, RunTool, Say
from voiceflow.engine.record import CallRecord
from voiceflow.engine.requests import Decision, ToolRequest
from voiceflow.engine.scope import Workspace
from voiceflow.flow.check import Publish, has_errors
from voiceflow.flow.model import Agent

TOOLS = [
    {"name": "read", "type": "http", "url": "https://example.com/{n}", "keep": {"n": "n"}},
    {"name": "write", "type": "http", "method": "POST", "parameters": [{"name": "n", "type": "number"}]},
    {"name": "confirmed", "type": "sms", "confirm": True, "parameters": [{"name": "day", "type": "date"}]},
    {"name": "desk", "type": "transfer", "number": "+15555550123"},
    {"name": "keys", "type": "send_digits", "digits": "1"},
]
TOOL_NAMES = [tool["name"] for tool in TOOLS]
MOST_EFFECTS_A_TURN = 150


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    json_values | spoiled(SOUND | {"anywhere": [event("e", "bye")], "scenarios": [{"name": "a", "mocks": {"b": []}}]})
)
def test_any_value_gets_findings_and_what_passes_is_an_agent(value):
    findings = found(value, previous=SOUND, covered_paths=())
    json.dumps([finding.to_json() for finding in found(value, publish=Publish())])
    if not has_errors(findings):
        assert Agent.model_validate(value).first_step


def random_path(chance, ids):
    to = chance.choice([*ids, *ids, "_back"])
    field = chance.choice(["n", "day", "_step_turns", "_silences", "_digits", "saved.n", "recipient_data.v"])
    collect = chance.sample([{"name": "n", "type": "number"}, {"name": "day", "type": "date"}], chance.randint(0, 2))
    return chance.choice(
        [
            rule(to, field, chance.choice(["eq", "gt", "lt", "contains"]), chance.choice([1, "{n}", "soon"])),
            rule(to, field, chance.choice(["filled", "empty"])),
            ai(to, *collect, name=f"p{chance.getrandbits(32)}", urgent=chance.random() < 0.2),
            always(to),
            event(chance.choice("ef"), to),
            outcome(chance.choice(["ok", "failed", "unknown", "declined", "approved", "expired"]), to),
        ]
    )


def random_step(chance, step_id, ids):
    kind = chance.choice(["reply", "reply", "line", "line", "branch", "action", "approval"])
    paths = [random_path(chance, ids) for _ in range(chance.randint(0, 3))]
    if kind not in ("reply", "line"):
        paths = [path for path in paths if path["type"] != "event" or kind != "branch"] + [always(chance.choice(ids))]
    options = {
        "wait": False,
        "skip_if_answered": True,
        "on_stay": "reply",
        "min_confidence": 0.6,
        "save_as": "saved",
        "tools": chance.sample(TOOL_NAMES, 2),
    }
    step = {"id": step_id, "type": kind, "paths": paths} | dict(
        chance.sample(list(options.items()), chance.randint(0, 2))
    )
    if kind == "action" or chance.random() < 0.4:
        step["tool"] = chance.choice([*TOOL_NAMES, "hang_up", "hang_up"])
    return step | ({} if kind == "branch" else {"say": chance.choice(["", "On {day}, {n} {saved.n}."])})


def sound_agent(chance):
    while True:
        ids = list("abcdef"[: chance.randint(1, 6)])
        document = agent(
            *(random_step(chance, step_id, ids) for step_id in ids),
            tools=TOOLS,
            welcome=chance.choice(["", "Hello."]),
            anywhere=[random_path(chance, ids) for _ in range(chance.randint(0, 2))],
            call={"failure_step": chance.choice([None, *ids]), "talk_over_closing": chance.random() < 0.3},
        )
        if not has_errors(found(document)):
            return Agent.model_validate(document)


def answers_to(chance, effect):
    values = {"n": chance.choice([1, "x", None]), "day": chance.choice(["2027-02-01", 5])}
    match effect:
        case Say():
            return [inputs.Played(effect.id, effect.text, interrupted=chance.random() < 0.1)]
        case Decide() | Reply() if chance.random() < 0.15:
            return [inputs.ModelFailed(effect.id, "it broke"), inputs.Played(effect.id, "")]
        case Decide():
            choice = chance.choice(["stay", "unoffered", *(option.name for option in effect.request.options * 3)])
            return [
                inputs.Decided(effect.id, Decision(choice=choice, values=values, confidence=chance.random(), model="m"))
            ]
        case Reply() if chance.random() < 0.2:
            return [inputs.NoReplyModel(effect.id)]
        case Reply():
            requests = (ToolRequest(chance.choice(TOOL_NAMES), values),) * (chance.random() < 0.4)
            return [inputs.Replied(effect.id, "Well.", requests), inputs.Played(effect.id, "Well.")]
        case RunTool():
            result = inputs.ToolResult(
                status=chance.choice(["ok", "failed", "unknown"]), result=chance.choice([None, values])
            )
            return [inputs.ToolEnded(effect.id, result)]
        case AskApproval():
            return [inputs.ApprovalEnded(effect.id, chance.choice(["approved", "rejected", "expired"]))]
    return []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, 2**32))
def test_any_agent_that_passes_runs_any_call_and_ends_by_its_limits(seed):
    chance = random.Random(seed)
    record = CallRecord(id="c", started_at=datetime(2027, 1, 5, tzinfo=UTC), channel="phone")
    conversation = Conversation(sound_agent(chance), record, Workspace(fallback_number=chance.choice([None, "+1555"])))

    def settle(happened, now_ms):
        due = [happened]
        for _ in range(MOST_EFFECTS_A_TURN):
            effects = conversation.handle(due.pop(0), now_ms)
            due += [answer for effect in effects for answer in answers_to(chance, effect)]
            if not due:
                assert conversation.ended or conversation.listening
                return
        raise AssertionError("the turn never ends")

    settle(inputs.Started(), 0)
    turns = [inputs.CallerSaid(text) for text in ("yes", "no", "What is it?")] + [inputs.CallerSaid(digits="1")]
    events = [inputs.EventArrived("e", {"n": [1]}), inputs.EventArrived("f", caller_speaking=True)]
    for second in range(20):
        settle(chance.choice([*turns, *events, inputs.Silence(10)]), second * 1000)
    for second in range(20, 30):
        settle(inputs.Silence(10), second * 1000)
    assert conversation.ended
    assert record.end_reason
    assert set(record.step_path) <= set(conversation.agent.step_by_id)
