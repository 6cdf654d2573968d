"""Speculation: play a turn out on copies of the conversation, to learn what work it will probably need.

A copy's tools, decisions and words go nowhere. The real turn adopts a job only if it makes the very same request.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from voiceflow.calls.jobs import DecisionJob
from voiceflow.engine.conversation import Conversation
from voiceflow.engine.effects import Decide, Effect, Reply, Say
from voiceflow.engine.inputs import Decided
from voiceflow.engine.requests import Decision, DecisionRequest, ReplyRequest
from voiceflow.engine.speaking import is_question
from voiceflow.flow.model import STAY

CHOICES_TRIED = 4
UNLIKELY = 0.1
_ENOUGH_TO_JUDGE = 20

Habits = dict[str, Counter[str]]
"""How often callers have taken each choice, by step."""


@dataclass(slots=True)
class Forecast:
    decisions: list[DecisionJob] = field(default_factory=list)
    replies: list[ReplyRequest] = field(default_factory=list)
    """The likeliest first."""
    lines: list[Say] = field(default_factory=list)


def foresee(
    conversation: Conversation,
    effects: list[Effect],
    decision_job: Callable[[DecisionRequest], DecisionJob],
    habits: Habits,
) -> Forecast:
    """`effects` have just come from `conversation`, which must be a fork."""
    forecast = Forecast()
    while effects:
        forecast.lines += [effect for effect in effects if isinstance(effect, Say)]
        forecast.replies += [effect.request for effect in effects if isinstance(effect, Reply)]
        decide = effects[-1]
        if not isinstance(decide, Decide):
            break
        forecast.decisions.append(job := decision_job(decide.request))
        if job.decision is None:
            if not job.done:
                _try_choices(conversation, job, habits, forecast)
            break
        effects = conversation.handle(Decided(decide.id, job.decision), conversation.now_ms)
    return forecast


def _try_choices(conversation: Conversation, job: DecisionJob, habits: Habits, forecast: Forecast) -> None:
    request, guessed = job.request, job.guess
    for rank, choice in enumerate(_likely_choices(request, guessed, habits.get(request.step, Counter()))):
        fork = conversation.fork()
        is_guess = guessed is not None and guessed.choice == choice
        effects = fork.suppose(guessed if guessed and is_guess else Decision(choice=choice, model=""))
        if len(fork.record.problems) > len(conversation.record.problems):
            continue  # Its words need a value that has yet to come.
        pending = {field.name for option in request.options if option.name == choice for field in option.collect}
        for effect in effects:
            if isinstance(effect, Say) and (is_guess or not (pending or (choice == STAY and rank))):
                forecast.lines.append(effect)
            elif isinstance(effect, Reply):
                # The model reads this turn's values from the caller's words; a guess or an old one would mislead it.
                known = {name: value for name, value in request.known.items() if name not in pending}
                forecast.replies.append(replace(effect.request, known=known))


def _likely_choices(request: DecisionRequest, guessed: Decision | None, taken: Counter[str]) -> list[str]:
    own = [option.name for option in request.options if not option.anywhere]
    anywhere = [option.name for option in request.options if option.anywhere]
    choices = sorted([*own, STAY, *anywhere], key=lambda choice: -taken[choice])
    if taken.total() >= _ENOUGH_TO_JUDGE:
        choices = [choice for choice in choices if taken[choice] >= UNLIKELY * taken.total()]
    hints = [STAY] * is_question(request.utterance) + ([guessed.choice] if guessed else [])
    return list(dict.fromkeys([*hints, *choices]))[:CHOICES_TRIED]
