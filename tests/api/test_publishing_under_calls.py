import asyncio

from tests.support.live import NUMBER, front_desk, hears, node, node_settings, ring, standins  # noqa: F401
from tests.support.programs import eventually


async def test_publishing_and_rolling_back_disturbs_none_of_twenty_calls(node):  # noqa: F811
    agent_id = await node.publish(front_desk(goodbye="V1"), number=NUMBER)
    path, goodbyes = f"/api/agents/{agent_id}", {1: "V1"}

    async def churn():
        while True:
            goodbye = f"V{len(goodbyes) + 1}"
            await node.put(path, front_desk(goodbye=goodbye))
            goodbyes[(await node.post(f"{path}/publish"))["number"]] = goodbye
            goodbyes[(await node.post(f"{path}/rollback", {"revision": 1}))["number"]] = "V1"

    all_connected = asyncio.Barrier(20)

    async def call(index):
        await eventually(lambda: len(goodbyes) > index, timeout_s=60)
        async with ring(node.url) as phone:
            await hears(phone, "Name")
            await all_connected.wait()
            await phone.press("1")
            await hears(phone, "Day")
            await phone.press("2")
            await eventually(lambda: phone.ended)

    async def records():
        calls = (await node.get("/api/calls"))["items"]
        return len(calls) == 20 and all(record["ended_at"] for record in calls) and calls

    async with asyncio.TaskGroup() as tasks:
        churning = tasks.create_task(churn())
        await asyncio.gather(*map(call, range(20)))
        churning.cancel()

    calls = await eventually(records)
    assert len({record["revision"] for record in calls}) > 5
    for record in calls:
        assert (record["status"], record["step_path"], record["problems"]) == ("completed", ["name", "day", "bye"], [])
        assert record["transcript"][-1]["text"] == goodbyes[record["revision"]]
