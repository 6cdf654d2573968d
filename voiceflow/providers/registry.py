"""Picks each job's provider from the agent's choice and the server's keys. A missing key means a local model."""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import httpx
from pydantic import SecretStr

from voiceflow.engine.phrases import base_language
from voiceflow.errors import InputError
from voiceflow.flow.model import Agent, ModelChoice, Models, Step
from voiceflow.offered_models import load_model_table
from voiceflow.providers import sarvam_voice, shortcuts
from voiceflow.providers.deepgram.account import Deepgram
from voiceflow.providers.deepgram.listener import DeepgramRecogniser
from voiceflow.providers.deepgram.voice import Aura, AuraVoice, aura_model
from voiceflow.providers.language.decisions import RemoteDecisionModel
from voiceflow.providers.language.replies import RemoteReplyModel
from voiceflow.providers.language.server import ModelServer
from voiceflow.providers.protocols import ProviderError
from voiceflow.providers.sarvam_voice import Bulbul, SarvamVoice
from voiceflow.settings import Settings

if TYPE_CHECKING:
    from voiceflow.providers.health import ProviderHealth
    from voiceflow.providers.local.decisions import LocalDecisionModel
    from voiceflow.providers.local.recogniser import LocalRecogniser
    from voiceflow.providers.local.voice import LocalVoice

_OPENAI_URL = "https://api.openai.com/v1"
_SARVAM_URL = "https://api.sarvam.ai"
_LISTING_KEPT_S = 60


