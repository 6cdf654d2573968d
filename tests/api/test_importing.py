FLOW = {
    "start_node_id": "order",
    "nodes": [{"id": "order", "type": "function", "tool_id": "t"}, {"id": "sum", "type": "code"}],
    "tools": [{"type": "custom", "tool_id": "t", "name": "order", "url": "https://example.com/"}],
}


async def test_a_converted_flow_comes_with_its_report_and_can_be_saved(server):
    answer = await server.post("/api/import", FLOW)
    assert (answer["format"], answer["report"][0]["kind"], answer["report"][0]["step"]) == ("Retell", "todo", "sum")
    assert answer["agent"]["tools"][0]["writes_enabled"] is False
    assert (await server.post("/api/agents", answer["agent"]))["findings"] == answer["findings"]


async def test_what_is_no_flow_is_refused_with_its_cause(server):
    answer = await server.request("POST", "/api/import", {"general_prompt": "Hi"})
    assert (answer.status, "Retell LLM" in answer.text) == (422, True)
