import pytest
from standardwebhooks import Webhook

from tests.support.programs import eventually
from tests.support.server import running_server

OUTCOMES = ("approved", "rejected", "expired")


@pytest.fixture
def ask(server, backend):
    async def ask(timeout_seconds=60, **options):
        step = {"id": "ask", "type": "approval", "instructions": "Refund {amount}?", "timeout_seconds": timeout_seconds}
        document = {
            "name": "Refunds",
            "variables": {"amount": {"default": "a lot"}},
            "webhook": {"url": backend.url},
            "first_step": "ask",
            "steps": [
                step | {"paths": [{"type": "outcome", "outcome": outcome, "to": outcome} for outcome in OUTCOMES]},
                *({"id": outcome, "type": "line", "say": "Goodbye.", "tool": "hang_up"} for outcome in OUTCOMES),
            ],
        }
        return await server.post("/api/chats", {"agent_id": await server.publish(document), **options})

    return ask


async def listed(server, status):
    async def probe():
        return (await server.get(f"/api/approvals?status={status}"))["items"]

    return await eventually(probe)


async def finished(server, chat):
    async def probe():
        record = await server.get(f"/api/calls/{chat['id']}")
        return record["ended_at"] and record

    return await eventually(probe)


@pytest.mark.parametrize(
    ("database_kind", "action", "outcome"), [("sqlite", "approve", "approved"), ("postgresql", "reject", "rejected")]
)
async def test_the_first_answer_at_any_node_moves_the_call(server, node_settings, backend, ask, action, outcome):
    chat = await ask()
    [request] = await listed(server, "pending")
    [notice] = await eventually(lambda: backend.received)
    payload = Webhook(server.context.secrets.webhook_secret).verify(notice.body, dict(notice.headers))
    assert (payload["type"], payload["id"], payload["question"]) == (
        "approval.requested",
        request["id"],
        "Refund a lot?",
    )
    async with running_server(node_settings) as other:
        await other.post(f"/api/approvals/{request['id']}/{action}", key=await other.key_for("operator"))
        record = await finished(server, chat)
    assert record["step_path"] == ["ask", outcome]
    assert record["approvals"] == [{"step": "ask", "outcome": outcome, "simulated": False, "by": "operator key"}]
    assert (await server.request("POST", f"/api/approvals/{request['id']}/approve")).status == 409


async def test_an_unanswered_request_expires(server, ask):
    assert (await finished(server, await ask(timeout_seconds=0.3)))["step_path"] == ["ask", "expired"]
    assert len(await listed(server, "expired")) == 1


async def test_a_request_leaves_the_inbox_when_its_call_ends(server, ask):
    chat = await ask()
    await listed(server, "pending")
    await server.post(f"/api/calls/{chat['id']}/hangup")
    assert len(await listed(server, "canceled")) == 1


async def test_a_test_is_settled_at_once_or_stops_and_nobody_is_asked(server, backend, ask):
    settled, stopped = await ask(draft=True, approval_outcome="rejected"), await ask(draft=True)
    assert (settled["step"], stopped["step"], stopped["ended"]) == ("rejected", "ask", False)
    assert (await finished(server, settled))["approvals"][0]["simulated"]
    assert ((await server.get("/api/approvals"))["items"], backend.received) == ([], [])


async def test_a_live_chat_cannot_approve_itself(server, ask):
    assert (await ask(approval_outcome="approved"))["step"] == "ask"
    assert len(await listed(server, "pending")) == 1
