"""Runs an agent's scenarios."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from voiceflow.engine.inputs import CallerSaid, EventArrived, Silence
from voiceflow.engine.record import CallRecord
from voiceflow.errors import InputError
from voiceflow.evals.expectations import Mark, Stretch
from voiceflow.evals.pacing import side_by_side
from voiceflow.evals.results import Failure, ScenarioResult
from voiceflow.evals.stage import CallerInput, Rehearsal, Stage
from voiceflow.flow.model import Agent, Scenario, ScenarioTurn

MOST_REPEATS = 100


def named(agent: Agent, name: str | None) -> list[Scenario]:
    """All of them, without a name."""
    found = [scenario for scenario in agent.scenarios if name in (None, scenario.name)]
    if name is not None and not found:
        raise InputError(f"there is no scenario called {name[:200]!r}")
    return found


async def run_scenarios(
    stage: Stage, scenarios: Sequence[Scenario], *, repeat: int = 1, on_run: Callable[[], None] = lambda: None
) -> list[ScenarioResult]:
    async def repeated(scenario: Scenario) -> ScenarioResult:
        runs = []
        for _ in range(repeat):
            runs.append(await _run(stage, scenario))
            on_run()
        failed = [run for run in runs if not run.passed]
        totals = {"runs": repeat, "failed_runs": len(failed), "cost": sum(run.cost for run in runs)}
        return (failed or runs)[0].model_copy(update=totals)

    return await side_by_side(scenarios, repeated)


async def _run(stage: Stage, scenario: Scenario) -> ScenarioResult:
    try:
        call = Rehearsal(*stage.cast(scenario))
    except InputError as error:
        failure = Failure(turn=None, what="scenario", expected="one that can run", actual=str(error), reasoning="")
        return ScenarioResult.of(scenario.name, CallRecord(id="", started_at=datetime.now(UTC)), [failure])
    async with call:
        failures = await _play(call, scenario)
    return ScenarioResult.of(scenario.name, call.record, failures)


async def _play(call: Rehearsal, scenario: Scenario) -> list[Failure]:
    """Stops at the first turn that fails: the later ones would answer questions that were not asked."""
    await call.start()
    since = Mark()
    for number, turn in enumerate(scenario.turns, 1):
        if call.ended and (turn.say or turn.dtmf or turn.event or turn.silence):
            ended = f"the call had already ended, on {call.step} ({call.record.end_reason})"
            return [Stretch(call.agent, call.record, since, number).failure("turn", "a call that goes on", ended)]
        try:
            if happened := _input_of(turn):
                since = Mark.of(call.record)
                await call.take(happened)
        except InputError as error:
            return [Stretch(call.agent, call.record, since, number).failure("turn", "one that can be sent", str(error))]
        if failures := Stretch(call.agent, call.record, since, number).failures(turn.expect):
            return failures
    return Stretch(call.agent, call.record).failures(scenario.expect)


def _input_of(turn: ScenarioTurn) -> CallerInput | None:
    """A turn with only `expect` looks at what came before it, such as the greeting."""
    if bool(turn.say or turn.dtmf) + bool(turn.event) + turn.silence > 1:
        raise InputError("words or keys, an event and a silence each need a turn of their own")
    if turn.say or turn.dtmf:
        return CallerSaid(turn.say or "", turn.dtmf or "")
    if turn.event:
        return EventArrived(turn.event, dict(turn.data))
    return Silence() if turn.silence else None
