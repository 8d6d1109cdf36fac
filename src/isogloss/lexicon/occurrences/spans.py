"""The spans that may translate each occurrence of a phrase, and the evidence for each.

A span holds a word that is linked to the phrase, and may reach a few words beyond those. Many
phrases are handled at once, since most have too few occurrences to repay a call of NumPy.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, runs_at, starts_of
from isogloss.lexicon.occurrences.linked_text import BREAK, HYPHEN, NO_LINK, LinkedText, TokenRuns
from isogloss.lexicon.occurrences.word_statistics import statistics_of

_REACH = 4
"""A span ends at most so many tokens from a linked one."""
_UNLINKED_REACH = 7
"""Or so many, if none of them is linked to anything else."""
_LOOK_AHEAD = 3
"""So many tokens beside a span may be evidence."""
_EXTRA_TOKENS = 8
"""A span has at most so many tokens more than twice those of the phrase."""
_MOST_TOKENS = 48
_FIRM_STRENGTH = 0.8
"""A word that is linked so strongly to one outside the phrase neither begins nor ends a span."""
_STOP_WORD_SHARE = 0.1
"""What a stop word counts for, when the phrase's linked words are counted."""
_READ_BEYOND = "linked", "unlinked", "strength elsewhere", "affinity", "capital"
"""The features of a content word further outside a span."""
_AVERAGED = "left break", "right break", "strength elsewhere", "links left out"
"""The features whose means over all the spans of a wording are features too."""
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)

Features = dict[str, Floats | Bools | Ints]


class Spans(NamedTuple):
    """Sorted by occurrence. An occurrence without links has none."""

    occurrences: Ints
    """Counted through all the samples."""
    runs: TokenRuns
    wordings: Ints
    """Equal for the spans of one phrase that are forms of the same words."""
    features: Features


class _Occurrences:
    """The sampled occurrences of all the phrases. Most arrays have an item for each."""

    def __init__(self, text: LinkedText, samples: Sequence[TokenRuns]) -> None:
        side, arrays = text.source, text.source.arrays
        self.runs = runs = TokenRuns(*map(np.concatenate, zip(*samples, strict=True)))
        self.phrases = owners_of(starts_of([len(sample.starts) for sample in samples]))
        self.segments, self.sizes = side.segments_of(runs.starts), runs.stops - runs.starts
        edges = starts_of(self.sizes)
        self.owners = owners_of(edges)
        self.tokens = np.arange(edges[-1]) + (runs.starts - edges[:-1])[self.owners]
        self.letters = self.sum(side.sizes(self.tokens))
        before, after = runs.starts - 1, np.minimum(runs.stops, len(arrays.words) - 1)
        self.follows_break = side.gaps(runs.starts) == BREAK
        self.precedes_break = (side.gaps(after) == BREAK) | (after < runs.stops)
        self.breaks = self.sum(side.gaps(self.tokens) == BREAK) - self.follows_break

        self.has_unlinked_neighbour = np.zeros(len(before), bool)
        contexts = self.phrases
        for neighbour, is_apart in ((before, self.follows_break), (after, self.precedes_break)):
            words, is_unlinked = arrays.words[neighbour], arrays.partners[neighbour] == NO_LINK
            self.has_unlinked_neighbour |= is_unlinked & ~is_apart & ~arrays.is_stop[words]
            contexts = _number_pairs(contexts, (words + np.int64(1)) * ~is_apart)
        self.independence: Floats = np.bincount(contexts)[contexts] ** -0.5
        """Occurrences between the same two words count less, being mostly copies of a sentence."""

    def sum(self, values: Floats | Ints | Bools) -> Floats:
        """Add up a value of the tokens, by occurrence."""
        return np.bincount(self.owners, values, len(self.sizes)).astype(float)


