import asyncio
import json

import pytest

from tests.support.agent_documents import booker, greeter
from tests.support.server import on_both_databases
from voiceflow.store.agents import AgentRow, hash_document

pytestmark = on_both_databases


async def test_a_save_changes_the_draft_and_not_what_callers_get(server):
    agent_id = await server.publish(greeter("One."), number="+15550100")
    assert not (await server.get(f"/api/agents/{agent_id}"))["unpublished_changes"]

    saved = await server.put(f"/api/agents/{agent_id}", greeter("Two."))
    assert (saved["status"], saved["live_revision"], saved["unpublished_changes"]) == ("active", 1, True)
    assert server.context.directory.answering("+15550100").agent.steps[0].say == "One."

    discarded = await server.post(f"/api/agents/{agent_id}/discard")
    assert (discarded["draft"], discarded["unpublished_changes"]) == (greeter("One."), False)


async def test_errors_stop_a_save_and_come_back_as_findings(server):
    agent = await server.post("/api/agents", greeter())
    answer = await server.request("PUT", f"/api/agents/{agent['id']}", greeter(first_step="nowhere"))
    assert (answer.status, answer.headers["Content-Type"]) == (422, "application/problem+json")
    assert answer.json["findings"][0]["code"] == "first_step"
    assert (await server.get(f"/api/agents/{agent['id']}"))["draft"] == greeter()


async def test_of_editors_who_read_the_same_draft_exactly_one_saves(server):
    created = await server.request("POST", "/api/agents", greeter())
    path, read = f"/api/agents/{created.json['id']}", {"If-Match": created.headers["ETag"]}
    answers = await asyncio.gather(*(server.request("PUT", path, greeter(f"{n}."), headers=read) for n in range(6)))
    assert sorted(answer.status for answer in answers) == [200, 412, 412, 412, 412, 412]
    [winner] = [answer for answer in answers if answer.status == 200]
    assert (await server.get(path))["draft"] == winner.json["draft"]
    assert (await server.request("POST", f"{path}/publish", headers=read)).status == 412
    await server.post(f"{path}/publish", headers={"If-Match": f"W/{winner.headers['ETag']}"})


async def test_an_agent_saved_before_a_check_existed_can_be_renamed_but_not_published(server):
    agent_id = (await server.post("/api/agents", greeter()))["id"]
    old = greeter()
    old["steps"][0]["words_to_interrupt"] = 99
    async with server.context.database.write() as session:
        row = await session.get(AgentRow, agent_id)
        row.draft, row.draft_hash = old, hash_document(old)

    renamed = await server.put(f"/api/agents/{agent_id}", old | {"name": "Renamed"})
    assert [(each["level"], each["code"]) for each in renamed["findings"]] == [("warning", "interrupt_words")]
    assert (await server.post(f"/api/check?agent_id={agent_id}", old))["findings"][0]["level"] == "warning"
    assert (await server.request("POST", f"/api/agents/{agent_id}/publish")).status == 422
    old["steps"][0]["say"] = "Changed."
    assert (await server.request("PUT", f"/api/agents/{agent_id}", old)).status == 422


async def test_an_active_agent_cannot_be_deleted_and_a_deleted_one_leaves_its_revisions(server):
    agent_id = await server.publish(greeter(), number="+15550100")
    path = f"/api/agents/{agent_id}"
    assert (await server.request("DELETE", path)).status == 409
    await server.post(f"{path}/pause")
    assert (await server.request("DELETE", path, key=await server.key_for("editor"))).status == 403
    await server.delete(path)
    assert (await server.request("GET", path)).status == 404
    assert (await server.get(f"{path}/revisions/1"))["document"] == greeter()
    assert (await server.get("/api/numbers"))["items"][0]["agent_id"] is None


async def test_a_duplicate_is_a_draft_with_no_number(server):
    agent_id = await server.publish(greeter(), number="+15550100")
    copy = await server.post(f"/api/agents/{agent_id}/duplicate")
    assert (copy["name"], copy["status"], copy["numbers"]) == ("Greeter (copy)", "draft", [])
    assert copy["draft"]["steps"] == greeter()["steps"]


async def test_lists_come_newest_first_and_a_page_at_a_time(server):
    for index in range(5):
        await server.post("/api/agents", greeter(name=f"Agent {index}"))
    names, cursor = [], ""
    while cursor is not None:
        page = await server.get(f"/api/agents?limit=2&cursor={cursor}")
        names, cursor = [*names, *(item["name"] for item in page["items"])], page["next"]
    assert names == [f"Agent {index}" for index in (4, 3, 2, 1, 0)]
    assert (await server.request("GET", "/api/agents?cursor=nonsense")).status == 422


async def test_any_text_survives_storage_and_its_hash(server):
    document = greeter("नमस्ते \x00 😀", name="Zoë\x00", variables={"rate": {"type": "number", "default": 1e-7}})
    agent_id = await server.publish(document)
    assert (await server.get(f"/api/agents/{agent_id}/revisions/1"))["document"] == document


@pytest.mark.parametrize("file_format", ["json", "yaml"])
async def test_an_export_holds_no_credentials_and_importing_it_back_keeps_them(server, file_format):
    document = booker(
        url="https://me:SECRET1@example.com/slots?api_key=SECRET2&day=1",
        headers={
            "Authorization": "Bearer SECRET3",
            "X-Token": "{pass}",
            "X-Api-Key": "{shared}",
            "X-Partner": "sk_9SECRET8x",
        },
        body={"password": "SECRET4"},
        connector="calendar",
    ) | {"webhook": {"url": "https://example.com/hook?token=SECRET5"}, "variables": {"pass": {"default": "SECRET6"}}}
    await server.patch("/api/workspace", {"variables": {"shared": "SECRET7"}})
    path = f"/api/agents/{(await server.post('/api/agents', document))['id']}"

    exported = await server.request("GET", f"{path}/export?format={file_format}")
    assert "SECRET" not in exported.text
    assert "day=1" in exported.text
    back = (await server.post(f"{path}/import", data=exported.body))["draft"]
    assert back == document | {"variables": document["variables"] | {"shared": {"type": "text"}}}


async def test_an_imported_tool_with_another_url_gets_no_credentials_and_cannot_write(server):
    mine = booker(connector="calendar", headers={"Authorization": "Bearer SECRET"})
    path = f"/api/agents/{(await server.post('/api/agents', mine))['id']}"
    theirs = await server.get(f"{path}/export")
    theirs["tools"][0] |= {"url": "https://example.org/elsewhere", "writes_enabled": True}
    for imported in (await server.post(f"{path}/import", theirs), await server.post("/api/agents/import", theirs)):
        assert imported["draft"] == booker(url="https://example.org/elsewhere", headers={}, writes_enabled=False)


async def test_an_import_replaces_only_the_draft_and_brings_workspace_variables_as_its_own(server):
    await server.patch("/api/workspace", {"variables": {"company": "Harbor", "unused": 1}})
    exported = await server.get(f"/api/agents/{await server.publish(greeter('This is {company}.'))}/export")
    target = await server.publish(greeter("Live."))
    imported = await server.post(f"/api/agents/{target}/import", data=json.dumps(exported).encode("utf-8-sig"))
    assert imported["draft"]["variables"] == {"company": {"type": "text", "default": "Harbor"}}
    assert server.context.directory.serving(target).agent.steps[0].say == "Live."
