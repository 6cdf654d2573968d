"""The requests that OpenAI and Sarvam are documented to refuse. Other models' names are held to the general rules."""

import re
from collections.abc import Mapping

from .common import Refusal
from .model import Json

_ALWAYS_REASONS = re.compile(r"gpt-6\.\d-(sol|astra)")
_SARVAM_MODELS = ("sarvam-105b", "sarvam-105b-conversations")


def _refuse(condition: object, param: str, message: str = "is not supported with this model") -> None:
    if condition:
        raise Refusal(400, f"{param} {message}", param)


def _effort(body: Json) -> object:
    return body.get("reasoning", {}).get("effort", body.get("reasoning_effort", "default"))


def reasons(body: Json) -> bool:
    """Whether the model thinks before it answers."""
    model, effort = body["model"], _effort(body)
    if model == "sarvam-105b":
        return effort is not None
    return model.startswith(("gpt-6", "gpt-5.6")) if effort == "default" else effort not in ("none", None)


def _check_strict(schema: Json) -> None:
    if "properties" in schema:
        _refuse(schema.get("additionalProperties") is not False, "schema", "must set additionalProperties to false")
        _refuse(set(schema.get("required", [])) != set(schema["properties"]), "schema", "must require every property")
    for part in (*schema.get("properties", {}).values(), *schema.get("anyOf", [])):
        _check_strict(part)


def _check_openai(body: Json, chat: bool) -> None:
    effort = _effort(body)
    _refuse(effort in (None, "minimal") or (effort == "max" and chat), "reasoning_effort")
    _refuse(effort == "none" and _ALWAYS_REASONS.match(body["model"]), "reasoning_effort")
    _refuse(chat and body.get("tools") and reasons(body), "reasoning_effort", "must be none to use tools here")
    _refuse(reasons(body) and body.get("temperature", 1) != 1, "temperature")
    for param in ("n", "stop", "max_tokens"):
        _refuse(param in body, param)


def _check_sarvam(body: Json, headers: Mapping[str, str]) -> None:
    if "api-subscription-key" not in headers:
        raise Refusal(403, "no subscription key")
    _refuse(body["model"] not in _SARVAM_MODELS, "model", "is not served")
    _refuse(body.get("reasoning_effort") == "none", "reasoning_effort")
    _refuse(body["model"].endswith("conversations") and "reasoning_effort" in body, "reasoning_effort")
    _refuse(any(message["role"] == "developer" for message in body["messages"]), "role")
    for param in ("max_completion_tokens", "stream_options", "service_tier", "store", "verbosity"):
        _refuse(param in body, param)


def check(body: Json, output_format: Json, headers: Mapping[str, str]) -> None:
    tools = [tool.get("function", tool) for tool in body.get("tools") or []]
    for tool in tools:
        _refuse(not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool["name"]), "tools", "has an unusable name")
    for spec in (*tools, output_format.get("json_schema", output_format)):
        if spec.get("strict"):
            _check_strict(spec.get("parameters") or spec["schema"])
    if body["model"].startswith(("gpt-5.4", "gpt-5.6", "gpt-6")):
        _check_openai(body, chat="messages" in body)
    elif body["model"].startswith("sarvam"):
        _check_sarvam(body, headers)
