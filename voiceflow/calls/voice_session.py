"""The synchronous half of a voice call: the executor, turn-taking and speculation, joined. No I/O and no clock."""

from collections import Counter
from dataclasses import replace

from voiceflow_media.clauses import sentences
from voiceflow_media.endings import COMPLETE_MS, silence_that_ends_ms
from voiceflow_media.floor import CarriedOn, Floor, TurnEnded
from voiceflow_media.playout import Clip, Speech, SpeechEnded

from voiceflow.calls.foresight import Forecast, Habits, foresee
from voiceflow.calls.jobs import Job, ReplyJob, Workers
from voiceflow.calls.session import Session
from voiceflow.calls.stopwatch import Stopwatch
from voiceflow.engine import inputs
from voiceflow.engine.actions import TAKES_THE_LINE
from voiceflow.engine.conversation import Conversation, is_irreversible
from voiceflow.engine.effects import Decide, Effect, Reply, RunTool, Say, StopSpeaking

SECOND_THOUGHTS_MS = 900
"""A write waits for this much silence, since "yes... no, wait" cannot be undone afterwards."""
LONG_PAUSE_MS = 600
"""Words that sound unfinished are worth speculating on only after this."""
CLIPS_AHEAD = 2
"""Sentences of one speech that are synthesised at once: providers limit concurrent requests."""


