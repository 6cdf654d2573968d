import asyncio
import json

import pytest
from typer.testing import CliRunner

from tests.support.agent_documents import booker
from tests.support.server import ADMIN_KEY, database_kind, server, settings  # noqa: F401
from voiceflow.cli.agents_command import app
from voiceflow.errors import InputError


@pytest.fixture
def agents(server, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)

    async def run(*arguments, code=0, key=ADMIN_KEY):
        variables = {"VOICEFLOW_URL": server.url, "VOICEFLOW_API_KEY": key}
        result = await asyncio.to_thread(CliRunner().invoke, app, arguments, env=variables, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run


async def test_an_agent_can_live_in_git_without_its_credentials(agents, server, tmp_path):  # noqa: F811
    original = booker(headers={"Authorization": "Bearer SECRET"})
    (tmp_path / "first.json").write_text(json.dumps(original))
    await agents("push", "first.json")
    assert await agents("publish", "Greeter", "--note", "first") == "Published revision 1\n"

    await agents("pull", "greeter", "-o", "agent.yaml")
    file = tmp_path / "agent.yaml"
    assert "SECRET" not in file.read_text()
    assert await agents("diff", "Greeter", "--file", "agent.yaml") == "No differences.\n"
    file.write_text(file.read_text().replace("Goodbye", "Farewell"))
    assert "Farewell" in await agents("push", "agent.yaml")
    assert "Farewell" in await agents("diff", "Greeter")

    await agents("publish", "Greeter")
    await agents("rollback", "Greeter", "1")
    assert "paused, with unpublished changes" in await agents("pause", "Greeter")
    [agent] = json.loads(await agents("list", "--json"))["items"]
    assert (await server.get(f"/api/agents/{agent['id']}"))["draft"]["tools"] == original["tools"]
    assert "Rolled back to revision 1" in await agents("revisions", agent["id"])


async def test_findings_exit_1_and_other_refusals_name_their_cause(agents, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(booker() | {"first_step": "nowhere"}))
    assert "error[first_step]" in await agents("push", "bad.json", code=1)
    with pytest.raises(InputError, match="no agent 'Greeter'"):
        await agents("publish", "Greeter")
    with pytest.raises(InputError, match="key is wrong"):
        await agents("list", key="wrong")


async def test_a_number_is_assigned_by_the_agents_name(agents, tmp_path):
    (tmp_path / "agent.json").write_text(json.dumps(booker()))
    await agents("push", "agent.json")
    await agents("assign", "Greeter", "+14155550123")
    assert json.loads(await agents("list", "--json"))["items"][0]["numbers"] == ["+14155550123"]
