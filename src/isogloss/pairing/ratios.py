"""Kernels: how much likelier a bead's words are, given its other side, than they are by chance.

Each token is explained by the other side's tokens, most of all by those at the same relative
position. Nothing that was learnt from a sentence's bead counts for that sentence. Throughout, `a`
counts the tokens of the first side and `b` those of the second.
"""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, kernel, leaf_kernel
from isogloss.pairing.lattice import GAPS, MAX_SENTENCES, SHAPES, Band, Beads, node_at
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
_MIN_CUE_RATIO = 0.7
_SCAN_FACTOR = 8
"""A row of counts is scanned, not bisected, up to this many slots for each token sought."""
_FACTORS_PER_LOG = 32
"""So many ratios can be multiplied without overflow, which saves as many logarithms."""
# The columns of a cue: two linked tokens, and how much likelier each makes the other.
_FIRST_TOKEN, _SECOND_TOKEN, _FORWARD_RATIO, _REVERSE_RATIO = range(4)


class SideTokens(NamedTuple):
    units: Ints
    starts: Ints
    """Of each sentence."""
    rarities: Floats
    """By unit, 1 over its share of the text."""
    scales: Floats
    """By token, 1 over its unit's occurrences in other beads."""
    unknown: Floats
    """The running sum, by token, of the chance that it translates as no particular unit."""


class TokenSpan(NamedTuple):
    """What `SideTokens` says of each token in a span, laid out for vector instructions."""

    positions: Floats
    """Within the span, from 0 to 1."""
    scales: Floats
    rarities: Floats
    unknown: Floats


class UnitLinks(NamedTuple):
    """Expected links as a CSR matrix of first units by second units, and each bead's part."""

    starts: Ints
    second_units: Ints
    links: Floats
    bead_of: Ints
    """By first sentence."""
    bead_starts: Ints
    bead_slots: Ints
    bead_links: Floats


class CueWindow(NamedTuple):
    """The links that matter, for the few first sentences that a bead can span.

    Sentence i has layer `i % MAX_SENTENCES`. Its cues with second sentence j begin at
    `starts[layer, j - lows[i]]`.
    """

    cues: Floats
    starts: Ints
    lows: Ints


@kernel
def expected_links(
    counts: UnitLinks, first: SideTokens, second: SideTokens, beads: Beads
) -> tuple[Ints, Ints, Ints, Floats]:
    """Return the bead, the two units and the count of each link that both directions agree on."""
    last_rows, found = np.full(len(second.rarities), -1), []
    for bead in range(len(beads.chances)):
        top, bottom = first.starts[beads.first[bead]], first.starts[beads.first[bead + 1]]
        start, stop = second.starts[beads.second[bead]], second.starts[beads.second[bead + 1]]
        if top == bottom or start == stop or not beads.chances[bead]:
            continue
        links = np.empty((stop - start, bottom - top), np.float32)
        for sentence in range(beads.first[bead], beads.first[bead + 1]):
            left, right = first.starts[sentence] - top, first.starts[sentence + 1] - top
            links[:, left:right] = _look_up_links(
                counts, first, sentence, second.units[start:stop], last_rows
            )
        _multiply_posteriors(links, _span_of(first, top, bottom), _span_of(second, start, stop))
        for b in range(len(links)):
            for a in range(links.shape[1]):
                if links[b, a] > _MIN_LINK ** (1 / _LINK_EXPONENT):
                    count = float32(beads.chances[bead]) * links[b, a] ** float32(_LINK_EXPONENT)
                    found.append(
                        (np.int32(bead), first.units[top + a], second.units[start + b], count)
                    )
    link_beads, first_units, second_units = np.empty((3, len(found)), np.int32)
    amounts = np.empty(len(found), np.float32)
    for link in range(len(found)):
        link_beads[link], first_units[link], second_units[link], amounts[link] = found[link]
    return link_beads, first_units, second_units, amounts


