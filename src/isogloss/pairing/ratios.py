"""How much likelier a bead's words are, given its other side, than they are by chance.

Each token is explained by the other side's tokens, most of all by those at the same relative
position. Nothing that was learnt from a sentence's bead counts for that sentence. Throughout, `a`
counts the tokens of the first side and `b` those of the second.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, even_spans, owners_of, starts_of
from isogloss.core.jit import float32, leaf_kernel, uint64
from isogloss.pairing.lattice import GAPS, MAX_SENTENCES, SHAPES, Band, Beads
from isogloss.pairing.units import MAX_TOKENS

DISCOUNT = 0.05
"""Taken from every count, so that a faint link says nothing."""
_DISTORTION = 0.2
"""How far a word's translation usually is from the word's relative position."""
_TRANSLATED_SHARE = 0.65
"""The chance that the other side explains a token."""
_LINK_EXPONENT = 0.6
"""A link counts for (forward posterior * reverse posterior) ** _LINK_EXPONENT."""
_MIN_LINK = 0.025
_MIN_CUE_RATIO = float32(0.7)
_BLOCK_CELLS = 1_000_000
"""The links of about so many pairs of tokens are looked up at once."""
_FACTORS_PER_LOG = 32
"""So many ratios can be multiplied without overflow, which saves as many logarithms."""
# The columns of a cue: two linked tokens, and how much likelier each makes the other.
_FIRST_TOKEN, _SECOND_TOKEN, _FORWARD_RATIO, _REVERSE_RATIO = range(4)


class SideTokens(NamedTuple):
    """All but `starts` have an element for each token."""

    units: Ints
    starts: Ints
    """Of each sentence."""
    rarities: Floats
    """1 over its unit's share of the text."""
    scales: Floats
    """1 over its unit's occurrences in other beads."""
    unknown: Floats
    """The chance that it translates as no particular unit."""


class Rows(NamedTuple):
    """A CSR matrix with a column for each second unit."""

    starts: Ints
    units: Ints
    links: Floats


class UnitLinks(NamedTuple):
    totals: Rows
    """The expected links of each first unit."""
    parts: Rows
    """Those of one first unit in one bead."""
    part_of: Ints
    """Each first token's row of `parts`."""
    width: int
    """The number of second units."""


