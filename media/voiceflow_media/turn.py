"""The caller's turn in progress: what has been heard of it, and when it will be over."""

from collections.abc import Container
from dataclasses import dataclass

from voiceflow_media.endings import silence_that_ends_ms, words_of
from voiceflow_media.hearing import Transcript

WORDLESS_SOUND_MS = 2500
"""Sound that yields no new word for this long is noise."""
LONGEST_MS = 90_000
GUESSED_STOP_MS, GUESSED_STOP_ON_ONE_WORD_MS = 480, 800
"""Where "Hi," and a pause are written "Hi.", a full stop says less, and after one word least."""
KEY_MS, KEY_IN_A_NUMBER_MS = 800, 3000
# The recogniser's clock and the detector's may put the end of a sound a little apart.
_CLOCKS_AGREE_MS = 100
NO_WORDS = Transcript("", None)


@dataclass(slots=True, kw_only=True)
class Turn:
    began_ms: int
    last_sound_ms: int
    last_sound_audio_ms: int = 0
    last_news_ms: int
    """When a word, a key or a fresh sound last came."""
    settles_within_ms: int
    guesses_full_stops: bool
    voiced: bool = False
    earlier_text: str = ""
    """From before a pause that was taken for the end of the turn."""
    transcript: Transcript = NO_WORDS
    digits: str = ""

    @property
    def text(self) -> str:
        return f"{self.earlier_text} {self.transcript.text}".strip()

    @property
    def settled(self) -> bool:
        """The caller is quiet, and all they said is final."""
        settled_ms = self.transcript.settled_ms
        return not self.voiced and settled_ms is not None and settled_ms >= self.last_sound_audio_ms - _CLOCKS_AGREE_MS

    def transcribed(self, transcript: Transcript, now_ms: int) -> None:
        if transcript.text != self.transcript.text:
            self.last_news_ms = now_ms
        self.transcript = transcript

    def ends_ms(self, expected_types: Container[str]) -> int:
        if self.digits and not self.voiced:
            in_a_number = "phone" in expected_types or "number" in expected_types or len(self.digits) > 1
            wait_ms = 0 if self.digits.endswith("#") else KEY_IN_A_NUMBER_MS if in_a_number else KEY_MS
            return self.last_sound_ms + wait_ms
        wordless_ms = max(WORDLESS_SOUND_MS, self.settles_within_ms)
        if self.voiced:
            ends_ms = self.last_news_ms + wordless_ms
        else:
            ends_ms = self.last_sound_ms + silence_that_ends_ms(self.text, expected_types)
            if self.guesses_full_stops:
                least_ms = GUESSED_STOP_ON_ONE_WORD_MS if len(words_of(self.text)) == 1 else GUESSED_STOP_MS
                ends_ms = max(ends_ms, self.last_sound_ms + least_ms)
            if not self.settled:
                ends_ms = max(ends_ms, max(self.last_sound_ms, self.last_news_ms) + self.settles_within_ms)
        # A noisy line starts and stops for ever, without a word.
        return min(ends_ms, self.began_ms + (LONGEST_MS if self.text else 2 * wordless_ms))
