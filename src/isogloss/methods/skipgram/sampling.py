"""The rows of all languages in one table, and the subsampling of frequent words."""

from dataclasses import dataclass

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

    def places(self) -> Floats:
        """Give each original token's position among those kept. A dropped one lies between two."""
        sentence_starts = self.kept.starts[owners_of(self.original.starts)]
        return starts_of(self.is_kept)[:-1] - sentence_starts - 0.5 * ~self.is_kept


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
        rows = sentences.tokens[is_kept].astype(np.int64) + self.rows[lang].start
        return Sample(
            lang, Sentences(rows, starts_of(is_kept)[sentences.starts]), sentences, is_kept
        )
