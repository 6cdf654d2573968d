"""Keeps secrets out of what is recorded, also when a service sends them back."""

import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any
from urllib.parse import quote, quote_plus

from voiceflow.flow.model import Agent
from voiceflow.flow.spoken import spoken

MASK = "***"
SHORTEST_SECRET = 6
"""Anything shorter, such as a version header's `2`, would match ordinary data."""

_SECRET_NAME = re.compile(
    r"(?:^|[^a-z])(?:auth|authorization|cookie|(?:api|subscription|access)[-_]?key|(?:access|auth)?token|secret|password)$",
    re.IGNORECASE,
)


def is_secret_name(name: str) -> bool:
    """Whether a header or query parameter that was typed into the agent looks like a credential."""
    return bool(_SECRET_NAME.search(name))


def credentials_in(values: Iterable[str]) -> list[str]:
    """Each value, and the token of one such as `Bearer TOKEN`."""
    parts = (part for value in values for part in (value, value.rpartition(" ")[2]))
    return [part for part in parts if len(part) >= SHORTEST_SECRET]


def sensitive_texts(agent: Agent, values: dict[str, Any]) -> list[str]:
    """The values of the agent's `sensitive` fields, as they are written and as they are spoken."""
    texts = []
    for name, field in agent.field_by_name.items():
        if field.sensitive and (value := values.get(name)) is not None:
            texts += [str(value), *(spoken(value, field.type, language) for language in agent.languages)]
    return texts


def _spellings(secret: str) -> set[str]:
    in_json = json.dumps(secret)[1:-1]
    return {secret, quote(secret), quote(secret, safe=""), quote_plus(secret), escape(secret), in_json}


def masked(value: Any, secrets: Iterable[str]) -> Any:
    spellings = sorted({text for secret in secrets if secret for text in _spellings(secret)}, key=len, reverse=True)
    return _replaced(value, re.compile("|".join(map(re.escape, spellings)))) if spellings else value


def _replaced(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {_replaced(name, secrets): _replaced(part, secrets) for name, part in value.items()}
    if isinstance(value, list):
        return [_replaced(part, secrets) for part in value]
    if isinstance(value, str):
        return secrets.sub(MASK, value)
    return MASK if secrets.fullmatch(str(value)) else value
