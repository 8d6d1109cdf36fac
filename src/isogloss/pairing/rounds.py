"""Aligns and learns by turns: from lengths first, and then from words as they become known."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from isogloss.core.arrays import Bools, Floats, starts_of
from isogloss.core.progress import Listener, Stage
from isogloss.pairing.anchors import band_around, coincidences, heaviest_chain
from isogloss.pairing.form_model import FormModel, outlines_of
from isogloss.pairing.hints import Knowledge, hinted_links
from isogloss.pairing.lattice import (
    GAPS,
    SHAPES,
    Band,
    Beads,
    best_beads,
    chances_of,
    forward,
    relatedness,
)
from isogloss.pairing.sentences import Sentence
from isogloss.pairing.units import KINDS, Units, words_of
from isogloss.pairing.word_model import WordModel

Documents = Sequence[Sequence[Sentence]]

_SEARCHES, _MOST_SEARCHES, _REFINEMENTS = 3, 8, 3
_UNSETTLED = 0.1
"""Searching goes on while more than this share of the way moves."""
_FIRST_PASSES, _WORD_WEIGHT = 3, 0.25
COMMON_SHAPES = 8
_REACH, _FIRST_NODES = 30, 400_000
"""How many sentences a way may stray from the anchors, and the room for the first way."""
_STRONG_ANCHOR, _WEAK = 4, 0.5
"""A first anchor's least weight; and the share of the usual evidence that makes a bead one."""
_GAP_MARGIN = 40
_NEAR, _HOPELESS = 4, 1e-8
"""The last rounds stay within so many sentences of the way, and among beads likelier than this."""
_FLOORS = -5.0, -10.0
"""Merged beads whose form scores less are not tried: while searching, and at last."""
_CAUTION = 0.45
"""Words are not independent witnesses. With the scores scaled by this, chances are calibrated."""
_LUCK, _GAP_EVIDENCE = 0.021, -0.4
"""The evidence that a token gains by chance as texts grow, and that of a sentence left out."""


class _Pairing:
    def __init__(self, first: Documents, second: Documents, known: Knowledge | None) -> None:
        self.starts = starts_of(list(map(len, first))), starts_of(list(map(len, second)))
        self._is_weak: Bools = np.array(False)
        self.form = FormModel(*outlines_of(first, second))
        words = [[words_of(own.text) for own in chain(*side)] for side in (first, second)]
        sides = [(Units.of(words[0], kind), Units.of(words[1], kind)) for kind in KINDS]
        links = hinted_links(sides, words, known)
        self.models = [WordModel(*units, own) for units, own in zip(sides, links, strict=True)]

    def band(self, beads: Beads | None, reach: int) -> Band:
        """Around rare words that meet, and around the beads that seem right."""
        model = self.models[-1]
        one, other = model.sides
        rows, columns, weights = coincidences(one.incidence, other.incidence, model.sure_links())
        if beads:
            sure = beads.is_paired & (beads.chances > 0.5) & ~self._is_weak
            rows = np.append(rows, beads.first[:-1][sure])
            columns = np.append(columns, beads.second[:-1][sure])
            weights = np.append(weights, beads.chances[sure])
        first, second = (own.documents for own in self.form.sides)
        kept = (first[rows] == second[columns]) & (weights > (0 if beads else _STRONG_ANCHOR))
        anchors = heaviest_chain(rows[kept], columns[kept], weights[kept])
        return band_around(*anchors, self.starts, reach)

    def begin(self) -> Beads:
        """By form alone. Long gaps are allowed for only where they explain it much better."""
        band = self.band(None, max(_FIRST_NODES // (2 * self.starts[0][-1]), _REACH))
        forms = [self.form, *(FormModel(*self.form.sides, surplus=side) for side in (0, 1))]
        scores = [own.scores(band, COMMON_SHAPES) for own in forms]
        totals = [
            forward(band, own, form.moves)[1][-1] for own, form in zip(scores, forms, strict=True)
        ]
        choice = np.argmax(np.subtract(totals, [0, _GAP_MARGIN, _GAP_MARGIN]))
        self.form = forms[choice]
        return best_beads(band, scores[choice], self.form.moves)[0]

    def relatedness(self, beads: Beads, evidence: Floats) -> Floats:
        """Unrelated texts gain a lexicon too, of names that fill the same stretches, and the
        longer they are, the more they gain. A true translation must do better than that.
        """
        sides = zip(self.models[0].sides, beads[:2], strict=True)
        tokens = sum(np.diff(side.sentences.starts[cuts]) for side, cuts in sides)
        by_luck = _LUCK * tokens * np.log1p(min(len(evidence), 1500) / 25)
        return relatedness(
            np.where(beads.is_paired, (evidence - by_luck).clip(-6, 6), _GAP_EVIDENCE)
        )

    def learn(self, beads: Beads, passes: int = 1) -> None:
        self.form.learn(beads)
        self.models[0].learn(beads, passes)
        self.models[1].learn(beads, min(passes, 2))

    def search(self, band: Band, shapes: int, floor: float) -> tuple[Beads, Floats]:
        scores = self.form.scores(band, shapes)
        scores[:, GAPS + 1 :][scores[:, GAPS + 1 :] < floor] = -np.inf
        self.models[0].add_scores(band, scores, 1.5 * _WORD_WEIGHT)
        beads, evidence = best_beads(band, scores, self.form.moves)
        # A stretch that fits much worse than the rest may be trapped in the wrong band.
        nearby = np.convolve(evidence, np.ones(7))[3:-3]
        self._is_weak = nearby < _WEAK * np.median(nearby)
        return beads, scores


def pair_sentences(
    first: Documents, second: Documents, known: Knowledge | None, listener: Listener | None
) -> tuple[Beads, Floats]:
    """Beads over all documents, none of which is empty, and their chances of being related."""
    with Stage("Pairing", _SEARCHES + _REFINEMENTS + 1, listener) as stage:
        pairing = _Pairing(first, second, known)
        beads, form = pairing.begin(), pairing.form
        stage.advance()
        # Past a missing chapter the right way is found a stretch at a time.
        for number in range(1, _MOST_SEARCHES):
            pairing.learn(beads, _FIRST_PASSES if number == 1 else 1)
            earlier = beads
            beads, _ = pairing.search(pairing.band(beads, _REACH), COMMON_SHAPES, _FLOORS[0])
            stage.advance(number < _SEARCHES)
            if number >= _SEARCHES - 1 and _moved(earlier, beads) < _UNSETTLED:
                break
        pairing.learn(beads)
        band = Band.near(beads, _NEAR)
        beads, chances = pairing.search(band, len(SHAPES), _FLOORS[1])
        for _ in range(_REFINEMENTS):
            stage.advance()
            pairing.learn(beads)
            scores = form.scores(band, len(SHAPES), chances > _HOPELESS)
            for model in pairing.models:
                model.add_scores(band, scores, _WORD_WEIGHT)
            cautious = _CAUTION * scores
            beads, evidence = best_beads(band, scores, form.moves)
    beads = beads._replace(chances=chances_of(beads, band, cautious, _CAUTION * form.moves))
    return beads, pairing.relatedness(beads, evidence)


def _moved(earlier: Beads, later: Beads) -> float:
    """The share of the way that is more than two sentences from where it was."""
    before = np.interp(later.first + later.second, earlier.first + earlier.second, earlier.first)
    return float(np.mean(abs(before - later.first) > 2))
