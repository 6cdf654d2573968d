"""What differs between Deepgram's two recognisers, Nova and Flux."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from voiceflow.engine.phrases import base_language
from voiceflow.flow.model import Agent
from voiceflow.providers.deepgram.account import Query

_MULTILINGUAL = {"en", "es", "fr", "de", "hi", "ru", "pt", "ja", "it", "nl"}
_KEYTERM_CHARACTERS = 400  # Deepgram refuses more than 500 tokens of them.
_ENDPOINTING_MS = 10
"""Deepgram's default. It only settles words early: when the turn ends is for our own turn-taking to say."""


@dataclass(frozen=True, slots=True)
class Segment:
    """The words since the last final one. `end_ms` counts from the start of the socket."""

    text: str
    end_ms: int
    final: bool
    was_asked_for: bool
    heard_pause: bool
    language: str | None


@dataclass(frozen=True, slots=True)
class Dialect:
    name: str
    path: str
    query: Query
    settle: str
    keep_alive: str | None
    read: Callable[[dict[str, Any]], Segment | None]


def dialect_for(agent: Agent) -> Dialect:
    languages = [base_language(language) for language in agent.languages] or ["en"]
    model = agent.recogniser.model or "nova-3"
    query: Query = {"keyterm": _keyterms(agent)} if model.startswith(("nova-3", "flux")) else {}
    if model.startswith("flux"):
        if model == "flux":
            model = "flux-general-en" if set(languages) == {"en"} else "flux-general-multi-v1.5"
        query |= {"model": model, "language_hint": languages if "multi" in model else []}
        # A KeepAlive would kill this socket: pings hold it open.
        return Dialect(model, "/v2/listen", query, '{"type":"ForceEndTurn"}', None, _read_flux)
    multilingual = len(set(languages)) > 1 and languages[0] in _MULTILINGUAL and len(_MULTILINGUAL & {*languages}) > 1
    # No smart_format: it holds an unfinished number back for three seconds.
    query |= {
        "model": model,
        "language": "multi" if multilingual else next(iter(agent.languages), "en"),
        "interim_results": "true",
        "punctuate": "true",
        "endpointing": _ENDPOINTING_MS,
    }
    name = f"{model}-multi" if multilingual else model
    return Dialect(name, "/v1/listen", query, '{"type":"Finalize"}', '{"type":"KeepAlive"}', _read_nova)


def _keyterms(agent: Agent) -> list[str]:
    """The answers that the agent is listening for."""
    terms, size = [], 0
    for term in dict.fromkeys(term for field in agent.field_by_name.values() for term in field.allowed):
        size += len(term.encode())
        if size > _KEYTERM_CHARACTERS:
            break
        terms.append(term)
    return terms


def _language(source: dict[str, Any]) -> str | None:
    return base_language(source["languages"][0]) if source.get("languages") else None


def _read_nova(message: dict[str, Any]) -> Segment | None:
    if message["type"] != "Results":
        return None
    best = message["channel"]["alternatives"][0]
    return Segment(
        text=best["transcript"].strip(),
        end_ms=round(1000 * (message["start"] + message["duration"])),
        final=bool(message.get("is_final")),
        was_asked_for=bool(message.get("from_finalize")),
        heard_pause=bool(message.get("speech_final")),
        language=_language(best),
    )


def _read_flux(message: dict[str, Any]) -> Segment | None:
    if message["type"] != "TurnInfo":
        return None
    final = message["event"] == "EndOfTurn"
    return Segment(
        text=message["transcript"].strip(),
        end_ms=round(1000 * message["audio_window_end"]),
        final=final,
        was_asked_for=message.get("trigger") == "manual",
        heard_pause=final,
        language=_language(message),
    )
