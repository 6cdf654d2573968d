"""Where one turn's wait went."""

from dataclasses import dataclass

from voiceflow_media.playout import Speech

from voiceflow.engine.record import TurnTiming


@dataclass(slots=True, kw_only=True)
class Stopwatch:
    turn: int
    last_sound_ms: int
    turn_ended_ms: int
    decided_ms: int
    worded_ms: int = 0
    answer: Speech | None = None
    """The first speech that is not a holding line."""

    def read(self) -> TurnTiming | None:
        """Each part is what the caller waited for it after the part before: work done side by side counts once."""
        if self.answer is None or self.answer.began_ms is None:
            return None
        return TurnTiming(
            turn=self.turn,
            caller_waited_ms=self.answer.began_ms - self.last_sound_ms,
            end_of_turn_ms=self.turn_ended_ms - self.last_sound_ms,
            decision_ms=self.decided_ms - self.turn_ended_ms,
            reply_ms=self.worded_ms - self.decided_ms,
            speech_ms=self.answer.began_ms - self.worded_ms,
        )
