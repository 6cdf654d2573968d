"""What a test conversation came to."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from voiceflow.engine.record import CallRecord


class Report(BaseModel):
    model_config = ConfigDict(defer_build=True, from_attributes=True)


class Failure(Report):
    turn: int | None = Field(description="From 1. Null for the scenario as a whole.")
    what: str = Field(description="The key of the expectation, or `turn`, `model` or `scenario`.")
    expected: Any
    actual: Any
    reasoning: str = Field(description="The decisions that led here, each with its reason.")


class Spoken(Report):
    role: Literal["caller", "agent"]
    text: str
    step: str


def transcript_of(record: CallRecord) -> list[Spoken]:
    return [Spoken.model_validate(entry) for entry in record.transcript]


class ScenarioResult(Report):
    name: str
    passed: bool
    runs: int
    failed_runs: int
    failures: list[Failure] = Field(description="Like the rest, of the first run that failed.")
    step_path: list[str]
    paths: list[str] = Field(description="Those taken, as `<step>/<index>` or `*/<index>`.")
    collected_fields: dict[str, Any]
    transcript: list[Spoken]
    end_reason: str | None
    cost: float = Field(description="Of all runs, in US dollars.")

    @classmethod
    def of(cls, name: str, record: CallRecord, failures: list[Failure]) -> Self:
        return cls(
            name=name,
            passed=not failures,
            runs=1,
            failed_runs=int(bool(failures)),
            failures=failures,
            step_path=record.step_path,
            paths=[decision.path for decision in record.decisions if decision.path],
            collected_fields=record.collected_fields,
            transcript=transcript_of(record),
            end_reason=record.end_reason,
            cost=record.usage.cost,
        )