class _Targets:
    """The target sentence of each occurrence, end to end. Most arrays have an item for a token."""

    def __init__(self, text: LinkedText, found: _Occurrences) -> None:
        source, target = text.source.arrays, text.target.arrays
        self.tokens, self.starts = runs_at(target.starts, found.segments)
        self.owners = owners_of(self.starts)
        words, partners = target.words[self.tokens], target.partners[self.tokens]
        self.families, self.is_stop = target.families[words], target.is_stop[words]
        self.gaps = np.append(text.target.gaps(self.tokens), BREAK)
        self.bigrams = statistics_of(text).bigrams.others(np.roll(self.families, 1), self.families)
        """How often a token follows the word before it elsewhere."""
        self.partners = source.starts[found.segments][self.owners] + partners

        # The links are stored from both ends, and one end may know of more.
        origins, edges = runs_at(source.starts, found.segments)
        owners, has_link = owners_of(edges), source.partners[origins] != NO_LINK
        origins, owners = origins[has_link], owners[has_link]
        ends = self.starts[owners] + source.partners[origins]
        is_from_phrase = (origins >= found.runs.starts[owners]) & (
            origins < found.runs.stops[owners]
        )
        is_content = ~source.is_stop[source.words[origins]]
        first, stop = (limits[self.owners] for limits in found.runs)
        self.has_link = partners != NO_LINK
        self.is_inside = self.has_link & (self.partners >= first) & (self.partners < stop)
        """Whether a token is linked to the phrase."""
        self.is_inside[ends[is_from_phrase]] = True
        self.is_shared = self.is_inside & (
            np.bincount(ends, is_content & ~is_from_phrase, len(words)) > 0
        )
        """Whether it also translates a word outside the phrase, as a compound does."""
        totals = found.sum(
            np.where(source.is_stop[source.words[found.tokens]], _STOP_WORD_SHARE, 1)
        )
        shares = is_from_phrase * np.where(is_content, 1, _STOP_WORD_SHARE) / totals[owners]
        self.coverage = np.bincount(ends, shares, len(words))
        """The share of the phrase's words that are linked to it."""
        has_stop_word = (totals < found.sizes)[self.owners]
        self.may_be_outermost = ~statistics_of(text).is_binding[words] | (
            self.is_inside & has_stop_word
        )
        """A stop word begins or ends only the translation of a phrase that has one too."""


def find_spans(text: LinkedText, samples: Sequence[TokenRuns], counts: Sequence[int]) -> Spans:
    """List the possible translations in a sample of each phrase, which has `counts` occurrences."""
    found = _Occurrences(text, samples)
    targets = _Targets(text, found)
    words = _word_features(text, found, targets)
    is_taken = words["linked elsewhere"] * words["strength elsewhere"] > _FIRM_STRENGTH
    spans = starts, stops = _enumerate(found, targets, is_taken)
    owners = targets.owners[starts]
    wordings = _number_wordings(targets.families, found.phrases[owners], spans)
    features = {
        **_inner_features(text, found, targets, words, spans),
        **_recurrence_features(found, targets, wordings, spans),
        **_coincidence_features(text, found, targets, wordings, spans, np.array(counts)),
        **_edge_features("left", text, targets, words, starts, starts - 1),
        **_edge_features("right", text, targets, words, stops - 1, stops),
        "left source break": found.follows_break[owners],
        "right source break": found.precedes_break[owners],
        "unlinked source neighbour": found.has_unlinked_neighbour[owners],
    }
    for name in _AVERAGED:
        means = np.bincount(wordings, features[name]) / np.bincount(wordings)
        features[f"mean {name}"] = means[wordings]
    runs = TokenRuns(targets.tokens[starts], targets.tokens[stops - 1] + 1)
    return Spans(owners, runs, wordings, features)


def _sums(values: Floats | Ints | Bools, starts: Ints, stops: Ints) -> Floats:
    totals = np.concatenate(([0], np.cumsum(values)))
    return totals[stops] - totals[starts]


def _distances(marked: Bools) -> tuple[Ints, Ints]:
    """Measure how far each token is from the last marked one, and from the next."""
    places, far = np.arange(len(marked)), len(marked) + _MOST_TOKENS
    before = np.maximum.accumulate(np.where(marked, places, -far))
    after = np.minimum.accumulate(np.where(marked, places, 2 * far)[::-1])[::-1]
    return places - before, after - places


def _number_pairs(firsts: Ints, seconds: Ints) -> Ints:
    return np.unique(firsts << 32 | seconds, return_inverse=True)[1]


def _enumerate(found: _Occurrences, targets: _Targets, is_taken: Bools) -> TokenRuns:
    """List the spans, which cross punctuation at most once more than the phrase does."""
    places, owners, is_inside = np.arange(len(targets.tokens)), targets.owners, targets.is_inside
    opening, closing = targets.starts[owners], targets.starts[owners + 1]
    inside, outside = _distances(is_inside), _distances(targets.has_link & ~is_inside)
    may_end, may_start = (
        (near <= room) & ((near <= _REACH) | ((near <= _UNLINKED_REACH) & (near < other)))
        for near, other, room in zip(
            inside, outside, (places - opening, closing - 1 - places), strict=True
        )
    )
    may_start &= targets.may_be_outermost | (targets.gaps[1:] == HYPHEN)
    may_end &= targets.may_be_outermost | (targets.gaps[:-1] == HYPHEN)
    firsts = np.flatnonzero(may_start & ~is_taken)
    longest = np.minimum(2 * found.sizes[owners[firsts]] + _EXTRA_TOKENS, _MOST_TOKENS)
    edges = starts_of(np.minimum(longest, closing[firsts] - firsts))
    starts = firsts[rows := owners_of(edges)]
    stops = starts + np.arange(len(rows)) - edges[rows] + 1
    is_kept = (may_end & ~is_taken)[stops - 1] & (_sums(is_inside, starts, stops) > 0)
    is_kept &= _sums(targets.gaps == BREAK, starts + 1, stops) <= found.breaks[owners[starts]] + 1
    return TokenRuns(starts[is_kept], stops[is_kept])


