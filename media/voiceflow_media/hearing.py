"""What the voice detector and the recogniser report. `audio_ms` counts audio from the start of the line."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class VoiceStarted:
    audio_ms: int
    """Where the sound began, a little before it could be reported."""


@dataclass(frozen=True, slots=True)
class VoicePaused:
    audio_ms: int
    """Where the last sound ended. Reported at the first short pause, which need not be the end of the turn."""


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    """All the words since the recogniser was last told `next_turn`: each report replaces the one before."""
    settled_ms: int | None
    """The text is final, and covers the audio up to here. None while any word is provisional."""
    language: str | None = None
