import asyncio

from voiceflow_media.formats import PHONE

from tests.support.agent_documents import greeter
from tests.support.live import node, node_settings, standins  # noqa: F401
from tests.support.programs import eventually
from tests.support.server import on_both_databases, running_server
from voiceflow.api.first_start import add_examples, serve_document
from voiceflow.api.publishing import PublishBody
from voiceflow.api.reference import examples
from voiceflow.api.warm_up import keep_warm
from voiceflow.calls.speech import Clip, Synthesiser
from voiceflow.engine.record import Usage


@on_both_databases
async def test_examples_are_added_once_and_deleted_ones_stay_away(server, settings):
    async with running_server(settings) as other:
        await asyncio.gather(*(add_examples(each.context, answer=False) for each in (server, other)))
    agents = (await server.get("/api/agents"))["items"]
    assert len(agents) == len(examples())
    for agent in agents:
        await server.delete(f"/api/agents/{agent['id']}")
    await add_examples(server.context, answer=False)
    assert (await server.get("/api/agents"))["items"] == []


async def test_serving_an_unchanged_file_again_keeps_the_revision_and_the_draft(server):
    await serve_document(server.context, greeter(), PublishBody(), "+15550100")
    path = f"/api/agents/{server.context.directory.answering('+15550100').id}"
    await server.put(path, greeter("Edited in the studio."))
    await serve_document(server.context, greeter(), PublishBody(), "+15550100")
    agent = await server.get(path)
    assert (agent["live_revision"], agent["draft"]) == (1, greeter("Edited in the studio."))
    await serve_document(server.context, greeter("New."), PublishBody(), None)
    assert server.context.directory.answering("+15550100").revision == 2


async def test_fixed_lines_are_synthesised_ahead_only_for_an_agent_with_a_number(node):  # noqa: F811
    node.context.spawn(keep_warm(node.context))
    await node.publish(greeter("Chatting."))
    await node.publish(greeter("Ringing."), number="+15550100")
    speech = Synthesiser(node.context.directory.answering("+15550100").agent, node.context.providers, PHONE, Usage())
    await eventually(lambda: speech.recall(Clip("Ringing.", "en")))
    assert not speech.recall(Clip("Chatting.", "en"))
