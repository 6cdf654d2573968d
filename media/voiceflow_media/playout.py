"""What the far end has been sent, and how much of it the caller has heard.

Audio goes out as soon as it exists and the far end plays it in real time, so nothing here runs per frame. Marks say
when speech has finished; in between, and if marks never come, the audio's length does.
"""

from dataclasses import dataclass, field
from typing import Protocol

from voiceflow_media.formats import AudioFormat

MARK_OVERDUE_MS = 1000
_MS_PER_CHARACTER = 65
_RESTART_SENTENCE_WITHIN_MS = 2000
_REWIND_MS = 400


class AudioLine(Protocol):
    """The far end of a voice call. No method waits, and what is sent keeps its order."""

    format: AudioFormat

    def play(self, audio: bytes) -> None:
        """Queue audio of any length; the far end plays it in real time."""

    def mark(self, name: str) -> None:
        """Have `name` echoed once everything queued has played."""

    def clear(self) -> None: ...


@dataclass(slots=True, eq=False)
class Clip:
    """The audio of one sentence or clause, which a voice may still be adding to."""

    text: str
    language: str
    audio: bytes | bytearray = b""
    done: bool = False
    failure: str | None = None


@dataclass(slots=True, eq=False)
class Speech:
    id: int
    words_to_interrupt: int
    clips: list[Clip] = field(default_factory=list)
    complete: bool = True
    """No more clips will be added."""
    began_ms: int | None = None
    sent_bytes: int = 0
    sent_until_ms: float = 0
    """When all that was sent will have played."""
    heard_bytes: int = 0
    """The furthest point reached before a pause."""
    mark: str | None = None


@dataclass(frozen=True, slots=True)
class SpeechEnded:
    id: int
    heard: str
    interrupted: bool = False
    failure: str | None = None


