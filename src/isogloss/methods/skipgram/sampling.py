"""The rows of all languages in one table, and the subsampling of frequent words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Floats, Ints, owners_of, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabulary


@dataclass(frozen=True)
class Sample:
    """One language's sentences in a shard, after rare and subsampled words have been dropped."""

    lang: str
    kept: Sentences
    """The remaining tokens, as rows of the table."""
    original: Sentences
    is_kept: Bools

    @cached_property
    def kept_before(self) -> Ints:
        """For each original token, the number of kept ones before it."""
        return np.cumsum(self.is_kept, dtype=np.int32) - self.is_kept

    @cached_property
    def pairs(self) -> Ints:
        """For each kept token, the number of its sentence."""
        return owners_of(self.kept.starts)

    def places(self, tokens: Ints, pairs: Ints) -> Floats:
        """Give original tokens' positions among those kept. A dropped one lies between two."""
        return self.kept_before[tokens] - self.kept.starts[pairs] - 0.5 * ~self.is_kept[tokens]


@dataclass(frozen=True)
class SampledPairs:
    first: Sample
    second: Sample
    links: Links | None
    random: np.random.Generator


def keep_chances(counts: Ints, threshold: float) -> Floats:
    """Compute word2vec's chance of keeping each word."""
    if not threshold:
        return np.ones(len(counts))
    rarity = threshold * counts.sum() / counts
    return np.minimum(np.sqrt(rarity) + rarity, 1)


class Sampler:
    """Gives each language its rows of the tables, and drops words from sentences."""

    def __init__(self, vocabularies: dict[str, Vocabulary], threshold: float) -> None:
        starts = starts_of([len(words) for words in vocabularies.values()]).tolist()
        self.row_count: int = starts[-1]
        self.rows = {lang: slice(*starts[at : at + 2]) for at, lang in enumerate(vocabularies)}
        # The last entry serves every word that is too rare to have a row.
        self._keep = {
            lang: np.append(keep_chances(words.counts, threshold), 0).astype(np.float32)
            for lang, words in vocabularies.items()
        }
        self.counts = np.concatenate([words.counts for words in vocabularies.values()])

    def dropped_shares(self) -> Floats:
        return 1 - np.concatenate([chances[:-1] for chances in self._keep.values()])

    def subsample(self, lang: str, sentences: Sentences, random: np.random.Generator) -> Sample:
        chances = self._keep[lang].take(sentences.tokens, mode="clip")
        is_kept = random.random(len(chances), np.float32) < chances
        kept = np.flatnonzero(is_kept)
        rows = sentences.tokens[kept].astype(np.int64) + self.rows[lang].start
        starts = np.searchsorted(kept, sentences.starts)
        return Sample(lang, Sentences(rows, starts), sentences, is_kept)