@kernel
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
    cues = np.empty((MAX_SENTENCES, 0, 4), np.float32)
    cue_starts = np.zeros((MAX_SENTENCES, np.max(highs - lows) + 1), np.int64)
    last_rows = np.full(len(second.rarities), -1)
    sums = np.zeros((2, MAX_SENTENCES * MAX_TOKENS), np.float32)
    # Cues are gathered ahead, so that they are there for the longest bead that begins in row i.
    for i in range(1 - MAX_SENTENCES, len(lows)):
        ahead = i + MAX_SENTENCES - 1
        if ahead < len(lows):
            bounds = second.starts[lows[ahead] : highs[ahead] + 1]
            start, stop = bounds[0], bounds[-1]
            links = _look_up_links(counts, first, ahead, second.units[start:stop], last_rows)
            if links.size > cues.shape[1]:
                room = np.empty((MAX_SENTENCES, links.size, 4), np.float32)
                cues = np.concatenate((cues, room), 1)
            tokens = _span_of(first, first.starts[ahead], first.starts[ahead + 1])
            partners, layer = _span_of(second, start, stop), ahead % MAX_SENTENCES
            _fill_cues(links, tokens, partners, bounds, cue_starts[layer], cues[layer])
        if i >= 0:
            window = CueWindow(cues, cue_starts, lows)
            _score_row(i, band, window, first, second, sums[0], sums[1], scores, weight)


@kernel
def _partner_ranges(band: Band, scores: Floats) -> tuple[Ints, Ints]:
    """For each first sentence, bound the second ones that share a possible bead with it."""
    count = len(band.low) - 1
    lows, highs = np.full(count, band.high[-1]), np.zeros(count, np.int64)
    for i in range(count):
        for j in range(band.low[i], band.high[i]):
            for shape in range(GAPS, scores.shape[1]):
                if scores[node_at(band, i, j), shape] > -np.inf:
                    for sentence in range(i, i + SHAPES[shape, 0]):
                        lows[sentence] = min(lows[sentence], j)
                        highs[sentence] = max(highs[sentence], j + SHAPES[shape, 1])
    return np.minimum(lows, highs), highs


@kernel
def _look_up_links(
    counts: UnitLinks, first: SideTokens, sentence: int, partners: Ints, last_rows: Ints
) -> Floats:
    """Return the counts of each of `partners` with each token of a sentence, without its bead's.

    `last_rows` is room for a number for each second unit. It is all -1 before and after.
    """
    units = first.units[first.starts[sentence] : first.starts[sentence + 1]]
    links = np.zeros((len(partners), len(units)), np.float32)
    for b in range(len(partners)):
        last_rows[partners[b]] = b
    _add_bead(counts, counts.bead_of[sentence], -1.0)
    for a in range(len(units)):
        low, high = counts.starts[units[a]], counts.starts[units[a] + 1]
        if high - low < _SCAN_FACTOR * len(partners):
            for slot in range(low, high):
                row = last_rows[counts.second_units[slot]]
                if row >= 0:
                    links[row, a] = max(counts.links[slot] - DISCOUNT, 0)
            continue
        for b in range(len(partners)):
            slot = _bisect(counts.second_units, low, high, partners[b])
            if counts.second_units[slot] == partners[b]:
                links[b, a] = max(counts.links[slot] - DISCOUNT, 0)
    _add_bead(counts, counts.bead_of[sentence], 1.0)
    # A scan has filled only the last row of a repeated unit.
    for b in range(len(partners)):
        last = last_rows[partners[b]]
        if last > b:
            for a in range(len(units)):
                links[b, a] = links[last, a]
    for b in range(len(partners)):
        last_rows[partners[b]] = -1
    return links


@leaf_kernel
def _add_bead(counts: UnitLinks, bead: int, sign: float) -> None:
    for link in range(counts.bead_starts[bead], counts.bead_starts[bead + 1]):
        counts.links[counts.bead_slots[link]] += sign * counts.bead_links[link]


@leaf_kernel
def _bisect(values: Ints, low: int, high: int, sought: int) -> int:
    """Find the last place in `low:high` whose value is not above `sought`, without branching."""
    size = high - low
    while size > 1:
        half = size >> 1
        low += half if values[low + half] <= sought else 0
        size -= half
    return low


@kernel
def _span_of(side: SideTokens, start: int, stop: int) -> TokenSpan:
    rows = np.empty((4, stop - start), np.float32)
    span = TokenSpan(rows[0], rows[1], rows[2], rows[3])
    for place, token in enumerate(range(start, stop)):
        span.positions[place] = (place + 0.5) / (stop - start)
        span.scales[place] = side.scales[token]
        span.rarities[place] = side.rarities[side.units[token]]
        span.unknown[place] = side.unknown[token + 1] - side.unknown[token]
    return span


@kernel
def _position_prior(distance: float) -> float:
    """A floor plus a Cauchy peak over the difference of two positions. It averages about 1."""
    peak = float32(0.7 * _DISTORTION / (3.0 - 4.0 * _DISTORTION))
    return float32(0.3) + peak / (float32(_DISTORTION * _DISTORTION) + distance * distance)


