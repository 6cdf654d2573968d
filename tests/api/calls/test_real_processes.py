"""Faults that only real processes show."""

import asyncio
import json
import signal
from contextlib import AsyncExitStack

import pytest

from tests.support.live import (
    ENVIRONMENT,
    NUMBER,
    carrier,
    front_desk,
    hears,
    is_greeted,
    ring,
    say,
    start,
    stream_of,
    texts,
)
from tests.support.nginx import running_nginx
from tests.support.postgres import Postgres
from tests.support.programs import eventually, free_port
from tests.support.server import Client, serve_process
from tests.support.standins import read_tones
from voiceflow.calls.phone_line import UNAVAILABLE

PATIENT = {"silence_repeat_seconds": 200, "silence_hangup_seconds": 300}


async def active_calls(node):
    metrics = (await node.request("GET", "/metrics")).text
    return float(metrics.partition("\nvoiceflow_active_calls ")[2].split()[0])


async def all_hear(phones, words):
    await asyncio.gather(*(hears(phone, words) for phone in phones))


async def all_press(phones, digit):
    await asyncio.gather(*(phone.press(digit) for phone in phones))


@pytest.fixture
def postgres():
    postgres = Postgres()
    yield postgres
    postgres.remove()


async def test_calls_behind_nginx_outlive_a_killed_node_and_a_database_outage(tmp_path, postgres, standins, consumer):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = ENVIRONMENT | standins.env
    environment |= {"VOICEFLOW_DATABASE_URL": await postgres.new_database(), "VOICEFLOW_PUBLIC_URL": url}
    async with AsyncExitStack() as stack:
        starting = (stack.enter_async_context(serve_process(tmp_path, **environment)) for _ in range(2))
        doomed, survivor = await asyncio.gather(*starting)
        await stack.enter_async_context(running_nginx(tmp_path, port, [doomed.url, survivor.url]))
        proxy = Client(url, doomed.http)
        agent_id = await proxy.publish(front_desk(consumer, call=PATIENT), NUMBER)
        await asyncio.gather(doomed.get("/api/workspace"), survivor.get("/api/workspace"))  # each catches up

        never_back = await stack.enter_async_context(carrier(doomed, url))
        kept_open = await start(never_back, await stream_of(never_back))
        assert await is_greeted(kept_open)
        chat = await doomed.post("/api/chats", {"agent_id": agent_id})
        phones = []
        while await active_calls(doomed) < 2 or await active_calls(survivor) < 1:
            phones.append(await stack.enter_async_context(ring(url)))
            await hears(phones[-1], "name")
            await proxy.request("GET", "/healthz")  # so that the next stream goes to the other node
        for call in (await proxy.get("/api/calls"))["items"]:
            await proxy.post(f"/api/calls/{call['id']}/events", {"name": "known", "data": {"name": call["id"]}})
        await all_hear(phones, "day")
        on_the_doomed = await active_calls(doomed) - 1

        doomed.process.kill()
        await eventually(lambda: sum(phone.streams == 2 for phone in phones) == on_the_doomed)
        assert texts(await say(proxy, chat["id"], digits="2"))[-1] == "Bye"
        await all_hear([phone for phone in phones if phone.streams == 2], "day")
        assert all(("sory" in read_tones(phone.heard)) == (phone.streams == 2) for phone in phones)

        await asyncio.to_thread(postgres.stop)
        await all_press(phones, "2")
        assert all(await asyncio.gather(*(phone.wait_for_hang_up(20) for phone in phones)))
        assert all(read_tones(phone.heard).endswith("bye") and not phone.carrier_verbs for phone in phones)
        await asyncio.to_thread(postgres.start)

        await eventually(lambda: len(dict(consumer.received)) == len(phones) + 2, timeout_s=60)
        records = (await proxy.get("/api/calls"))["items"]
    assert sorted(record["end_reason"] for record in records) == ["completed"] * (len(phones) + 1) + ["server_lost"]
    assert all(record["collected_fields"] == {"name": record["id"]} for record in records)
    assert all(record["step_path"] == ["name", "day", "bye"] for record in records if record["status"] == "completed")


async def test_two_workers_on_sqlite_drain_their_calls_on_sigterm_and_take_no_more(tmp_path, standins, consumer):
    (tmp_path / "agent.json").write_text(json.dumps(front_desk(consumer, call=PATIENT)))
    arguments = ("--workers", 2, "--agent", "agent.json", "--number", NUMBER)
    async with AsyncExitStack() as stack:
        node = await stack.enter_async_context(serve_process(tmp_path, *arguments, **ENVIRONMENT, **standins.env))
        phones = [await stack.enter_async_context(ring(node.url)) for _ in range(4)]
        await all_hear(phones, "name")
        node.process.send_signal(signal.SIGTERM)

        async def not_ready():
            return (await node.request("GET", "/readyz", headers={"Connection": "close"})).status == 503

        await eventually(not_ready)
        await all_press(phones, "1")
        await all_hear(phones, "day")
        async with ring(node.url) as late:
            assert await late.wait_for_hang_up(15)
        assert late.carrier_verbs == [("Say", UNAVAILABLE)]
        await all_press(phones, "2")
        assert await asyncio.wait_for(node.process.wait(), 30) == 0
        assert all(await asyncio.gather(*(phone.wait_for_hang_up(20) for phone in phones)))
    # A worker's very first greeting may follow a holding line.
    assert [(read_tones(phone.heard).split()[-1], phone.streams) for phone in phones] == [("namedaybye", 1)] * 4
    assert [payload["end_reason"] for payload in dict(consumer.received).values()] == ["completed"] * 4