class Playout:
    def __init__(self, line: AudioLine) -> None:
        self._line = line
        self._bytes_per_ms = line.format.bytes_per_ms
        self._queue: list[Speech] = []
        self._echoed: set[str] = set()
        self._marks_sent = 0
        self.held = False
        self.sounding_until_ms: float = 0
        self.last_text = ""

    def __bool__(self) -> bool:
        return bool(self._queue)

    def add(self, speech: Speech, *, first: bool = False) -> None:
        """`first` is for a holding line, while nothing is `under_way`."""
        self._queue.insert(0 if first else len(self._queue), speech)

    @property
    def under_way(self) -> bool:
        """False also while the next speech still waits for its audio."""
        return bool(self._queue) and (self._queue[0].began_ms is not None or self._queue[0].mark is not None)

    @property
    def clips(self) -> list[Clip]:
        return [clip for speech in self._queue for clip in speech.clips]

    @property
    def words_to_interrupt(self) -> int:
        """0 if anything queued may not be interrupted."""
        needed = [speech.words_to_interrupt for speech in self._queue]
        return max(needed) if needed and all(needed) else 0

    def heard_ms(self, now_ms: int) -> float:
        return sum(self._heard_bytes(speech, now_ms) for speech in self._queue) / self._bytes_per_ms

    def remaining_ms(self, now_ms: int) -> float:
        if not all(speech.complete for speech in self._queue) or not all(clip.done for clip in self.clips):
            return float("inf")
        return sum(len(clip.audio) for clip in self.clips) / self._bytes_per_ms - self.heard_ms(now_ms)

    @property
    def deadline_ms(self) -> float | None:
        return self._queue[0].sent_until_ms + MARK_OVERDUE_MS if self._queue and self._queue[0].mark else None

    def mark_played(self, name: str) -> None:
        # `clear` echoes the marks that it dropped, but by then they are nobody's.
        if any(speech.mark == name for speech in self._queue):
            self._echoed.add(name)

    def send(self, now_ms: int) -> None:
        """Send whatever has become ready, in order."""
        for speech in [] if self.held else self._queue:
            if speech.mark is None and not self._send_speech(speech, now_ms):
                return

    def _send_speech(self, speech: Speech, now_ms: int) -> bool:
        offset = 0
        for clip in speech.clips:
            if (unsent := clip.audio[speech.sent_bytes - offset :]) and speech.sent_bytes >= offset:
                self._line.play(bytes(unsent))
                begins_ms = max(self.sounding_until_ms, now_ms)
                speech.began_ms = round(begins_ms) if speech.began_ms is None else speech.began_ms
                speech.sent_bytes += len(unsent)
                speech.sent_until_ms = self.sounding_until_ms = begins_ms + len(unsent) / self._bytes_per_ms
                self.last_text = " ".join(each.text for each in self.clips)
            offset += len(clip.audio)
            if clip.failure:
                break
            if not clip.done:
                return False
        else:
            if not speech.complete:
                return False
        self._marks_sent += 1
        speech.mark, speech.sent_until_ms = f"m{self._marks_sent}", max(self.sounding_until_ms, now_ms)
        self._line.mark(speech.mark)
        return True

    def finished(self, now_ms: int) -> list[SpeechEnded]:
        ended = []
        while (deadline_ms := self.deadline_ms) is not None and (
            self._queue[0].mark in self._echoed or now_ms >= deadline_ms
        ):
            speech = self._queue.pop(0)
            self._echoed.discard(speech.mark or "")
            if failure := next((clip.failure for clip in speech.clips if clip.failure), None):
                ended.append(SpeechEnded(speech.id, self._text_up_to(speech, speech.sent_bytes), True, failure))
            else:
                ended.append(SpeechEnded(speech.id, " ".join(clip.text for clip in speech.clips)))
        return ended

    def hold(self, now_ms: int) -> None:
        """Fall silent, and start nothing, until `release` or `cut`."""
        self._silence(now_ms)
        self.held = True

    def release(self) -> None:
        """Carry on from a little before the pause, as a person would."""
        self.held = False
        for speech in self._queue:
            into_clip = speech.sent_bytes
            for clip in speech.clips:
                if into_clip < len(clip.audio) or not clip.done:
                    restart = into_clip < _RESTART_SENTENCE_WITHIN_MS * self._bytes_per_ms
                    speech.sent_bytes -= into_clip if restart else _REWIND_MS * self._bytes_per_ms
                    break
                into_clip -= len(clip.audio)

    def cut(self, now_ms: int) -> list[SpeechEnded]:
        self._silence(now_ms)
        dropped, self._queue = self._queue, []
        return [SpeechEnded(speech.id, self._text_up_to(speech, speech.heard_bytes), True) for speech in dropped]

    def _silence(self, now_ms: int) -> None:
        if not self.held and any(speech.sent_bytes for speech in self._queue):
            self._line.clear()
        for speech in self._queue:
            speech.heard_bytes = self._heard_bytes(speech, now_ms)
            speech.sent_bytes, speech.sent_until_ms, speech.mark = self._position(speech, now_ms), 0, None
        self._echoed.clear()
        self.sounding_until_ms = min(self.sounding_until_ms, now_ms)

    def _position(self, speech: Speech, now_ms: int) -> int:
        unplayed_ms = max(0, round(speech.sent_until_ms - now_ms))
        return max(0, speech.sent_bytes - unplayed_ms * self._bytes_per_ms)

    def _heard_bytes(self, speech: Speech, now_ms: int) -> int:
        return max(speech.heard_bytes, self._position(speech, now_ms))

    def _text_up_to(self, speech: Speech, heard_bytes: int) -> str:
        """Voices give no word timings, so a clip's words are taken to be evenly spread."""
        heard = []
        for clip in speech.clips:
            expected_bytes = len(clip.text) * _MS_PER_CHARACTER * self._bytes_per_ms
            length = len(clip.audio) if clip.done and not clip.failure else max(len(clip.audio), expected_bytes)
            if heard_bytes < length:
                heard.append(clip.text[: len(clip.text) * heard_bytes // length + 1].rpartition(" ")[0])
                break
            heard.append(clip.text)
            heard_bytes -= length
        return " ".join(heard).strip()
