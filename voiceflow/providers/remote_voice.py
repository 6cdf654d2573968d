"""What every remote voice does around its requests."""

import textwrap
from collections.abc import AsyncGenerator
from contextlib import aclosing

from voiceflow_media.formats import AudioFormat

from voiceflow.engine.record import Usage
from voiceflow.flow.model_table import ModelTable
from voiceflow.providers.protocols import ProviderError

_LONGEST_REQUEST = 1900  # Characters: Deepgram takes 2,000.


class RemoteVoice:
    def __init__(self, provider: str, model: str, table: ModelTable) -> None:
        self.name = f"{provider}/{model}"
        self._model, self._table = model, table

    async def speak(self, text: str, audio_format: AudioFormat, usage: Usage) -> AsyncGenerator[bytes]:
        """Chunks hold whole samples. Text with no word in it is silence: providers refuse it."""
        usage.models["speech"] = self.name
        if not any(map(str.isalnum, text)):
            return
        sample_bytes = audio_format.bytes_per_ms * 1000 // audio_format.sample_rate
        for piece in [text] if len(text) <= _LONGEST_REQUEST else textwrap.wrap(text, _LONGEST_REQUEST):
            usage.speech_characters += len(piece)
            usage.cost += self._table.speech_cost(self._model, characters=len(piece))
            silent, left_over = True, b""
            async with aclosing(self._synthesise(piece, audio_format)) as chunks:
                async for chunk in chunks:
                    chunk = left_over + chunk
                    whole = len(chunk) - len(chunk) % sample_bytes
                    left_over = chunk[whole:]
                    if whole:
                        silent = False
                        yield chunk[:whole]
            if silent:
                raise ProviderError(f"the voice {self.name} returned no audio")

    def _synthesise(self, text: str, audio_format: AudioFormat) -> AsyncGenerator[bytes]:
        raise NotImplementedError
