import json
import re
import signal
import socket

import psutil
import pytest

from tests.support.agent_documents import booker, greeter
from tests.support.live import standins  # noqa: F401
from tests.support.programs import eventually
from tests.support.server import run_command, serve_process
from voiceflow.api.reference import examples


def written(folder, document):
    (folder / "agent.json").write_text(json.dumps(document))
    return "agent.json"


async def test_a_first_start_adds_the_examples_and_shows_a_key_once(tmp_path, standins):  # noqa: F811
    async with serve_process(tmp_path, VOICEFLOW_ADMIN_KEY=None, **standins.env) as server:
        key = re.search(r"shown this once: (\S+)", server.output())[1]
        agents = (await server.get("/api/agents", key=key))["items"]
        assert [agent["name"] for agent in agents] == [example.name for example in examples()]
        assert f"voiceflow dial {agents[0]['numbers'][0]} --url {server.url}" in server.output()
        link = re.search(r"Studio: (\S+)", server.output())[1].removeprefix(server.url)
        assert "Set-Cookie" in (await server.request("GET", link, key=None, allow_redirects=False)).headers

        code, _, _ = await run_command(tmp_path, "backup", "while-serving.zip")
        assert (code, (tmp_path / "while-serving.zip").stat().st_mode & 0o777) == (0, 0o600)
        server.process.terminate()
        assert await server.process.wait() == 0

    assert (await run_command(tmp_path, "restore", "while-serving.zip", VOICEFLOW_DATA_DIR="moved"))[0] == 0
    async with serve_process(tmp_path, VOICEFLOW_ADMIN_KEY=None, VOICEFLOW_DATA_DIR="moved", **standins.env) as server:
        assert "shown this once" not in server.output()
        assert (await server.get("/api/agents", key=key))["items"] == agents


async def test_workers_serve_a_file_share_metrics_and_are_replaced(tmp_path, standins):  # noqa: F811
    arguments = ("--agent", written(tmp_path, greeter()), "--number", "+1 555 0123", "--workers", 2)
    async with serve_process(tmp_path, *arguments, **standins.env) as server:
        supervisor = psutil.Process(server.process.pid)
        await eventually(lambda: len(supervisor.children()) == 2)
        [number] = (await server.get("/api/numbers"))["items"]
        assert (number["number"], (await server.get(f"/api/agents/{number['agent_id']}"))["status"]) == (
            "+15550123",
            "active",
        )
        assert "voiceflow_event_loop_lag_seconds_count" in (await server.request("GET", "/metrics")).text

        victim = supervisor.children()[0]
        victim.kill()
        await eventually(lambda: len([child for child in supervisor.children() if child != victim]) == 2)
        [logged] = [json.loads(line) for line in server.output().splitlines() if "is replaced" in line]
        assert (logged["level"], logged["pid"]) == ("error", supervisor.pid)

        workers = supervisor.children()
        server.process.send_signal(signal.SIGTERM)
        assert await server.process.wait() == 0
        assert not any(worker.is_running() for worker in workers)


async def test_a_file_that_cannot_be_published_stops_the_start_with_its_findings(tmp_path):
    file = written(tmp_path, booker(url="http://example.com/slots"))
    code, output, errors = await run_command(tmp_path, "serve", "--port", 0, "--agent", file)
    assert (code, output) == (1, "")
    assert re.match(r"agent.json:1:\d+: error\[unsafe_http\]", errors)


async def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, errors = await run_command(tmp_path, "serve", "--port", taken.getsockname()[1])
    assert (code, errors.count("\n")) == (2, 1)
    assert "already in use" in errors


@pytest.mark.parametrize(
    ("variables", "code", "status"), [({}, 0, "ready"), ({"VOICEFLOW_DATABASE_URL": "nonsense"}, 1, "needs_attention")]
)
async def test_doctor_judges_the_database(tmp_path, variables, code, status):
    exited, output, _ = await run_command(tmp_path, "doctor", "--json", **variables)
    assert (exited, json.loads(output)["checks"][0]["status"]) == (code, status)
