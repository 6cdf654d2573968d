"""Which steps and paths the scenarios take."""

from collections.abc import Sequence

from pydantic import Field

from voiceflow.engine.paths import ANYWHERE
from voiceflow.evals.results import Report, ScenarioResult
from voiceflow.flow.model import Agent, Path


class Coverage(Report):
    steps: int
    steps_covered: int
    paths: int
    paths_covered: int
    untested_steps: list[str]
    untested_paths: list[str] = Field(description="As `<step>/<index>`, or `*/<index>` for an `anywhere` path.")


def labelled_paths(agent: Agent) -> dict[str, Path]:
    owners = [*((step.id, step.paths) for step in agent.steps), (ANYWHERE, agent.anywhere)]
    return {f"{owner}/{index}": path for owner, paths in owners for index, path in enumerate(paths)}


def paths_taken(results: Sequence[ScenarioResult]) -> set[str]:
    return {label for result in results for label in result.paths}


def coverage_of(agent: Agent, results: Sequence[ScenarioResult]) -> Coverage:
    entered, taken = {step for result in results for step in result.step_path}, paths_taken(results)
    untested_steps = [step.id for step in agent.steps if step.id not in entered]
    untested_paths = [label for label in labelled_paths(agent) if label not in taken]
    return Coverage(
        steps=len(agent.steps),
        steps_covered=len(agent.steps) - len(untested_steps),
        paths=len(agent.all_paths),
        paths_covered=len(agent.all_paths) - len(untested_paths),
        untested_steps=untested_steps,
        untested_paths=untested_paths,
    )
