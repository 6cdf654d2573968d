"""What each model takes, when it retires and what it costs. Prices are US dollars."""

from collections.abc import Iterable
from datetime import date
from typing import Literal, Self

from voiceflow.flow.model import Part

DEFAULT_MODEL = "gpt-6-luna"
PROVIDERS = ("openai", "sarvam", "local")
_REASONING = ("low", "medium", "high", "xhigh")
_VERBOSITIES = ("low", "medium", "high")


class ModelInfo(Part):
    provider: Literal["openai", "sarvam", "local"] = "openai"
    efforts: tuple[str, ...] = ()
    call_effort: str | None = None
    """The effort sent when an agent names none: the quickest that the model takes."""
    verbosities: tuple[str, ...] = ()
    chat_tools: Literal["always", "without_reasoning", "never"] = "always"
    temperature: Literal["any", "without_reasoning", "only_1"] = "any"
    retires: date | None = None
    successor: str | None = None
    input_price: float = 0
    """Per million tokens, as the next two are."""
    cached_price: float = 0
    output_price: float = 0

    def takes_temperature(self, effort: str | None) -> bool:
        if self.temperature == "without_reasoning":
            return (effort or self.call_effort) == "none"
        return self.temperature == "any"

    def cost(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> float:
        """`input_tokens` includes the cached ones, as providers count them."""
        fresh = (input_tokens - cached_tokens) * self.input_price
        return (fresh + cached_tokens * self.cached_price + output_tokens * self.output_price) / 1e6


class SpeechPrice(Part):
    per_minute: float = 0
    per_thousand_characters: float = 0


class ModelTable(Part):
    models: dict[str, ModelInfo] = {}
    speech: dict[str, SpeechPrice] = {}
    """By the start of a recogniser's or voice's name."""
    default_model: str = DEFAULT_MODEL

    def get(self, name: str | None) -> ModelInfo | None:
        return self.models.get(name or "")

    def default_for(self, provider: str | None) -> str | None:
        return {"sarvam": "sarvam-105b-conversations", "local": None}.get(provider or "", self.default_model)

    def with_listed(self, names: Iterable[str]) -> Self:
        """Offer what a compatible server lists. It is the judge of its own models, so anything may be asked of them."""
        unknown = ModelInfo(efforts=("none", "minimal", *_REASONING), verbosities=_VERBOSITIES)
        return self.model_copy(update={"models": dict.fromkeys(names, unknown) | self.models})

    def speech_cost(self, name: str, *, seconds: float = 0, characters: int = 0) -> float:
        price = self.speech.get(max(filter(name.startswith, self.speech), key=len, default=""), SpeechPrice())
        return seconds / 60 * price.per_minute + characters / 1000 * price.per_thousand_characters


_OPTIONAL_REASONING = ModelInfo(
    efforts=("none", *_REASONING),
    call_effort="none",
    verbosities=_VERBOSITIES,
    chat_tools="without_reasoning",
    temperature="without_reasoning",
)
_ALWAYS_REASONING = ModelInfo(
    efforts=_REASONING, call_effort="low", verbosities=_VERBOSITIES, chat_tools="never", temperature="only_1"
)
_NO_REASONING = ModelInfo()

# Name: what it takes; the price of input, cached input and output, where known; the day that it retires.
_OPENAI: dict[str, tuple[ModelInfo, tuple[float, ...], date | None]] = {
    "gpt-6-luna": (_OPTIONAL_REASONING, (0.10, 0.01, 0.50), None),
    "gpt-6.1-terra": (_OPTIONAL_REASONING, (1, 0.05, 5), None),
    "gpt-6-sol": (_OPTIONAL_REASONING, (2, 0.20, 10), None),
    "gpt-5.6-luna": (_OPTIONAL_REASONING, (0.20, 0.02, 1.20), None),
    "gpt-5.6-terra": (_OPTIONAL_REASONING, (2, 0.20, 12), None),
    "gpt-5.6-sol": (_OPTIONAL_REASONING, (5, 0.50, 30), None),
    "gpt-5.4-mini": (_OPTIONAL_REASONING, (0.75, 0.075, 4.50), None),
    "gpt-5.4": (_OPTIONAL_REASONING, (2.50, 0.25, 15), None),
    "gpt-6.1-sol": (_ALWAYS_REASONING, (2, 0.10, 10), None),
    "gpt-6.2-sol": (_ALWAYS_REASONING, (2, 0.10, 10), None),
    "gpt-6.2-astra": (_ALWAYS_REASONING, (8, 0.40, 40), None),
    "gpt-6.3-astra": (_ALWAYS_REASONING, (8, 0.40, 40), None),
    **dict.fromkeys(("gpt-5.1", "gpt-5.4-nano"), (_OPTIONAL_REASONING, (), date(2027, 4, 1))),
    **dict.fromkeys(("gpt-4o", "gpt-4o-mini", "gpt-4.1", "gpt-4.1-mini"), (_NO_REASONING, (), date(2027, 1, 14))),
    **dict.fromkeys(("gpt-5", "gpt-5-mini", "gpt-5-nano", "o3"), (_ALWAYS_REASONING, (), date(2026, 12, 11))),
    **dict.fromkeys(("gpt-4.1-nano", "o4-mini", "gpt-4", "gpt-3.5-turbo"), (_NO_REASONING, (), date(2026, 10, 23))),
}

BUILT_IN = ModelTable(
    models={
        **{
            name: family.model_copy(
                update=dict(zip(("input_price", "cached_price", "output_price"), prices, strict=False))
                | {"retires": retires, "successor": DEFAULT_MODEL if retires else None}
            )
            for name, (family, prices, retires) in _OPENAI.items()
        },
        "sarvam-105b": ModelInfo(provider="sarvam", efforts=("none", "low", "medium", "high"), call_effort="none"),
        "sarvam-105b-conversations": ModelInfo(provider="sarvam"),
    },
    speech={
        "nova-3": SpeechPrice(per_minute=0.0077),
        "nova-3-multi": SpeechPrice(per_minute=0.0092),
        "aura-2": SpeechPrice(per_thousand_characters=0.030),
    },
)
