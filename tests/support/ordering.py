"""An agent that needs no model, and ways to run it without a server."""

from contextlib import asynccontextmanager

from tests.support.live import key
from tests.support.server import IsolatedSettings
from voiceflow.evals.stage import file_stage
from voiceflow.flow.model import Agent


def order_line(url="https://example.com/orders", **changes):
    """Key 1 orders, 2 asks for a refund, 0 for the desk. Big debtors go straight to the desk."""

    def outcome(name, to):
        return {"type": "outcome", "outcome": name, "to": to}

    in_debt = {"type": "rule", "to": "desk", "rules": [{"field": "recipient_data.balance", "op": "gt", "value": 500}]}
    closed = {"type": "event", "event": "closed", "to": "sorry"}
    return {
        "name": "Order line",
        "variables": {"balance": {"type": "number", "default": 0}},
        "call": {"timezone": "America/New_York"},
        "tools": [
            {"name": "order", "type": "http", "method": "POST", "url": url, "body": {"owes": "{balance}"}},
            {"name": "desk", "type": "transfer", "number": "+15555550123"},
        ],
        "first_step": "menu",
        "steps": [
            {
                "id": "menu",
                "type": "line",
                "say": "It is {_weekday}. Press a key.",
                "paths": [key("1", "route"), key("2", "refund"), key("0", "desk"), closed],
            },
            {"id": "route", "type": "branch", "paths": [in_debt, {"type": "always", "to": "order"}]},
            {
                "id": "order",
                "type": "action",
                "tool": "order",
                "save_as": "placed",
                "paths": [outcome("ok", "done"), outcome("unknown", "desk"), {"type": "always", "to": "sorry"}],
            },
            {
                "id": "refund",
                "type": "approval",
                "paths": [outcome("approved", "done"), outcome("rejected", "sorry"), outcome("expired", "sorry")],
            },
            {"id": "desk", "type": "action", "tool": "desk", "paths": [{"type": "always", "to": "sorry"}]},
            {"id": "done", "type": "line", "say": "All done.", "tool": "hang_up"},
            {"id": "sorry", "type": "line", "say": "Sorry.", "tool": "hang_up"},
        ],
        **changes,
    }


def step_of(document, step_id):
    return next(step for step in document["steps"] if step["id"] == step_id)


@asynccontextmanager
async def staged(document, **settings):
    async with file_stage(Agent.model_validate(document), IsolatedSettings(**settings)) as stage:
        yield stage


async def chat(server, agent_id, *messages, hang_up=False, **opening):
    """Each message is keys to press, or a body. Returns the chat's ID."""
    call_id = (await server.post("/api/chats", {"agent_id": agent_id, **opening}))["id"]
    for message in messages:
        await server.post(
            f"/api/chats/{call_id}/messages", {"digits": message} if isinstance(message, str) else message
        )
    if hang_up:
        await server.post(f"/api/calls/{call_id}/hangup")
    return call_id