def expected_links(
    counts: UnitLinks, first: SideTokens, second: SideTokens, beads: Beads
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield, in blocks, the two tokens and the count of each link that both directions agree on."""
    first_bounds, second_bounds = first.starts[beads.first], second.starts[beads.second]
    lefts, widths = second_bounds[:-1], np.diff(second_bounds) * (beads.chances > 0)
    positions = _positions_within(first_bounds), _positions_within(second_bounds)
    for block in even_spans(np.diff(first_bounds) * widths, _BLOCK_CELLS):
        bounds = first_bounds[block.start : block.stop + 1]
        spans = bounds, lefts[block], widths[block]
        links, starts = _look_up_links(counts, first, second, *spans)
        np.maximum(links, 0, out=links)
        totals = np.zeros(len(second.units), np.float32)
        _multiply_posteriors(links, *spans, first, second, *positions, totals)
        cells = np.flatnonzero(links > _MIN_LINK ** (1 / _LINK_EXPONENT))
        rows = owners_of(np.searchsorted(cells, starts))
        bead = block.start + owners_of(bounds)[rows]
        amounts = beads.chances[bead] * links[cells] ** _LINK_EXPONENT
        yield bounds[0] + rows, lefts[bead] + cells - starts[rows], amounts


def add_word_scores(
    counts: UnitLinks,
    first: SideTokens,
    second: SideTokens,
    band: Band,
    scores: Floats,
    weight: float,
) -> None:
    """Add to each possible bead's score the log likelihood ratio of its words, times `weight`."""
    lows, highs = _partner_ranges(band, scores)
    lefts, widths = second.starts[lows], second.starts[highs] - second.starts[lows]
    unknown = [np.append(0, np.cumsum(side.unknown, dtype=float)) for side in (first, second)]
    sums = np.zeros((2, MAX_SENTENCES * MAX_TOKENS), np.float32)
    sides = first.starts, second.starts, unknown[0], unknown[1], sums[0], sums[1]
    sentence_of = owners_of(second.starts)
    # The longest bead that begins in a block's last row takes some more sentences.
    overlap = SHAPES[: scores.shape[1], 0].max() - 1
    for rows in even_spans(np.diff(first.starts) * widths, _BLOCK_CELLS):
        block = slice(rows.start, min(rows.stop + overlap, len(lows)))
        bounds = first.starts[block.start : block.stop + 1]
        links, starts = _look_up_links(counts, first, second, bounds, lefts[block], widths[block])
        is_cue = np.empty(len(links), bool)
        _mark_cues(links, bounds, lefts[block], widths[block], first, second, is_cue)
        cells = np.flatnonzero(is_cue)
        cues = np.empty((len(cells), 4), np.float32)
        cue_starts = np.zeros((len(bounds), (highs - lows)[block].max() + 2), np.int64)
        marked = links, starts, cells, np.searchsorted(cells, starts)
        _sort_cues(*marked, bounds, lows[block], first, second, sentence_of, cues, cue_starts)
        _score_rows(rows.start, rows.stop, band, cues, cue_starts, lows, *sides, scores, weight)


def _positions_within(bounds: Ints) -> Floats:
    """Return each token's position within its span, from 0 to 1."""
    span = owners_of(bounds)
    return ((np.arange(len(span)) - bounds[span] + 0.5) / np.diff(bounds)[span]).astype(np.float32)


def _partner_ranges(band: Band, scores: Floats) -> tuple[Ints, Ints]:
    """For each first sentence, bound the second ones that share a possible bead with it."""
    (rows, columns), count = band.places(), len(band.low) - 1
    lows, highs = np.full(count, band.high[-1]), np.zeros(count, np.int64)
    for shape in range(GAPS, scores.shape[1]):
        (m, n), nodes = SHAPES[shape], np.flatnonzero(scores[:, shape] > -np.inf)
        i, j = rows[nodes], columns[nodes]
        for step in range(m):
            np.minimum.at(lows, i + step, j)
            np.maximum.at(highs, i + step, j + n)
    return np.minimum(lows, highs), highs


def _look_up_links(
    counts: UnitLinks,
    first: SideTokens,
    second: SideTokens,
    bounds: Ints,
    lefts: Ints,
    widths: Ints,
) -> tuple[Floats, Ints]:
    """Return a row of counts for each first token, without its bead's, and where each row starts.

    The tokens from `bounds[n]` to `bounds[n + 1]` meet `widths[n]` second ones from `lefts[n]` on.
    A count below 0 stands for 0.
    """
    tokens, sizes = slice(bounds[0], bounds[-1]), np.diff(bounds)
    starts, units = starts_of(np.repeat(widths, sizes)), first.units[tokens]
    links = np.empty(starts[-1], np.float32)
    rows = np.argsort(units), units, counts.part_of[tokens], np.repeat(lefts, sizes), starts
    dense = np.zeros(counts.width, np.float32)
    _fill_links(counts.totals, counts.parts, *rows, second.units, dense, links)
    return links, starts


@leaf_kernel
def _fill_links(
    totals: Rows,
    parts: Rows,
    by_unit: Ints,
    units: Ints,
    part_of: Ints,
    lefts: Ints,
    starts: Ints,
    partners: Ints,
    dense: Floats,
    links: Floats,
) -> None:
    """Visit the first tokens unit by unit, so that a unit's counts are made `dense` only once."""
    begin = end = 0
    for rank in range(len(by_unit)):
        a = by_unit[rank]
        if rank == 0 or units[a] != units[by_unit[rank - 1]]:
            for slot in range(uint64(begin), uint64(end)):
                dense[uint64(totals.units[slot])] = 0
            begin, end = totals.starts[units[a]], totals.starts[units[a] + 1]
            for slot in range(uint64(begin), uint64(end)):
                dense[uint64(totals.units[slot])] = totals.links[slot] - DISCOUNT
        in_bead = range(parts.starts[part_of[a]], parts.starts[part_of[a] + 1])
        for slot in in_bead:
            dense[parts.units[slot]] -= parts.links[slot]
        left, start = uint64(lefts[a]), uint64(starts[a])
        for b in range(uint64(starts[a + 1] - starts[a])):
            links[start + b] = dense[np.uint32(partners[left + b])]
        for slot in in_bead:
            dense[parts.units[slot]] += parts.links[slot]


@leaf_kernel
def _position_prior(distance: float) -> float:
    """A floor plus a Cauchy peak over the difference of two positions. It averages about 1."""
    peak = float32(0.7 * _DISTORTION / (3.0 - 4.0 * _DISTORTION))
    return float32(0.3) + peak / (float32(_DISTORTION * _DISTORTION) + distance * distance)


@leaf_kernel
def _multiply_posteriors(
    links: Floats,
    bounds: Ints,
    lefts: Ints,
    widths: Ints,
    first: SideTokens,
    second: SideTokens,
    first_positions: Floats,
    second_positions: Floats,
    forward_totals: Floats,
) -> None:
    """Turn the beads' link counts into the product of each link's posteriors in both directions."""
    start = uint64(0)
    for bead in range(len(lefts)):
        left, width, cell = uint64(lefts[bead]), uint64(widths[bead]), start
        for a in range(bounds[bead], bounds[bead + 1]):
            position, unknown = first_positions[a], first.unknown[a]
            scale, rarity, reverse_total = first.scales[a], first.rarities[a], float32(0)
            for place in range(width):
                b, count = left + place, links[cell + place]
                prior = _position_prior(position - second_positions[b])
                forward = prior * (unknown + count * scale * second.rarities[b])
                reverse = prior * (second.unknown[b] + count * second.scales[b] * rarity)
                forward_totals[b] += forward
                reverse_total += reverse
                links[cell + place] = forward * reverse
            for place in range(width):
                links[cell + place] /= reverse_total
            cell += width
        while start < cell:
            for place in range(width):
                links[start + place] /= forward_totals[left + place]
            start += width


@leaf_kernel
def _mark_cues(
    links: Floats,
    bounds: Ints,
    lefts: Ints,
    widths: Ints,
    first: SideTokens,
    second: SideTokens,
    is_cue: Bools,
) -> None:
    """Mark the links that make either of their tokens likely enough to matter."""
    start = uint64(0)
    for i in range(len(lefts)):
        left, width = uint64(lefts[i]), uint64(widths[i])
        for a in range(bounds[i], bounds[i + 1]):
            scale, rarity = first.scales[a], first.rarities[a]
            for place in range(width):
                forward = scale * second.rarities[left + place]
                reverse = rarity * second.scales[left + place]
                ratio = links[start + place] * (forward if forward > reverse else reverse)
                is_cue[start + place] = ratio > _MIN_CUE_RATIO
            start += width


@leaf_kernel
def _sort_cues(
    links: Floats,
    starts: Ints,
    cells: Ints,
    cell_starts: Ints,
    bounds: Ints,
    lows: Ints,
    first: SideTokens,
    second: SideTokens,
    sentence_of: Ints,
    cues: Floats,
    cue_starts: Ints,
) -> None:
    """Make cues of the `cells`, with those of sentences i and j at `cue_starts[i, j - lows[i]]`.

    A cue counts its tokens from the start of sentence i, and from that of `lows[i]`.
    """
    for i in range(len(lows)):
        top, bottom = bounds[i] - bounds[0], bounds[i + 1] - bounds[0]
        low, left = lows[i], second.starts[lows[i]]
        # A counting sort. The start of j stands at j + 1, and becomes its end as it is filled.
        for row in range(top, bottom):
            for cell in range(cell_starts[row], cell_starts[row + 1]):
                cue_starts[i, sentence_of[left + cells[cell] - starts[row]] - low + 2] += 1
        total = cell_starts[top]
        for j in range(cue_starts.shape[1]):
            total = cue_starts[i, j] = total + cue_starts[i, j]
        for row in range(top, bottom):
            scale, rarity = first.scales[bounds[0] + row], first.rarities[bounds[0] + row]
            for cell in range(cell_starts[row], cell_starts[row + 1]):
                count, b = links[cells[cell]], left + cells[cell] - starts[row]
                j = sentence_of[b] - low + 1
                cue = uint64(cue_starts[i, j])
                cue_starts[i, j] += 1
                cues[cue, _FIRST_TOKEN], cues[cue, _SECOND_TOKEN] = row - top, b - left
                cues[cue, _FORWARD_RATIO] = count * scale * second.rarities[b]
                cues[cue, _REVERSE_RATIO] = count * rarity * second.scales[b]


@leaf_kernel
def _score_rows(
    first_row: int,
    end_row: int,
    band: Band,
    cues: Floats,
    cue_starts: Ints,
    lows: Ints,
    first_starts: Ints,
    second_starts: Ints,
    first_unknown: Floats,
    second_unknown: Floats,
    first_sums: Floats,
    second_sums: Floats,
    scores: Floats,
    weight: float,
) -> None:
    """Score the beads that begin in some rows of the band.

    The two `unknown` are running sums. The two `sums` are all 0 before and after.
    """
    for i in range(first_row, end_row):
        for j in range(band.low[i], band.high[i]):
            node = band.starts[i] + j - band.low[i]
            for shape in range(GAPS, scores.shape[1]):
                if scores[node, shape] == -np.inf:
                    continue
                end_i, end_j = i + SHAPES[shape, 0], j + SHAPES[shape, 1]
                top, bottom = first_starts[i], first_starts[end_i]
                start, stop = second_starts[j], second_starts[end_j]
                m, n = bottom - top, stop - start
                if not (m and n):
                    continue
                first_step, second_step = float32(1 / m), float32(1 / n)
                centring = (first_step - second_step) / float32(2)
                for sentence in range(i, end_i):
                    row, low = sentence - first_row, lows[sentence]
                    first_shift = float32(first_starts[sentence] - top)
                    second_shift = float32(second_starts[low] - start)
                    begin, end = cue_starts[row, j - low], cue_starts[row, end_j - low]
                    for cue in range(uint64(begin), uint64(end)):
                        a = cues[cue, _FIRST_TOKEN] + first_shift
                        b = cues[cue, _SECOND_TOKEN] + second_shift
                        prior = _position_prior(a * first_step - b * second_step + centring)
                        second_sums[np.uint32(b)] += prior * cues[cue, _FORWARD_RATIO]
                        first_sums[np.uint32(a)] += prior * cues[cue, _REVERSE_RATIO]
                unknown = first_unknown[bottom] - first_unknown[top]
                forward = _drain_log_ratio(second_sums, n, unknown, m)
                unknown = second_unknown[stop] - second_unknown[start]
                reverse = _drain_log_ratio(first_sums, m, unknown, n)
                scores[node, shape] += weight * (forward + reverse)


@leaf_kernel
def _drain_log_ratio(sums: Floats, size: int, unknown: float, partners: int) -> float:
    """Return the log ratio of `size` tokens given so many partners, and reset their sums."""
    base = 1 - _TRANSLATED_SHARE + _TRANSLATED_SHARE * unknown / partners
    share, total = _TRANSLATED_SHARE / partners, 0.0
    for start in range(0, size, _FACTORS_PER_LOG):
        product, stop = 1.0, start + _FACTORS_PER_LOG
        for token in range(uint64(start), uint64(stop if stop < size else size)):
            product *= base + share * sums[token]
            sums[token] = 0
        total += math.log(product)
    return total
