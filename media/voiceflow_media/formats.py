"""The two audio formats that calls use. Both are mono, with no header."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class AudioFormat:
    encoding: Literal["mulaw", "linear16"]
    sample_rate: int
    bytes_per_ms: int


PHONE = AudioFormat("mulaw", 8000, 8)
WIDEBAND = AudioFormat("linear16", 16000, 32)
