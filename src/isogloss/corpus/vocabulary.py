"""The words of one language, commonest first."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, repeat
from typing import Any

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.store.parts import Arrays
from isogloss.text import chinese
from isogloss.text.languages import checked_code
from isogloss.text.pipeline import TextPipeline, Tokenizers, check_tokenizers, with_tokenizer


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """A word's number is its place in each of the lists."""

    pipeline: TextPipeline
    keys: list[str]
    """The folded forms by which words are matched."""
    words: list[str]
    """How each key is shown: in its commonest written form, and Chinese in one script."""
    counts: Ints

    def __len__(self) -> int:
        return len(self.keys)

    @functools.cached_property
    def ids(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    def find(self, word: str) -> int | None:
        """Return the number of a word, however it is written."""
        return self.ids.get(self.pipeline.fold(word))

    def rows_of(self, keys: Sequence[str]) -> Ints:
        """Return the number of each key, or -1 if it is unknown."""
        return np.fromiter(map(self.ids.get, keys, repeat(-1)), np.int32, len(keys))

    def extended(self, keys: Sequence[str], words: Sequence[str]) -> tuple["Vocabulary", Ints]:
        """Append the unknown words with the count 0, and also return each key's number."""
        numbers = self.rows_of(keys)
        new = np.flatnonzero(numbers < 0)
        numbers[new] = len(self) + np.arange(len(new))
        extended = Vocabulary(
            self.pipeline,
            keys=self.keys + [keys[place] for place in new.tolist()],
            words=self.words + [words[place] for place in new.tolist()],
            counts=np.pad(self.counts, (0, len(new))),
        )
        return extended, numbers

    def frequent(self, min_count: int) -> "Vocabulary":
        """Keep the words seen `min_count` times or more. They keep their numbers."""
        size = int(np.count_nonzero(self.counts >= min_count))
        return Vocabulary(self.pipeline, self.keys[:size], self.words[:size], self.counts[:size])

    def in_one_script(self, forms: Iterable[tuple[str, str, int]]) -> "Vocabulary":
        """Write Chinese words in the script that was asked for, or else in the text's commoner.

        `forms` has the key, the spelling and the count of each written form, commonest first.
        """
        if not self.pipeline.simplify:
            return self
        spellings: defaultdict[str, list[str]] = defaultdict(list)
        tokens: Counter[str | None] = Counter()
        for key, form, uses in forms:
            spellings[key].append(form)
            tokens[chinese.evident_script(form)] += uses
        simplified, traditional = tokens[chinese.SIMPLIFIED], tokens[chinese.TRADITIONAL]
        commoner = chinese.TRADITIONAL if traditional > simplified else chinese.SIMPLIFIED
        pipeline = replace(self.pipeline, han_script=self.pipeline.han_script or commoner)
        if pipeline.han_script == chinese.SIMPLIFIED:
            words = list(map(chinese.simplify, self.words))
        else:
            share = simplified / max(simplified + traditional, 1)
            words = [
                chinese.traditional_spelling(spellings.get(key, [word]), share, pipeline.lang)
                for key, word in zip(self.keys, self.words, strict=True)
            ]
        return Vocabulary(pipeline, self.keys, words, self.counts)


Vocabularies = tuple[Vocabulary, Vocabulary]
"""Of a first and a second language."""


def numbering() -> defaultdict[str, int]:
    """Make a mapping that gives each new string the next number."""
    return defaultdict(count().__next__)


def numbered(numbers: defaultdict[str, int], strings: Sequence[str]) -> Ints:
    """Look the strings up in a `numbering`, which adds those that are new."""
    return np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))


def vocabulary_record(vocabularies: Iterable[Vocabulary]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return what a stored folder's manifest says of the vocabularies, and their parts."""
    pipelines, words, counts = {}, {}, Arrays()
    for vocabulary in vocabularies:
        lang = vocabulary.pipeline.lang
        pipelines[lang] = vocabulary.pipeline.as_dict()
        words[lang] = {"keys": vocabulary.keys, "words": vocabulary.words}
        counts[lang] = vocabulary.counts
    manifest = {"languages": list(pipelines), "pipelines": pipelines}
    return manifest, {"words": words, "counts": counts}


def stored_vocabularies(
    manifest: Mapping[str, Any], parts: Mapping[str, Any], tokenizers: Tokenizers | None = None
) -> Iterator[Vocabulary]:
    """Read what `vocabulary_record` stored."""
    check_tokenizers(tokenizers, manifest["languages"])
    for lang in map(checked_code, manifest["languages"]):
        pipeline = with_tokenizer(TextPipeline(**manifest["pipelines"][lang]), tokenizers)
        lists, counts = parts["words"][lang], parts["counts"][lang]
        if not (len(lists["keys"]),) == (len(lists["words"]),) == counts.shape:
            raise ValueError(f"the {lang} word lists differ in length")
        yield Vocabulary(pipeline, lists["keys"], lists["words"], counts)