def _number_wordings(families: Ints, phrases: Ints, spans: TokenRuns) -> Ints:
    """Number the spans by their phrase and families, through a polynomial hash modulo 2**64."""
    powers = np.cumprod(np.full(len(families), _HASH_BASE))
    totals = np.insert(np.cumsum((families + 1).astype(np.uint64) * powers), 0, 0)
    hashes = (totals[spans.stops] - totals[spans.starts]) * powers[::-1][spans.starts]
    return _number_pairs(phrases, np.unique(hashes, return_inverse=True)[1])


def _word_features(text: LinkedText, found: _Occurrences, targets: _Targets) -> Features:
    """Describe each token by its links, here and in the whole text."""
    statistics, source, families = statistics_of(text), text.source.arrays, targets.families
    is_inside, is_content = targets.is_inside, ~targets.is_stop
    is_outside, partners = targets.has_link & ~is_inside, source.words[targets.partners]
    initials = text.target.initials(found.segments)
    first, stop = (limits[targets.owners] for limits in found.runs)
    strength, affinity = np.zeros((2, len(families)))
    # Only the tokens in and beside the spans matter.
    before, after = _distances(is_inside)
    near = np.flatnonzero(np.minimum(before, after) <= _UNLINKED_REACH + _LOOK_AHEAD)
    strength[near] = statistics.association(source.families[partners[near]], families[near])
    places, edges = runs_at(starts_of(found.sizes), targets.owners[near])
    phrase_families = source.families[source.words[found.tokens[places]]]
    with_each = statistics.association(phrase_families, families[near][owners_of(edges)])
    affinity[near] = np.maximum.reduceat(with_each, edges[:-1])
    return {
        "linked": is_inside & is_content,
        "stop word": targets.is_stop,
        "unlinked": ~targets.has_link & ~is_inside & is_content,
        "linked elsewhere": is_outside & is_content,
        "strength elsewhere": is_outside * np.sqrt(strength),
        "affinity": np.sqrt(affinity),
        "seldom linked": statistics.unlinked[families],
        "follows breaks": np.log(statistics.beside_break[0][families]) / 3,
        "precedes breaks": np.log(statistics.beside_break[1][families]) / 3,
        "capital": np.strings.isupper(initials) & (targets.gaps[:-1] != BREAK),
        "digit": np.strings.isdigit(initials),
        "one letter": text.target.sizes(targets.tokens) == 1,
        "commonness": np.log1p(statistics.counts[families]) / 5,
        "linked before": is_outside * (targets.partners == first - 1),
        "linked after": is_outside * (targets.partners == stop),
    }


def _inner_features(
    text: LinkedText, found: _Occurrences, targets: _Targets, words: Features, spans: TokenRuns
) -> Features:
    """Describe what a span holds, and what it leaves out."""
    owners, letters = targets.owners[spans.starts], _sums(text.target.sizes(targets.tokens), *spans)
    length = np.log((letters + 1) / (found.letters[owners] * statistics_of(text).length_ratio + 1))
    breaks = _sums(targets.gaps == BREAK, spans.starts + 1, spans.stops)
    features: Features = {name: _sums(values, *spans) for name, values in words.items()}
    return features | {
        "links left out": np.bincount(targets.owners, words["linked"])[owners] - features["linked"],
        "coverage": _sums(targets.coverage, *spans),
        "unlinked source": 1 - np.bincount(targets.owners, targets.coverage)[owners],
        "shared": _sums(targets.is_shared, *spans) > 0,
        "breaks": np.abs(breaks - found.breaks[owners]),
        "longer": np.maximum(length, 0),
        "shorter": np.minimum(length, 0),
        "source words": np.log(found.sizes)[owners],
        "target has spaces": np.full(len(owners), text.target.pipeline.is_spaced),
        "source has spaces": np.full(len(owners), text.source.pipeline.is_spaced),
    }


