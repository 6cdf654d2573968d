"""Joins a recogniser's segments into a turn, and works out how much of the call's audio they settle. No I/O."""

from collections import Counter, deque

from voiceflow_media.hearing import Transcript

from voiceflow.providers.deepgram.dialects import Segment

_SHORTER_THAN_A_WORD_MS = 80


class TurnWords:
    """All times are on the call's audio clock."""

    def __init__(self) -> None:
        self.settled_ms = 0
        self.provisional: list[str] = []
        self.asked: deque[int] = deque()
        """Where each unanswered request to settle was made, oldest first."""
        self._final: list[str] = []
        self._forgotten = 0  # Words of the segment in progress that belong to the turn before.
        self._provisional_to_ms = self._forgotten_to_ms = 0
        self._languages: Counter[str] = Counter()

    @property
    def transcript(self) -> Transcript:
        language = max(self._languages, key=self._languages.__getitem__, default=None)
        text = " ".join(self._final + self.provisional)
        return Transcript(text, None if self.provisional else self.settled_ms, language)

    def take(self, segment: Segment, end_ms: int, paused_ms: int | None) -> None:
        words = segment.text.split()[self._forgotten :]
        if not segment.final:
            self.provisional, self._provisional_to_ms = words, end_ms
            return
        if segment.was_asked_for and self.asked:
            end_ms = max(end_ms, self.asked.popleft())  # An empty answer need not say how far it reaches.
            while self.asked and self.asked[0] <= end_ms:
                self.asked.popleft()
        elif segment.heard_pause and paused_ms and 0 < paused_ms - end_ms < _SHORTER_THAN_A_WORD_MS:
            end_ms = paused_ms  # The two detectors heard the same pause.
        if segment.language and words:
            self._languages[segment.language] += len(words)
        self._final += words
        self.provisional, self._forgotten = [], 0
        self.settled_ms = max(self.settled_ms, end_ms)

    def settle_unanswered(self) -> None:
        """No answer came, so the words in hand are all there is. Their final, if it does come, is not added again."""
        self.settled_ms = max([self.settled_ms, *self.asked])
        self.asked.clear()
        self._final += self.provisional
        self._forget_provisional()

    def start_over(self) -> int:
        """For a new socket, which knows no earlier word. Returns where its audio should begin."""
        self.asked.clear()
        self._forgotten = 0
        return max(self.settled_ms, self._forgotten_to_ms)

    def next_turn(self) -> None:
        self._final = []
        self._languages.clear()
        self._forget_provisional()

    def _forget_provisional(self) -> None:
        if self.provisional:
            self._forgotten += len(self.provisional)
            self._forgotten_to_ms = self._provisional_to_ms
        self.provisional = []
