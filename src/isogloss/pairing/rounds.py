"""Aligns and learns by turns: from lengths first, and then from words as they become known."""

import math
from itertools import accumulate, chain

import numpy as np

from isogloss.core.arrays import Bools, Floats, starts_of
from isogloss.core.progress import Listener, Stage
from isogloss.pairing.anchors import band_around, candidate_anchors, heaviest_chain
from isogloss.pairing.form_model import FormModel
from isogloss.pairing.hints import Knowledge, hinted_links
from isogloss.pairing.lattice import (
    COMMON_SHAPES,
    GAPS,
    SHAPES,
    Band,
    Beads,
    best_beads,
    chances_of,
    log_likelihood,
)
from isogloss.pairing.outlines import SideDocuments, outline_sides
from isogloss.pairing.units import UNIT_KINDS, Units, split_words
from isogloss.pairing.word_model import WordModel

# The first path, by form alone.
_FIRST_BAND_NODES = 400_000
_MIN_FIRST_ANCHOR = 4
_LONG_GAP_PENALTY = 40
"""The log likelihood that a model with long gaps must gain to be chosen."""

# Searching a wide band, with the common shapes and the short units.
_MIN_SEARCHES = 2
_MAX_SEARCHES = 7
_SETTLED_SHARE = 0.1
"""Searching goes on while more than this share of the path moves."""
_REACH = 30
"""How many sentences a path may stray from the anchors."""
_WEAK_SHARE = 0.5
"""A stretch with less than this share of the median evidence gives no anchors."""
_STRETCH_BEADS = 7
_SEARCH_MERGE_FLOOR = -5.0
"""A merged bead whose form scores less is not tried."""
_SEARCH_WORD_WEIGHT = 0.375

# Refining a narrow band, with all shapes and both kinds of unit.
_REFINEMENTS = 3
_REFINING_MARGIN = 4
_REFINING_MERGE_FLOOR = -10.0
_MIN_POSTERIOR = 1e-8
_WORD_WEIGHT = 0.25
_CALIBRATION = 0.45
"""Words are not independent. With the scores scaled by this, posteriors are calibrated."""

# Telling translations from unrelated text, by a hidden Markov chain over the beads.
_BEGINS_RELATED = 0.95
_RELATEDNESS_CHANGES = 1e-4
_CHANCE_EVIDENCE = 0.021
"""Even in unrelated text, a token gains this * log(1 + beads / 25), up to 1,500 beads."""
_MAX_EVIDENCE = 6
_GAP_EVIDENCE = -0.4
_MAX_LOG_ODDS = 30.0


def pair_sentences(
    first: SideDocuments, second: SideDocuments, known: Knowledge | None, listener: Listener | None
) -> tuple[Beads, Floats]:
    """Return beads over all documents, and each one's chance of lying in a translation at all.

    No document may be empty.
    """
    with Stage("Pairing", 2 + _MIN_SEARCHES + _REFINEMENTS, listener) as stage:
        models = _Models(first, second, known)
        beads = models.align_by_form()
        stage.advance()
        # Past a missing chapter, the right path is found a stretch at a time.
        for search in range(1, _MAX_SEARCHES + 1):
            models.learn(beads, is_first=search == 1)
            earlier, band = beads, models.anchored_band(beads, _REACH)
            beads, _ = models.search(band, COMMON_SHAPES, _SEARCH_MERGE_FLOOR)
            stage.advance(search <= _MIN_SEARCHES)
            if search >= _MIN_SEARCHES and _share_moved(earlier, beads) < _SETTLED_SHARE:
                break
        models.learn(beads)
        band = Band.near(beads, _REFINING_MARGIN)
        beads, posteriors = models.search(band, len(SHAPES), _REFINING_MERGE_FLOOR)
        for _ in range(_REFINEMENTS):
            stage.advance()
            models.learn(beads)
            scores = models.form.score(band, len(SHAPES), posteriors > _MIN_POSTERIOR)
            for words in models.short_units, models.long_units:
                words.add_scores(band, scores, _WORD_WEIGHT)
            calibrated = _CALIBRATION * scores
            beads, evidence = best_beads(band, scores, models.form.moves)
    chances = chances_of(beads, band, calibrated, _CALIBRATION * models.form.moves)
    return beads._replace(chances=chances), models.relatedness(beads, evidence)