class VoiceSession(Session):
    acts_before_reasoning = True

    def __init__(self, conversation: Conversation, workers: Workers, habits: Habits) -> None:
        super().__init__(conversation, workers)
        self.floor: Floor | None = None
        self._habits = habits
        self._clips: dict[tuple[str, str], Clip] = {}
        self._reply_words_to_interrupt = 0
        self._reply_speech: dict[int, Speech] = {}
        self._forecast = Forecast()
        self._forecast_basis: object = None
        self._ahead: list[ReplyJob] = []
        self._deciding: tuple[Conversation, Decide] | None = None
        self._before_turn: Conversation | None = None
        self._write: RunTool | None = None
        self._stopwatch: Stopwatch | None = None
        self._quiet_since_ms = 0
        self._last_sound_ms = -SECOND_THOUGHTS_MS
        self._speculate_ms: int | None = None
        self._holding = False

    def ready_greeting(self, now_ms: int) -> None:
        fork = self.conversation.fork()
        self._adopt(foresee(fork, fork.handle(inputs.Started(), now_ms), self._decision_job, self._habits))
        self._tidy_jobs()

    def connect(self, floor: Floor, first: inputs.Input, now_ms: int) -> None:
        self.floor, self._quiet_since_ms = floor, now_ms
        self.tell(first, now_ms)

    @property
    def deadline_ms(self) -> float | None:
        if self.floor is None or self.conversation.ended:
            return None
        deadlines = (
            self.conversation.deadline_ms,
            self.floor.deadline_ms,
            self._silence_ms,
            self._write_ms,
            self._speculate_ms,
        )
        return min(deadline for deadline in deadlines if deadline is not None)

    @property
    def _silence_ms(self) -> int | None:
        if self.floor is None or self.floor.playout.under_way or self.floor.turn:
            return None
        return self._quiet_since_ms + max(1, round(self.conversation.patience_s * 1000))

    @property
    def _write_ms(self) -> int | None:
        undecided = self.floor is not None and self.floor.reopenable and self.floor.turn
        return self._last_sound_ms + SECOND_THOUGHTS_MS if self._write and not undecided else None

    # What comes in

    def tell(self, happened: inputs.Input, now_ms: int) -> None:
        if self.floor:
            if isinstance(happened, inputs.EventArrived):
                happened = replace(happened, caller_speaking=self.floor.caller_speaking)
            if isinstance(happened, inputs.Ended):
                self._stop_speaking(now_ms)
            # Undoing the turn would lose this too.
            self.floor.reopenable = None
        super().tell(happened, now_ms)

    def _collect(self, now_ms: int) -> bool:
        floor, conversation = self.floor, self.conversation
        if super()._collect(now_ms) or floor is None or conversation.ended:
            return bool(self._inbox)
        floor.expected_types = conversation.expected_types
        while not self._inbox and (events := floor.poll(now_ms)):
            for event in events:
                if isinstance(event, SpeechEnded):
                    self._speech_ended(event, now_ms)
                elif isinstance(event, CarriedOn):
                    self._undo_turn()
                else:
                    self._turn_ended(floor, event, now_ms)
        if self._inbox:
            return True
        if now_ms >= conversation.deadline_ms:
            floor.reopenable = None
            self._inbox.append(inputs.TimePassed())
        elif (silence_ms := self._silence_ms) is not None and now_ms >= silence_ms:
            self._inbox.append(inputs.Silence((now_ms - self._quiet_since_ms) / 1000))
            self._quiet_since_ms = now_ms
        return bool(self._inbox)

    def _speech_ended(self, ended: SpeechEnded, now_ms: int) -> None:
        self._quiet_since_ms = now_ms
        self._reply_speech.pop(ended.id, None)
        if ended.failure:
            self._inbox.append(inputs.SpeechFailed(ended.id, ended.heard, ended.failure))
        else:
            self._inbox.append(inputs.Played(ended.id, ended.heard, ended.interrupted))

    def _turn_ended(self, floor: Floor, turn: TurnEnded, now_ms: int) -> None:
        conversation = self.conversation
        if conversation.listening:
            self._before_turn, floor.reopenable = conversation.fork(), turn
            number = conversation.state.total_turns + 1
            self._stopwatch = Stopwatch(
                turn=number, last_sound_ms=turn.last_sound_ms, turn_ended_ms=now_ms, decided_ms=now_ms
            )
        self._last_sound_ms, self._quiet_since_ms = turn.last_sound_ms, now_ms
        self._inbox.append(inputs.CallerSaid(turn.text, turn.digits, turn.language))

    def _undo_turn(self) -> None:
        if self._before_turn:
            self.conversation.go_back_to(self._before_turn)
        self.changes += 1
        self._before_turn = self._write = self._stopwatch = self._deciding = None
        for abandoned in (self._decisions, self._told, self._replies, self._reply_speech):
            abandoned.clear()

    def _handle(self, happened: inputs.Input, now_ms: int) -> None:
        if isinstance(happened, inputs.Decided) and self.conversation.wants(happened.id):
            self._habits.setdefault(self.conversation.state.step, Counter())[happened.decision.choice] += 1
            if self._stopwatch and not self._stopwatch.answer:
                self._stopwatch.decided_ms = now_ms
        self._holding = isinstance(happened, inputs.Silence) and not self.conversation.listening
        super()._handle(happened, now_ms)
        self._holding = False

    # What goes out

    def _carry_out(self, effect: Effect, now_ms: int) -> None:
        match effect:
            case Say():
                clips = [Clip(text, effect.language) for text in sentences(effect.text)]
                self._play(Speech(effect.id, effect.words_to_interrupt, [self._shared(clip) for clip in clips]), now_ms)
                return
            case StopSpeaking():
                self._stop_speaking(now_ms)
            case Reply():
                self._reply_words_to_interrupt = effect.words_to_interrupt
            case Decide():
                self._deciding = (self.conversation.fork(), effect)
            case RunTool() if is_irreversible(effect):
                self._write = effect
                return
            case _ if self.floor:
                self.floor.reopenable = None
        super()._carry_out(effect, now_ms)

    def _play(self, speech: Speech, now_ms: int) -> None:
        assert self.floor
        self.floor.playout.add(speech, first=self._holding)
        if self._stopwatch and not self._stopwatch.answer and not self._holding:
            self._stopwatch.answer, self._stopwatch.worded_ms = speech, now_ms

    def _stop_speaking(self, now_ms: int) -> None:
        assert self.floor
        for ended in self.floor.playout.cut(now_ms):
            self._speech_ended(ended, now_ms)

    def _collect_reply(self, work_id: int, job: ReplyJob, now_ms: int) -> None:
        if job.pieces:
            speech = self._reply_speech.get(work_id)
            if speech is None:
                speech = Speech(work_id, self._reply_words_to_interrupt, complete=False)
                self._reply_speech[work_id] = speech
                self._play(speech, now_ms)
            speech.clips += [self._shared(Clip(text, job.request.language)) for text in job.pieces[len(speech.clips) :]]
            speech.complete = job.done
        super()._collect_reply(work_id, job, now_ms)

    def _reply_written(self, work_id: int, text: str) -> None:
        """Playout will say when it has been heard, if there is anything to hear."""
        self._reply_abandoned(work_id)

    def _reply_abandoned(self, work_id: int) -> None:
        if speech := self._reply_speech.get(work_id):
            speech.complete = True
        else:
            super()._reply_abandoned(work_id)

    def _shared(self, clip: Clip) -> Clip:
        """The same words begun ahead, if they were."""
        begun = self._clips.get((clip.text, clip.language))
        return begun if begun and not begun.failure else clip

    def _synthesise(self, clip: Clip) -> Clip:
        if self._clips.get((clip.text, clip.language)) is not clip and not (clip.done or clip.audio):
            self._clips[clip.text, clip.language] = clip
            self._workers.start_job(clip)
        return clip

    # What is begun ahead

    def _tidy(self, now_ms: int) -> None:
        floor = self.floor
        if floor is None and not self.conversation.ended:
            self._tidy_jobs()
            return
        if floor and self._write:
            self._settle_write(floor, self._write, now_ms)
        self._speculate(now_ms)
        self._tidy_jobs()
        if floor and not self.conversation.ended:
            floor.playout.send(now_ms)
            if self._stopwatch and (timing := self._stopwatch.read()):
                self.conversation.record.turns.append(timing)
                self._stopwatch, self.changes = None, self.changes + 1

    def _settle_write(self, floor: Floor, write: RunTool, now_ms: int) -> None:
        """Hanging up after a yes makes it final. Hanging up in the middle of second thoughts does not."""
        ended, write_ms = self.conversation.ended, self._write_ms
        if not ended and (write_ms is None or now_ms < write_ms):
            return
        floor.reopenable = self._write = None
        if ended and (write.tool.type in TAKES_THE_LINE or (floor.turn and floor.turn.text)):
            unsent = inputs.ToolResult(status="failed", problem=f"{write.tool.name} was not run: the call ended first")
            self._handle(inputs.ToolEnded(write.id, unsent), now_ms)
        else:
            self._workers.perform(write)

    def _speculate(self, now_ms: int) -> None:
        """Foresee from the caller's words so far, or from the decision that the conversation waits for."""
        conversation, turn = self.conversation, self.floor.turn if self.floor else None
        said, self._speculate_ms = None, None
        if self._deciding and not conversation.wants(self._deciding[1].id):
            self._deciding = None
        if turn and turn.text and conversation.listening and conversation.agent.call.speculation:
            if not turn.settled:
                return  # A breath or a click may leave the words as they are.
            unfinished = silence_that_ends_ms(turn.text, conversation.expected_types) > COMPLETE_MS
            if unfinished and now_ms < turn.last_sound_ms + LONG_PAUSE_MS:
                self._speculate_ms = turn.last_sound_ms + LONG_PAUSE_MS
            else:
                said = inputs.CallerSaid(turn.text, turn.digits, turn.transcript.language)
        answered = [job.decision is not None or job.done for job in self._forecast.decisions]
        basis = (said, self.changes, answered)
        if basis == self._forecast_basis:
            return
        if said:
            fork = conversation.fork()
            self._adopt(foresee(fork, fork.handle(said, now_ms), self._decision_job, self._habits))
        elif self._deciding and conversation.agent.call.speculation:
            fork, decide = self._deciding
            self._adopt(foresee(fork.fork(), [decide], lambda _: self._decisions[decide.id], self._habits))
        else:
            self._adopt(Forecast())
        answered = [job.decision is not None or job.done for job in self._forecast.decisions]
        self._forecast_basis = (said, self.changes, answered)

    def _adopt(self, forecast: Forecast) -> None:
        self._forecast = forecast
        self._ahead = [
            self._reply_job(request) for request in forecast.replies[: self.conversation.agent.call.speculation]
        ]

    def _tidy_jobs(self) -> None:
        """Keep synthesis a little ahead of playout, and drop whatever has lost."""
        clips = self.floor.playout.clips if self.floor and not self.conversation.ended else []
        unfinished = 0
        for clip in clips:
            if unfinished < CLIPS_AHEAD:
                unfinished += not self._synthesise(clip).done
        openings = [Clip(text, say.language) for say in self._forecast.lines for text in sentences(say.text)[:1]]
        openings += [Clip(text, job.request.language) for job in self._ahead for text in job.pieces[:1]]
        # One that failed is left failed until it is really needed.
        ahead = [self._clips.get((clip.text, clip.language)) or self._synthesise(clip) for clip in openings]
        wanted = {*clips, *ahead}
        for key, clip in list(self._clips.items()):
            if clip not in wanted:
                self._workers.drop_job(self._clips.pop(key))
        jobs: set[Job] = {*self._forecast.decisions, *self._ahead}
        self._keep_only(jobs)
