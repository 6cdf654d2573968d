"""The hard rig's recogniser. Loudness says little on a street, so it finds each recording by its waveform alone."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .. import audio
from ..audio import FRAME, FRAME_S, Samples
from .recogniser import Event, Options, Phrase, Recogniser, at_phone_rate

_PRINT_SIZE = 10 * FRAME
_PRINT_ENDS = range(13 * FRAME, 24 * FRAME, FRAME)  # a recording is known by the loudest of these stretches
_MATCH_SCORE = 0.75
_WORTH_MATCHING_RMS = 500
_COMMA_GAP_S = 0.2
_WORD_GAP_S = 0.06  # taken to follow every third word


def _print_end(samples: Samples) -> int:
    return max(
        (end for end in _PRINT_ENDS if end <= len(samples)), key=lambda end: samples[end - _PRINT_SIZE : end].std()
    )


class NoisyRecogniser(Recogniser):
    """A short `endpointing` also splits a phrase, and noise hides the end of every third one."""

    def __init__(self, known: list[Phrase], options: Options, request_id: str) -> None:
        super().__init__(known, options, request_id)
        self._print_ends = [_print_end(phrase.samples) for phrase in known]
        prints = np.stack(
            [one.samples[end - _PRINT_SIZE : end] for one, end in zip(known, self._print_ends, strict=True)]
        )
        self._prints = prints / np.linalg.norm(prints, axis=1, keepdims=True)
        self._recent: Samples = np.zeros(_PRINT_SIZE + FRAME - 1, np.float32)
        self._splits: list[float] = []
        self._phrases_heard = 0

    def _track(self, frame: Samples) -> list[Event]:
        self._recent = np.concatenate([self._recent[FRAME:], at_phone_rate(frame)])
        if self._onset is None:
            return self._search()
        if self.clock - FRAME_S < self._phrase_end - 1e-6:
            self._last_sound = self.clock
        else:
            self._onset = None
        if self._splits and self.clock >= self._splits[0]:
            del self._splits[0]
            return [self.finalise(speech_final=True)]
        return []

    def _search(self) -> list[Event]:
        if self._recent.std() < _WORTH_MATCHING_RMS:
            return []
        windows = np.ascontiguousarray(sliding_window_view(self._recent, _PRINT_SIZE))
        scores = windows @ self._prints.T / np.linalg.norm(self._recent)
        lag, index = np.unravel_index(scores.argmax(), scores.shape)
        if scores[lag, index] < _MATCH_SCORE:
            return []
        phrase, onset = self._known[index], self.clock - float(FRAME - 1 - lag + self._print_ends[index]) / audio.RATE
        self._onset, self._last_sound, self._next_interim = onset, self.clock, self.clock
        self._expect(phrase, onset)
        self._phrases_heard += 1
        self._end_hidden = self._phrases_heard % 3 == 0
        endpointing_s = self._options.endpointing_s or float("inf")
        self._splits = [
            onset + word.end + endpointing_s
            for number, word in enumerate(phrase.words[:-1], 1)
            if endpointing_s <= (_COMMA_GAP_S if word.final.endswith(",") else 0 if number % 3 else _WORD_GAP_S)
        ]
        return self._speech_started(onset)
