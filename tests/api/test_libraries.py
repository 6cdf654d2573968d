import io
from datetime import timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from sqlmodel import update

from tests.support.server import on_both_databases, running_server
from voiceflow.jobs.web_pages import resync_due
from voiceflow.providers.local import embeddings
from voiceflow.store.libraries import DocumentRow
from voiceflow.store.rows import now

FAQ = "/api/libraries/faq"
PARKING = {"title": "Parking", "text": "There is free parking behind the building."}


def agent_reading_faq(**more):
    steps = [{"id": "ask", "type": "line", "say": "How can I help?", "on_stay": "reply"}]
    return {"name": "Desk", "first_step": "ask", "steps": steps, "knowledge": {"library": "faq"}, **more}


async def answers(server, question="Where can I leave my car?"):
    return [passage["text"] for passage in (await server.post(f"{FAQ}/search", {"question": question}))["passages"]]


@pytest.fixture
async def faq(server):
    await server.post("/api/libraries", {"name": "faq"})
    return await server.post(f"{FAQ}/documents", PARKING)


@pytest.fixture
async def site():
    async def page(request):
        return web.Response(
            text=f"<title>Shop</title><p>{server.words}</p>", content_type="text/html", status=server.status
        )

    app = web.Application()
    app.router.add_get("/{page}", page)
    async with TestServer(app) as server:
        server.words, server.status = "Parking costs two dollars.", 200
        yield server


async def test_trying_a_question_shows_what_would_be_read(server, faq):
    assert await answers(server) == [PARKING["text"]]
    nothing = await server.post(f"{FAQ}/search", {"question": "Who is the president?"})
    assert nothing == {"passages": [], "too_little_knowledge": True, "searched": 1, "keyword_only": 0}


@on_both_databases
async def test_a_change_applies_at_once_on_another_node(server, settings, faq):
    async with running_server(settings) as other:
        assert await answers(other) == [PARKING["text"]]
        await server.put(f"{FAQ}/documents/{faq['id']}", {"title": "Parking", "text": "The car park is closed."})
        assert await answers(other) == ["The car park is closed."]
        await server.delete(f"{FAQ}/documents/{faq['id']}")
        assert await answers(other) == []


async def test_another_node_does_not_embed_a_document_again(server, settings, faq, monkeypatch):
    await answers(server)
    embed, embedded = embeddings.embed, []
    monkeypatch.setattr(embeddings, "embed", lambda texts: embedded.extend(texts) or embed(texts))
    async with running_server(settings) as other:
        assert await answers(other, "Where can I leave my car?") == [PARKING["text"]]
    assert embedded == ["Where can I leave my car?"]


async def test_a_file_replaces_the_document_of_its_title(server, faq):
    await server.post(f"{FAQ}/files?filename=Parking.md", data=b"# Cars\nPark on the **roof**.")
    (document,) = (await server.get(f"{FAQ}/documents"))["items"]
    assert (document["id"], document["kind"]) == (faq["id"], "file")
    assert await answers(server) == ["Park on the roof."]


async def test_a_file_past_the_limit_is_refused(server, faq):
    answer = await server.request("POST", f"{FAQ}/files?filename=a.txt", data=io.BytesIO(b"a" * (20 * 2**20 + 1)))
    assert answer.status == 413 and "20 MB" in answer.json["detail"]


async def test_a_private_address_is_not_fetched(server, faq, site):
    answer = await server.request("POST", f"{FAQ}/pages", {"url": str(site.make_url("/a"))})
    assert answer.status == 422 and "VOICEFLOW_ALLOW_HOSTS" in answer.json["detail"]


async def test_a_page_is_fetched_again_when_due_and_a_failure_keeps_its_text(settings, site):
    async with running_server(settings, allow_hosts=("127.0.0.1",)) as server:
        await server.post("/api/libraries", {"name": "faq"})
        page = await server.post(f"{FAQ}/pages", {"url": str(site.make_url("/a"))})
        site.words = "Parking is free now."
        await resync_due(server.context)
        assert await answers(server, "Is there parking?") == ["Parking costs two dollars."]
        async with server.context.database.write() as session:
            await session.exec(update(DocumentRow).values(resync_at=now() - timedelta(seconds=1)))
        await resync_due(server.context)
        site.status = 500
        assert "500" in (await server.post(f"{FAQ}/documents/{page['id']}/resync"))["sync_error"]
        assert await answers(server, "Is there parking?") == ["Parking is free now."]


async def test_two_pages_with_one_title_are_both_kept(settings, site):
    async with running_server(settings, allow_hosts=("127.0.0.1",)) as server:
        await server.post("/api/libraries", {"name": "faq"})
        for path in ("/a", "/b"):
            await server.post(f"{FAQ}/pages", {"url": str(site.make_url(path))})
        assert (await server.get(FAQ))["documents"] == 2


async def test_what_callers_hear_is_an_operators_to_change(server, faq):
    editor = await server.key_for("editor")
    await server.post(f"{FAQ}/documents", PARKING, key=editor)
    await server.publish(agent_reading_faq())
    assert (await server.request("POST", f"{FAQ}/documents", PARKING, key=editor)).status == 403
    assert (await server.request("DELETE", FAQ)).status == 409
    assert (await server.get("/api/libraries"))["items"][0]["read_by"] == ["Desk"]


async def test_an_agent_whose_library_is_gone_cannot_be_published(server, faq):
    await server.delete(FAQ)
    agent = await server.post("/api/agents", agent_reading_faq())
    refusal = await server.request("POST", f"/api/agents/{agent['id']}/publish", {})
    assert "knowledge_library" in [finding["code"] for finding in refusal.json["findings"]]


@on_both_databases
async def test_a_librarys_text_travels_with_its_agent(server):
    libraries = {"faq": {"Parking": PARKING["text"]}}
    agent = await server.post("/api/agents", agent_reading_faq(libraries=libraries))
    assert await answers(server) == [PARKING["text"]]
    assert (await server.get(f"/api/agents/{agent['id']}/export"))["libraries"] == libraries


async def test_an_import_does_not_change_what_an_active_agent_reads(server, faq):
    agent_id = await server.publish(agent_reading_faq())
    await server.post(
        f"/api/agents/{agent_id}/import", agent_reading_faq(libraries={"faq": {"Parking": "No parking."}})
    )
    assert await answers(server) == [PARKING["text"]]


async def test_a_reply_quotes_its_source_or_says_that_it_does_not_know(server, faq):
    chat = await server.post("/api/chats", {"agent_id": await server.publish(agent_reading_faq())})
    known, unknown = [
        (await server.post(f"/api/chats/{chat['id']}/messages", {"text": text}))["messages"][0]
        for text in ("Is there parking?", "Who is the president?")
    ]
    assert PARKING["text"] in known["text"] and known["sources"][0]["title"] == "Parking"
    assert unknown["too_little_knowledge"] and not unknown["sources"]
