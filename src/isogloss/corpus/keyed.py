"""A few texts as word numbers, which count their keys and not a model's words."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import owners_of, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.text.pipeline import TextPipeline


class KeyedText(NamedTuple):
    keys: Sequence[str]
    sentences: Sentences

    @classmethod
    def of(
        cls, pipeline: TextPipeline, texts: Iterable[str], pretokenized: bool = False
    ) -> "KeyedText":
        return cls.of_tokens(pipeline, [pipeline.tokenize(text, pretokenized) for text in texts])

    @classmethod
    def of_tokens(cls, pipeline: TextPipeline, tokens: Sequence[list[str]]) -> "KeyedText":
        forms, keys = numbering(), numbering()
        form_numbers = numbered(forms, list(chain.from_iterable(tokens)))
        # Folding is slow, so it is done once for each written form.
        words = numbered(keys, list(map(pipeline.fold, forms)))
        return cls(list(keys), Sentences(words[form_numbers], starts_of(list(map(len, tokens)))))

    @classmethod
    def joined(cls, parts: Sequence["KeyedText"]) -> "KeyedText":
        keys = numbering()
        tokens = [numbered(keys, part.keys)[part.sentences.tokens] for part in parts]
        lengths = np.concatenate([part.sentences.lengths() for part in parts])
        return cls(list(keys), Sentences(np.concatenate(tokens), starts_of(lengths)))

    def compact(self) -> "KeyedText":
        """Keep only the keys that its sentences use."""
        used, tokens = np.unique(self.sentences.tokens, return_inverse=True)
        keys = [self.keys[word] for word in used.tolist()]
        return KeyedText(keys, Sentences(tokens.astype(np.int32), self.sentences.starts))

    def counts(self) -> csr_array:
        """Count the tokens by sentence and key."""
        tokens, starts = self.sentences
        cells = np.ones(len(tokens), np.float32), (owners_of(starts).astype(np.int32), tokens)
        return csr_array(cells, shape=(len(starts) - 1, len(self.keys)))
