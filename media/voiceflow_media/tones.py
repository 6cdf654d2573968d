"""Telling the telephone network's own sounds from a voice."""

import functools

import numpy as np
from numpy.typing import NDArray

from voiceflow_media.codecs import Samples

_PURE_SHARE = 0.97
_HUM_BELOW_HZ = 190
_LOWEST_TONE_HZ = 330
"""Dial and ringing tones start here. A hummed "mm" is nearly as pure, but lower."""
_PEAK_BINS = 2


@functools.cache
def _window(length: int) -> NDArray[np.float64]:
    return np.hanning(length)


def is_tone(samples: Samples, sample_rate: int) -> bool:
    """Whether about 40 ms of sound is mains hum, or one or two pure tones: a key, a beep, ringing."""
    spectrum = np.abs(np.fft.rfft(samples * _window(len(samples)))) ** 2
    bin_hz = sample_rate / len(samples)
    total = spectrum.sum()
    if spectrum[: round(_HUM_BELOW_HZ / bin_hz) + 1].sum() > _PURE_SHARE * total:
        return True
    lowest = round(_LOWEST_TONE_HZ / bin_hz)
    for _ in range(2):
        peak = lowest + int(spectrum[lowest:].argmax())
        spectrum[peak - _PEAK_BINS : peak + _PEAK_BINS + 1] = 0
    return bool(spectrum.sum() < (1 - _PURE_SHARE) * total)