@kernel
def _multiply_posteriors(links: Floats, first: TokenSpan, second: TokenSpan) -> None:
    """Turn link counts into the product of each link's posteriors in the two directions."""
    reverse_totals = np.zeros(links.shape[1], np.float32)
    for b in range(len(links)):
        position, unknown = second.positions[b], second.unknown[b]
        scale, rarity = second.scales[b], second.rarities[b]
        forward_total = float32(0)
        for a in range(links.shape[1]):
            prior = _position_prior(first.positions[a] - position)
            forward = prior * (first.unknown[a] + links[b, a] * first.scales[a] * rarity)
            reverse = prior * (unknown + links[b, a] * scale * first.rarities[a])
            forward_total += forward
            reverse_totals[a] += reverse
            links[b, a] = forward * reverse
        for a in range(links.shape[1]):
            links[b, a] /= forward_total
    for b in range(len(links)):
        for a in range(links.shape[1]):
            links[b, a] /= reverse_totals[a]


@leaf_kernel
def _fill_cues(
    links: Floats, first: TokenSpan, second: TokenSpan, bounds: Ints, starts: Ints, cues: Floats
) -> None:
    """Fill one layer of a `CueWindow`. The second sentences lie between `bounds`."""
    size = 0
    for partner in range(len(bounds) - 1):
        starts[partner] = size
        for b in range(bounds[partner] - bounds[0], bounds[partner + 1] - bounds[0]):
            scale, rarity = second.scales[b], second.rarities[b]
            for a in range(links.shape[1]):
                forward = links[b, a] * first.scales[a] * rarity
                reverse = links[b, a] * scale * first.rarities[a]
                # Written whether it is kept or not, since a branch would be mispredicted.
                cues[size, _FIRST_TOKEN], cues[size, _SECOND_TOKEN] = a, b
                cues[size, _FORWARD_RATIO], cues[size, _REVERSE_RATIO] = forward, reverse
                size += max(forward, reverse) > _MIN_CUE_RATIO
    starts[len(bounds) - 1] = size


@leaf_kernel
def _score_row(
    i: int,
    band: Band,
    window: CueWindow,
    first: SideTokens,
    second: SideTokens,
    first_sums: Floats,
    second_sums: Floats,
    scores: Floats,
    weight: float,
) -> None:
    """Score the beads that begin with first sentence i. The sums are all 0 before and after."""
    cues, cue_starts, lows = window
    for j in range(band.low[i], band.high[i]):
        node = node_at(band, i, j)
        for shape in range(GAPS, scores.shape[1]):
            if scores[node, shape] == -np.inf:
                continue
            end_i, end_j = i + SHAPES[shape, 0], j + SHAPES[shape, 1]
            top, bottom = first.starts[i], first.starts[end_i]
            start, stop = second.starts[j], second.starts[end_j]
            m, n = bottom - top, stop - start
            if not (m and n):
                continue
            first_step, second_step = float32(1 / m), float32(1 / n)
            centring = (first_step - second_step) / float32(2)
            for sentence in range(i, end_i):
                layer, low = sentence % MAX_SENTENCES, lows[sentence]
                first_shift, second_shift = first.starts[sentence] - top, second.starts[low] - start
                for cue in range(cue_starts[layer, j - low], cue_starts[layer, end_j - low]):
                    a = int(cues[layer, cue, _FIRST_TOKEN]) + first_shift
                    b = int(cues[layer, cue, _SECOND_TOKEN]) + second_shift
                    distance = float32(a) * first_step - float32(b) * second_step + centring
                    prior = _position_prior(distance)
                    second_sums[b] += prior * cues[layer, cue, _FORWARD_RATIO]
                    first_sums[a] += prior * cues[layer, cue, _REVERSE_RATIO]
            ratio = _drain_log_ratio(second_sums, n, first.unknown[bottom] - first.unknown[top], m)
            ratio += _drain_log_ratio(
                first_sums, m, second.unknown[stop] - second.unknown[start], n
            )
            scores[node, shape] += weight * ratio


@leaf_kernel
def _drain_log_ratio(sums: Floats, size: int, unknown: float, partners: int) -> float:
    """Return the log ratio of `size` tokens given so many partners, and reset their sums."""
    base = 1 - _TRANSLATED_SHARE + _TRANSLATED_SHARE * unknown / partners
    share, total = _TRANSLATED_SHARE / partners, 0.0
    for start in range(0, size, _FACTORS_PER_LOG):
        product = 1.0
        for token in range(np.uint64(start), np.uint64(min(start + _FACTORS_PER_LOG, size))):
            product *= base + share * sums[token]
            sums[token] = 0
        total += math.log(product)
    return total
