"""`FUZZ_EXAMPLES=200 pytest tests/api/test_openapi.py` fuzzes for longer."""

import asyncio
import copy
import os

import jsonschema_rs
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.support.agent_documents import greeter
from tests.support.live import node_settings, standins  # noqa: F401
from tests.support.server import ADMIN_KEY, running_server
from voiceflow.api.area import all_routes
from voiceflow.api.openapi import openapi_document
from voiceflow.tools.guard import Guard, RequestFailed

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "2"))
# PostgreSQL refuses more values than SQLite does, so the short run takes it alone.
DATABASES = ["postgresql", "sqlite"] if "FUZZ_EXAMPLES" in os.environ else ["postgresql"]
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


def test_each_operation_has_a_name_of_its_own():
    names = [route.handler.__name__ for route in all_routes() if route.listed]
    assert len(names) == len(set(names))


async def test_the_published_schema_takes_every_example(server):
    validator = jsonschema_rs.validator_for(await server.get("/agent.schema.json", key=None))
    for example in (await server.get("/api/examples"))["items"]:
        validator.validate(example["document"])
    assert not validator.is_valid(greeter(first_stop="greet"))


def fuzz(operation, url, known_ids):
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy())
    def ask(case):
        if known := known_ids.get(operation.path.partition("/{id}")[0]):
            case.path_parameters = case.path_parameters | {"id": known} if "{id}" in operation.path else None
        case.headers = {}
        case.call_and_validate(
            base_url=url, headers={"Authorization": f"Bearer {ADMIN_KEY}"}, checks=CHECKS, timeout=30
        )

    ask()


@pytest.fixture
async def node(node_settings):  # noqa: F811
    """With no Twilio account, so that no generated number is dialled."""
    async with running_server(node_settings, twilio_account_sid=None) as node:
        yield node


@pytest.mark.parametrize("database_kind", DATABASES)
async def test_generated_requests_get_the_documented_answers_and_never_a_server_error(node, monkeypatch):
    async def refuse(*_, **__):
        raise RequestFailed("a generated address is never contacted", sent=False)

    monkeypatch.setattr(Guard, "request", refuse)
    agent_id = await node.publish(greeter())
    # A generated language or voice name would start a download, so the stand-in speaks them all.
    voice = node.context.providers.voice(node.context.directory.serving(agent_id).agent, "en")
    monkeypatch.setattr(node.context.providers, "voice", lambda *_: voice)
    chat = await node.post("/api/chats", {"agent_id": agent_id})
    await node.post(f"/api/chats/{chat['id']}/messages", {"text": "Hello"})
    known_ids = {"/api/agents": agent_id, "/api/calls": chat["id"], "/api/chats": chat["id"]}
    document = copy.deepcopy(openapi_document())
    if "FUZZ_EXAMPLES" not in os.environ:
        document["components"]["schemas"]["Agent"] = {
            "type": "object"
        }  # slow to generate, and Check has its own fuzzing
    operations = [result.ok() for result in schemathesis.openapi.from_dict(document).get_all_operations()]
    for operation in sorted(operations, key=lambda operation: operation.method.lower() == "delete"):
        await asyncio.to_thread(fuzz, operation, node.url, known_ids)
