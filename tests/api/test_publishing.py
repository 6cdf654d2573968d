import asyncio

from sqlmodel import update

from tests.support.agent_documents import booker, greeter
from tests.support.programs import eventually
from tests.support.server import on_both_databases, running_server
from voiceflow.store.agents import RevisionRow

pytestmark = on_both_databases
NUMBER = "+15550100"


def codes(answer):
    return [finding["code"] for finding in answer.json["findings"] if finding["level"] == "error"]


async def republish(server, agent_id, document, **wishes):
    await server.put(f"/api/agents/{agent_id}", document)
    return await server.request("POST", f"/api/agents/{agent_id}/publish", wishes)


async def test_a_rollback_is_a_new_entry_and_leaves_the_draft_alone(server):
    agent_id = await server.publish(greeter("One."))
    path = f"/api/agents/{agent_id}"
    await republish(server, agent_id, greeter("Two."), note="second")
    await server.post(f"{path}/rollback", {"revision": 1})

    third, second, first = (await server.get(f"{path}/revisions"))["items"]
    assert (third["number"], third["restored_from"], third["hash"]) == (3, 1, first["hash"])
    assert (second["note"], second["author"]) == ("second", "Owner")
    agent = await server.get(path)
    assert (agent["draft"], agent["live_revision"], agent["unpublished_changes"]) == (greeter("Two."), 3, True)
    assert server.context.directory.serving(agent_id).agent.steps[0].say == "One."
    assert [change["step"] for change in (await server.get(f"{path}/diff"))["changes"]] == ["greet", "bye"]
    assert (await server.get(f"{path}/diff?from=1&to=3"))["changes"] == []
    assert (await server.request("POST", f"{path}/rollback", {"revision": 10**12})).status == 404


async def test_a_rollback_is_refused_when_what_it_needs_is_gone(server):
    await server.patch("/api/workspace", {"timezone": "Asia/Kolkata"})
    timed = greeter()
    timed["steps"][0]["paths"].insert(
        0, {"type": "rule", "to": "bye", "rules": [{"field": "_hour", "op": "gt", "value": 9}]}
    )
    agent_id = await server.publish(timed)
    await republish(server, agent_id, greeter())
    await server.patch("/api/workspace", {"timezone": None})
    assert codes(await server.request("POST", f"/api/agents/{agent_id}/rollback", {"revision": 1})) == [
        "time_zone_missing"
    ]
    assert server.context.directory.serving(agent_id).revision == 2


async def test_a_revision_records_what_was_lifted_and_by_whom(server):
    agent_id = (await server.post("/api/agents", greeter()))["id"]
    unsafe = booker(url="http://example.com/slots")
    assert codes(await republish(server, agent_id, unsafe)) == ["unsafe_http"]
    assert codes(await server.request("GET", f"/api/agents/{agent_id}/publish-check")) == ["unsafe_http"]
    key = await server.key_for("operator")
    revision = await server.post(f"/api/agents/{agent_id}/publish", {"allow_unsafe_http": True}, key=key)
    assert (revision["number"], revision["lifted"], revision["author"]) == (1, ["unsafe_http"], "operator key")


async def test_publishes_on_two_nodes_at_once_get_numbers_of_their_own(server, settings):
    agent_id = await server.publish(greeter(), number=NUMBER)
    async with running_server(settings) as other:
        revisions = await asyncio.gather(
            *(node.post(f"/api/agents/{agent_id}/publish") for node in [server, other] * 4)
        )
        assert sorted(revision["number"] for revision in revisions) == list(range(2, 10))
        await server.post(f"/api/agents/{agent_id}/publish")
        await eventually(lambda: other.context.directory.answering(NUMBER).revision == 10)


async def test_pause_unpublish_and_the_master_switch_each_take_an_agent_off_its_number(server):
    agent_id = await server.publish(greeter(), number=NUMBER)
    path, directory = f"/api/agents/{agent_id}", server.context.directory

    assert (await server.post(f"{path}/pause"))["status"] == "paused"
    await server.post(f"{path}/publish")
    assert directory.answering(NUMBER) is None
    await server.post(f"{path}/resume")
    assert directory.answering(NUMBER).revision == 2

    await server.patch("/api/workspace", {"agents_enabled": False})
    assert directory.answering(NUMBER) is None
    await server.patch("/api/workspace", {"agents_enabled": True})
    assert directory.answering(NUMBER).revision == 2

    assert (await server.post(f"{path}/unpublish"))["live_revision"] is None
    assert directory.answering(NUMBER) is None
    assert (await server.request("POST", f"{path}/resume")).status == 409
    assert (await server.post(f"{path}/publish"))["number"] == 3


async def test_one_agent_answers_a_number_at_a_time(server):
    first = await server.publish(greeter(), number=NUMBER)
    second = await server.publish(greeter(), number="+1 (555) 0100")
    assert server.context.directory.answering(NUMBER).id == second
    assert (await server.get(f"/api/agents/{first}"))["numbers"] == []
    assert (await server.request("PUT", "/api/numbers/5550100", {"agent_id": first})).status == 422
    await server.delete(f"/api/numbers/{NUMBER}")
    assert server.context.directory.answering(NUMBER) is None


async def test_a_revision_that_fails_its_hash_is_never_served_and_health_says_so(server, settings):
    agent_id = await server.publish(greeter(), number=NUMBER)
    async with server.context.database.write() as session:
        await session.exec(update(RevisionRow).values(document=greeter("Tampered.")))
    async with running_server(settings) as restarted:
        assert restarted.context.directory.answering(NUMBER) is None
        assert (await restarted.request("POST", f"/api/agents/{agent_id}/rollback", {"revision": 1})).status == 409
        health = await restarted.get("/api/health")
        [revisions] = [item for item in health["checks"] if item["name"] == "revisions"]
        assert (health["status"], revisions["status"]) == ("needs_attention", "needs_attention")
        await restarted.post(f"/api/agents/{agent_id}/publish")
        assert restarted.context.directory.answering(NUMBER).agent.steps[0].say == "Hello."


async def test_the_audit_log_says_who_did_what(server):
    key = await server.key_for("operator")
    path = f"/api/agents/{(await server.post('/api/agents', greeter(), key=key))['id']}"
    await server.put(path, greeter("Two."), key=key)
    for action, body in [("publish", {}), ("rollback", {"revision": 1}), ("unpublish", {})]:
        await server.post(f"{path}/{action}", body, key=key)
    await server.delete(path, key=key)
    entries = (await server.get("/api/audit?action=agent"))["items"]
    actions = ["deleted", "unpublished", "rolled_back", "published", "saved", "created"]
    assert [(entry["action"], entry["actor"]) for entry in entries] == [(f"agent.{a}", "operator key") for a in actions]
