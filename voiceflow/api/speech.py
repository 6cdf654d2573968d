"""Hearing a line before any caller does."""

import asyncio
from contextlib import aclosing
from typing import Annotated

from aiohttp import web
from pydantic import Field, StringConstraints
from voiceflow_media.clauses import sentences
from voiceflow_media.codecs import decode, write_wav
from voiceflow_media.formats import WIDEBAND

from voiceflow.api.area import Area
from voiceflow.api.problems import Problem
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body
from voiceflow.engine.record import Usage
from voiceflow.flow.model import Agent, Variable, VoiceChoice
from voiceflow.flow.spoken import spoken
from voiceflow.flow.templates import render
from voiceflow.providers.protocols import ProviderError

area = Area("Agents")
_SPEAKING_S = 60
Language = Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,2}$")]


class SpeechBody(Body):
    """`voice`, `languages` and `variables` are as in the agent file."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    language: Language = "en"
    voice: VoiceChoice = VoiceChoice()
    languages: tuple[Language, ...] = ()
    variables: dict[str, Variable] = {}


@area.post("/api/speech", role="editor", produces={"audio/wav": bytes})
async def speak_line(request: Request, body: SpeechBody) -> web.Response:
    """A line in an agent's voice. A placeholder is read as its default, or else as its name."""
    shared = request.context.directory.workspace.variables

    def stand_in(placeholder: str) -> str:
        name = placeholder.removeprefix("recipient_data.")
        default = body.variables.get(name, Variable()).default
        value = shared.get(name, name.replace("_", " ")) if default is None else default
        return spoken(value, None, body.language)

    agent = Agent(name="", first_step="", steps=(), voice=body.voice, languages=body.languages or (body.language,))
    audio = bytearray()
    try:
        voice = request.context.providers.voice(agent, body.language)
        if problem := getattr(voice, "problem", None):
            raise Problem(422, problem)
        await voice.prepare()
        async with asyncio.timeout(_SPEAKING_S):
            for sentence in sentences(render(body.text, stand_in)):
                async with aclosing(voice.speak(sentence, WIDEBAND, Usage())) as chunks:
                    async for chunk in chunks:
                        audio += chunk
    except ProviderError as error:
        raise Problem(503, str(error)) from None
    except TimeoutError:
        raise Problem(503, f"the voice did not finish within {_SPEAKING_S} seconds") from None
    wav = await asyncio.to_thread(lambda: write_wav(decode(audio, WIDEBAND), WIDEBAND.sample_rate))
    return web.Response(body=wav, content_type="audio/wav")
