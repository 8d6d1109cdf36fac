"""Kernels: how much likelier a bead's words are, given its other side, than they are by chance.

Each token is explained by the other side's tokens, most of all by those at the same relative
place. Nothing that was learnt from a sentence's own bead counts for that sentence.
"""

import math
from typing import NamedTuple

import numpy as np

from isogloss.bitext.pairing.lattice import GAPS, SHAPES, Band, Beads, node_at
from isogloss.bitext.pairing.units import LONGEST_SENTENCE
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel, leaf_kernel

DISCOUNT = 0.05
"""Taken from every count, so that a faint link says nothing."""
_WIDTH, _TRUST = 0.2, 0.65
"""How far a word's translation usually is from its own relative place, and how often it has one."""
_POWER, _LEAST_LINK, _LEAST_RATIO = 0.6, 0.025, 0.7


class Tokens(NamedTuple):
    """One side."""

    units: Ints
    starts: Ints
    rarities: Floats
    """By unit, 1 over its share of the text."""
    scales: Floats
    """By token, 1 over its unit's occurrences in other beads."""
    unknown: Floats
    """The running sum, by token, of the chance that it translates as no particular unit."""


class LinkCounts(NamedTuple):
    """Links between units. Bead n gave `own[own_starts[n]:own_starts[n + 1]]` to those `slots`."""

    starts: Ints
    seconds: Ints
    links: Floats
    bead_of: Ints
    own_starts: Ints
    slots: Ints
    own: Floats


@kernel
def _leave_out(counts: LinkCounts, sentence: int, sign: float) -> None:
    bead = counts.bead_of[sentence]
    for at in range(counts.own_starts[bead], counts.own_starts[bead + 1]):
        counts.links[counts.slots[at]] += sign * counts.own[at]


@kernel
def _links_between(
    counts: LinkCounts,
    first: Tokens,
    second: Tokens,
    sentence: int,
    start: int,
    stop: int,
    places: Ints,
) -> Floats:
    """By second token of `start:stop`, and first token of the sentence. `places` is all -1."""
    units = first.units[first.starts[sentence] : first.starts[sentence + 1]]
    links = np.zeros((stop - start, len(units)), np.float32)
    for b in range(stop - start):
        places[second.units[start + b]] = b
    _leave_out(counts, sentence, -1.0)
    for a in range(len(units)):
        low, high = counts.starts[units[a]], counts.starts[units[a] + 1]
        if high - low < 8 * len(links):
            for slot in range(low, high):
                if places[counts.seconds[slot]] >= 0:
                    links[places[counts.seconds[slot]], a] = max(counts.links[slot] - DISCOUNT, 0)
            continue
        for b in range(len(links)):
            slot, size = low, high - low
            while size > 1:
                half = size >> 1
                slot += half if counts.seconds[slot + half] <= second.units[start + b] else 0
                size -= half
            if counts.seconds[slot] == second.units[start + b]:
                links[b, a] = max(counts.links[slot] - DISCOUNT, 0)
    _leave_out(counts, sentence, 1.0)
    for b in range(len(links)):
        last = places[second.units[start + b]]
        for a in range(len(units) if last > b else 0):
            links[b, a] = links[last, a]
    for b in range(len(links)):
        places[second.units[start + b]] = -1
    return links


@kernel
def _nearness(distance: float) -> float:
    """A density over the difference of two relative places, which averages about 1."""
    return 0.3 + 0.7 * _WIDTH / (3.0 - 4.0 * _WIDTH) / (_WIDTH * _WIDTH + distance * distance)


@kernel
def expected_links(
    counts: LinkCounts,
    first: Tokens,
    second: Tokens,
    beads: Beads,
) -> tuple[Ints, Ints, Ints, Floats]:
    """Beads, first units, second units, and the links that both directions agree on."""
    places, found = np.full(len(second.rarities), -1), []
    for bead in range(len(beads.chances)):
        top, bottom = first.starts[beads.first[bead]], first.starts[beads.first[bead + 1]]
        start, stop = second.starts[beads.second[bead]], second.starts[beads.second[bead + 1]]
        m, n = bottom - top, stop - start
        if not (m and n and beads.chances[bead]):
            continue
        forward, reverse = np.empty((n, m), np.float32), np.empty((n, m), np.float32)
        of_second, of_first = np.zeros(n), np.zeros(m)
        for sentence in range(beads.first[bead], beads.first[bead + 1]):
            links = _links_between(counts, first, second, sentence, start, stop, places)
            for b in range(n):
                rarity, unknown = (
                    second.rarities[second.units[start + b]],
                    second.unknown[start + b + 1] - second.unknown[start + b],
                )
                for at in range(links.shape[1]):
                    token = first.starts[sentence] + at
                    a, link = token - top, links[b, at]
                    near = _nearness((a + 0.5) / m - (b + 0.5) / n)
                    forward[b, a] = near * (
                        first.unknown[token + 1]
                        - first.unknown[token]
                        + link * first.scales[token] * rarity
                    )
                    reverse[b, a] = near * (
                        unknown
                        + link * second.scales[start + b] * first.rarities[first.units[token]]
                    )
                    of_second[b] += forward[b, a]
                    of_first[a] += reverse[b, a]
        bound = _LEAST_LINK ** (1 / _POWER)
        for b in range(n):
            for a in range(m):
                both = forward[b, a] * reverse[b, a]
                if both > bound * of_second[b] * of_first[a]:
                    link = beads.chances[bead] * (both / (of_second[b] * of_first[a])) ** _POWER
                    found.append(
                        (
                            np.int32(bead),
                            first.units[top + a],
                            second.units[start + b],
                            np.float32(link),
                        )
                    )
    owners, firsts, seconds = np.empty((3, len(found)), np.int32)
    amounts = np.empty(len(found), np.float32)
    for at in range(len(found)):
        owners[at], firsts[at], seconds[at], amounts[at] = found[at]
    return owners, firsts, seconds, amounts


