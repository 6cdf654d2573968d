import asyncio
from contextlib import asynccontextmanager, suppress

import numpy as np
import pytest
from voiceflow_media.formats import PHONE, WIDEBAND
from voiceflow_media.hearing import Transcript

from bench.rig import audio, scenario
from bench.rig.standins import listen
from tests.support.programs import eventually
from tests.support.remote import agent, remote_providers
from voiceflow.engine.record import Usage
from voiceflow.providers.deepgram import listener as adapter
from voiceflow.providers.protocols import ProviderError

DENTAL = scenario.load()
BOOK, NAME, TOOTHACHE = DENTAL.turns[:3]
FLUX = {"recogniser": {"model": "flux"}}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(adapter, "RETRY_AFTER_S", (0, 0, 0))


class Caller:
    def __init__(self, listener, world, usage, audio_format):
        self.listener, self.world, self.usage, self.format = listener, world, usage, audio_format
        self.reports, self.now_ms = [], 0
        self.running = asyncio.create_task(listener.run(self.reports.append))

    def send(self, mulaw):
        for start in range(0, len(mulaw), 160):
            frame = mulaw[start : start + 160]
            self.listener.send(
                frame if self.format is PHONE else audio.encode(np.repeat(audio.from_mulaw(frame), 2), "linear16")
            )
            self.now_ms += 20

    def quiet(self, ms):
        self.send(b"\xff" * 8 * ms)

    def start(self, turn):
        self.listener.voice_started(self.now_ms)
        self.send(DENTAL.speech(turn)[0])

    def pause(self):
        self.quiet(60)
        self.listener.voice_paused(self.now_ms - 60)

    async def settled(self):
        await eventually(lambda: self.reports and (self.reports[-1].settled_ms or 0) >= self.now_ms)
        return self.reports[-1]

    async def say(self, turn):
        self.start(turn)
        self.pause()
        return await self.settled()


@asynccontextmanager
async def calling(*faults, settings=None, audio_format=PHONE, **behaviour):
    async with remote_providers(**behaviour) as (providers, world):
        world.faults["listen"].extend(faults)
        called, usage = agent(**settings or {}), Usage()
        caller = Caller(providers.recogniser(called).listen(called, audio_format, usage), world, usage, audio_format)
        try:
            yield caller
        finally:
            caller.running.cancel()
            with suppress(asyncio.CancelledError, ProviderError):
                await caller.running


@pytest.mark.parametrize(
    "options", [{}, {"audio_format": WIDEBAND}, {"settings": FLUX}], ids=["nova", "wideband", "flux"]
)
async def test_each_pause_settles_the_turn_so_far(options):
    async with calling(**options) as caller:
        caller.quiet(400)
        assert await caller.say(BOOK) == Transcript(BOOK.says[0], caller.now_ms)
        assert await caller.say(NAME) == Transcript(f"{BOOK.says[0]} {NAME.says[0]}", caller.now_ms)
        caller.listener.next_turn()
        assert await caller.say(TOOTHACHE) == Transcript(TOOTHACHE.says[0], caller.now_ms)
        assert {report.settled_ms for report in caller.reports if "Donna" in report.text} == {None}
        assert caller.usage.recognition_seconds == pytest.approx(caller.now_ms / 1000)


async def test_words_forgotten_while_provisional_do_not_return_with_their_final():
    async with calling() as caller:
        caller.start(NAME)
        await eventually(lambda: caller.reports and caller.reports[-1].text == "My name is Donna")
        caller.listener.next_turn()
        caller.pause()
        assert (await caller.settled()).text == "Whitfield."


@pytest.mark.parametrize("fault", ["drop", "garbage", "429", "503"])
async def test_a_lost_connection_loses_no_words_and_keeps_the_clock(fault):
    async with calling(fault) as caller:
        assert await caller.say(BOOK) == Transcript(BOOK.says[0], caller.now_ms)


async def test_settled_words_are_not_heard_again_after_a_reconnection(monkeypatch):
    monkeypatch.setattr(listen, "_DROP_AFTER_S", 3)
    async with calling("drop") as caller:
        await caller.say(BOOK)
        assert await caller.say(NAME) == Transcript(f"{BOOK.says[0]} {NAME.says[0]}", caller.now_ms)
        assert caller.world.counts["stt_streams"] == 2


async def test_forgotten_words_do_not_cost_new_ones_after_a_reconnection(monkeypatch):
    monkeypatch.setattr(listen, "_DROP_AFTER_S", 3)
    async with calling("drop") as caller:
        caller.start(BOOK)
        await eventually(lambda: caller.reports and caller.reports[-1].text.endswith("book an"))
        caller.listener.next_turn()
        caller.quiet(600)
        assert (await caller.say(NAME)).text.endswith(NAME.says[0])


async def test_a_socket_that_is_open_but_mute_is_replaced():
    async with calling("mute") as caller:
        assert (await caller.say(BOOK)).text == BOOK.says[0]


@pytest.mark.parametrize("hard", [False, True], ids=["empty answer", "no answer"])
async def test_a_sound_with_no_words_is_settled_too(hard):
    async with calling(hard=hard) as caller:
        caller.listener.voice_started(0)
        caller.quiet(200)
        caller.pause()
        assert await caller.settled() == Transcript("", 260)


async def test_words_that_never_become_final_are_settled_as_they_stand():
    async with calling("no_finals") as caller:
        assert (await caller.say(BOOK)).text.startswith("Hi, I'd like to book")


async def test_a_recogniser_that_keeps_failing_is_given_up():
    async with calling(*["500"] * 10) as caller:
        with pytest.raises(ProviderError, match="500"):
            await caller.running
        assert len(caller.world.requests["listen"]) == 4


async def test_a_refused_key_is_not_tried_again():
    async with calling("401") as caller:
        with pytest.raises(ProviderError, match="DEEPGRAM_API_KEY"):
            await caller.running


@pytest.mark.parametrize("settings", [{}, FLUX], ids=["nova", "flux"])
async def test_the_socket_outlasts_a_time_without_audio(monkeypatch, settings):
    monkeypatch.setattr(listen, "IDLE_CLOSE_S", 0.5)
    monkeypatch.setattr(adapter, "KEEP_ALIVE_S", 0.02)
    async with calling(settings=settings) as caller:
        await asyncio.wait([caller.running], timeout=0.7)
        await caller.say(BOOK)
        assert caller.world.counts["stt_streams"] == 1


async def test_audio_leaves_in_batches():
    async with calling() as caller:
        await caller.say(BOOK)
        before = caller.world.counts["stt_audio_messages"]
        caller.quiet(4000)
        await caller.say(NAME)
        assert caller.world.counts["stt_audio_messages"] - before < 40


@pytest.mark.parametrize("settings", [{}, FLUX], ids=["nova", "flux"])
async def test_an_agent_with_two_languages_is_told_which_was_spoken(settings):
    async with calling(settings={"languages": ["en", "es"], **settings}, language="es-419") as caller:
        assert (await caller.say(BOOK)).language == "es"
