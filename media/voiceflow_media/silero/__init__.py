"""Silero VAD 6.3, a small network that tells speech from other sounds. Its licence is beside this file."""

import functools
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from voiceflow_media.codecs import Samples
from voiceflow_media.onnx import one_thread_session

WINDOW_MS = 32
_OVERLAP_MS = 4


@functools.cache
def loading() -> Future[Any]:
    """The network's session. The first call starts loading it in a thread, and no call waits."""
    thread = ThreadPoolExecutor(1, thread_name_prefix="silero")
    session = thread.submit(one_thread_session, Path(__file__).with_name("silero_vad.onnx"))
    thread.shutdown(wait=False)
    return session


class Silero:
    """Judges one unbroken stretch of audio, at 8 or 16 kHz. Waits for `loading()`."""

    def __init__(self, sample_rate: int) -> None:
        self._session = loading().result()
        self._rate = np.array(sample_rate, np.int64)
        self._window = sample_rate // 1000 * WINDOW_MS
        self._overlap = sample_rate // 1000 * _OVERLAP_MS
        self._state = np.zeros((2, 1, 128), np.float32)
        self._unheard = np.zeros(self._overlap, np.float32)

    def hear(self, samples: Samples) -> list[float]:
        """The chance of speech in each window that these samples complete."""
        chances = []
        unheard = np.concatenate((self._unheard, samples))
        # Each window must begin with the end of the one before: without it the network hears nothing, and says so.
        while len(unheard) >= self._overlap + self._window:
            inputs = {"input": unheard[None, : self._overlap + self._window], "state": self._state, "sr": self._rate}
            chance, self._state = self._session.run(None, inputs)
            chances.append(float(chance[0, 0]))
            unheard = unheard[self._window :]
        self._unheard = unheard
        return chances