class _Models:
    def __init__(
        self, first: SideDocuments, second: SideDocuments, known: Knowledge | None
    ) -> None:
        self._document_starts = starts_of(list(map(len, first))), starts_of(list(map(len, second)))
        self._is_weak: Bools = np.array(False)
        self.form = FormModel(*outline_sides(first, second))
        words = [
            [split_words(sentence.text) for sentence in chain(*side)] for side in (first, second)
        ]
        units = [(Units.of(words[0], kind), Units.of(words[1], kind)) for kind in UNIT_KINDS]
        self.short_units, self.long_units = (
            WordModel(*sides, hints)
            for sides, hints in zip(units, hinted_links(units, words, known), strict=True)
        )

    def anchored_band(self, beads: Beads | None, reach: int) -> Band:
        """Make a band around the rare words that meet, and around the beads that seem right."""
        (source, target), links = self.long_units.sides, self.long_units.reliable_links()
        rows, columns, weights = candidate_anchors(source.incidence, target.incidence, links)
        if beads:
            is_anchor = beads.is_paired & (beads.chances > 0.5) & ~self._is_weak
            rows = np.append(rows, beads.first[:-1][is_anchor])
            columns = np.append(columns, beads.second[:-1][is_anchor])
            weights = np.append(weights, beads.chances[is_anchor])
        first, second = self.form.sides
        kept = first.documents[rows] == second.documents[columns]
        kept &= weights > (0 if beads else _MIN_FIRST_ANCHOR)
        anchors = heaviest_chain(rows[kept], columns[kept], weights[kept])
        return band_around(*anchors, self._document_starts, reach)

    def align_by_form(self) -> Beads:
        """Find a first path, and choose whether either side has long gaps."""
        reach = max(_FIRST_BAND_NODES // (2 * self._document_starts[0][-1]), _REACH)
        band, trials = self.anchored_band(None, reach), []
        for surplus in None, 0, 1:
            form = FormModel(*self.form.sides, surplus=surplus)
            scores = form.score(band, COMMON_SHAPES)
            penalty = 0 if surplus is None else _LONG_GAP_PENALTY
            trials.append((log_likelihood(band, scores, form.moves) - penalty, form, scores))
        _, self.form, scores = max(trials, key=lambda trial: trial[0])
        return best_beads(band, scores, self.form.moves)[0]

    def learn(self, beads: Beads, *, is_first: bool = False) -> None:
        self.form.learn(beads)
        self.short_units.learn(beads, passes=3 if is_first else 1)
        self.long_units.learn(beads, passes=2 if is_first else 1)

    def search(self, band: Band, shapes: int, merge_floor: float) -> tuple[Beads, Floats]:
        """Return the best path by form and short units, and the posteriors of all beads."""
        scores = self.form.score(band, shapes)
        merged = scores[:, GAPS + 1 :]
        merged[merged < merge_floor] = -np.inf
        self.short_units.add_scores(band, scores, _SEARCH_WORD_WEIGHT)
        beads, evidence = best_beads(band, scores, self.form.moves)
        # A stretch that fits much worse than the rest may be trapped in the wrong band.
        half = _STRETCH_BEADS // 2
        by_stretch = np.convolve(evidence, np.ones(_STRETCH_BEADS))[half:-half]
        self._is_weak = by_stretch < _WEAK_SHARE * np.median(by_stretch)
        return beads, scores

    def relatedness(self, beads: Beads, evidence: Floats) -> Floats:
        """Return each bead's chance of lying in a stretch that is a translation at all.

        Some path is always the best one, and unrelated texts gain a lexicon too, of names that
        fill the same stretches. A true translation must do better than that.
        """
        first, second = (side.sentences.starts for side in self.short_units.sides)
        tokens = np.diff(first[beads.first]) + np.diff(second[beads.second])
        by_chance = _CHANCE_EVIDENCE * tokens * np.log1p(min(len(evidence), 1500) / 25)
        evidence = (evidence - by_chance).clip(-_MAX_EVIDENCE, _MAX_EVIDENCE)
        return _smooth_relatedness(np.where(beads.is_paired, evidence, _GAP_EVIDENCE))


def _smooth_relatedness(evidence: Floats) -> Floats:
    """Run forward-backward over two states, given each bead's log likelihood ratio."""

    def carry(log_odds: float, ratio: float) -> float:
        odds = math.exp(min(max(log_odds + ratio, -_MAX_LOG_ODDS), _MAX_LOG_ODDS))
        return math.log((odds + _RELATEDNESS_CHANGES) / (1 + odds * _RELATEDNESS_CHANGES))

    ratios, at_start = evidence.tolist(), math.log(_BEGINS_RELATED / (1 - _BEGINS_RELATED))
    before = list(accumulate(ratios[:-1], carry, initial=at_start))
    after = list(accumulate(ratios[:0:-1], carry, initial=0.0))[::-1]
    return 1 / (1 + np.exp(-np.maximum(evidence + before + after, -_MAX_LOG_ODDS)))


def _share_moved(earlier: Beads, later: Beads) -> float:
    """Return the share of the path that is more than two sentences from where it was."""
    before = np.interp(later.first + later.second, earlier.first + earlier.second, earlier.first)
    return float(np.mean(abs(before - later.first) > 2))
