"""Runs labelled cases through a decision model and the executor, and scores what came of them."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass
from itertools import pairwise
from statistics import fmean, median
from time import perf_counter
from typing import Any

from voiceflow.engine.conversation import Conversation
from voiceflow.engine.inputs import Decided, ModelFailed
from voiceflow.evals.decision_cases import Case, path_taken, pose
from voiceflow.flow.model import STAY, ModelChoice
from voiceflow.providers.protocols import DecisionModel, ProviderError

_DEADLINE_S = 30
_CONFIDENCE_EDGES = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    id: str
    kind: str
    utterance: str
    expected: str
    actual: str | None
    """None if the model failed."""
    expected_fields: dict[str, Any]
    fields: dict[str, Any]
    wrong_fields: list[str]
    confidence: float
    reasoning: str
    model: str | None
    ms: float

    @property
    def right(self) -> bool:
        return self.actual == self.expected


async def run_case(case: Case, model: DecisionModel, choice: ModelChoice) -> Result:
    conversation, asked = pose(case, choice)
    started = perf_counter()
    first_answer_s = None
    try:
        async with (
            asyncio.timeout(_DEADLINE_S),
            aclosing(model.decide(asked.request, conversation.record.usage)) as decisions,
        ):
            async for decision in decisions:
                first_answer_s = first_answer_s or perf_counter() - started
                conversation.handle(Decided(asked.id, decision), 0)
        cause = "the model gave no answer"
    except (ProviderError, TimeoutError) as error:
        cause = str(error) or f"no answer within {_DEADLINE_S} seconds"
    if first_answer_s is None:
        conversation.handle(ModelFailed(asked.id, cause), 0)
    return result_of(case, conversation, 1000 * (first_answer_s or perf_counter() - started))


def result_of(case: Case, conversation: Conversation, ms: float) -> Result:
    entry, fields = conversation.record.decisions[0], conversation.record.collected_fields
    wrong_fields = [
        name
        for name, value in case.expected_fields.items()
        if name not in fields
        or _comparable(fields[name]) not in map(_comparable, (value, *case.also_accepted.get(name, ())))
    ]
    return Result(
        id=case.id,
        kind=case.kind,
        utterance=case.utterance,
        expected=case.expected,
        actual=None if entry.decided_by == "error" else path_taken(case, conversation),
        expected_fields=case.expected_fields,
        fields=fields,
        wrong_fields=wrong_fields,
        confidence=entry.confidence,
        reasoning=entry.reasoning,
        model=entry.decision_model,
        ms=ms,
    )


def _comparable(value: object) -> str:
    """Without case, punctuation or a leading "the"."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return " ".join(re.sub(r"[^\w\s]", "", text.casefold()).split()).removeprefix("the ")


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _scores(results: Sequence[Result]) -> dict[str, Any]:
    right = [result for result in results if result.right]
    values = sum(len(result.expected_fields) for result in right)
    wrong_moves = sum(not result.right and result.actual not in (STAY, None) for result in results)
    return {
        "cases": len(results),
        "accuracy": _share(len(right), len(results)),
        "wrong_moves": _share(wrong_moves, len(results)),
        "field_accuracy": _share(values - sum(len(result.wrong_fields) for result in right), values),
    }


def _reliability(results: Sequence[Result]) -> list[dict[str, Any]]:
    rows = []
    for low, high in pairwise(_CONFIDENCE_EDGES):
        if within := [
            result for result in results if low <= result.confidence and (result.confidence < high or high == 1)
        ]:
            confidence = round(fmean(result.confidence for result in within), 4)
            accuracy = _share(sum(result.right for result in within), len(within))
            rows.append({"from": low, "to": high, "cases": len(within), "confidence": confidence, "accuracy": accuracy})
    return rows


def report(results: Sequence[Result]) -> dict[str, Any]:
    """Shares are from 0 to 1, or None where there was nothing to count."""
    times_ms = sorted(result.ms for result in results)
    kinds = sorted({result.kind for result in results})
    return _scores(results) | {
        "p50_ms": round(median(times_ms), 2),
        "p95_ms": round(times_ms[int(0.95 * len(times_ms))], 2),
        "errors": sum(result.actual is None for result in results),
        "model": next((result.model for result in results if result.model), None),
        "by_kind": {kind: _scores([result for result in results if result.kind == kind]) for kind in kinds},
        "reliability": _reliability([result for result in results if result.actual is not None]),
        "misses": [asdict(result) for result in results if not result.right or result.wrong_fields],
    }
