"""Turns received audio into Deepgram events, by matching it against the scenario's recordings."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from .. import audio
from ..audio import FRAME, FRAME_S, Samples
from ..scenario import Scenario, words
from .common import STT_INTERIM_S

Event = dict[str, Any]

_PRINT = slice(2 * FRAME, 8 * FRAME)  # the stretch of a recording that identifies it
_MATCH_FRAMES = 11
_MATCH_SCORE = 0.6
_BROKEN_OFF_S = 0.5  # this much silence inside a phrase means the rest was never sent
_IDLE_FINAL_S = 2.0  # without endpointing, a final still comes in the end


@dataclass(frozen=True)
class Word:
    final: str
    interim: str
    start: float
    end: float


class Phrase:
    """One recording. Its words share out its duration by their length."""

    def __init__(self, text: str, mulaw: bytes, mishear: Callable[[str], str] = str) -> None:
        self.duration = len(mulaw) / audio.RATE
        self.samples = audio.from_mulaw(mulaw)
        self._print = self.samples[_PRINT]
        spoken = text.rstrip(",").split()
        edges = [0, *accumulate(len(word) + 1 for word in spoken)]
        times = [self.duration * edge / edges[-1] for edge in edges]
        self.words = [Word(w, mishear(w).rstrip(".?!"), *times[i : i + 2]) for i, w in enumerate(spoken)]

    def likeness(self, heard: Samples) -> float:
        products = np.correlate(heard, self._print)
        lag = int(products.argmax())
        window = heard[lag : lag + len(self._print)]
        return float(products[lag] / (np.linalg.norm(window) * np.linalg.norm(self._print) + 1))


def phrases(scenario: Scenario) -> list[Phrase]:
    return [
        Phrase(text, mulaw, turn.mishear)
        for turn in scenario.turns
        for text, mulaw in zip(turn.says, scenario.speech(turn), strict=True)
    ]


def at_phone_rate(frame: Samples) -> Samples:
    points = np.arange(FRAME) * len(frame) / FRAME
    return np.interp(points, np.arange(len(frame)), frame).astype(np.float32)


@dataclass(frozen=True)
class Options:
    interims: bool
    vad_events: bool
    endpointing_s: float | None
    utterance_end_s: float | None


class Recogniser:
    """One stream. Its clock is the audio received so far, never the wall clock."""

    def __init__(self, known: list[Phrase], options: Options, request_id: str) -> None:
        self._known, self._options, self._request_id = known, options, request_id
        self.clock = 0.0
        self._last_sound = self._last_word = self._final_until = self._next_interim = 0.0
        self._onset: float | None = None
        self._opening: list[Samples] = []
        self._phrase_end = 0.0
        self._pending: list[Word] = []
        self._endpoint_due = self._utterance_end_due = self._end_hidden = False

    @property
    def has_words(self) -> bool:
        return bool(self._spoken())

    def hear(self, frame: Samples) -> list[Event]:
        """Take 20 ms of audio at any sample rate."""
        self.clock += FRAME_S
        events = self._track(frame)
        if self._onset is None:
            events += self._after_speech()
        if self._options.interims and self._pending and self.clock >= self._next_interim:
            self._next_interim += STT_INTERIM_S
            events.append(self._results(self._spoken(), is_final=False))
        return events

    def finalise(self, **flags: bool) -> Event:
        spoken = self._spoken()
        del self._pending[: len(spoken)]
        event = self._results(spoken, is_final=True, **flags)
        self._final_until = self.clock
        if spoken:
            self._last_word, self._utterance_end_due = spoken[-1].end, True
        return event

    def _track(self, frame: Samples) -> list[Event]:
        events: list[Event] = []
        if audio.is_sound(frame):
            self._last_sound = self.clock
            if self._onset is None:
                events = self._begin()
        if self._onset is not None:
            self._follow(frame, self._onset)
        return events

    def _begin(self) -> list[Event]:
        self._onset, self._opening = self.clock - FRAME_S, []
        self._phrase_end = self._onset + (_MATCH_FRAMES + 1) * FRAME_S
        self._next_interim = self._onset + STT_INTERIM_S
        return self._speech_started(self._onset)

    def _speech_started(self, onset: float) -> list[Event]:
        started = {"type": "SpeechStarted", "channel": [0, 1], "timestamp": round(onset, 3)}
        return [started] if self._options.vad_events else []

    def _follow(self, frame: Samples, onset: float) -> None:
        if len(self._opening) < _MATCH_FRAMES:
            self._opening.append(at_phone_rate(frame))
            if len(self._opening) == _MATCH_FRAMES:
                self._identify(np.concatenate(self._opening), onset)
        quiet = self.clock - self._last_sound
        if quiet >= _BROKEN_OFF_S:
            self._pending = [word for word in self._pending if word.start < self._last_sound]
            self._onset = None
        elif quiet > 0 and self.clock > self._phrase_end:
            self._onset = None

    def _identify(self, opening: Samples, onset: float) -> None:
        phrase = max(self._known, key=lambda known: known.likeness(opening))
        if phrase.likeness(opening) >= _MATCH_SCORE:
            self._expect(phrase, onset)

    def _expect(self, phrase: Phrase, onset: float) -> None:
        self._pending += [Word(w.final, w.interim, onset + w.start, onset + w.end) for w in phrase.words]
        self._phrase_end, self._endpoint_due = onset + phrase.duration, True

    def _after_speech(self) -> list[Event]:
        events: list[Event] = []
        quiet = self.clock - self._last_sound + 1e-6
        endpointing = None if self._end_hidden else self._options.endpointing_s
        utterance_end = self._options.utterance_end_s
        if self._endpoint_due and quiet >= (_IDLE_FINAL_S if endpointing is None else endpointing):
            self._endpoint_due = False
            events.append(self.finalise(speech_final=endpointing is not None))
        if utterance_end and self._utterance_end_due and not self._pending and quiet >= utterance_end:
            self._utterance_end_due = False
            events.append({"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": round(self._last_word, 3)})
        return events

    def _spoken(self) -> list[Word]:
        return [word for word in self._pending if word.end <= self.clock + 1e-6]

    def _results(self, spoken: list[Word], is_final: bool, **flags: bool) -> Event:
        texts = [word.final if is_final else word.interim for word in spoken]
        confidence = (0.99 if is_final else 0.9) if spoken else 0.0
        details = [
            {
                "word": "".join(words(text)),
                "punctuated_word": text,
                "start": round(word.start, 3),
                "end": round(word.end, 3),
                "confidence": confidence,
            }
            for text, word in zip(texts, spoken, strict=True)
        ]
        return {
            "type": "Results",
            "channel_index": [0, 1],
            "start": round(self._final_until, 3),
            "duration": round(self.clock - self._final_until, 3),
            "is_final": is_final,
            "speech_final": False,
            "from_finalize": False,
            "channel": {"alternatives": [{"transcript": " ".join(texts), "confidence": confidence, "words": details}]},
            "metadata": {
                "request_id": self._request_id,
                "model_uuid": self._request_id,
                "model_info": {"name": "stand-in", "version": "1", "arch": "stand-in"},
            },
            **flags,
        }
