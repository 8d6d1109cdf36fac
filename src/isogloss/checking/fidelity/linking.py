"""Links the words of some passages, and describes each word by what the other side has for it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_array, csr_array

from isogloss.aligners.shards import Shards
from isogloss.checking.fidelity.knowledge import Fold, Knowledge
from isogloss.core.arrays import Array, Floats, Ints, owners_of, runs_at, starts_of, unit_rows
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.mining.features import Features

_LEAST_LINK = 0.02
"""A less likely link is dropped, to save time."""
_PRIOR_BYTES = 10
"""They are added to both sizes, since a short text's translation may have any length."""
_LINKED_BY_CHANCE = 0.12
"""How often a word is linked although its translation is not there."""
_LINKED_AT_MOST = 0.92
"""How often even the most reliable word is linked in a sound translation."""
_BY_VECTORS = "has_vectors", "nearest", "nearest_if_free", "near_text", "gain", "texts_cosine"


class LinkedWords(NamedTuple):
    """The tokens of some passages: first those of all the sources, and then of the translations."""

    starts: Ints
    """Of each text."""
    places: Ints
    """Of each token among all those of the delivery."""
    words: Ints
    links: csr_array
    """By token and token, the mean of both directions' posteriors."""
    features: Features

    def paired_starts(self) -> list[list[int]]:
        """Give the starts of each passage's two texts, or none if either has no words."""
        starts, lengths = self.starts[:-1].reshape(2, -1).T, np.diff(self.starts).reshape(2, -1).T
        return [
            both.tolist() if sizes.all() else []
            for both, sizes in zip(starts, lengths, strict=True)
        ]

    def text_sums(self, values: Floats) -> Array:
        return np.bincount(owners_of(self.starts), values, len(self.starts) - 1)

    def text_maxima(self, values: Floats) -> Floats:
        """Give each text's highest value, or 0 if that is higher."""
        highest = np.zeros(len(self.starts) - 1)
        np.maximum.at(highest, owners_of(self.starts), values)
        return highest

    def of_same_side(self, by_text: Array) -> Array:
        """Give each token the value of its text."""
        return by_text[owners_of(self.starts)]

    def of_other_side(self, by_text: Floats) -> Floats:
        """Give each token the value of the text that is paired with its own."""
        return self.of_same_side(np.roll(by_text, len(by_text) // 2))


def link_passages(passages: Ints, knowledge: Knowledge, fold: Fold) -> Iterator[LinkedWords]:
    """Link passages in shards. A passage is given as its first segment, and that after its last."""
    words = knowledge.words
    edges = words.sentences.starts[np.stack([passages, passages + words.segment_count])]
    shards = Shards(Bitext(("", ""), *map(_places_between, edges)))
    for number in range(len(shards)):
        yield _link_shard(shards[number], knowledge, fold)


def _places_between(edges: Ints) -> Sentences:
    firsts, lengths = edges[:, 0], edges[:, 1] - edges[:, 0]
    starts = starts_of(lengths)
    return Sentences(np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths), starts)


def _link_shard(shard: Bitext, knowledge: Knowledge, fold: Fold) -> LinkedWords:
    """Link a shard whose tokens are places in the delivery."""
    places = np.append(shard.first.tokens, shard.second.tokens)
    starts = starts_of(np.append(shard.first.lengths(), shard.second.lengths()))
    words, middle = knowledge.words.sentences.tokens[places], len(shard.first.tokens)
    numbers = np.concatenate(knowledge.background.numbers)[words].astype(np.int32)
    source = Sentences(numbers[:middle], shard.first.starts)
    target = Sentences(numbers[middle:], shard.second.starts)
    links, features = _align(Bitext(shard.langs, source, target), fold)
    linked = LinkedWords(starts, places, words, links, features)
    features |= {name: values[words] for name, values in fold.features.items()}
    features |= {name: values[places] for name, values in knowledge.token_features.items()}
    features["is_source"] = (np.arange(len(places)) < middle).astype(float)
    features |= _compare_lengths(linked, knowledge.byte_ratio)
    features |= _unlinked_runs(linked)
    features |= _compare_vectors(linked, knowledge.vectors)
    return linked


def _align(shard: Bitext, fold: Fold) -> tuple[csr_array, Features]:
    """Give the links, and how surely each token picks a partner and is picked as one."""
    (source_ratios, by_source), (target_ratios, by_target) = fold.judge.expect(shard)
    columns, row_starts = runs_at(shard.second.starts, owners_of(shard.first.starts))
    rows, shape = owners_of(row_starts), (len(shard.first.tokens), len(shard.second.tokens))

    def reduce(operation: np.ufunc, for_source: Floats, for_target: Floats) -> Floats:
        results = np.zeros(sum(shape), np.float32)
        operation.at(results, rows, for_source)
        operation.at(results, shape[0] + columns, for_target)
        return results

    agreed, mean = by_source.cells * by_target.cells, (by_source.cells + by_target.cells) / 2
    features = {
        "picks": 1 - np.append(by_source.null, by_target.null),
        "is_picked": reduce(np.add, by_target.cells, by_source.cells).clip(0, 3),
        "agreed": np.sqrt(reduce(np.add, agreed, agreed)),
        "best_ratio": np.log1p(reduce(np.maximum, source_ratios, target_ratios)),
        "best_reverse_ratio": np.log1p(reduce(np.maximum, target_ratios, source_ratios)),
    }
    kept = mean >= _LEAST_LINK
    links = csr_array((mean[kept], (rows[kept], columns[kept])), shape)
    return block_array([[None, links], [links.T, None]], format="csr"), features


def _compare_lengths(linked: LinkedWords, byte_ratio: float) -> Features:
    """Measure sizes so that a text and its usual translation have the same."""
    sizes = linked.features["bytes"] * byte_ratio ** (linked.features["is_source"] - 0.5)
    abbreviated = np.log1p(linked.text_sums(linked.features["abbreviates"] * sizes))
    totals = linked.text_sums(sizes) + _PRIOR_BYTES
    length, other = linked.of_same_side(totals), linked.of_other_side(totals)
    places = np.arange(len(sizes)) - linked.of_same_side(linked.starts[:-1])
    return {
        "other_abbreviated": linked.of_other_side(abbreviated),
        "size": np.log1p(sizes),
        "length": np.log(length.clip(0, 1000)),
        "length_ratio": np.log(length / other).clip(-1.5, 1.5),
        "length_excess": np.arcsinh((length - other) / np.sqrt(length + other)),
        "is_first": (places == 0).astype(float),
        "is_last": (places == linked.of_same_side(np.diff(linked.starts)) - 1).astype(float),
    }


def _unlinked_runs(linked: LinkedWords) -> Features:
    """Score the best run through each token of words that lack the link which they usually get."""
    features = linked.features
    is_linked = features["agreed"].clip(0, 1)
    reliability = features["reliability"] * (1 - features["spells_out"])
    usual = _LINKED_BY_CHANCE + (_LINKED_AT_MOST - _LINKED_BY_CHANCE) * reliability
    log_odds = is_linked * np.log(_LINKED_BY_CHANCE / usual)
    log_odds += (1 - is_linked) * np.log((1 - _LINKED_BY_CHANCE) / (1 - usual))
    # A steep fall at the start of each text keeps a run from reaching across two.
    after = np.cumsum(log_odds - 1e4 * features["is_first"], dtype=float)
    runs = np.maximum.accumulate(after[::-1])[::-1] - np.minimum.accumulate(after - log_odds)
    longest = np.arcsinh(linked.text_maxima(runs))
    loose = np.log1p(linked.text_sums(features["size"] * (1 - is_linked)))
    return {
        "run": np.arcsinh(runs),
        "best_run": linked.of_same_side(longest),
        "other_best_run": linked.of_other_side(longest),
        "loose_excess": linked.of_same_side(loose) - linked.of_other_side(loose),
    }


def _compare_vectors(linked: LinkedWords, vectors: Floats | None) -> Features:
    """Measure how near each word is to the other side, which shows free translations."""
    table = np.zeros((len(_BY_VECTORS), len(linked.words)), np.float32)
    texts = list(map(slice, linked.starts[:-1], linked.starts[1:]))
    for source, target in zip(texts, texts[len(texts) // 2 :], strict=False):
        if vectors is not None and source.start < source.stop and target.start < target.stop:
            ones, others = vectors[linked.words[source]], vectors[linked.words[target]]
            cosines = unit_rows(ones) @ unit_rows(others).T
            table[:, source] = _nearness(ones, others, cosines)
            table[:, target] = _nearness(others, ones, cosines.T)
    return dict(zip(_BY_VECTORS, table, strict=True))


def _nearness(words: Floats, other: Floats, cosines: Floats) -> tuple[Floats, ...]:
    """Give the features that _BY_VECTORS names."""
    total = words.sum(axis=0, keepdims=True)
    whole, (other_whole,) = unit_rows(total), unit_rows(other.sum(axis=0, keepdims=True))
    cosine = whole @ other_whole
    return np.broadcast_arrays(
        words.any(axis=1),
        cosines.max(axis=1),
        # A partner counts for less if another word is nearer to it.
        (2 * cosines - cosines.max(axis=0)).max(axis=1),
        unit_rows(words) @ other_whole,
        np.tanh(len(words) * (unit_rows(total - words) @ other_whole - cosine)),
        cosine,
    )
