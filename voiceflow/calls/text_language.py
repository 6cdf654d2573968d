"""Which of an agent's languages a chat message is in."""

from functools import cache
from typing import Any

from voiceflow.engine.phrases import base_language

_CLEAR_LEAD = 8
"""In log-likelihood. Names and numbers score about alike in every language, and change nothing."""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_of(text: str, languages: tuple[str, ...]) -> str | None:
    """Blocks for about a second the first time."""
    spoken = {base_language(language) for language in languages}
    ranked = [(language, score) for language, score in _identifier().rank(text) if language in spoken]
    return ranked[0][0] if len(ranked) > 1 and ranked[0][1] - ranked[1][1] >= _CLEAR_LEAD else None
