import json

import pytest

from tests.support.agent_documents import greeter
from tests.support.postgres import Postgres
from tests.support.programs import eventually
from tests.support.server import running_server
from voiceflow.api import studio

MB = 1024 * 1024


async def chunks(count):
    for _ in range(count):
        yield b" " * 65536


async def test_a_bad_request_gets_a_problem_that_names_the_cause(server):
    many_steps = greeter(steps=[{"id": f"s{n}", "type": "line"} for n in range(5001)])
    for method, path, data, status, cause in [
        ("POST", "/api/keys", b"{", 400, "not JSON"),
        ("POST", "/api/keys", b"\xff", 400, "UTF-8"),
        ("POST", "/api/keys", b'{"name": "a", "role": "boss"}', 422, "role"),
        ("POST", "/api/keys", b'{"name": "a", "role": "viewer", "rol": 1}', 422, "rol"),
        ("POST", "/api/keys", b"[" * 65 + b"]" * 65, 422, "64"),
        ("POST", "/api/keys", b" " * (MB + 1), 413, "1 MB"),
        ("POST", "/api/keys", chunks(17), 413, "1 MB"),
        ("POST", "/api/check", chunks(321), 413, "20 MB"),
        ("POST", "/api/check", json.dumps(many_steps), 422, "5,000"),
        ("POST", "/api/agents", b"name: a\nname: b", 400, "line 2"),
        ("POST", "/api/agents", b"", 422, "not saved"),
        ("POST", "/api/agents/import", b"[1]", 422, ""),
        ("PATCH", "/api/workspace", b'{"timezone": "../etc"}', 422, "time zone"),
        ("PATCH", "/api/workspace", b'{"variables": {"_hour": 1}}', 422, "reserved"),
        ("GET", "/api/agents?limit=0", None, 422, "limit"),
        ("GET", "/api/agents/%ff%00", None, 404, "no agent"),
        ("GET", "/api/nothing", None, 404, "no such route"),
        ("PUT", "/api/keys", None, 405, "Not Allowed"),
    ]:
        answer = await server.request(method, path, data=data)
        assert (answer.status, answer.headers["Content-Type"]) == (status, "application/problem+json"), path
        assert cause in answer.json["detail"]


async def test_an_agent_may_be_larger_than_other_requests(server):
    assert await server.post("/api/check", greeter(briefing="word " * MB)) == {"findings": []}


async def test_yaml_goes_to_json_and_back_with_its_texts_kept(server):
    document = await server.post("/api/convert/json", data="say: no\nat: 10:30\n")
    assert document == {"say": "no", "at": "10:30"}
    written = await server.request("POST", "/api/convert/yaml", document)
    assert await server.post("/api/convert/json", data=written.body) == document


async def test_every_example_is_described_and_can_be_published(server):
    examples = (await server.get("/api/examples"))["items"]
    assert examples
    for example in examples:
        assert example["description"]
        agent = await server.post("/api/agents", example["document"])
        await server.post(f"/api/agents/{agent['id']}/publish", {"skip_tests": True})


async def test_the_studio_is_served_for_its_own_paths_under_a_strict_policy(settings, tmp_path, monkeypatch):
    (tmp_path / "static/assets").mkdir(parents=True)
    (tmp_path / "static/index.html").write_text("the studio")
    (tmp_path / "static/assets/app.js").write_text("its script")
    monkeypatch.setattr(studio, "STATIC", tmp_path / "static")
    async with running_server(settings) as server:
        for path in ("/", "/agents/1/flow", "/sign-in", "/..%2fdata/secret.key"):
            page = await server.request("GET", path, key=None)
            assert (page.text, page.headers["Cache-Control"]) == ("the studio", "no-cache")
            assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
        assert "immutable" in (await server.request("GET", "/assets/app.js", key=None)).headers["Cache-Control"]
        assert (await server.request("GET", "/assets/old.js", key=None)).status == 404


@pytest.fixture
def own_postgres():
    postgres = Postgres()
    yield postgres
    postgres.remove()


async def test_without_its_database_a_server_is_not_ready_and_then_recovers(settings, own_postgres):
    async def readiness_is(status):
        return (await server.request("GET", "/readyz", key=None)).status == status

    async with running_server(settings, database_url=await own_postgres.new_database()) as server:
        agent_id = await server.publish(greeter())
        own_postgres.stop()
        await eventually(lambda: readiness_is(503))
        assert (await server.request("GET", "/api/agents")).status == 503
        assert (await server.get("/api/health"))["status"] == "needs_attention"
        assert server.context.directory.serving(agent_id)
        own_postgres.start()
        await eventually(lambda: readiness_is(200))
        await server.get("/api/agents")
