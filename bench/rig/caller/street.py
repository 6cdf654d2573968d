"""What the hard rig adds to the caller's side of the line: traffic, an echo of the agent, a cough."""

import numpy as np

from .. import audio
from ..audio import FRAME, RATE, Samples

_TRAFFIC_RMS = 300  # 20 dB below the caller's voice, and about 14 dB below it as a car passes
_ECHO_GAIN = 0.1
_ECHO_DELAY_S = 0.18


def _rumble(seconds: float, corner_hz: float, seed: int) -> Samples:
    """Noise of unit loudness that falls off above a frequency."""
    size = round(seconds * RATE)
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=size))
    noise = np.fft.irfft(spectrum / np.hypot(1, np.fft.rfftfreq(size, 1 / RATE) / corner_hz))
    return (noise / noise.std()).astype(np.float32)


_TRAFFIC = _TRAFFIC_RMS * _rumble(7, 300, seed=2) * (1 + np.hanning(7 * RATE) ** 8).astype(np.float32)
COUGH = audio.to_mulaw(8000 * _rumble(0.48, 900, seed=3) * np.tile(np.exp(-np.arange(12 * FRAME) / 600), 2))


class Street:
    def __init__(self, now: float) -> None:
        self._origin = now
        self._played = bytearray()  # the agent's audio on the line's own timeline

    def played(self, mulaw: bytes, start: float) -> None:
        self._played += b"\xff" * (self._offset(start) - len(self._played)) + mulaw

    def cleared(self, now: float) -> None:
        del self._played[self._offset(now) :]

    def mix(self, frame: bytes, start: float) -> bytes:
        at, echo_at = self._offset(start) // FRAME * FRAME % len(_TRAFFIC), self._offset(start - _ECHO_DELAY_S)
        echo = audio.from_mulaw(self._played[echo_at : echo_at + FRAME].ljust(FRAME, b"\xff"))
        return audio.to_mulaw(audio.from_mulaw(frame) + _TRAFFIC[at : at + FRAME] + _ECHO_GAIN * echo)

    def _offset(self, moment: float) -> int:
        return max(0, round((moment - self._origin) * RATE))
