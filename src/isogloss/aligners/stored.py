"""A trained aligner as a folder, and its use on text with words that it never saw."""

import functools
import importlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.joint import model as joint
from isogloss.aligners.link_model import LinkModel
from isogloss.aligners.settings import DEFAULT_DIRECTION, GROUPS
from isogloss.aligners.shards import Shards
from isogloss.aligners.translation_table import TranslationTable
from isogloss.aligners.word_pairs import WordPairs
from isogloss.core.arrays import Array
from isogloss.core.catalogue import Entry
from isogloss.core.settings import Settings, StrPath
from isogloss.corpus.encoded import Bitext, Corpus
from isogloss.corpus.encoding import renumber
from isogloss.corpus.vocabulary import Vocabularies, stored_vocabularies, vocabulary_record
from isogloss.run import Run
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import Arrays, damage_errors

ALIGNER_FOLDER = FolderFormat("aligner", 3)


@dataclass(frozen=True)
class TrainedAligner:
    vocabularies: Vocabularies
    table: TranslationTable
    arrays: dict[str, Array]
    origin: dict[str, Any]
    """Names the `aligner`, and records whatever else tells how it was trained."""
    place: StrPath = "the aligner"

    @property
    def name(self) -> str:
        return self.origin["aligner"]

    @property
    def langs(self) -> tuple[str, str]:
        return self.vocabularies[0].pipeline.lang, self.vocabularies[1].pipeline.lang

    @property
    def default_direction(self) -> str:
        return self.origin.get("direction", DEFAULT_DIRECTION)

    @classmethod
    def train(
        cls, entry: Entry, corpus: Corpus, settings: Settings, encoder: str | None, run: Run
    ) -> tuple[Self, LinkModel]:
        """Train on a corpus of one bitext. Also give the model, ready to link that text."""
        (bitext,) = corpus.bitexts
        first, second = (corpus.vocabularies[lang] for lang in bitext.langs)
        model = entry.load()(Shards(bitext), (first, second), settings, run)
        origin = {
            "aligner": entry.name,
            "settings": settings.as_dict(),
            "corpus": corpus.fingerprint,
        }
        if isinstance(model, joint.Joint):
            origin["direction"] = GROUPS
        if encoder:
            origin["encoder"] = encoder
        return cls((first, second), model.table, model.arrays(), origin), model

    def save(self, path: StrPath) -> None:
        metadata, parts = vocabulary_record(self.vocabularies)
        parts["lexicon"] = Arrays(
            starts=self.table.words.starts,
            seconds=self.table.words.seconds,
            pairs=self.table.pairs,
            first_null=self.table.first_null,
            second_null=self.table.second_null,
        )
        parts["model"] = Arrays(self.arrays)
        ALIGNER_FOLDER.save(path, metadata | {"origin": self.origin}, parts)

    @classmethod
    def open(cls, path: StrPath) -> Self:
        manifest, parts = ALIGNER_FOLDER.open(path)
        with damage_errors(path):
            first, second = stored_vocabularies(manifest, parts)
            if not all(all(side.keys) and (side.counts >= 0).all() for side in (first, second)):
                raise ValueError("its word lists hold an empty word or a negative count")
            table = _read_table(parts["lexicon"], len(first), len(second))
            arrays = {name: _finite_copy(array) for name, array in parts["model"].items()}
            origin = manifest["origin"] | {"aligner": ALIGNERS[manifest["origin"]["aligner"]].name}
            if origin["aligner"] == "joint" and manifest["format"] < 3:
                # Format 2 may hold an aligner of format 1 that was saved again.
                arrays = joint.migrate(arrays, transliterates=first.pipeline.rules > 1)
            return cls((first, second), table, arrays, origin, path)

    @functools.cached_property
    def _joint(self) -> joint.Joint:
        with damage_errors(self.place):
            return joint.restore(self.table, self.arrays, self.vocabularies)

    def prepare_for(self, corpus: Corpus, run: Run) -> tuple[LinkModel, Bitext]:
        """Give a model that covers the corpus's words, and the text in that model's numbering."""
        (bitext,) = corpus.bitexts
        if self.name == "joint":
            keys = [corpus.vocabularies[lang].keys for lang in self.langs]
            return self._joint.for_words(keys), bitext
        (first, first_numbers), (second, second_numbers) = (
            known.extended(corpus.vocabularies[lang].keys, corpus.vocabularies[lang].words)
            for lang, known in zip(self.langs, self.vocabularies, strict=True)
        )
        module = importlib.import_module(ALIGNERS[self.name].load().__module__)
        with damage_errors(self.place):
            table = self.table.widened(len(first), len(second))
            model = module.restore(table, self.arrays, (first, second))
        sides = (
            renumber(side, numbers, run.scratch, run.executor.array_writer)
            for side, numbers in ((bitext.first, first_numbers), (bitext.second, second_numbers))
        )
        return model, Bitext(self.langs, *sides)


def _finite_copy(array: Array) -> Array:
    """Check and copy an array. Numba would compile each kernel again for a read-only one."""
    if not np.isfinite(array).all():
        raise ValueError("it holds numbers that are not finite")
    return array.copy()


def _read_table(arrays: Arrays, first_words: int, second_words: int) -> TranslationTable:
    """Read the translation table, and check it in full, since kernels trust their indices."""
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
