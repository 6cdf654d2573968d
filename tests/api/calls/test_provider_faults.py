"""What a caller hears, through the real adapters, when a provider misbehaves."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.live import NUMBER, front_desk, hears, ring
from tests.support.programs import eventually
from tests.support.server import running_server
from tests.support.standins import read_tones, run_standins, scripted

SCRIPT = scripted({"appointment": ("day", {"name": "Ada"})}, otherwise="Tell me which morning suits you best")


@pytest.fixture
def side_by_side(settings, tmp_path_factory):
    """A call for each case, with a server of its own. A case is the faults queued for each service."""

    async def side_by_side(agent, caller, cases):
        async def call(node, world, case):
            async with ring(node.url) as phone:
                await caller(phone, world)
            assert sum(map(len, world.faults.values())) < sum(map(len, case.values())), "no fault was acted out"
            return read_tones(phone.heard).replace("one moment please", "").replace(" ", "")

        async with AsyncExitStack() as stack:
            ready = []
            for case in cases:
                standins = await stack.enter_async_context(run_standins(script=SCRIPT))
                for service, faults in case.items():
                    standins.world.faults[service].extend(faults)
                changes = {name.lower(): value for name, value in standins.env.items()}
                changes["data_dir"] = tmp_path_factory.mktemp("data")
                node = await stack.enter_async_context(running_server(settings, **changes))
                await node.publish(agent, NUMBER)
                ready.append((node, standins.world, case))
            return await asyncio.gather(*(call(*each) for each in ready))

    return side_by_side


async def presses_one(phone, _):
    await hears(phone, "name")
    await phone.press("1")
    await hears(phone, "day")


async def test_a_caller_hears_the_stand_by_line_however_the_model_fails(side_by_side):
    agent = front_desk()
    agent["steps"][1] |= {"type": "reply", "instructions": "Ask for the day."}
    cases = [{"model": [fault] * 20} for fault in ("429", "cut", "garbage")]
    assert await side_by_side(agent, presses_one, cases) == ["nameday"] * len(cases)


async def test_a_caller_hears_every_line_though_the_voice_refuses_drops_or_gives_no_audio(side_by_side):
    cases = [{"speak_socket": ["drop"] * 20}]
    cases += [{"speak_socket": ["429"] * 20, "speak_rest": [fault]} for fault in ("429", "mute")]
    assert await side_by_side(front_desk(), presses_one, cases) == ["nameday"] * len(cases)


async def test_a_caller_is_understood_after_the_recogniser_refuses_drops_or_talks_nonsense(side_by_side):
    async def caller(phone, world):
        await hears(phone, "name")
        await eventually(lambda: world.counts["stt_streams"])
        await phone.say(world.scenario.speech(world.scenario.turns[0])[0])
        await hears(phone, "day")

    cases = [{"listen": [fault]} for fault in ("429", "drop", "garbage")]
    assert await side_by_side(front_desk(), caller, cases) == ["nameday"] * len(cases)
