import asyncio
from contextlib import AsyncExitStack

from tests.support.live import NUMBER, front_desk, node, node_settings, ring, standins  # noqa: F401
from tests.support.programs import eventually


def patient(goodbye):
    return front_desk(goodbye=goodbye, call={"silence_hangup_seconds": 300, "silence_repeat_seconds": 300})


async def test_publishing_and_rolling_back_disturbs_none_of_twenty_calls(node):  # noqa: F811
    agent_id = await node.publish(patient("V1"), number=NUMBER)
    await node.context.providers.prepare(node.context.directory.serving(agent_id).agent, audio=True)
    path, goodbyes = f"/api/agents/{agent_id}", {1: "V1"}

    async def change_the_live_revision():
        if len(goodbyes) % 3:
            goodbye = f"V{len(goodbyes) + 1}"
            await node.put(path, patient(goodbye))
            goodbyes[(await node.post(f"{path}/publish"))["number"]] = goodbye
        else:
            goodbyes[(await node.post(f"{path}/rollback", {"revision": 1}))["number"]] = "V1"

    async def all_have(part):
        await change_the_live_revision()
        calls = (await node.get("/api/calls"))["items"]
        return len(calls) == 20 and all(call[part] for call in calls) and calls

    async with AsyncExitStack() as phones:
        for _ in range(4):
            await asyncio.gather(*(phones.enter_async_context(ring(node.url)) for _ in range(5)))
            await change_the_live_revision()
        calls = await eventually(lambda: all_have("transcript"), timeout_s=60)
        for event in ("known", "paid"):
            await asyncio.gather(*(node.post(f"/api/calls/{call['id']}/events", {"name": event}) for call in calls))
            await change_the_live_revision()
        calls = await eventually(lambda: all_have("ended_at"), timeout_s=60)

    assert sorted(call["revision"] for call in calls) == sorted([1, 2, 3, 4] * 5)
    for call in calls:
        assert (call["status"], call["step_path"], call["problems"]) == ("completed", ["name", "day", "bye"], [])
        assert call["transcript"][-1]["text"] == goodbyes[call["revision"]]
