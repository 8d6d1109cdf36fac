"""The negatives of a block, on both sides of it.

Negative sampling pushes every centre w from every context c with the weight m(w) × q(c): how much
context w has in the corpus, times the noise distribution. A block moves only its own words. Its
centres are pushed from contexts drawn by q, and its contexts from centres drawn by m. For the two
to follow one loss, m is counted before training.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.core.summation import UNITS, in_units
from isogloss.methods.skipgram.alias import AliasTable
from isogloss.methods.skipgram.blocks import Positives, fill_weights, positives_of, span_of
from isogloss.methods.skipgram.contexts import Contexts
from isogloss.methods.skipgram.sampling import Sampler

NOISE_POWER = 0.75
"""As in word2vec, q is proportional to a word's count to this power."""
CONTEXTS_PER_CENTRE = 4
"""Output vectors need fewer negatives: their noise averages out before it reaches an input."""
FEWEST_CENTRES = 20

_LEAST_MASS = 1e-9
# A token weighs up to a few windows, which in whole units would soon overflow.
_UNIT_SHARE = 2.0**-12
# A pool has max(blocks / _USES_OF_A_POOLED_DRAW, _SMALLEST_POOL) rows of negatives.
_USES_OF_A_POOLED_DRAW = 12
_SMALLEST_POOL = 32

Language = str | None
"""Of a half's negatives; None for all languages together."""


class Negatives(NamedTuple):
    """The negative samples of some texts. Each matrix has a row for each block."""

    contexts: Ints
    """Those of the first half, and from `split` on those of the second."""
    centres: Ints
    shares: Floats
    """For each half, each of those centres' share of the push on its contexts."""
    split: int
    odds: Floats
    """By row of the table: the word's chance as a negative, over its chance as a context."""


class Batch(NamedTuple):
    positives: Positives
    negatives: Negatives


class TokenMasses(NamedTuple):
    """For each token of some texts, the total weight of its windows, and its weight in others'."""

    rows: Ints
    as_centre: dict[Language, Floats]
    as_context: Floats


def token_masses(texts: Contexts, window: int) -> TokenMasses:
    positives = positives_of(texts)
    rows = np.concatenate([side.rows for side in positives.sides])
    tokens, count = np.arange(len(rows)), len(positives.sides[0].rows)
    first, second = positives.sides
    sides = first._replace(rows=tokens[:count]), second._replace(rows=tokens[count:])
    as_centre, as_context = np.zeros((len(rows), 2), np.float32), np.zeros(len(rows), np.float32)
    # All rows of this matrix are one array, so filling it sums its columns.
    weights = as_strided(as_context, (len(rows), len(rows)), (0, as_context.itemsize))
    _weigh_texts(weights, as_centre, tokens, positives._replace(sides=sides), window)
    # A text without a second half names the same language for both.
    by_language = {texts.second.noise: as_centre[:, 1], texts.first.noise: as_centre[:, 0]}
    return TokenMasses(rows, by_language, as_context)


@kernel
def _weigh_texts(
    weights: Floats, masses: Floats, places: Ints, positives: Positives, window: int
) -> None:
    first, second = positives.sides
    for text in range(len(positives.bands)):
        spans = span_of(first.starts, text, 0, 1), span_of(second.starts, text, 0, 1)
        fill_weights(weights, masses, places, places, positives, spans, window)


class Masses:
    """The sums of `TokenMasses` for each word, in units."""

    def __init__(self, row_count: int) -> None:
        self.as_centre: dict[Language, Ints] = {}
        self.as_context, self.tokens = np.zeros(row_count, np.int64), 0

    def add(self, masses: TokenMasses) -> None:
        for language, weights in masses.as_centre.items():
            np.add.at(self._of(language), masses.rows, in_units(weights * _UNIT_SHARE))
        np.add.at(self.as_context, masses.rows, in_units(masses.as_context * _UNIT_SHARE))
        self.tokens += len(masses.rows)

    def merge(self, other: "Masses") -> None:
        for language, units in other.as_centre.items():
            self._of(language)[:] += units
        self.as_context += other.as_context
        self.tokens += other.tokens

    def _of(self, language: Language) -> Ints:
        if language not in self.as_centre:
            self.as_centre[language] = np.zeros_like(self.as_context)
        return self.as_centre[language]


@dataclass(frozen=True)
class _Distributions:
    """Those from which one language's negatives are drawn."""

    first_row: int
    contexts: AliasTable
    centres: AliasTable
    centre_chances: Floats


class Noise:
    """Draws negative samples."""

    def __init__(self, sampler: Sampler, masses: Masses, shared: int, pooled: bool = False) -> None:
        """If `pooled`, a batch's blocks draw from one small sample, so that it uses few rows."""
        self._shared, self._pooled = shared, pooled
        self._distributions: dict[Language, _Distributions] = {}
        self._odds = np.zeros(sampler.row_count, np.float32)
        # The count saw one sample of a subsampled word, which may have missed it.
        context_masses = masses.as_context / (UNITS * _UNIT_SHARE)
        unseen = sampler.dropped_shares() * context_masses.sum() / max(masses.tokens, 1)
        for language in masses.as_centre:
            rows = sampler.rows[language] if language else slice(0, None)
            noise = sampler.counts[rows] ** NOISE_POWER
            as_context = np.maximum(context_masses[rows] + unseen[rows], 1)
            self._odds[rows] = noise / noise.sum() * as_context.sum() / as_context
            as_centre = masses.as_centre[language] / (UNITS * _UNIT_SHARE) + _LEAST_MASS
            chances = (as_centre / as_centre.sum()).astype(np.float32)
            tables = AliasTable(noise), AliasTable(as_centre)
            self._distributions[language] = _Distributions(rows.start, *tables, chances)

    def draw_batch(self, texts: Contexts, random: np.random.Generator) -> Batch:
        """Draw the negatives for some texts. The halves that have words divide those of a block."""
        positives = positives_of(texts)
        halves = (texts.first, texts.second)[: 2 if len(texts.second.sentences.tokens) else 1]
        sources = [self._distributions[half.noise] for half in halves]
        blocks, each = int(positives.bands.sum()), -(-self._shared // len(sources))
        contexts = [
            source.first_row + self._draw(source.contexts, (blocks, each), random)
            for source in sources
        ]
        shape = blocks, max(self._shared // CONTEXTS_PER_CENTRE, FEWEST_CENTRES) // len(sources)
        centres = np.hstack([self._draw(source.centres, shape, random) for source in sources])
        # Both halves use all the centres, each weighted by how much likelier it is for that half.
        chances = np.stack([source.centre_chances[centres] for source in sources], axis=1)
        shares = chances / (shape[1] * chances.sum(axis=1, keepdims=True))
        return Batch(positives, Negatives(np.hstack(contexts), centres, shares, each, self._odds))

    def _draw(self, table: AliasTable, shape: tuple[int, int], random: np.random.Generator) -> Ints:
        blocks, columns = shape
        if not self._pooled or blocks <= _SMALLEST_POOL:
            return table.draw(shape, random)
        pool = table.draw((max(blocks // _USES_OF_A_POOLED_DRAW, _SMALLEST_POOL), columns), random)
        return pool[random.integers(len(pool), size=shape), np.arange(columns)]
