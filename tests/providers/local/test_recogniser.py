import asyncio

import pytest
from voiceflow_media.codecs import encode, resample
from voiceflow_media.formats import PHONE, WIDEBAND
from voiceflow_media.hearing import VoicePaused, VoiceStarted
from voiceflow_media.voice_detector import VoiceDetector

from tests.support import sounds
from tests.support.programs import eventually
from tests.support.sounds import hiss, joined, on_a_line, quiet, recording
from voiceflow.engine.record import Usage
from voiceflow.flow.model import Agent
from voiceflow.providers.local.recogniser import LocalRecogniser
from voiceflow.providers.protocols import ProviderError

ASK_DAY = {"type": "ai", "to": "ask", "collect": [{"name": "day", "type": "date"}]}
AGENT = Agent(name="Test", first_step="ask", steps=[{"id": "ask", "type": "line", "paths": [ASK_DAY]}])
PARKING, BOOKING = recording(sounds.ANY_PARKING), recording(sounds.BOOK_AN_APPOINTMENT)


class Line:
    """Joins a detector to a listener as a call does."""

    def __init__(self, audio_format):
        self.format, self.detector = audio_format, VoiceDetector(audio_format)
        self.listener = LocalRecogniser().listen(AGENT, audio_format, Usage())
        self.reports, self.paused_ms = [], None
        self.running = asyncio.create_task(self.listener.run(self.reports.append))

    async def play(self, *parts):
        audio = encode(resample(on_a_line(joined(*parts)), 8000, self.format.sample_rate), self.format)
        size = 20 * self.format.bytes_per_ms
        for start in range(0, len(audio), size):
            self.listener.send(audio[start : start + size])
            match self.detector.feed(audio[start : start + size]):
                case VoiceStarted(audio_ms):
                    self.listener.voice_started(audio_ms)
                case VoicePaused(audio_ms):
                    self.paused_ms = audio_ms
                    self.listener.voice_paused(audio_ms)
            await asyncio.sleep(0)

    async def settled(self):
        await eventually(lambda: self.reports and self.reports[-1].settled_ms == self.paused_ms, timeout_s=90)
        return self.reports[-1].text.lower()


@pytest.fixture
async def line(request):
    line = Line(getattr(request, "param", PHONE))
    yield line
    line.running.cancel()


@pytest.mark.parametrize("line", [PHONE, WIDEBAND], indirect=True)
async def test_a_pause_settles_the_words_up_to_it(line):
    await line.play(quiet(9000), PARKING, quiet(200))
    assert await line.settled() == "do you have any parking?"


async def test_a_turn_with_a_long_pause_in_it_is_heard_whole(line):
    await line.play(quiet(500), recording(sounds.BEST_DAY), quiet(1500), recording(sounds.THURSDAY_MORNING), quiet(200))
    words = await line.settled()
    assert "best day" in words and "thursday morning" in words


async def test_words_come_while_the_caller_is_still_talking(line):
    await line.play(quiet(500), PARKING[:6000])
    await eventually(lambda: line.reports, timeout_s=90)
    assert line.reports[0].settled_ms is None and line.reports[0].text.startswith("Do you")


async def test_the_next_turn_holds_none_of_the_last_but_all_that_had_begun(line):
    await line.play(quiet(500), BOOKING, quiet(600))
    await line.settled()
    await line.play(PARKING[:1600])
    line.listener.next_turn()
    await line.play(PARKING[1600:], quiet(200))
    assert await line.settled() == "do you have any parking?"


async def test_a_sound_with_no_words_settles_as_empty(line):
    await line.play(quiet(500), hiss(200, -20), quiet(200))
    assert await line.settled() == ""


async def test_a_long_turn_keeps_its_early_words(line):
    await line.play(quiet(500), BOOKING, *[quiet(400), PARKING] * 5, quiet(400))
    await line.settled()
    await line.play(recording(sounds.BEST_DAY), quiet(200))
    words = await line.settled()
    assert words.count("book an appointment") == 1 and words.count("best day") == 1


async def test_an_agent_that_speaks_no_english_is_told_so():
    listener = LocalRecogniser().listen(AGENT.model_copy(update={"languages": ("es",)}), PHONE, Usage())
    with pytest.raises(ProviderError, match="English only"):
        await listener.run(print)
