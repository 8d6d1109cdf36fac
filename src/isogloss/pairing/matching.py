"""Matches documents by their rare words and the lengths of their sentences."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Ints
from isogloss.pairing.form_model import FormModel
from isogloss.pairing.hints import Knowledge, hinted_links
from isogloss.pairing.lattice import COMMON_SHAPES, Band, log_likelihood
from isogloss.pairing.outlines import SideDocuments, outline_sides
from isogloss.pairing.sentences import Sentence
from isogloss.pairing.units import LONG_UNITS, Units, split_words
from isogloss.vectors.neighbours import row_blocks

_TRIAL_PARTNERS = 8
"""The opening of each document is aligned with those of so many likely partners."""
_TRIAL_SENTENCES = 120
_TRIAL_REACH = 10
# A match scores COSINE_WEIGHT * cosine - SIZE_WEIGHT * |log of the size ratio| + the trial's fit.
_COSINE_WEIGHT = 12.0
_SIZE_WEIGHT = 3.0


def match_by_content(
    first: SideDocuments, second: SideDocuments, known: Knowledge | None
) -> list[tuple[int, int]]:
    """Give documents partners greedily. Pairing their sentences will show which are wrong."""
    first_sizes, second_sizes = (
        np.array([_sentence_ends(document)[-1] for document in side]) for side in (first, second)
    )
    usual_ratio = np.median(second_sizes) / np.median(first_sizes)
    first_bags, second_bags = _bags_of_units(first, second, known)
    trials = []
    for block in row_blocks(len(first), len(second)):
        scores = _COSINE_WEIGHT * (first_bags[block] @ second_bags.T).toarray()
        scores -= _SIZE_WEIGHT * abs(np.log(second_sizes / first_sizes[block, None] / usual_ratio))
        for row, row_scores in enumerate(scores, block.start):
            for column in np.argsort(-row_scores)[:_TRIAL_PARTNERS].tolist():
                fit = _align_openings(first[row], second[column])
                trials.append((row_scores[column] + fit, row, column))
    partners: dict[int, int] = {}
    taken = set()
    for _, row, column in sorted(trials, reverse=True):
        if row not in partners and column not in taken:
            partners[row] = column
            taken.add(column)
    return sorted(partners.items())


def _sentence_ends(document: Sequence[Sentence]) -> Ints:
    return np.cumsum([len(sentence.text) for sentence in document])


def _bags_of_units(
    first: SideDocuments, second: SideDocuments, known: Knowledge | None
) -> list[csr_array]:
    """Return each side's IDF vectors, over the second side's units that have a counterpart."""
    words = [list(map(_distinct_words, side)) for side in (first, second)]
    first_units, second_units = (Units.of(side, LONG_UNITS, max_tokens=None) for side in words)
    (links,) = hinted_links([(first_units, second_units)], words, known)
    bags = (
        (first_units.incidence @ links).minimum(1),
        second_units.incidence * links.sum(axis=0).clip(max=1),
    )
    idf = np.log((len(first) + len(second) + 1) / (sum(bag.sum(axis=0) for bag in bags) + 1))
    weighted = [csr_array(bag * idf.clip(min=0)) for bag in bags]
    return [csr_array(bag / np.sqrt((bag * bag).sum(axis=1) + 1)[:, None]) for bag in weighted]


def _distinct_words(document: Sequence[Sentence]) -> list[str]:
    return list(dict.fromkeys(split_words(" ".join(sentence.text for sentence in document))))


def _align_openings(first: Sequence[Sentence], second: Sequence[Sentence]) -> float:
    """Return how well the forms of the opening sentences agree, in about standard deviations."""
    first_ends, second_ends = _sentence_ends(first), _sentence_ends(second)
    first = first[:_TRIAL_SENTENCES]
    share = first_ends[len(first) - 1] / first_ends[-1]
    same_share = np.searchsorted(second_ends / second_ends[-1], share) + 1
    second = second[: min(same_share, 3 * _TRIAL_SENTENCES)]
    form = FormModel(*outline_sides([first], [second]))
    diagonal = np.linspace(0, len(second), len(first) + 1).astype(int)
    high = np.minimum(diagonal + _TRIAL_REACH, len(second)) + 1
    band = Band.between(diagonal - _TRIAL_REACH, high)
    return log_likelihood(band, form.score(band, COMMON_SHAPES), form.moves) / len(first) ** 0.5
