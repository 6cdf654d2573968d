"""Synthesis, with an agent's fixed sentences made once and shared by all its calls.

Only sentences that stand in the agent file are kept. Anything with a value in it belongs to one caller.
"""

import asyncio
import logging
import weakref
from collections import OrderedDict
from collections.abc import Callable
from contextlib import aclosing

from voiceflow_media.clauses import sentences
from voiceflow_media.formats import AudioFormat
from voiceflow_media.playout import Clip

from voiceflow.calls.per_agent import per_agent
from voiceflow.engine.phrases import phrases
from voiceflow.engine.record import Usage
from voiceflow.flow.model import Agent, in_language
from voiceflow.flow.templates import PLACEHOLDER
from voiceflow.providers.protocols import ProviderError, Providers

KEPT_BYTES = 64_000_000
PREPARED_SENTENCES = 300
"""Of each language, at publish. A larger agent's other lines are kept when they are first said."""
FIRST_AUDIO_S = (1.5, 4.0)
"""The deadline of each attempt."""
STALL_S = 4.0
LOADING_S = 60

log = logging.getLogger(__name__)
_Key = tuple[str, AudioFormat, str]


class _Kept:
    """The least recently used audio goes first."""

    def __init__(self) -> None:
        self._audio: OrderedDict[_Key, bytes] = OrderedDict()
        self._bytes = 0

    def get(self, key: _Key) -> bytes | None:
        if key in self._audio:
            self._audio.move_to_end(key)
        return self._audio.get(key)

    def put(self, key: _Key, audio: bytes) -> None:
        self._bytes += len(audio) - len(self._audio.get(key, b""))
        self._audio[key] = audio
        while self._bytes > KEPT_BYTES:
            self._bytes -= len(self._audio.popitem(last=False)[1])


_kept: weakref.WeakKeyDictionary[Providers, _Kept] = weakref.WeakKeyDictionary()


@per_agent
def _fixed_sentences(agent: Agent) -> dict[str, dict[str, None]]:
    """For each language, in the order in which they are most needed."""
    by_language = {}
    for language in agent.languages:
        own = phrases(language)
        opening = [agent.welcome, agent.step_by_id[agent.first_step].say, own["say_again"], own["hold"], own["goodbye"]]
        lines = [*opening, *(step.say for step in agent.steps), *own.values()]
        texts = (text for line in lines for text in sentences(in_language(line, language, agent.languages[0])))
        by_language[language] = dict.fromkeys(text for text in texts if not PLACEHOLDER.search(text))
    return by_language


class Synthesiser:
    def __init__(self, agent: Agent, providers: Providers, audio_format: AudioFormat, usage: Usage) -> None:
        self._agent, self._providers, self._format, self._usage = agent, providers, audio_format, usage
        self._kept = _kept.setdefault(providers, _Kept())

    def recall(self, clip: Clip) -> bool:
        """Fill the clip at once if its audio is kept."""
        try:
            name = self._providers.voice(self._agent, clip.language).name
        except ProviderError:
            return False
        if audio := self._kept.get((name, self._format, clip.text)):
            clip.audio, clip.done = audio, True
            self._usage.models.setdefault("speech", name)
        return clip.done

    async def fill(self, clip: Clip, on_audio: Callable[[], None]) -> None:
        for attempt, deadline_s in enumerate(FIRST_AUDIO_S):
            try:
                if attempt:
                    # The first call of a new install may find its voice still downloading.
                    await asyncio.wait_for(self._providers.voice(self._agent, clip.language).prepare(), LOADING_S)
                await self._attempt(clip, deadline_s, on_audio)
                failure = None if clip.audio else "it returned no audio"
            except TimeoutError:
                failure = "it did not answer in time"
            except ProviderError as error:
                failure = str(error)
            if clip.audio:
                break
        clip.failure, clip.done = failure, True

    async def _attempt(self, clip: Clip, deadline_s: float, on_audio: Callable[[], None]) -> None:
        voice, loop = self._providers.voice(self._agent, clip.language), asyncio.get_running_loop()
        clip.audio = audio = bytearray()
        async with (
            asyncio.timeout(deadline_s) as deadline,
            aclosing(voice.speak(clip.text, self._format, self._usage)) as chunks,
        ):
            async for chunk in chunks:
                audio += chunk
                if len(audio) == len(chunk) or (deadline.when() or 0) < loop.time() + STALL_S / 2:
                    deadline.reschedule(loop.time() + STALL_S)
                on_audio()
        if audio and clip.text in _fixed_sentences(self._agent)[clip.language]:
            self._kept.put((voice.name, self._format, clip.text), bytes(audio))


async def prepare_speech(agent: Agent, providers: Providers, audio_format: AudioFormat) -> None:
    """Synthesise the fixed lines, one at a time so that calls in progress hardly notice."""
    synthesiser = Synthesiser(agent, providers, audio_format, Usage())
    for language in agent.languages:
        for text in list(_fixed_sentences(agent)[language])[:PREPARED_SENTENCES]:
            clip = Clip(text, language)
            if not synthesiser.recall(clip):
                await synthesiser.fill(clip, lambda: None)
            if clip.failure:
                log.warning("Fixed lines in %s could not be synthesised ahead: %s", language, clip.failure)
                break