@kernel
def _fill_cues(
    links: Floats,
    first: Tokens,
    second: Tokens,
    sentence: int,
    low: int,
    starts: Ints,
    cues: Floats,
) -> None:
    """A row of `cues` has two linked tokens, counted from the start of `links`, and both ratios.

    Those of the second sentence `low + n` begin at `starts[n]`.
    """
    top, start, size, other = first.starts[sentence], second.starts[low], 0, low
    for b in range(len(links) + 1):
        while (
            other < len(second.starts)
            and second.starts[other] == start + b
            and other - low < len(starts)
        ):
            starts[other - low] = size
            other += 1
        for a in range(links.shape[1] if b < len(links) else 0):
            if links[b, a] > 0:
                forward = (
                    links[b, a] * first.scales[top + a] * second.rarities[second.units[start + b]]
                )
                reverse = (
                    links[b, a] * second.scales[start + b] * first.rarities[first.units[top + a]]
                )
                if max(forward, reverse) > _LEAST_RATIO:
                    cues[size, 0], cues[size, 1], cues[size, 2], cues[size, 3] = (
                        a,
                        b,
                        forward,
                        reverse,
                    )
                    size += 1


@leaf_kernel
def _log_ratio(sums: Floats, size: int, unknown: float, others: int) -> float:
    total, base, share = 0.0, 1 - _TRUST + _TRUST * unknown / others, _TRUST / others
    for start in range(0, size, 32):
        product = 1.0
        for at in range(np.uint64(start), np.uint64(min(start + 32, size))):
            product *= base + share * sums[at]
            sums[at] = 0
        total += math.log(product)
    return total


@kernel
def add_word_scores(
    counts: LinkCounts,
    first: Tokens,
    second: Tokens,
    band: Band,
    scores: Floats,
    weight: float,
) -> None:
    longest, sentences = SHAPES.max(), len(first.starts) - 1
    places, sums = np.full(len(second.rarities), -1), np.zeros((2, longest * LONGEST_SENTENCE))
    first_sums, second_sums = sums[0], sums[1]
    # For each first sentence, the second ones that share a possible bead with it.
    lows, highs = np.full(sentences, len(second.starts)), np.zeros(sentences, np.int64)
    for i in range(sentences):
        for j in range(band.low[i], band.high[i]):
            for shape in range(GAPS, scores.shape[1]):
                if scores[node_at(band, i, j), shape] > -np.inf:
                    for own in range(i, i + SHAPES[shape, 0]):
                        lows[own], highs[own] = (
                            min(lows[own], j),
                            max(highs[own], j + SHAPES[shape, 1]),
                        )
    lows = np.minimum(lows, highs)
    # The cues of the last few first sentences are kept, each in a layer of these.
    cue_starts = np.zeros((longest, np.max(highs - lows) + 1), np.int64)
    cues = np.empty((longest, 0, 4), np.float32)
    first_starts, second_starts = first.starts, second.starts
    for i in range(1 - longest, sentences):
        coming = i + longest - 1
        if coming < sentences:
            start, stop = second_starts[lows[coming]], second_starts[highs[coming]]
            links = _links_between(counts, first, second, coming, start, stop, places)
            if links.size > cues.shape[1]:
                cues = np.concatenate((cues, np.empty((longest, links.size, 4), np.float32)), 1)
            layer = coming % longest
            _fill_cues(links, first, second, coming, lows[coming], cue_starts[layer], cues[layer])
        for j in range(band.low[max(i, 0)], band.high[i] if i >= 0 else 0):
            node = band.starts[i] + j - band.low[i]
            for shape in range(GAPS, scores.shape[1]):
                if scores[node, shape] == -np.inf:
                    continue
                end, other_end = i + SHAPES[shape, 0], j + SHAPES[shape, 1]
                top, bottom, start, stop = (
                    first_starts[i],
                    first_starts[end],
                    second_starts[j],
                    second_starts[other_end],
                )
                m, n = bottom - top, stop - start
                if not (m and n):
                    continue
                for own in range(i, end):
                    layer, down, across = (
                        own % longest,
                        first_starts[own] - top,
                        second_starts[lows[own]] - start,
                    )
                    for cue in range(
                        cue_starts[layer, j - lows[own]], cue_starts[layer, other_end - lows[own]]
                    ):
                        a, b = int(cues[layer, cue, 0]) + down, int(cues[layer, cue, 1]) + across
                        near = _nearness((a + 0.5) / m - (b + 0.5) / n)
                        sums[1, b] += near * cues[layer, cue, 2]
                        sums[0, a] += near * cues[layer, cue, 3]
                ratio = _log_ratio(second_sums, n, first.unknown[bottom] - first.unknown[top], m)
                ratio += _log_ratio(first_sums, m, second.unknown[stop] - second.unknown[start], n)
                scores[node, shape] += weight * ratio
