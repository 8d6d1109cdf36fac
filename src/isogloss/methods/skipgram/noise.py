"""The negatives of a block, on both sides of it.

Negative sampling pushes every centre w from every context c with the weight m(w) × q(c): how much
context w has in the corpus, times the noise distribution. A block moves only its own words. Its
centres are pushed from contexts drawn by q, and its contexts from centres drawn by m. For the two
to follow one loss, m is counted before training.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.jit import leaf_kernel
from isogloss.core.summation import UNITS, in_units
from isogloss.methods.skipgram.alias import AliasTable
from isogloss.methods.skipgram.blocks import Positives, block_tokens, positives_of
from isogloss.methods.skipgram.contexts import Contexts
from isogloss.methods.skipgram.layout import SIZE, Drawn, Layout, weigh_windows, word_list
from isogloss.methods.skipgram.sampling import Sampler

NOISE_POWER = 0.75
"""As in word2vec, q is proportional to a word's count to this power."""
CONTEXTS_PER_CENTRE = 4
"""Output vectors need fewer negatives: their noise averages out before it reaches an input."""
FEWEST_CENTRES = 20

_WINDOW_PLACES_FOR_A_NEGATIVE = 48
_FEWEST_DRAWS_IN_AN_EPOCH = 2000

_LEAST_MASS = 1e-9
# A token weighs up to a few windows, which in whole units would soon overflow.
_UNIT_SHARE = 2.0**-12
# A pool has max(blocks / _USES_OF_A_POOLED_DRAW, _SMALLEST_POOL) rows of negatives.
_USES_OF_A_POOLED_DRAW = 12
_SMALLEST_POOL = 32

Language = str | None
"""Of a half's negatives; None for all languages together."""


class Negatives(NamedTuple):
    """The negative samples of some texts."""

    centres: Drawn
    contexts: Drawn
    draws: Ints
    """The number of each block's draw."""
    odds: Floats
    """By row of the table: the word's chance as a negative, over its chance as a context."""


class Batch(NamedTuple):
    positives: Positives
    negatives: Negatives


class TextMasses(NamedTuple):
    """For each word of some texts, the total weight of its windows, and its weight in others'."""

    centres: Ints
    as_centre: dict[Language, Floats]
    contexts: Ints
    as_context: Floats
    tokens: int


def text_masses(texts: Contexts, window: int, table_rows: int) -> TextMasses:
    positives = positives_of(texts)
    size = min(len(positives.rows), table_rows)
    centres, contexts = word_list(size, table_rows), word_list(size, table_rows)
    weights = np.zeros((1, size), np.float32)
    _weigh_blocks(positives, window, Layout(centres, contexts, weights))
    rows, columns = (slice(words.marks[SIZE]) for words in (centres, contexts))
    first, second = centres.masses[:, rows]
    # A text without a second half names the same language for both.
    as_centre = {texts.second.noise: second, texts.first.noise: first}
    as_context = contexts.masses[:, columns].sum(axis=0)
    return TextMasses(
        centres.rows[rows], as_centre, contexts.rows[columns], as_context, len(positives.rows)
    )


@leaf_kernel
def _weigh_blocks(positives: Positives, window: int, layout: Layout) -> None:
    for block in range(len(positives.spans)):
        weigh_windows(positives, positives.rows, block, window, layout)


class Masses:
    """The sums of `TextMasses` for each word, in units."""

    def __init__(self, row_count: int) -> None:
        self.as_centre: dict[Language, Ints] = {}
        self.as_context, self.tokens = np.zeros(row_count, np.int64), 0

    def add(self, masses: TextMasses) -> None:
        for language, weights in masses.as_centre.items():
            self._of(language)[masses.centres] += in_units(weights * _UNIT_SHARE)
        self.as_context[masses.contexts] += in_units(masses.as_context * _UNIT_SHARE)
        self.tokens += masses.tokens

    def merge(self, other: "Masses") -> None:
        for language, units in other.as_centre.items():
            self._of(language)[:] += units
        self.as_context += other.as_context
        self.tokens += other.tokens

    def _of(self, language: Language) -> Ints:
        if language not in self.as_centre:
            self.as_centre[language] = np.zeros_like(self.as_context)
        return self.as_centre[language]


def tokens_for_a_draw(shared: int, window: int, epoch_tokens: int, most: int) -> int:
    """Say for how long blocks that follow one another share a draw of negatives.

    Few negatives in a wide window are too noisy, and so are few draws in a small corpus.
    """
    by_window = _WINDOW_PLACES_FOR_A_NEGATIVE * shared / window
    by_corpus = epoch_tokens / _FEWEST_DRAWS_IN_AN_EPOCH
    return max(math.ceil(min(by_window, by_corpus, most)), 1)


@dataclass(frozen=True)
class _Distributions:
    """Those from which one language's negatives are drawn."""

    first_row: int
    contexts: AliasTable
    centres: AliasTable
    centre_chances: Floats


class Noise:
    """Draws negative samples."""

    def __init__(
        self, sampler: Sampler, masses: Masses, shared: int, draw_tokens: int, pooled: bool
    ) -> None:
        """If `pooled`, a batch's blocks draw from one small sample, so that it uses few rows."""
        self._shared, self._draw_tokens, self._pooled = shared, draw_tokens, pooled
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
        tokens_before = starts_of(block_tokens(positives))[:-1]
        _, draws = np.unique(tokens_before // self._draw_tokens, return_inverse=True)

        def draw(table: AliasTable, wanted: int) -> Ints:
            # The kernel takes negatives in twos.
            return self._draw(table, draws, 2 * -(-wanted // 2) // len(sources), random)

        contexts = np.hstack([s.first_row + draw(s.contexts, self._shared) for s in sources])
        wanted = max(self._shared // CONTEXTS_PER_CENTRE, FEWEST_CENTRES)
        centres = np.hstack([draw(source.centres, wanted) for source in sources])
        context_shares, centre_shares = (
            np.zeros((len(rows), 2, rows.shape[1]), np.float32) for rows in (contexts, centres)
        )
        for half, source in enumerate(sources):
            each = contexts.shape[1] // len(sources)
            context_shares[:, half, half * each : (half + 1) * each] = 1 / each
            centre_shares[:, half] = source.centre_chances[centres]
        # Both halves use all the centres, each weighted by how much likelier it is for that half.
        centre_shares /= centres.shape[1] / len(sources) * centre_shares.sum(axis=1, keepdims=True)
        drawn = Drawn(centres, centre_shares), Drawn(contexts, context_shares)
        return Batch(positives, Negatives(*drawn, draws, self._odds))

    def _draw(
        self, table: AliasTable, draws: Ints, columns: int, random: np.random.Generator
    ) -> Ints:
        """Draw a row of negatives for each number in `draws`."""
        shape = int(draws.max(initial=0)) + 1, columns
        pool_size = max(len(draws) // _USES_OF_A_POOLED_DRAW, _SMALLEST_POOL)
        if not self._pooled or shape[0] <= pool_size:
            return table.draw(shape, random)
        pool = table.draw((pool_size, columns), random)
        return pool[random.integers(pool_size, size=shape), np.arange(columns)]
