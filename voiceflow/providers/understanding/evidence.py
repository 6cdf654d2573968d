"""How strongly a turn points to an option."""

from dataclasses import dataclass, field

from voiceflow.providers.understanding.scene import Found

MOVE_FROM = 0.5


@dataclass(frozen=True, slots=True)
class Evidence:
    score: float
    """About how often such evidence is right. Below `MOVE_FROM` it moves no call."""
    why: str = ""
    values: dict[str, Found] = field(default_factory=dict)


NO_EVIDENCE = Evidence(0)


def strongest(*pieces: Evidence) -> Evidence:
    return max(pieces, key=lambda evidence: evidence.score, default=NO_EVIDENCE)
