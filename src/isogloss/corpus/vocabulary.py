"""The words of one language, commonest first."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.store.parts import Arrays
from isogloss.text.languages import checked_code
from isogloss.text.pipeline import TextPipeline, Tokenizers, check_tokenizers, with_tokenizer


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    pipeline: TextPipeline
    keys: list[str]
    """The folded forms by which words are matched."""
    words: list[str]
    """The commonest written form of each key."""
    counts: Ints

    def __len__(self) -> int:
        return len(self.keys)

    @functools.cached_property
    def ids(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    def find(self, word: str) -> int | None:
        """The number of a word, however it is written."""
        return self.ids.get(self.pipeline.fold(word))

    def rows_of(self, keys: Sequence[str]) -> Ints:
        """-1 for a key that it lacks."""
        return np.fromiter(map(self.ids.get, keys, repeat(-1)), np.int32, len(keys))

    def extended(self, keys: Sequence[str], words: Sequence[str]) -> tuple["Vocabulary", Ints]:
        """With the new words at its end, where their counts are 0; and each key's number there."""
        numbers = self.rows_of(keys)
        new = np.flatnonzero(numbers < 0)
        numbers[new] = len(self) + np.arange(len(new))
        keys, words = ([own[word] for word in new.tolist()] for own in (keys, words))
        counts = np.pad(self.counts, (0, len(new)))
        return Vocabulary(
            self.pipeline, [*self.keys, *keys], [*self.words, *words], counts
        ), numbers

    def frequent(self, min_count: int) -> "Vocabulary":
        """The words seen `min_count` times or more. They keep their numbers."""
        size = int(np.count_nonzero(self.counts >= min_count))
        return Vocabulary(self.pipeline, self.keys[:size], self.words[:size], self.counts[:size])


Vocabularies = tuple[Vocabulary, Vocabulary]
"""Of a first and a second language."""


def numbering() -> defaultdict[str, int]:
    """Gives each new string the next number."""
    return defaultdict(count().__next__)


def numbered(numbers: defaultdict[str, int], strings: Sequence[str]) -> Ints:
    return np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))


def vocabulary_record(vocabularies: Iterable[Vocabulary]) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a folder's manifest says of them, and their parts."""
    by_lang = {own.pipeline.lang: own for own in vocabularies}
    pipelines = {lang: own.pipeline.as_dict() for lang, own in by_lang.items()}
    return {"languages": list(by_lang), "pipelines": pipelines}, {
        "words": {lang: {"keys": own.keys, "words": own.words} for lang, own in by_lang.items()},
        "counts": Arrays({lang: own.counts for lang, own in by_lang.items()}),
    }


def stored_vocabularies(
    manifest: Mapping[str, Any], parts: Mapping[str, Any], tokenizers: Tokenizers | None = None
) -> Iterator[Vocabulary]:
    check_tokenizers(tokenizers, manifest["languages"])
    for lang in map(checked_code, manifest["languages"]):
        pipeline = with_tokenizer(TextPipeline(**manifest["pipelines"][lang]), tokenizers)
        lists, counts = parts["words"][lang], parts["counts"][lang]
        if not (len(lists["keys"]),) == (len(lists["words"]),) == counts.shape:
            raise ValueError(f"the {lang} word lists differ in length")
        yield Vocabulary(pipeline, lists["keys"], lists["words"], counts)
