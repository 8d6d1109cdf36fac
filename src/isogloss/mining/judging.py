"""How well the aligner explains pairs, by a model's links or by those of the other pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint.judge import Judge, Support
from isogloss.aligners.joint.morphology import Morphology
from isogloss.aligners.links import Links
from isogloss.aligners.shards import without_long_pairs
from isogloss.core.arrays import Array, Floats, Ints, owners_of, unit_rows
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.pairing.hints import nearest_links
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.weighting import shares_of

FOLDS = 10
"""A pair is judged without the links of its own fold, or it would be evidence for itself."""
_SHARD_TOKENS = 400_000
_JUDGED_CELLS = 400_000
"""So many pairs of tokens are judged at once. More would take memory, and save no time."""
_ASSUMED_TOKENS = 1e6
"""The size of the corpus behind imported vectors, which come without counts."""
_NEAR_WORDS = 30_000
"""So many of the commonest words are linked by their vectors, if a model has no links."""


class AlignerScores(NamedTuple):
    """Each has a row for each pair, and a column for each side."""

    log_odds: Floats
    loose_end: Floats
    """The most by which known words without a partner outnumber those with one, at either end."""
    loose_words: Floats
    """How many words have no partner."""

    @classmethod
    def of(cls, by_pair: Floats) -> "AlignerScores":
        """Take apart an array from `score_shard`."""
        return cls(*by_pair.swapaxes(0, 1))


class ModelJudge:
    """Judges by a model's links. The texts' tokens are positions in each side's `keys`."""

    def __init__(self, space: Space, langs: tuple[str, str], keys: Sequence[Sequence[str]]) -> None:
        self.langs = langs
        links, words, self._numbers = model_links(space, langs, keys)
        self._judge = Judge(links, Morphology(words, self._numbers))

    def support(self, shard: Bitext) -> Sequence[Support]:
        sides = zip((shard.first, shard.second), self._numbers, strict=True)
        renumbered = (Sentences(numbers[side.tokens], side.starts) for side, numbers in sides)
        return self._judge.support(Bitext(shard.langs, *renumbered))


def model_links(
    space: Space, langs: tuple[str, str], keys: Sequence[Sequence[str]]
) -> tuple[csr_array, Sequence[Vocabulary], Sequence[Ints]]:
    """Give a model's link counts, its vocabularies extended by `keys`, and the keys' numbers."""
    sides = [_with_counts(space[lang].vocabulary) for lang in langs]
    extended = [side.extended(new, new) for side, new in zip(sides, keys, strict=True)]
    words, numbers = zip(*extended, strict=True)
    if route := space.lexicon(*(side.pipeline.lang for side in sides)).direct_route:
        links = route.weights(slice(len(sides[0])))[:, : len(sides[1])]
    else:
        links = _links_by_vectors(space, sides, numbers)
    links.resize(tuple(map(len, words)))
    return links.astype(np.float32).sorted_indices(), words, numbers


def score_by_model(bitext: Bitext, judge: ModelJudge, run: Run) -> AlignerScores:
    shards = []
    with run.stage("Judging", len(bitext)) as stage:
        for scores in _score_shards(bitext, judge, run):
            shards.append(scores)
            stage.advance(len(scores))
    return AlignerScores.of(np.concatenate(shards))


def score_by_other_pairs(
    bitext: Bitext, links: Links, words: Sequence[Vocabulary], run: Run
) -> AlignerScores:
    """Score each fold of a bitext by the links of the other folds."""
    spans = bitext.spans(FOLDS * _SHARD_TOKENS)
    counts = _link_counts_by_fold(bitext, links, spans, (len(words[0]), len(words[1])))
    morphology = Morphology(words)
    scores = np.zeros((len(bitext), len(AlignerScores._fields), 2), np.float32)
    with run.stage("Judging", FOLDS) as stage:
        for fold in range(FOLDS):
            others = counts[:fold] + counts[fold + 1 :]
            judge = Judge(sum(others[1:], others[0]).sorted_indices(), morphology)
            for span in spans:
                if len(pairs := np.arange(span.start + fold, span.stop, FOLDS)):
                    scores[pairs] = np.vstack(list(_score_shards(bitext.taken(pairs), judge, run)))
            stage.advance()
    return AlignerScores.of(scores)


def score_shard(shard: Bitext, judge: Judge | ModelJudge) -> Floats:
    """Give an array by pair, field of `AlignerScores`, and side."""
    sides = list(map(_score_side, (shard.first, shard.second), judge.support(shard)))
    return np.array(sides, np.float32).T


def _score_shards(bitext: Bitext, judge: Judge | ModelJudge, run: Run) -> Iterator[Floats]:
    spans = bitext.spans(_JUDGED_CELLS, lambda m, n: (m + 1) * (n + 1))
    return run.executor.map(score_shard, map(without_long_pairs, map(bitext.part, spans)), judge)


def _score_side(side: Sentences, support: Support) -> list[Array]:
    loose = np.bincount(owners_of(side.starts), 1 - support.linked, len(support.log_odds))
    return [support.log_odds, _loose_ends(side, support), loose]


def _loose_ends(side: Sentences, support: Support) -> Floats:
    totals = np.append(0, np.cumsum(support.known * (1 - 2 * support.linked), dtype=float))
    begins, ends = totals[side.starts[:-1]], totals[side.starts[1:]]
    lowest = np.minimum.reduceat(totals, side.starts[:-1])
    highest = np.maximum.reduceat(totals, side.starts[:-1])
    return np.maximum(ends - lowest, highest - begins).clip(0) * (side.lengths() > 0)


def _link_counts_by_fold(
    bitext: Bitext, links: Links, spans: list[slice], shape: tuple[int, int]
) -> list[csr_array]:
    counts = [csr_array(shape, dtype=np.float32) for _ in range(FOLDS)]
    for span in spans:
        text, shard_links = bitext.part(span), links.part(span)
        pairs = owners_of(shard_links.starts)
        firsts = text.first.tokens[text.first.starts[pairs] + shard_links.first]
        seconds = text.second.tokens[text.second.starts[pairs] + shard_links.second]
        for fold in range(FOLDS):
            in_fold = pairs % FOLDS == fold
            cells = firsts[in_fold], seconds[in_fold]
            counts[fold] += csr_array((shard_links.probabilities[in_fold], cells), shape)
    return counts


def _with_counts(words: Vocabulary) -> Vocabulary:
    counts = words.counts if words.counts.all() else np.ceil(_ASSUMED_TOKENS * shares_of(words))
    return Vocabulary(words.pipeline, words.keys, words.words, counts)


def _links_by_vectors(
    space: Space, sides: Sequence[Vocabulary], numbers: Sequence[Ints]
) -> csr_array:
    """Count links as if each word of the texts had been translated by its nearest vectors."""
    rows = [
        np.sort(used[used < len(side)])[:_NEAR_WORDS]
        for side, used in zip(sides, numbers, strict=True)
    ]
    shape = tuple(map(len, sides))
    if not all(map(len, rows)):
        return csr_array(shape)
    vectors = [
        unit_rows(space[side.pipeline.lang].vectors[used])
        for side, used in zip(sides, rows, strict=True)
    ]
    near = (nearest_links(*vectors) + nearest_links(*vectors[::-1]).T).tocoo()
    cells = rows[0][near.row], rows[1][near.col]
    counts = np.minimum(sides[0].counts[cells[0]], sides[1].counts[cells[1]])
    return csr_array((near.data * counts / 2, cells), shape)
