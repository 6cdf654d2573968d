"""Whether each provider is answering, found by giving it the smallest real piece of work."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable
from contextlib import aclosing
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from voiceflow_media.formats import PHONE

from voiceflow.engine.record import Usage
from voiceflow.engine.requests import DecisionRequest, Message, Option, ReplyRequest
from voiceflow.flow.model import Agent, ModelChoice
from voiceflow.providers.deepgram.listener import DeepgramRecogniser
from voiceflow.providers.language.decisions import RemoteDecisionModel
from voiceflow.providers.protocols import ProviderError
from voiceflow.providers.remote_voice import RemoteVoice

if TYPE_CHECKING:
    from voiceflow.providers.registry import Registry

_TIMEOUT_S = 5
_PLAIN_AGENT = Agent(name="health", first_step="", steps=())
_HELLO = (Message("caller", "Hello."),)
_MODEL_SETTINGS = "OPENAI_API_KEY, OPENAI_BASE_URL and VOICEFLOW_MODEL"
_SPEECH_SETTINGS = "DEEPGRAM_API_KEY and DEEPGRAM_BASE_URL"


@dataclass(frozen=True, slots=True)
class ProviderHealth:
    name: str
    ok: bool
    detail: str
    remedy: str = ""


async def check_providers(providers: "Registry", *, has_sarvam: bool) -> list[ProviderHealth]:
    checks = [
        _replies("replies", providers, ModelChoice(), _MODEL_SETTINGS),
        _decisions(providers),
        _recognition(providers),
        _speech(providers),
    ]
    if has_sarvam:
        checks.append(_replies("sarvam", providers, ModelChoice(provider="sarvam"), "SARVAM_API_KEY"))
    return await asyncio.gather(*checks)


async def _replies(name: str, providers: "Registry", choice: ModelChoice, settings: str) -> ProviderHealth:
    model, usage = providers.reply_model(choice), Usage()
    if model is None:
        remedy = "For AI replies, set OPENAI_API_KEY, or OPENAI_BASE_URL for a server such as Ollama."
        return ProviderHealth(name, True, "no language model: reply steps speak their stand-by lines", remedy)
    request = ReplyRequest(step="", briefing="", instructions="Say hello.", messages=_HELLO, today=date.today())
    return await _probe(name, _first(model.reply(request, usage)), usage, settings)


async def _decisions(providers: "Registry") -> ProviderHealth:
    model, usage = providers.decision_model(ModelChoice()), Usage()
    if not isinstance(model, RemoteDecisionModel):
        return _local("decisions", model.downloaded)
    options = (Option("greet", "The caller says hello."),)
    request = DecisionRequest(step="", options=options, messages=_HELLO, today=date.today())
    return await _probe("decisions", _first(model.decide(request, usage)), usage, _MODEL_SETTINGS)


async def _recognition(providers: "Registry") -> ProviderHealth:
    recogniser, usage = providers.recogniser(_PLAIN_AGENT), Usage()
    if not isinstance(recogniser, DeepgramRecogniser):
        return _local("recognition", recogniser.downloaded)
    return await _probe("recognition", recogniser.listen(_PLAIN_AGENT, PHONE, usage).probe(), usage, _SPEECH_SETTINGS)


async def _speech(providers: "Registry") -> ProviderHealth:
    voice, usage = providers.voice(_PLAIN_AGENT, "en"), Usage()
    if isinstance(voice, RemoteVoice):
        settings = _SPEECH_SETTINGS if voice.name.startswith("deepgram") else "SARVAM_API_KEY"
        return await _probe("speech", _first(voice.speak("Hi.", PHONE, usage)), usage, settings)
    if voice.problem:
        problem, _, remedy = voice.problem.partition(": ")
        return ProviderHealth("speech", False, problem, remedy)
    return _local("speech", voice.downloaded)


def _local(name: str, downloaded: bool) -> ProviderHealth:
    return ProviderHealth(name, True, "local model" if downloaded else "local model, downloaded on first use")


async def _first(stream: AsyncGenerator[object]) -> None:
    async with aclosing(stream):
        await anext(stream)


async def _probe(name: str, work: Awaitable[None], usage: Usage, settings: str) -> ProviderHealth:
    began = time.monotonic()
    try:
        await asyncio.wait_for(work, _TIMEOUT_S)
    except (ProviderError, TimeoutError) as error:
        detail = str(error) or f"no answer within {_TIMEOUT_S} s"
        return ProviderHealth(name, False, detail, f"Check {settings}, and that this machine can reach the provider.")
    model = next(iter(usage.models.values()))
    return ProviderHealth(name, True, f"{model} answered in {1000 * (time.monotonic() - began):.0f} ms")
