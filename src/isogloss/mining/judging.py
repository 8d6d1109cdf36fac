"""What the aligner makes of pairs, by a model's links or by those of the other pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint.associations import Morphology
from isogloss.aligners.joint.judge import Judge, Support
from isogloss.aligners.links import Links
from isogloss.aligners.shards import Shards
from isogloss.core.arrays import Array, Floats, Ints, owners_of, unit_rows
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.routes import Direct
from isogloss.pairing.hints import nearest_links
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.weighting import shares_of

FOLDS = 10
"""A pair is judged without the links of its own fold, or it would be evidence for itself."""
_SHARD_TOKENS, _USUAL_TOKENS, _NEAR_WORDS = 400_000, 1e6, 30_000


class Opinion(NamedTuple):
    """A column for each side, and a row for each pair."""

    log_odds: Floats
    loose_end: Floats
    """The most by which known words without a partner outnumber those with one, at either end."""
    loose_words: Floats
    """How many words have no partner."""

    @classmethod
    def of(cls, by_pair: Floats) -> "Opinion":
        return cls(*by_pair.swapaxes(0, 1))


class ModelJudge:
    """Of texts that have these keys, which are numbered in their order."""

    def __init__(self, space: Space, langs: tuple[str, str], keys: Sequence[Sequence[str]]) -> None:
        self.langs = langs
        sides = [_counted(space[lang].vocabulary) for lang in langs]
        extended = [side.extended(own, own) for side, own in zip(sides, keys, strict=True)]
        words, self._numbers = zip(*extended, strict=True)
        route = space.lexicon(*(own.pipeline.lang for own in sides)).route
        if isinstance(route, Direct):
            links = route.weights(slice(len(sides[0])))[:, : len(sides[1])]
        else:
            links = _near_words(space, sides, self._numbers)
        links.resize(tuple(map(len, words)))
        self._judge = Judge(links.astype(np.float32).sorted_indices(), Morphology(words))

    def support(self, shard: Bitext) -> Sequence[Support]:
        sides = zip((shard.first, shard.second), self._numbers, strict=True)
        renumbered = (Sentences(numbers[side.tokens], side.starts) for side, numbers in sides)
        return self._judge.support(Bitext(shard.langs, *renumbered))


def _counted(words: Vocabulary) -> Vocabulary:
    counts = words.counts if words.counts.all() else np.ceil(_USUAL_TOKENS * shares_of(words))
    return Vocabulary(words.pipeline, words.keys, words.words, counts)


def _near_words(space: Space, sides: Sequence[Vocabulary], numbers: Sequence[Ints]) -> csr_array:
    """Links as if each word of the texts had been translated by its nearest vectors."""
    rows = [
        np.sort(own[own < len(side)])[:_NEAR_WORDS]
        for side, own in zip(sides, numbers, strict=True)
    ]
    shape = tuple(map(len, sides))
    if not all(map(len, rows)):
        return csr_array(shape)
    vectors = [
        unit_rows(space[side.pipeline.lang].vectors[own])
        for side, own in zip(sides, rows, strict=True)
    ]
    near = (nearest_links(*vectors) + nearest_links(*vectors[::-1]).T).tocoo()
    cells = rows[0][near.row], rows[1][near.col]
    counts = np.minimum(sides[0].counts[cells[0]], sides[1].counts[cells[1]])
    return csr_array((near.data * counts / 2, cells), shape)


def _loose_ends(side: Sentences, support: Support) -> Floats:
    totals = np.append(0, np.cumsum(support.known * (1 - 2 * support.linked), dtype=float))
    begins, ends = totals[side.starts[:-1]], totals[side.starts[1:]]
    lowest, highest = (own.reduceat(totals, side.starts[:-1]) for own in (np.minimum, np.maximum))
    return np.maximum(ends - lowest, highest - begins).clip(0) * (side.lengths() > 0)


def _measures(side: Sentences, support: Support) -> list[Array]:
    loose = np.bincount(owners_of(side.starts), 1 - support.linked, len(support.log_odds))
    return [support.log_odds, _loose_ends(side, support), loose]


def opinion_of(shard: Bitext, judge: Judge | ModelJudge) -> Floats:
    """By pair, field of an Opinion, and side."""
    measures = list(map(_measures, (shard.first, shard.second), judge.support(shard)))
    return np.array(measures, np.float32).T


def _judged(bitext: Bitext, judge: Judge | ModelJudge, run: Run) -> Iterator[Floats]:
    shards = Shards(bitext)
    return run.executor.map(opinion_of, map(shards.__getitem__, range(len(shards))), judge)


def opinions(bitext: Bitext, judge: ModelJudge, run: Run) -> Opinion:
    found = []
    with run.stage("Judging", len(bitext)) as stage:
        for own in _judged(bitext, judge, run):
            found.append(own)
            stage.advance(len(own))
    return Opinion.of(np.concatenate(found))


def own_opinions(bitext: Bitext, links: Links, words: Sequence[Vocabulary], run: Run) -> Opinion:
    """By the bitext's own links."""
    shape, spans = tuple(map(len, words)), bitext.spans(FOLDS * _SHARD_TOKENS)
    counts = [csr_array(shape, dtype=np.float32) for _ in range(FOLDS)]
    for span in spans:
        part, own = bitext.part(span), links.part(span)
        pairs = owners_of(own.starts)
        firsts = part.first.tokens[part.first.starts[pairs] + own.first]
        seconds = part.second.tokens[part.second.starts[pairs] + own.second]
        for fold in range(FOLDS):
            kept = pairs % FOLDS == fold
            counts[fold] += csr_array(
                (own.probabilities[kept], (firsts[kept], seconds[kept])), shape
            )
    morphology, found = (
        Morphology(words),
        np.zeros((len(bitext), len(Opinion._fields), 2), np.float32),
    )
    with run.stage("Judging", FOLDS) as stage:
        for fold in range(FOLDS):
            others = counts[:fold] + counts[fold + 1 :]
            judge = Judge(sum(others[1:], others[0]).sorted_indices(), morphology)
            for span in spans:
                if len(pairs := np.arange(span.start + fold, span.stop, FOLDS)):
                    found[pairs] = np.vstack(list(_judged(bitext.taken(pairs), judge, run)))
            stage.advance()
    return Opinion.of(found)
