"""Both sides of a call on one timeline, as they were heard."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from voiceflow_media.codecs import decode, silence, write_wav
from voiceflow_media.formats import AudioFormat
from voiceflow_media.playout import AudioLine

_PIECE_MS = 5000
_JITTER_MS = 400
"""Frames that come later than this left a real gap."""


class Piece(NamedTuple):
    at_ms: int
    caller: bytes
    agent: bytes


class Recorder:
    """Stands between a call and its line. Audio that has played is cut into `pieces`, for the writer to take."""

    def __init__(
        self, line: AudioLine, now_ms: Callable[[], int], on_piece: Callable[[], None], private: Callable[[], bool]
    ) -> None:
        """`private`: whether a sensitive value is being asked for, which is recorded as silence."""
        self.format = line.format
        self.pieces: list[Piece] = []
        self._line, self._now_ms, self._on_piece, self._private = line, now_ms, on_piece, private
        self._start_ms = now_ms()
        self._caller, self._agent = bytearray(), bytearray()

    def hear(self, audio: bytes) -> None:
        elapsed_ms, length_ms = self._now_ms() - self._start_ms, len(audio) // self.format.bytes_per_ms
        if elapsed_ms - length_ms - len(self._caller) // self.format.bytes_per_ms > _JITTER_MS:
            self._fill(self._caller, elapsed_ms - length_ms)
        self._caller += silence(length_ms, self.format) if self._private() else audio
        if elapsed_ms > _PIECE_MS + 2 * _JITTER_MS:
            self._cut(_PIECE_MS)
            self._on_piece()

    def play(self, audio: bytes) -> None:
        self._line.play(audio)
        self._fill(self._agent, self._now_ms() - self._start_ms)
        self._agent += audio

    def mark(self, name: str) -> None:
        self._line.mark(name)

    def clear(self) -> None:
        self._line.clear()
        del self._agent[(self._now_ms() - self._start_ms) * self.format.bytes_per_ms :]

    def stop(self) -> None:
        """What was queued and had not played is left out."""
        self._cut(max(0, self._now_ms() - self._start_ms))

    def _fill(self, track: bytearray, until_ms: int) -> None:
        track += silence(until_ms, self.format)[len(track) :]

    def _cut(self, length_ms: int) -> None:
        size, sides = length_ms * self.format.bytes_per_ms, []
        for track in (self._caller, self._agent):
            self._fill(track, length_ms)
            sides.append(bytes(track[:size]))
            del track[:size]
        self.pieces.append(Piece(self._start_ms, *sides))
        self._start_ms += length_ms


def stereo_wav(pieces: Sequence[Piece], audio_format: AudioFormat) -> bytes:
    """The caller on the left and the agent on the right. It starts with the call, so `at_ms` finds a line in it."""
    samples_per_ms = audio_format.sample_rate // 1000
    end_ms = max(piece.at_ms + len(piece.caller) // audio_format.bytes_per_ms for piece in pieces)
    samples = np.zeros((end_ms * samples_per_ms, 2), np.float32)
    for piece in pieces:
        for channel, audio in enumerate((piece.caller, piece.agent)):
            side = decode(audio, audio_format)
            samples[piece.at_ms * samples_per_ms :][: len(side), channel] = side
    return write_wav(samples, audio_format.sample_rate)
