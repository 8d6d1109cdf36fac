"""A trained aligner as a folder, and its use on text with words that it never saw."""

import importlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.link_model import LinkModel
from isogloss.aligners.translation_table import TranslationTable
from isogloss.aligners.word_pairs import WordPairs
from isogloss.core.arrays import Array, Ints
from isogloss.core.folders import Arrays, FolderFormat, StoredParts, damage_errors
from isogloss.core.mapped import renumbered
from isogloss.core.run import Run
from isogloss.core.settings import StrPath
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.languages import checked_code
from isogloss.text.pipeline import TextPipeline

ALIGNER_FOLDER = FolderFormat("aligner", 1)

Vocabularies = tuple[Vocabulary, Vocabulary]


def save_aligner(
    path: StrPath, aligner: LinkModel, vocabularies: Vocabularies, origin: dict[str, Any]
) -> None:
    """`origin` names the `aligner`, and records whatever else tells how it was trained."""
    table, by_lang = aligner.table, {own.pipeline.lang: own for own in vocabularies}
    metadata = {
        "languages": list(by_lang),
        "pipelines": {lang: own.pipeline.as_dict() for lang, own in by_lang.items()},
        "origin": origin,
    }
    parts = {
        "words": {lang: {"keys": own.keys, "words": own.words} for lang, own in by_lang.items()},
        "counts": Arrays({lang: own.counts for lang, own in by_lang.items()}),
        "lexicon": Arrays(
            starts=table.words.starts,
            seconds=table.words.seconds,
            pairs=table.pairs,
            first_null=table.first_null,
            second_null=table.second_null,
        ),
        "model": Arrays(aligner.arrays()),
    }
    ALIGNER_FOLDER.save(path, metadata, parts)


@dataclass(frozen=True)
class StoredAligner:
    path: StrPath
    name: str
    langs: tuple[str, str]
    vocabularies: Vocabularies
    parts: StoredParts

    @classmethod
    def open(cls, path: StrPath) -> "StoredAligner":
        manifest, parts = ALIGNER_FOLDER.open(path)
        with damage_errors(path):
            first, second = langs = tuple(map(checked_code, manifest["languages"]))
            known = [_vocabulary(lang, manifest["pipelines"][lang], parts) for lang in langs]
            name = ALIGNERS[manifest["origin"]["aligner"]].name
            return cls(path, name, (first, second), (known[0], known[1]), parts)

    def fitted_to(self, corpus: Corpus, run: Run) -> tuple[LinkModel, Vocabularies, Bitext]:
        """The aligner, its vocabularies with the corpus's new words, and the text so numbered."""
        (bitext,) = corpus.bitexts
        (first, first_numbers), (second, second_numbers) = (
            _extended(known, corpus.vocabularies[lang])
            for lang, known in zip(self.langs, self.vocabularies, strict=True)
        )
        module = importlib.import_module(ALIGNERS[self.name].load().__module__)
        with damage_errors(self.path):
            table = _table(self.parts["lexicon"], *map(len, self.vocabularies))
            arrays = {name: _finite_copy(array) for name, array in self.parts["model"].items()}
            table = table.widened(len(first), len(second))
            aligner = module.restore(table, arrays, (first, second))
        sides = (
            Sentences(renumbered(side.tokens, numbers, run.scratch), side.starts)
            for side, numbers in ((bitext.first, first_numbers), (bitext.second, second_numbers))
        )
        return aligner, (first, second), Bitext(self.langs, *sides)


def _vocabulary(lang: str, pipeline: dict[str, Any], parts: StoredParts) -> Vocabulary:
    keys, words = (list(map(str, parts["words"][lang][kind])) for kind in ("keys", "words"))
    counts = parts["counts"][lang]
    if not (len(keys),) == (len(words),) == counts.shape or not all(keys) or (counts < 0).any():
        raise ValueError(f"the {lang} word lists do not match")
    return Vocabulary(TextPipeline(**pipeline), keys, words, counts)


def _finite_copy(array: Array) -> Array:
    """Writable, because Numba would compile each kernel again for a read-only array."""
    if not np.isfinite(array).all():
        raise ValueError("it holds numbers that are not finite")
    return array.copy()


def _table(arrays: Arrays, first_words: int, second_words: int) -> TranslationTable:
    """Checked in full, since kernels do not check their indices."""
    size = len(arrays["seconds"])
    layout: dict[str, object] = {
        "starts": (np.int64, (first_words + 1,)),
        "seconds": (np.int32, (size,)),
        "pairs": (np.float32, (size + 1, 2)),
        "first_null": (np.float32, (first_words,)),
        "second_null": (np.float32, (second_words,)),
    }
    if any((arrays[name].dtype, arrays[name].shape) != form for name, form in layout.items()):
        raise ValueError("the translation table does not match the word lists")
    starts, seconds, *probabilities = (_finite_copy(arrays[name]) for name in layout)
    ordered = starts[0] == 0 and starts[-1] == size and (starts[:-1] <= starts[1:]).all()
    if not ordered or seconds.min(initial=0) < 0 or seconds.max(initial=0) >= second_words:
        raise ValueError("the translation table points outside the word lists")
    return TranslationTable(WordPairs(starts, seconds, second_words), *probabilities)


def _extended(known: Vocabulary, found: Vocabulary) -> tuple[Vocabulary, Ints]:
    """`known` followed by the new words, whose counts are 0, and each found word's number there."""
    numbers = np.array([known.ids.get(key, -1) for key in found.keys], np.int32)
    new = np.flatnonzero(numbers < 0)
    numbers[new] = len(known) + np.arange(len(new))
    extended = replace(
        known,
        keys=known.keys + [found.keys[word] for word in new],
        words=known.words + [found.words[word] for word in new],
        counts=np.pad(known.counts, (0, len(new))),
    )
    return extended, numbers
