"""The chance that each candidate is a translation, and the best partner for each text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from isogloss.core.arrays import Floats, Ints, runs_at
from isogloss.core.messages import log
from isogloss.core.weights import Weights, load_weights, weighted_sum
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.mining.features import Features, pair_features
from isogloss.mining.judging import AlignerScores, ModelJudge, score_shard
from isogloss.mining.margins import CandidatePairs, find_candidates
from isogloss.mining.piles import Pile, PileSource, read_pile
from isogloss.mining.settings import MineSettings
from isogloss.mining.surface import COMPARED_CHARACTERS, compare_surfaces
from isogloss.pairing.results import SentencePair
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.numbers import unmatched_numbers

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SMALL_WEIGHTS_FILE = Path(__file__).with_name("small_weights.json")
"""For the model of a small corpus, which leaves many words of a true translation unlinked."""
LIKELY_MARGIN = 1.3
"""Candidates from this margin on show the usual ratio of the two languages' lengths."""
MOST_MARGIN = 2.0
JUDGED_WORDS = 100
"""Of a longer pair, the aligner is given the same share of both sides, from their beginning."""
_SHARD_PAIRS = 4000


class MeasuredPiles(NamedTuple):
    piles: list[Pile]
    candidates: CandidatePairs
    features: Features
    """Empty if there are no candidates."""


def mine_pairs(
    space: Space, sources: Sequence[PileSource], settings: MineSettings, run: Run
) -> list[SentencePair]:
    """Find the translations in two piles, the likeliest first."""
    (ones, others), candidates, features = measure_piles(space, sources, settings, run)
    names, pairs = (sources[0].name, sources[1].name), []
    is_small = space.sentence_encoder(sources[0].lang).has_small_corpus
    weights = load_weights(SMALL_WEIGHTS_FILE if is_small else WEIGHTS_FILE)["translation"]
    for one, other, chance in _choose(candidates, features, weights, settings.min_confidence):
        texts = ones.texts.text(one), others.texts.text(other)
        places = ones.ids.text(one), others.ids.text(other)
        pairs.append(SentencePair(*texts, chance, names, places, ((one,), (other,))))
    log.info("%s", f"{len(pairs):,} pairs among {len(ones):,} and {len(others):,} texts")
    return pairs


def measure_piles(
    space: Space, sources: Sequence[PileSource], settings: MineSettings, run: Run
) -> MeasuredPiles:
    """Read two piles, and compute the features of their candidate pairs."""
    piles = [
        read_pile(source, space.sentence_encoder(source.lang), settings.pretokenized, run)
        for source in sources
    ]
    candidates = find_candidates(piles[0].vectors, piles[1].vectors, run)
    if not (count := len(candidates.margins)):
        return MeasuredPiles(piles, candidates, {})
    langs = sources[0].lang, sources[1].lang
    judge = ModelJudge(space, langs, [pile.words.keys for pile in piles])
    spans = (slice(start, start + _SHARD_PAIRS) for start in range(0, count, _SHARD_PAIRS))
    shards, results = ((candidates.firsts[span], candidates.seconds[span]) for span in spans), []
    with run.stage("Judging", count) as stage:
        for result in run.executor.map(_measure_shard, shards, piles, judge):
            results.append(result)
            stage.advance(len(result[0]))
    scores, lengths, surfaces, are_copies = map(np.concatenate, zip(*results, strict=True))
    are_likely = candidates.margins >= LIKELY_MARGIN
    features = pair_features(AlignerScores.of(scores), lengths, surfaces, are_likely) | {
        "margin": candidates.margins.clip(0, MOST_MARGIN),
        "cosine": candidates.cosines,
        "is_copy": are_copies,
    }
    return MeasuredPiles(piles, candidates, features)


def _measure_shard(
    rows: tuple[Ints, Ints], piles: Sequence[Pile], judge: ModelJudge
) -> tuple[Floats, Ints, Floats, Floats]:
    """Give the aligner's scores, the numbers of words, the surfaces, and which are copies."""
    sides = [pile.words.sentences for pile in piles]
    lengths = np.array(
        [side.starts[at + 1] - side.starts[at] for side, at in zip(sides, rows, strict=True)]
    )
    judged_share = np.minimum(JUDGED_WORDS / lengths.max(axis=0).clip(1), 1)
    lengths = np.ceil(lengths * judged_share).astype(int)
    scores = score_shard(Bitext(judge.langs, *map(_beginnings, sides, rows, lengths)), judge)
    surfaces, are_copies = [], []
    texts = (pile.texts.taken(at).texts() for pile, at in zip(piles, rows, strict=True))
    for first, second in zip(*texts, strict=True):
        beginnings = first[:COMPARED_CHARACTERS], second[:COMPARED_CHARACTERS]
        ones, others = unmatched_numbers(*beginnings, judge.langs)
        surfaces.append(compare_surfaces(first, second, (len(ones), len(others))))
        are_copies.append(first.split() == second.split())
    return scores, lengths.T, np.array(surfaces, np.float32), np.array(are_copies, np.float32)


def _beginnings(side: Sentences, rows: Ints, lengths: Ints) -> Sentences:
    edges = np.ravel([side.starts[rows], side.starts[rows] + lengths], "F")
    places, starts = runs_at(edges, 2 * np.arange(len(rows)))
    return Sentences(side.tokens[places], starts)


def _choose(
    candidates: CandidatePairs, features: Features, weights: Weights, min_chance: float
) -> Iterator[tuple[int, int, float]]:
    """Take the likeliest first, and each text once. A text is no translation of itself."""
    if not features:
        return
    chances = expit(weighted_sum(weights, features))
    likely = np.flatnonzero((chances >= min_chance) & (features["is_copy"] == 0))
    taken_firsts, taken_seconds = set(), set()
    for candidate in likely[np.argsort(-chances[likely], kind="stable")].tolist():
        first, second = int(candidates.firsts[candidate]), int(candidates.seconds[candidate])
        if first not in taken_firsts and second not in taken_seconds:
            taken_firsts.add(first)
            taken_seconds.add(second)
            yield first, second, float(chances[candidate])
