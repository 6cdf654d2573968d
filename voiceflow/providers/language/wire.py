"""The two request formats and their streams. Which parameters a model takes comes from the model table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

import orjson

from voiceflow.engine.requests import ToolRequest
from voiceflow.flow.model import ModelChoice
from voiceflow.flow.model_table import ModelInfo
from voiceflow.providers.protocols import ProviderError

Json = dict[str, Any]
Dialect = Literal["openai", "sarvam", "compatible"]

_REASONING_ALLOWANCE = 2000
"""A cap on tokens counts reasoning too, and would otherwise leave none for the answer."""


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: list[Json]
    schema: Json | None = None
    tools: list[Json] = field(default_factory=list)


class Exchange:
    """One request, and what its stream has told so far."""

    path: str

    def __init__(self, prompt: Prompt, model: str, choice: ModelChoice, info: ModelInfo, dialect: Dialect) -> None:
        self.body: Json = {"model": model, "stream": True}
        self.finished = False
        self.tokens: tuple[int, int, int] | None = None
        """Input, output and cached input, once the provider has counted them."""
        self._calls: dict[int, list[str]] = {}
        effort = choice.effort or info.call_effort
        if choice.temperature is not None and info.takes_temperature(effort):
            self.body["temperature"] = choice.temperature
        if dialect == "openai":
            self.body["store"] = False
        cap = choice.max_tokens and choice.max_tokens + (0 if effort in (None, "none") else _REASONING_ALLOWANCE)
        self._fill(prompt, dialect, effort, choice.verbosity if info.verbosities else None, cap)

    def _fill(
        self, prompt: Prompt, dialect: Dialect, effort: str | None, verbosity: str | None, cap: int | None
    ) -> None:
        raise NotImplementedError

    def read(self, event: Json) -> str | None:
        """The text that an event adds to the answer."""
        raise NotImplementedError

    def tool_requests(self) -> Iterator[ToolRequest]:
        for name, text in self._calls.values():
            try:
                arguments = orjson.loads(text or "{}")
            except ValueError:
                arguments = None
            if not isinstance(arguments, dict):
                raise ProviderError("the model called a tool with arguments that cannot be read")
            yield ToolRequest(name, {key: value for key, value in arguments.items() if value is not None})


class ChatCompletion(Exchange):
    path = "/chat/completions"

    def _fill(
        self, prompt: Prompt, dialect: Dialect, effort: str | None, verbosity: str | None, cap: int | None
    ) -> None:
        body = self.body
        body["messages"] = prompt.messages if dialect == "openai" else _taking_turns(prompt.messages)
        if prompt.schema:
            schema = {"name": "decision", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if prompt.tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in prompt.tools]
        if effort:
            # Sarvam turns reasoning off with null, which OpenAI refuses.
            body["reasoning_effort"] = None if dialect == "sarvam" and effort == "none" else effort
        if verbosity:
            body["verbosity"] = verbosity
        if cap:
            body["max_completion_tokens" if dialect == "openai" else "max_tokens"] = cap
        if dialect != "sarvam":
            body["stream_options"] = {"include_usage": True}

    def read(self, event: Json) -> str | None:
        if counted := event.get("usage"):
            cached = (counted.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
            self.tokens = (int(counted["prompt_tokens"]), int(counted["completion_tokens"]), int(cached))
        if not (choices := event.get("choices")):
            return None
        if reason := choices[0].get("finish_reason"):
            if reason == "content_filter":
                raise ProviderError("the model's content filter stopped the answer")
            self.finished = True
        delta = choices[0].get("delta") or {}
        for position, fragment in enumerate(delta.get("tool_calls") or ()):
            call, function = self._calls.setdefault(fragment.get("index", position), ["", ""]), fragment["function"]
            call[0] = function.get("name") or call[0]
            call[1] += function.get("arguments") or ""
        text: str | None = delta.get("content")
        return text


class Response(Exchange):
    """The Responses API, which alone lets a model use tools while it reasons."""

    path = "/responses"

    def _fill(
        self, prompt: Prompt, dialect: Dialect, effort: str | None, verbosity: str | None, cap: int | None
    ) -> None:
        self.body |= {"input": prompt.messages, "tools": [{"type": "function", **tool} for tool in prompt.tools]}
        if effort:
            self.body["reasoning"] = {"effort": effort}
        if verbosity:
            self.body["text"] = {"verbosity": verbosity}
        if cap:
            self.body["max_output_tokens"] = cap

    def read(self, event: Json) -> str | None:
        match event["type"]:
            case "response.output_text.delta":
                return str(event["delta"])
            case "response.output_item.done" if event["item"]["type"] == "function_call":
                self._calls[event["output_index"]] = [event["item"]["name"], event["item"]["arguments"]]
            case "response.completed" | "response.incomplete":
                self.finished = True
                if counted := event["response"].get("usage"):
                    cached = counted["input_tokens_details"]["cached_tokens"]
                    self.tokens = (counted["input_tokens"], counted["output_tokens"], cached)
        return None


def _taking_turns(messages: list[Json]) -> list[Json]:
    """Many open models' chat templates refuse a prompt unless the user speaks first and the two sides alternate."""
    system, *spoken = messages
    if not spoken or spoken[0]["role"] != "user":
        spoken.insert(0, {"role": "user", "content": "(The call begins.)"})
    runs = groupby(spoken, key=itemgetter("role"))
    return [system, *({"role": role, "content": "\n".join(one["content"] for one in run)} for role, run in runs)]


def exchange_for(prompt: Prompt, model: str, choice: ModelChoice, info: ModelInfo, dialect: Dialect) -> Exchange:
    reasons = (choice.effort or info.call_effort) != "none"
    chat_refuses_tools = info.chat_tools == "never" or (info.chat_tools == "without_reasoning" and reasons)
    kind = Response if prompt.tools and chat_refuses_tools else ChatCompletion
    return kind(prompt, model, choice, info, dialect)
