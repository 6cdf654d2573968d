"""Sentence embeddings from MiniLM, on one thread. `embed` blocks, so call it from a worker thread."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from voiceflow_media.onnx import one_thread_session

from voiceflow.providers.local.downloads import downloaded_file, model_file
from voiceflow.providers.local.workers import loaded_once

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MAX_TOKENS = 256


def is_downloaded() -> bool:
    return all(downloaded_file(REPOSITORY, name) for name in _FILES)


@loaded_once
def load() -> tuple[Any, Any]:
    from tokenizers import Tokenizer, Truncation

    tokenizer_file, weights_file = (model_file(REPOSITORY, name) for name in _FILES)
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
    return tokenizer.compile(), one_thread_session(weights_file)


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One row of unit length for each text, so that a dot product is a cosine."""
    tokenizer, session = load()
    rows = np.empty((len(texts), DIMENSIONS), np.float32)
    # One text a run: the model quantises each batch as a whole, so a text's vector would depend on its neighbours.
    for row, text in zip(rows, texts, strict=True):
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        row[:] = mean / np.linalg.norm(mean)
    return rows