class Registry:
    def __init__(self, settings: Settings) -> None:
        self._table = table = load_model_table(settings)
        self._servers: dict[str, ModelServer] = {}
        self._deepgram: Deepgram | None = None
        self._aura: Aura | None = None
        self._bulbul: Bulbul | None = None
        self._local_decisions: LocalDecisionModel | None = None
        self._listed: tuple[float, list[str]] | None = None
        openai_key, openai_url = _key(settings.openai_api_key, "OPENAI"), _url(settings.openai_base_url, "OPENAI")
        self._is_compatible = openai_url not in (None, _OPENAI_URL)
        self._default_is_open = self._is_compatible and not settings.model
        if openai_key or openai_url:
            self._servers["openai"] = ModelServer(
                "compatible" if self._is_compatible else "openai", openai_url or _OPENAI_URL, openai_key, table
            )
        if key := _key(settings.sarvam_api_key, "SARVAM"):
            url = (_url(settings.sarvam_base_url, "SARVAM") or _SARVAM_URL).removesuffix("/v1")
            self._servers["sarvam"] = ModelServer("sarvam", f"{url}/v1", key, table)
            self._bulbul = Bulbul(key, url)
        key, url_or_none = _key(settings.deepgram_api_key, "DEEPGRAM"), _url(settings.deepgram_base_url, "DEEPGRAM")
        if key or url_or_none:
            self._deepgram = Deepgram(key or "none", url_or_none)
            self._aura = Aura(self._deepgram)

    def decision_model(self, choice: ModelChoice) -> "RemoteDecisionModel | LocalDecisionModel":
        if served := self._serving(choice):
            return RemoteDecisionModel(*served)
        if self._local_decisions is None:
            from voiceflow.providers.local.decisions import LocalDecisionModel

            self._local_decisions = LocalDecisionModel()
        return self._local_decisions

    def reply_model(self, choice: ModelChoice) -> RemoteReplyModel | None:
        served = self._serving(choice)
        return RemoteReplyModel(*served) if served else None

    def recogniser(self, agent: Agent) -> "DeepgramRecogniser | LocalRecogniser":
        if self._deepgram and agent.recogniser.provider != "local":
            return DeepgramRecogniser(self._deepgram, self._table)
        from voiceflow.providers.local.recogniser import LocalRecogniser

        return LocalRecogniser()

    def voice(self, agent: Agent, language: str) -> "AuraVoice | SarvamVoice | LocalVoice":
        """The chosen provider if it has a key and the language, else the first that has: Deepgram, Sarvam, local."""
        wanted, base, names = agent.voice.provider, base_language(language), agent.voice.name or ""
        name = names if isinstance(names, str) else names.get(language)
        # A bare name, such as "luna", is the chosen provider's, and for the first language unless given by language.
        its_own = not isinstance(names, str) or language in agent.languages[:1]
        model = aura_model(base, name if its_own and wanted != "sarvam" else None) if self._aura else None
        if wanted != "local":
            if self._bulbul and base in sarvam_voice.LANGUAGES and (wanted == "sarvam" or not model):
                speaker = name if wanted == "sarvam" or not isinstance(names, str) else None
                return SarvamVoice(self._bulbul, base, speaker, self._table)
            if self._aura and model:
                return AuraVoice(self._aura, model, self._table)
        from voiceflow.providers.local.voice import LocalVoice

        return LocalVoice(language, name)

    async def prepare(self, agent: Agent, *, audio: bool) -> None:
        choices = _model_choices(agent)
        servers = {served[0] for _, choice in choices if (served := self._serving(choice))}
        work = [server.prepare() for server in servers]
        if self._default_is_open and self._servers["openai"] in servers and not (self._listed and self._listed[1]):
            work.append(self._choose_default_model())
        for model in {self.decision_model(choice) for job, choice in choices if job == "decision"}:
            if not isinstance(model, RemoteDecisionModel):
                work.append(model.prepare(agent))
        if any(job == "decision" for job, _ in choices):
            work.append(asyncio.to_thread(shortcuts.warm_up))
        if audio:
            work += [self.voice(agent, language).prepare() for language in agent.languages]
            if not isinstance(recogniser := self.recogniser(agent), DeepgramRecogniser):
                work.append(recogniser.prepare())
        # One failure must not leave the rest running unwatched.
        for outcome in await asyncio.gather(*work, return_exceptions=True):
            if outcome:
                raise outcome

    async def close(self) -> None:
        for part in (*self._servers.values(), self._aura, self._deepgram, self._bulbul):
            if part:
                await part.close()

    def problems(self, agent: Agent) -> list[str]:
        """What stops a publish. Without OpenAI the local models stand in, as they do for every agent."""
        if "sarvam" not in self._servers and any(
            self._provider(choice) == "sarvam" for _, choice in _model_choices(agent)
        ):
            return ["The agent uses a Sarvam model, and the server has no key for it: set SARVAM_API_KEY."]
        return []

    async def listed_models(self) -> list[str]:
        """What the server at `OPENAI_BASE_URL` offers; nothing if there is none, or it is down."""
        if not self._is_compatible:
            return []
        if self._listed is None or time.monotonic() - self._listed[0] > _LISTING_KEPT_S:
            with suppress(ProviderError):
                self._listed = (time.monotonic(), await self._servers["openai"].list_models())
        return self._listed[1] if self._listed else []

    async def health(self) -> "list[ProviderHealth]":
        from voiceflow.providers.health import check_providers

        for server in self._servers.values():
            await server.load()
        await self._choose_default_model()
        return await check_providers(self, has_sarvam="sarvam" in self._servers)

    async def _choose_default_model(self) -> None:
        """With only `OPENAI_BASE_URL` set, a server that lacks our default is asked for the first model it has."""
        listed = [name for name in await self.listed_models() if "embed" not in name]
        if self._default_is_open and listed and self._table.default_model not in listed:
            self._servers["openai"].default_model = listed[0]

    def _provider(self, choice: ModelChoice) -> str:
        info = self._table.get(choice.model or self._table.default_model)
        return choice.provider or (info.provider if info else "openai")

    def _serving(self, choice: ModelChoice) -> tuple[ModelServer, ModelChoice] | None:
        """A provider with no key gives way to the server's default model, if there is one."""
        for candidate in (choice, ModelChoice()):
            provider = self._provider(candidate)
            if provider == "local":
                return None
            if server := self._servers.get(provider):
                return server, candidate
        return None


def make_providers(settings: Settings) -> Registry:
    return Registry(settings)


def _model_choices(agent: Agent) -> set[tuple[str, ModelChoice]]:
    """Only those that a call can come to use."""
    asks_anywhere = any(path.type == "ai" for path in agent.anywhere) or any(tool.confirm for tool in agent.tools)
    users: dict[tuple[Literal["reply", "decision"], Models | None], Step] = {}
    for step in agent.steps:
        if step.type == "reply" or step.on_stay == "reply":
            users["reply", step.models] = step
        if asks_anywhere or any(path.type == "ai" for path in step.paths):
            users["decision", step.models] = step
    choices: set[tuple[str, ModelChoice]] = {(job, agent.model_for(step, job)) for (job, _), step in users.items()}
    if choices and agent.models.backup:
        choices.add(("backup", agent.models.backup))
    return choices


def _key(secret: SecretStr | None, provider: str) -> str | None:
    key = secret.get_secret_value().strip() if secret else ""
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{provider}_API_KEY holds a character that no key has: copy it again")
    return key or None


def _url(url: str | None, provider: str) -> str | None:
    if not url:
        return None
    with suppress(httpx.InvalidURL):
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host:
            return str(address).rstrip("/")
    raise InputError(f"{provider}_BASE_URL must be an address that starts with http:// or https://")
