"""A pretrained multilingual encoder: the vector of each word in its sentence."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.errors import IsoglossError, import_extra
from isogloss.core.settings import StrPath

# The layers between these shares of its depth are averaged. Later ones know less of words.
LOWEST_LAYER = 1 / 2
HIGHEST_LAYER = 2 / 3

_LONGEST_WINDOW = 512
_BATCH_PIECES = 2048


class _Window(NamedTuple):
    sentence: int
    pieces: list[int]
    words: list[int]
    """Of each piece; -1 for one that is only context here."""


def recorded_name(encoder: StrPath) -> str:
    """Make a folder's path absolute, so that it holds wherever the aligner is used from."""
    return str(Path(encoder).absolute()) if Path(encoder).is_dir() else os.fspath(encoder)


@contextmanager
def _quietly(transformers: Any) -> Iterator[None]:
    """Keep transformers from drawing a bar and listing the layers that are left out."""
    messages = transformers.logging
    verbosity, had_bars = messages.get_verbosity(), messages.is_progress_bar_enabled()
    messages.set_verbosity_error()
    messages.disable_progress_bar()
    try:
        yield
    finally:
        messages.set_verbosity(verbosity)
        if had_bars:
            messages.enable_progress_bar()


class Encoder:
    def __init__(self, name: str) -> None:
        self.name, self._torch = name, import_extra("torch", "encoder")
        transformers = import_extra("transformers", "encoder")
        safely = {"trust_remote_code": False}
        try:
            with _quietly(transformers):
                config = transformers.AutoConfig.from_pretrained(name, **safely)
                self._lowest_layer = round(config.num_hidden_layers * LOWEST_LAYER)
                config.num_hidden_layers = round(config.num_hidden_layers * HIGHEST_LAYER)
                self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safely)
                self._model = transformers.AutoModel.from_pretrained(
                    name, config=config, **safely
                ).eval()
        except (OSError, ValueError, AttributeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise IsoglossError(f"cannot load the encoder {name}: {cause}") from error
        if config.is_encoder_decoder or self._tokenizer.pad_token_id is None:
            raise IsoglossError(f"{name} is no encoder such as multilingual BERT or LaBSE")
        ends = self._tokenizer("")["input_ids"]
        self._opening, self._closing = ends[:-1], ends[-1:]
        limits = (
            self._tokenizer.model_max_length,
            getattr(config, "max_position_embeddings", _LONGEST_WINDOW),
        )
        self._room = min(_LONGEST_WINDOW, *limits) - len(ends) - 2

    def _windows(self, sentences: Sequence[list[str]]) -> Iterator[_Window]:
        """Cut sentences into windows. They overlap, so that each piece is in the middle of one."""
        words = list(dict.fromkeys(chain(*sentences)))
        split = self._tokenizer(
            [f" {word}" for word in words], add_special_tokens=False, verbose=False
        )
        pieces_of = dict(zip(words, split["input_ids"], strict=True))
        margin = self._room // 4
        for number, sentence in enumerate(sentences):
            pieces = [piece for word in sentence for piece in pieces_of[word]]
            owners = [at for at, word in enumerate(sentence) for _ in pieces_of[word]]
            step = self._room if len(pieces) <= self._room else self._room - 2 * margin
            for start in range(0, len(pieces), step):
                first, stop = max(start - margin, 0), start + step + margin
                kept = [-1] * (start - first) + owners[start : start + step]
                yield _Window(number, pieces[first:stop], kept)

    def vectors(self, sentences: Sequence[list[str]]) -> list[Floats]:
        """Give each sentence a row of unit length for each word: the mean of its pieces."""
        width = self._model.config.hidden_size
        sums = [np.zeros((len(words), width), np.float32) for words in sentences]
        windows = list(self._windows(sentences)) if any(sentences) else []
        windows.sort(key=lambda window: -len(window.pieces))
        while windows:
            size = max(_BATCH_PIECES // len(windows[0].pieces), 1)
            batch, windows = windows[:size], windows[size:]
            for (number, _, words), states in zip(batch, self._states(batch), strict=True):
                places = np.flatnonzero(np.array(words) >= 0)
                np.add.at(sums[number], np.take(words, places), states[places + len(self._opening)])
        return list(map(unit_rows, sums))

    def _states(self, batch: list[_Window]) -> Floats:
        rows = [{"input_ids": self._opening + window.pieces + self._closing} for window in batch]
        with self._torch.inference_mode():
            padded = self._tokenizer.pad(rows, padding_side="right", return_tensors="pt")
            layers = self._model(**padded, output_hidden_states=True).hidden_states
            return self._torch.stack(layers[self._lowest_layer :]).mean(0).float().numpy()

    def cosines(
        self, first: Sequence[list[str]], second: Sequence[list[str]], threads: int
    ) -> Floats:
        """Give the cosines of each pair's words, laid out as a shard's cells."""
        self._torch.set_num_threads(threads)
        grids = map(np.inner, self.vectors(first), self.vectors(second))
        return np.concatenate([grid.ravel() for grid in grids])
