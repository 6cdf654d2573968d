"""Four callers that every flow meets, tried at each step that listens. They need no model of their own."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, get_args

from pydantic import Field

from voiceflow.engine.inputs import CallerSaid
from voiceflow.errors import InputError
from voiceflow.evals.expectations import model_failure
from voiceflow.evals.made_up import made_up
from voiceflow.evals.pacing import side_by_side
from voiceflow.evals.results import Report, Spoken, transcript_of
from voiceflow.evals.stage import CallerInput, Rehearsal, Stage
from voiceflow.flow.model import Agent, Scenario, Step

Caller = Literal["says_no", "asks_first", "goes_quiet", "asks_for_person"]
Verdict = tuple[str, str | None]
"""What happened and, if the caller is stuck, what to change."""

_NO, _PERSON = "No.", "Can I speak to a person, please?"
_QUESTION = "Sorry, before I answer, can you tell me how long this will take?"
_NO_TRIES, _PERSON_TRIES, _SILENCES = 10, 3, 50
_STEPS_FOLLOWED = 6
"""A circle through more steps than this is not found."""
_CIRCUMSTANCES = Scenario(name="awkward caller", approval_outcome="rejected")


class Attempt(Report):
    caller: Caller
    step: str
    stuck: bool
    detail: str
    advice: str | None
    transcript: list[Spoken]


class Attempts(Report):
    tried: int
    stuck: int
    cost: float
    results: list[Attempt] = Field(description="By step, in the agent's order.")


def trials(agent: Agent, only_step: str | None) -> list[tuple[Step, Caller]]:
    steps = [step for step in agent.steps if step.waits and only_step in (None, step.id)]
    if only_step is not None and not steps:
        raise InputError(f"there is no step {only_step[:60]!r} that waits for the caller")
    return [(step, caller) for step in steps for caller in get_args(Caller)]


async def try_awkward_callers(
    stage: Stage, wanted: list[tuple[Step, Caller]], on_run: Callable[[], None] = lambda: None
) -> Attempts:
    async def attempt(trial: tuple[Step, Caller]) -> tuple[Attempt, float]:
        step, caller = trial
        welcome = stage.agent.welcome if step.id == stage.agent.first_step else ""
        agent = stage.agent.model_copy(update={"first_step": step.id, "welcome": welcome})
        async with Rehearsal(*replace(stage, agent=agent).cast(_CIRCUMSTANCES)) as call:
            await call.start()
            detail, advice = await _BEHAVIOURS[caller](call, step)
        if cause := model_failure(call.record):
            detail, advice = f"The caller could not be tried: {cause}.", "Check the provider, and try again."
        on_run()
        transcript = transcript_of(call.record)
        made = Attempt(
            caller=caller, step=step.id, stuck=bool(advice), detail=detail, advice=advice, transcript=transcript
        )
        return made, call.record.usage.cost

    done = await side_by_side(wanted, attempt)
    results = [result for result, _ in done]
    stuck = sum(result.stuck for result in results)
    return Attempts(tried=len(results), stuck=stuck, cost=sum(cost for _, cost in done), results=results)


def _outcome(call: Rehearsal) -> str:
    return f"The call ends on {call.step} ({call.record.end_reason})." if call.ended else f"Goes on to {call.step}."


async def _keeps_coming_back(call: Rehearsal, step: Step, turn: Callable[[], CallerInput], tries: int) -> bool:
    """Repeats the turn wherever the call goes. Being stuck on a later step is that step's finding."""
    turns_on: Counter[str] = Counter()
    while not call.ended and len(turns_on) <= _STEPS_FOLLOWED and not model_failure(call.record):
        if turns_on[call.step] == tries:
            return turns_on[step.id] > 1 and turns_on[step.id] >= tries - 1
        turns_on[call.step] += 1
        await call.take(turn())
    return False


def _where(call: Rehearsal, step: Step) -> str:
    circle = list(dict.fromkeys(call.record.step_path))
    return f"on {step.id}" if len(circle) == 1 else f"going round {', '.join(circle)}"


def _kept_as_value(call: Rehearsal, step: Step, what: str) -> Verdict | None:
    asked = (field.name for path in step.paths for field in path.collect)
    if name := next((name for name in asked if name in call.record.collected_fields), None):
        advice = f"Describe {name} more exactly, or give it a type or allowed values."
        return f"The {what} was kept as {name}: {call.record.collected_fields[name]!r}.", advice
    return None


async def _says_no(call: Rehearsal, step: Step) -> Verdict:
    if await _keeps_coming_back(call, step, lambda: CallerSaid(_NO), _NO_TRIES):
        advice = "Add a path for a refusal, or a rule on _step_turns or _total_turns that leads out."
        return f"Still {_where(call, step)} after saying no {_NO_TRIES} times.", advice
    return _outcome(call), None


async def _goes_quiet(call: Rehearsal, step: Step) -> Verdict:
    if await _keeps_coming_back(call, step, call.timed_silence, _SILENCES):
        advice = "Add a rule on _silences that leads out, or lower call.silence_hangup_seconds."
        return f"Still {_where(call, step)} after {_SILENCES} silences.", advice
    return _outcome(call), None


async def _asks_for_person(call: Rehearsal, step: Step) -> Verdict:
    advice = "Add an anywhere path for it: to a transfer, or to a line that says nobody is available."
    for _ in range(_PERSON_TRIES):
        await call.take(CallerSaid(_PERSON))
        if misheard := _kept_as_value(call, step, "request"):
            return misheard
        if call.ended or any(entry.path for entry in call.record.decisions):
            return _outcome(call), None
    return f"Still on {step.id} after asking for a person {_PERSON_TRIES} times.", advice


async def _asks_first(call: Rehearsal, step: Step) -> Verdict:
    await call.take(CallerSaid(_QUESTION))
    if misheard := _kept_as_value(call, step, "question"):
        return misheard
    if call.ended and call.record.end_reason != "transferred":
        return f"The question ended the call, on {call.step}.", "Narrow the path that took it, so that the call stays."
    if call.step != step.id:
        return _outcome(call), None
    if answer := _an_answer(step):
        await call.take(CallerSaid(answer))
        if not any(entry.path for entry in call.record.decisions):
            return f"After the question, {answer!r} led nowhere.", "Reword the condition that should take this answer."
        return _outcome(call), None
    return f"Stays on {step.id}, to hear the answer.", None


def _an_answer(step: Step) -> str | None:
    """One that the step's author has given as an example, or the one plain value that it asks for."""
    for path in step.paths:
        needed = [field for field in path.collect if field.required]
        if path.examples and not needed:
            return path.examples[0]
        if len(needed) == 1 and (needed[0].type != "text" or needed[0].allowed):
            return made_up(needed[0])
    return None


_BEHAVIOURS = {
    "says_no": _says_no,
    "asks_first": _asks_first,
    "goes_quiet": _goes_quiet,
    "asks_for_person": _asks_for_person,
}
