from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client import REGISTRY

from tests.support.live import front_desk, say
from tests.support.programs import eventually
from tests.support.server import running_server


def counts():
    wanted = [
        ("voiceflow_calls_total", {"channel": "chat", "status": "completed"}),
        ("voiceflow_decision_seconds_count", {}),
        ("voiceflow_provider_errors_total", {"stage": "decision"}),
    ]
    return [REGISTRY.get_sample_value(*sample) or 0 for sample in wanted]


async def test_a_call_is_counted_and_traced_without_its_words(node_settings, standins, monkeypatch):
    exports, application = [], web.Application()

    async def collect(request):
        exports.append(await request.read())
        return web.Response()

    application.router.add_post("/v1/traces", collect)
    async with TestServer(application) as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", str(collector.make_url("")))
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "20")
        async with running_server(node_settings) as node:
            before = counts()
            chat = await node.post("/api/chats", {"agent_id": await node.publish(front_desk())})
            standins.world.faults["model"].extend(["500"] * 5)
            await say(node, chat["id"], "I am Ada")
            standins.world.faults["model"].clear()
            await say(node, chat["id"], "I am Ada")
            await say(node, chat["id"], digits="2")
            assert all(after > earlier for after, earlier in zip(counts(), before, strict=True))
            await eventually(lambda: exports)
    resources = [part for export in exports for part in ExportTraceServiceRequest.FromString(export).resource_spans]
    spans = [span for part in resources for scope in part.scope_spans for span in scope.spans]
    assert len({span.trace_id for span in spans}) == 1
    assert {"call", "caller waited", "move"} <= {span.name for span in spans}
    assert chat["id"].encode() in b"".join(exports)
    assert b"I am Ada" not in b"".join(exports)
