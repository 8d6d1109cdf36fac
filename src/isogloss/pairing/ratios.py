"""Kernels: how much likelier a bead's words are, given its other side, than they are by chance.

Each token is explained by the other side's tokens, most of all by those at the same relative
place. Nothing that was learnt from a sentence's own bead counts for that sentence.
"""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, kernel, leaf_kernel
from isogloss.pairing.lattice import GAPS, SHAPES, Band, Beads, node_at
from isogloss.pairing.units import LONGEST_SENTENCE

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
    peak = float32(0.7 * _WIDTH / (3.0 - 4.0 * _WIDTH))
    return float32(0.3) + peak / (float32(_WIDTH * _WIDTH) + distance * distance)


@kernel
def _facts(side: Tokens, start: int, stop: int) -> Floats:
    """A row each for some tokens' relative places, scales, rarities and unknown shares."""
    facts = np.empty((4, stop - start), np.float32)
    for at in range(start, stop):
        facts[0, at - start] = (at - start + 0.5) / (stop - start)
        facts[1, at - start], facts[2, at - start] = side.scales[at], side.rarities[side.units[at]]
        facts[3, at - start] = side.unknown[at + 1] - side.unknown[at]
    return facts


@kernel
def _agreement(links: Floats, first: Floats, second: Floats) -> None:
    """Turn link counts into the product of each link's chances in the two directions."""
    of_first = np.zeros(links.shape[1], np.float32)
    for b in range(len(links)):
        place, scale, rarity, unknown = second[0, b], second[1, b], second[2, b], second[3, b]
        total = float32(0)
        for a in range(links.shape[1]):
            near = _nearness(first[0, a] - place)
            forward = near * (first[3, a] + links[b, a] * first[1, a] * rarity)
            reverse = near * (unknown + links[b, a] * scale * first[2, a])
            total += forward
            of_first[a] += reverse
            links[b, a] = forward * reverse
        for a in range(links.shape[1]):
            links[b, a] /= total
    for b in range(len(links)):
        for a in range(links.shape[1]):
            links[b, a] /= of_first[a]


@kernel
def expected_links(
    counts: LinkCounts, first: Tokens, second: Tokens, beads: Beads
) -> tuple[Ints, Ints, Ints, Floats]:
    """Beads, first units, second units, and the links that both directions agree on."""
    places, found = np.full(len(second.rarities), -1), []
    for bead in range(len(beads.chances)):
        top, bottom = first.starts[beads.first[bead]], first.starts[beads.first[bead + 1]]
        start, stop = second.starts[beads.second[bead]], second.starts[beads.second[bead + 1]]
        if top == bottom or start == stop or not beads.chances[bead]:
            continue
        links = np.empty((stop - start, bottom - top), np.float32)
        for sentence in range(beads.first[bead], beads.first[bead + 1]):
            left, right = first.starts[sentence] - top, first.starts[sentence + 1] - top
            links[:, left:right] = _links_between(
                counts, first, second, sentence, start, stop, places
            )
        _agreement(links, _facts(first, top, bottom), _facts(second, start, stop))
        for b in range(len(links)):
            for a in range(links.shape[1]):
                if links[b, a] > _LEAST_LINK ** (1 / _POWER):
                    link = float32(beads.chances[bead]) * links[b, a] ** float32(_POWER)
                    found.append(
                        (np.int32(bead), first.units[top + a], second.units[start + b], link)
                    )
    owners, firsts, seconds = np.empty((3, len(found)), np.int32)
    amounts = np.empty(len(found), np.float32)
    for at in range(len(found)):
        owners[at], firsts[at], seconds[at], amounts[at] = found[at]
    return owners, firsts, seconds, amounts


@kernel
def _fill_cues(
    links: Floats, first: Floats, second: Floats, bounds: Ints, starts: Ints, cues: Floats
) -> None:
    """A row of `cues` has two linked tokens, by their places in `links`, and both ratios.

    The second sentences lie between `bounds`, and the cues of each begin at its `starts`.
    """
    size = 0
    for other in range(len(bounds) - 1):
        starts[other] = size
        for b in range(bounds[other] - bounds[0], bounds[other + 1] - bounds[0]):
            scale, rarity = second[1, b], second[2, b]
            for a in range(links.shape[1]):
                forward = links[b, a] * first[1, a] * rarity
                reverse = links[b, a] * scale * first[2, a]
                # Written whether it is kept or not, since a branch would be mispredicted.
                cues[size, 0], cues[size, 1], cues[size, 2], cues[size, 3] = a, b, forward, reverse
                size += max(forward, reverse) > _LEAST_RATIO
    starts[len(bounds) - 1] = size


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
    places, sums = (
        np.full(len(second.rarities), -1),
        np.zeros((2, longest * LONGEST_SENTENCE), np.float32),
    )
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
            facts = _facts(first, first_starts[coming], first_starts[coming + 1])
            bounds = second_starts[lows[coming] : highs[coming] + 1]
            _fill_cues(
                links, facts, _facts(second, start, stop), bounds, cue_starts[layer], cues[layer]
            )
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
                first_step, second_step = float32(1 / m), float32(1 / n)
                offset = (first_step - second_step) / float32(2)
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
                        near = _nearness(
                            float32(a) * first_step - float32(b) * second_step + offset
                        )
                        sums[1, b] += near * cues[layer, cue, 2]
                        sums[0, a] += near * cues[layer, cue, 3]
                ratio = _log_ratio(second_sums, n, first.unknown[bottom] - first.unknown[top], m)
                ratio += _log_ratio(first_sums, m, second.unknown[stop] - second.unknown[start], n)
                scores[node, shape] += weight * ratio
