"""Judging one call from its record."""

from dataclasses import dataclass
from itertools import pairwise

from .audio import FRAME_S
from .caller import hearing
from .caller.call import Record, Spoken
from .caller.playout import Playout
from .scenario import Scenario
from .tones import skeleton

GAP_S = 0.06
_EARLY_S = 0.5  # an answer may begin this long before the caller's last sound
_NOISE_S = 1.0  # an answer may stop once this soon after a cough or a murmur begins, if it then carries on
_STOPPED_S = 0.3  # the agent has stopped once it is silent this long


@dataclass
class TurnScore:
    turn: int  # 0 is the greeting
    kind: str
    verdict: str = "missing"  # correct, wrong or missing
    heard: str = ""
    wait_ms: int | None = None
    gaps: int = 0
    held_ms: int | None = None  # the silence that a cough or a murmur caused in the answer
    paused: bool = False
    cut_in: bool = False
    barge_in_stop_ms: int | None = None


def _openings(scenario: Scenario) -> set[str]:
    """How each line of the scenario begins. Any other extra speech is filler."""
    lines = [scenario.fallback, *(turn.answer for turn in scenario.turns)]
    lines += [step.say or step.reply for step in scenario.steps.values()]
    return {skeleton(line)[: hearing.OPENING] for line in lines} - {""}


def _judge(
    score: TurnScore,
    scenario: Scenario,
    playout: Playout,
    answer: str,
    since: float,
    until: float,
    barged: bool,
    noise: float | None = None,
) -> None:
    letters = playout.letters(since - _EARLY_S, until)
    score.heard = " ".join("".join(letter.char for letter in letters).split())
    match = hearing.find(letters, answer, may_resume=noise is not None)
    if match and (match.whole or barged) and not any(line in match.rest for line in _openings(scenario)):
        score.verdict, score.wait_ms = "correct", round(1000 * (match.start - since))
        silences = [(a, b) for a, b in pairwise(playout.sounds(match.start, match.end)) if b - a > FRAME_S + GAP_S]
        if noise is not None:
            held = [(a, b) for a, b in silences if noise <= a <= noise + _NOISE_S][:1]
            silences = [silence for silence in silences if silence not in held]
            score.held_ms = round(1000 * sum(b - a for a, b in held))
        score.gaps = len(silences)
    elif score.heard:
        score.verdict = "wrong"


def _stop_time(playout: Playout, spoken: Spoken, until: float) -> float | None:
    """When the agent fell silent, if it was talking as the caller began."""
    sounds = playout.sounds(spoken.start - _STOPPED_S, until)
    if not sounds or sounds[0] > spoken.start:
        return None
    return next((a for a, b in pairwise(sounds) if b - a > _STOPPED_S), sounds[-1]) + FRAME_S


def score_call(scenario: Scenario, record: Record) -> list[TurnScore]:
    playout = record.playout
    scores = [TurnScore(0, "greeting")]
    scores += [TurnScore(turn.index + 1, scenario.kind(turn), paused=len(turn.says) > 1) for turn in scenario.turns]
    ends = [spoken.start for spoken in record.spoken] + [record.ended]
    barged = [spoken.turn.barge_in_ms > 0 for spoken in record.spoken] + [False]
    _judge(scores[0], scenario, playout, scenario.greeting, record.started, ends[0], barged[0])
    for number, spoken in enumerate(record.spoken, 1):
        score, noise = scores[number], record.noises.get(spoken.turn.index)
        _judge(score, scenario, playout, spoken.turn.answer, spoken.end, ends[number], barged[number], noise)
        if spoken.turn.barge_in_ms:
            stopped = _stop_time(playout, spoken, ends[number])
            score.barge_in_stop_ms = None if stopped is None else max(0, round(1000 * (stopped - spoken.start)))
        else:
            score.cut_in = bool(playout.sounds(spoken.start + _STOPPED_S, spoken.end))
    return scores