def _recurrence_features(
    found: _Occurrences, targets: _Targets, wordings: Ints, spans: TokenRuns
) -> Features:
    """Describe how steadily a span's words, and those beside them, recur with the phrase."""
    owners = targets.owners[spans.starts]
    weights = found.independence[owners]
    totals = np.bincount(found.phrases, found.independence)[found.phrases[owners]]

    def others(numbers: Ints) -> Floats:
        return np.minimum(np.bincount(numbers, weights)[numbers], totals) - weights

    def share_extended(outer: Ints, gaps: Ints) -> Floats:
        words = (targets.families.take(outer, mode="clip") + 1) * (gaps != BREAK)
        return (gaps != BREAK) * others(_number_pairs(wordings, words)) / (recurrences + 0.3)

    recurrences = others(wordings)
    return {
        "occurrences": np.log(totals),
        "recurrences": np.log1p(recurrences),
        "share": recurrences / (totals - weights + 0.3),
        "left extended": share_extended(spans.starts - 1, targets.gaps[spans.starts]),
        "right extended": share_extended(spans.stops, targets.gaps[spans.stops]),
    }


def _coincidence_features(
    text: LinkedText,
    found: _Occurrences,
    targets: _Targets,
    wordings: Ints,
    spans: TokenRuns,
    counts: Ints,
) -> Features:
    """Describe how well all the occurrences of a span's words coincide with those of the phrase."""
    statistics, families, (starts, stops) = statistics_of(text), targets.families, spans
    phrases = found.phrases[targets.owners[starts]]
    uses = np.bincount(wordings)[wordings] * counts[phrases] / np.bincount(found.phrases)[phrases]
    # Words are at most as common as the rarest two of them that stand together.
    pairs = np.roll(targets.bigrams + 1, -1)
    pairs = np.where(targets.gaps[1:] == BREAK, statistics.counts[families], pairs)
    rarest = np.minimum.reduceat(pairs, np.column_stack([starts, stops - 1]).ravel())[::2]
    seen = np.where(stops - starts > 1, rarest, statistics.counts[families[starts]])
    in_all = np.maximum(seen * statistics.scale, uses)
    return {"precision": np.log(uses / in_all), "dice": 2 * uses / (in_all + counts[phrases] + 1)}


def _edge_features(
    edge: str, text: LinkedText, targets: _Targets, words: Features, inner: Ints, outer: Ints
) -> Features:
    """Describe the two tokens between which a span begins or ends."""
    statistics, gaps = statistics_of(text), targets.gaps[np.maximum(inner, outer)]
    is_joined, outer = gaps != BREAK, outer.clip(0, len(targets.tokens) - 1)
    inside, outside, rates = targets.families[inner], targets.families[outer], statistics.free
    together = targets.bigrams[np.maximum(inner, outer)] * is_joined
    beyond, goes_on = _look_beyond(targets, outer, 1 if edge == "right" else -1)
    goes_on &= is_joined
    is_name = words["capital"] * (1 - words["strength elsewhere"])
    name_goes_on = np.where(
        targets.is_stop[outer], is_name[beyond] * goes_on, is_name[outer] * is_joined
    )
    inward, outward = rates if edge == "left" else rates[::-1]
    features = {
        "break": ~is_joined,
        "hyphen": gaps == HYPHEN,
        "inner bound": np.sqrt(together / (statistics.counts[inside] + 0.5)),
        "outer bound": np.sqrt(together / (statistics.counts[outside] + 0.5)),
        "inner free": np.log(inward[inside]),
        "outer free": np.log(outward[outside]) * is_joined,
        **{f"inner {name}": values[inner] for name, values in words.items()},
        **{f"outer {name}": values[outer] * is_joined for name, values in words.items()},
        "cuts a name": words["capital"][inner] * name_goes_on,
        "break beyond": ~goes_on,
        **{f"beyond {name}": words[name][beyond] * goes_on for name in _READ_BEYOND},
    }
    return {f"{edge} {name}": values for name, values in features.items()}


def _look_beyond(targets: _Targets, outer: Ints, step: int) -> tuple[Ints, Bools]:
    """Find the next content word on one side of each token, and tell whether it is within reach."""
    last = len(targets.tokens) - 1
    skipped = _distances(~targets.is_stop)[step > 0].take(outer + step, mode="clip")
    beyond = outer + step * (skipped + 1)
    is_near, beyond = (
        (skipped < _LOOK_AHEAD - 1) & (beyond >= 0) & (beyond <= last),
        beyond.clip(0, last),
    )
    first, second = np.minimum(outer, beyond), np.maximum(outer, beyond)
    return beyond, is_near & (_sums(targets.gaps == BREAK, first + 1, second + 1) == 0)
