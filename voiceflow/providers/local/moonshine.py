"""Moonshine, a small English speech recogniser, on ONNX Runtime. Everything here blocks."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np
from voiceflow_media.codecs import Samples, resample
from voiceflow_media.onnx import one_thread_session
from voiceflow_media.silero import Silero

from voiceflow.providers.local.downloads import downloaded_file, model_file
from voiceflow.providers.local.workers import loaded_once

REPOSITORY = "onnx-community/moonshine-base-ONNX"
_FILES = ("tokenizer.json", "onnx/encoder_model_quantized.onnx", "onnx/decoder_model_merged_quantized.onnx")
_RATE = 16000
_START, _END = 1, 2
_TOKENS_A_SECOND = 6.5
# Short words are misheard with less silence round them than this, and with more.
_SILENCE_BEFORE_S, _SILENCE_AFTER_S = 0.1, 0.25
# Added to the log-odds of a token that begins an expected word, and of one that carries it on.
_FAVOUR_START, _FAVOUR_REST = 2.0, 4.0
_LONGEST_EXPECTED = 8
# It learnt from old books.
_OLD_SPELLING = re.compile(r"\b([Tt]o)-(?=day|morrow|night)")

Tokens = tuple[int, ...]


class Attempt:
    """Lets another thread stop a recognition part-way, which then raises."""

    def __init__(self) -> None:
        import onnxruntime

        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = 4

    def abandon(self) -> None:
        self.options.terminate = True


class Moonshine:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        tokenizer, encoder, decoder = (model_file(REPOSITORY, name) for name in _FILES)
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._encoder = one_thread_session(encoder)
        self._decoder = one_thread_session(decoder)
        caches = [cache for cache in self._decoder.get_inputs() if cache.name.startswith("past_key_values")]
        self._no_past = {cache.name: np.zeros((1, cache.shape[1], 0, cache.shape[3]), np.float32) for cache in caches}

    def recognise(self, samples: Samples, sample_rate: int, attempt: Attempt, expected: tuple[str, ...] = ()) -> str:
        """Where the sound leaves doubt, the `expected` words win."""
        next_tokens = _next_tokens(self._tokenizer, expected)
        padding = (int(_SILENCE_BEFORE_S * _RATE), int(_SILENCE_AFTER_S * _RATE))
        sound = np.pad(resample(samples, sample_rate, _RATE), padding)
        (heard,) = self._encoder.run(None, {"input_values": sound[None]}, attempt.options)
        inputs: dict[str, Any] = {"encoder_hidden_states": heard, **self._no_past}
        tokens = [_START]
        while len(tokens) <= len(sound) / _RATE * _TOKENS_A_SECOND + 6:
            first = len(tokens) == 1
            inputs |= {"input_ids": np.array([tokens[-1:]]), "use_cache_branch": np.array([not first])}
            logits, *caches = self._decoder.run(None, inputs, attempt.options)
            scores = logits[0, -1]
            # Moonshine often gives nothing for clear digits. Made to speak, it invents a word for a cough.
            if first and scores.argmax() == _END and max(Silero(_RATE).hear(sound)) > 0.5:
                scores[_END] = -np.inf
            for length in range(min(len(tokens), _LONGEST_EXPECTED)):
                begun = tuple(tokens[len(tokens) - length :])
                scores[next_tokens.get(begun, [])] += _FAVOUR_REST if begun else _FAVOUR_START
            if (token := int(scores.argmax())) == _END:
                break
            tokens.append(token)
            for name, cache in zip(self._no_past, caches, strict=True):
                if first or ".decoder." in name:
                    inputs[name] = cache
        return _OLD_SPELLING.sub(r"\1", self._tokenizer.decode(tokens[1:])).strip()


@lru_cache(64)
def _next_tokens(tokenizer: Any, words: tuple[str, ...]) -> dict[Tokens, list[int]]:
    """For each beginning of a word, the tokens that carry it on."""
    following: dict[Tokens, set[int]] = defaultdict(set)
    for word in words:
        for spelling in (word, word[:1].upper() + word[1:]):
            tokens = tokenizer.encode(spelling).ids[1:]
            for length, token in enumerate(tokens):
                following[tuple(tokens[:length])].add(token)
    return {begun: list(tokens) for begun, tokens in following.items()}


def is_downloaded() -> bool:
    return all(downloaded_file(REPOSITORY, name) for name in _FILES)


@loaded_once
def load() -> Moonshine:
    model = Moonshine()
    model.recognise(np.zeros(_RATE // 10, np.float32), _RATE, Attempt())  # The first run is slow.
    return model
