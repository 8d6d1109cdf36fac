"""The chance that each candidate is a translation, and the best partner for each text."""

from collections.abc import Iterator, Sequence

import numpy as np

from isogloss.core.arrays import Floats, Ints, runs_at
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.mining.judging import ModelJudge, Opinion, opinion_of
from isogloss.mining.margins import Candidates
from isogloss.mining.measures import Measures, chances, length_ratios, measures_of
from isogloss.mining.piles import Pile
from isogloss.mining.surface import Surface, size_of
from isogloss.run import Run

WEIGHTS = {
    "bias": -5.78,
    "margin": 9.76,
    "odds_per_word": -1.05,
    "odds": 0.53,
    "loose_end": -4.31,
    "loose_words": -8.2,
    "length": -0.5,
    "length_misfit": -3.66,
    "rival_numbers": -1.07,
    "lone_numbers": -0.84,
    "other_marks": -1.2,
    "other_stop": -3.24,
    "rival_names": -1.29,
    "cosine": -4.28,
}
"""`python -m benchmarks.fitting mining` gives these."""
LIKELY_MARGIN, MOST_MARGIN = 1.3, 2.0
JUDGED_WORDS = 100
"""Of a longer pair, the aligner is given the same share of both sides, from their beginning."""
_SHARD_PAIRS, _JUDGED_CHARACTERS = 4000, 20_000


def _beginnings(side: Sentences, rows: Ints, lengths: Ints) -> Sentences:
    edges = np.ravel([side.starts[rows], side.starts[rows] + lengths], "F")
    places, starts = runs_at(edges, 2 * np.arange(len(rows)))
    return Sentences(side.tokens[places], starts)


def _judged(
    rows: tuple[Ints, Ints], piles: Sequence[Pile], judge: ModelJudge
) -> tuple[Floats, Ints, Floats]:
    sides = [(pile.words.sentences, own) for pile, own in zip(piles, rows, strict=True)]
    lengths = np.array([side.starts[own + 1] - side.starts[own] for side, own in sides])
    lengths = np.ceil(lengths * np.minimum(JUDGED_WORDS / lengths.max(axis=0).clip(1), 1)).astype(
        int
    )
    first, second = (_beginnings(*side, own) for side, own in zip(sides, lengths, strict=True))
    texts = (pile.texts.taken(own).texts() for pile, own in zip(piles, rows, strict=True))
    surfaces = [
        (
            *Surface.of(one[:_JUDGED_CHARACTERS], other[:_JUDGED_CHARACTERS]),
            size_of(one),
            size_of(other),
            one.split() == other.split(),
        )
        for one, other in zip(*texts, strict=True)
    ]
    opinion = opinion_of(Bitext(judge.langs, first, second), judge)
    return opinion, lengths.T, np.array(surfaces, np.float32)


def measured(found: Candidates, piles: Sequence[Pile], judge: ModelJudge, run: Run) -> Measures:
    spans = (slice(at, at + _SHARD_PAIRS) for at in range(0, len(found.margins), _SHARD_PAIRS))
    shards, results = ((found.firsts[own], found.seconds[own]) for own in spans), []
    with run.stage("Judging", len(found.margins)) as stage:
        for result in run.executor.map(_judged, shards, piles, judge):
            results.append(result)
            stage.advance(len(result[1]))
    opinions, lengths, surfaces = map(np.concatenate, zip(*results, strict=True))
    ratios = length_ratios(surfaces[:, -3:-1], found.margins >= LIKELY_MARGIN)
    measures = measures_of(Opinion.of(opinions), lengths, ratios, surfaces[:, :-3])
    return measures | {
        "margin": found.margins.clip(0, MOST_MARGIN),
        "cosine": found.cosines,
        "is_copy": surfaces[:, -1],
    }


def chosen(found: Candidates, measures: Measures, least: float) -> Iterator[tuple[int, int, float]]:
    """The likeliest first, and each text once. A text is no translation of itself."""
    scores, taken = chances(measures, WEIGHTS), (set[int](), set[int]())
    likely = np.flatnonzero(scores >= least)
    for at in likely[np.argsort(-scores[likely], kind="stable")].tolist():
        first, second = int(found.firsts[at]), int(found.seconds[at])
        if first not in taken[0] and second not in taken[1] and not measures["is_copy"][at]:
            taken[0].add(first)
            taken[1].add(second)
            yield first, second, float(scores[at])
