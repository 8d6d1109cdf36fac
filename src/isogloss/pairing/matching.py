"""Which documents translate which, by their rare words and the lengths of their sentences."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Ints
from isogloss.pairing.form_model import FormModel, outlines_of
from isogloss.pairing.hints import Knowledge, hinted_links
from isogloss.pairing.lattice import Band, forward
from isogloss.pairing.rounds import COMMON_SHAPES, Documents
from isogloss.pairing.sentences import Sentence
from isogloss.pairing.units import KINDS, Units, words_of
from isogloss.vectors.neighbours import row_blocks

_CANDIDATES, _OPENING = 8, 120
"""For so many likely partners of a document, so many of its sentences are aligned on trial."""
_WORDS_WEIGHT, _SIZE_WEIGHT = 12.0, 3.0


def matched_by_content(
    first: Documents, second: Documents, known: Knowledge | None
) -> list[tuple[int, int]]:
    """Every document of the smaller side may get a partner: aligning will show which are wrong."""
    sizes = [np.array([_ends(own)[-1] for own in side]) for side in (first, second)]
    ratio = np.median(sizes[1]) / np.median(sizes[0])
    ones, others = _bags(first, second, known)
    trials = []
    for block in row_blocks(len(first), len(second)):
        scores = _WORDS_WEIGHT * (ones[block] @ others.T).toarray()
        scores -= _SIZE_WEIGHT * abs(np.log(sizes[1] / sizes[0][block, None] / ratio))
        for row, own in enumerate(scores, block.start):
            for column in np.argsort(-own)[:_CANDIDATES].tolist():
                trials.append((own[column] + _fit(first[row], second[column]), row, column))
    partners: dict[int, int] = {}
    taken = set()
    for _, row, column in sorted(trials, reverse=True):
        if row not in partners and column not in taken:
            partners[row] = column
            taken.add(column)
    return sorted(partners.items())


def _ends(document: Sequence[Sentence]) -> Ints:
    return np.cumsum([len(own.text) for own in document])


def _bags(first: Documents, second: Documents, known: Knowledge | None) -> list[csr_array]:
    """Of the units that have a counterpart, weighted by rarity, in the second side's columns."""
    words = [
        [list(dict.fromkeys(words_of(" ".join(own.text for own in document)))) for document in side]
        for side in (first, second)
    ]
    one, other = (Units.of(side, KINDS[-1], longest=None) for side in words)
    links = hinted_links([(one, other)], words, known)[0]
    bags = (one.incidence @ links).minimum(1), other.incidence * links.sum(axis=0).clip(max=1)
    rarities = np.log((len(first) + len(second) + 1) / (sum(own.sum(axis=0) for own in bags) + 1))
    weighted = [csr_array(own * rarities.clip(min=0)) for own in bags]
    return [csr_array(own / np.sqrt((own * own).sum(axis=1) + 1)[:, None]) for own in weighted]


def _fit(first: Sequence[Sentence], second: Sequence[Sentence]) -> float:
    """How far the lengths of the opening sentences agree, in about standard deviations."""
    ones, others, size = _ends(first), _ends(second), min(len(first), _OPENING)
    other_size = np.searchsorted(others / others[-1], ones[size - 1] / ones[-1]) + 1
    first, second = first[:size], second[: min(other_size, 3 * _OPENING)]
    form = FormModel(*outlines_of([first], [second]))
    line = np.linspace(0, len(second), size + 1).astype(int)
    band = Band.between(line - 10, np.minimum(line + 10, len(second)) + 1)
    return forward(band, form.scores(band, COMMON_SHAPES), form.moves)[1][-1] / size**0.5
