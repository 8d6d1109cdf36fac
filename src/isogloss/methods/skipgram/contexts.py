"""Context rules: the only place where the skip-gram methods differ.

Every word predicts the window around it in its own sentence. A rule says which sentences those
are, and gives each word any further windows in the other sentence of its pair.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.methods.skipgram.sampling import Sample, SampledPairs


class Windows(NamedTuple):
    """Token t's windows in the other sentence are `starts[t]:starts[t + 1]`."""

    starts: Ints
    centres: Floats
    shares: Floats
    peaks: Floats
    """Extra weight on the word at a window's very centre."""


@dataclass(frozen=True)
class Half:
    """One sentence of each text."""

    sentences: Sentences
    windows: Windows
    noise: str | None
    """The language of its negatives; None for all languages together."""


@dataclass(frozen=True)
class Contexts:
    first: Half
    second: Half
    skips_centre: bool = False
    """Whether a window in the other sentence leaves out the word at its centre."""


Rule = Callable[[SampledPairs], list[Contexts]]


def windows_at(
    token_count: int, tokens: Ints, centres: Floats, peaks: Floats | None = None
) -> Windows:
    """Give each of `tokens` a window. A token with several shares one window's weight out."""
    counts, order = np.bincount(tokens, minlength=token_count), np.argsort(tokens, kind="stable")
    columns = centres, 1 / counts[tokens], np.zeros(len(tokens)) if peaks is None else peaks
    return Windows(starts_of(counts), *(column[order].astype(np.float32) for column in columns))


def alone(sentences: Sentences, noise: str | None) -> Contexts:
    """Make the contexts of ordinary skip-gram, where a text has no second sentence."""
    empty = Sentences(sentences.tokens[:0], np.zeros_like(sentences.starts))
    first, second = (
        Half(half, windows_at(len(half.tokens), empty.tokens, np.empty(0)), noise)
        for half in (sentences, empty)
    )
    return Contexts(first, second)


Centres = Callable[[Sample, Sample], tuple[Ints, Floats] | tuple[Ints, Floats, Floats]]
"""From the source and target side: kept source tokens, their windows' centres, and any peaks."""


def paired(pairs: SampledPairs, centres: Centres, *, skips_centre: bool = False) -> Contexts:
    first, second = (
        Half(
            source.kept, windows_at(len(source.kept.tokens), *centres(source, target)), source.lang
        )
        for source, target in ((pairs.first, pairs.second), (pairs.second, pairs.first))
    )
    return Contexts(first, second, skips_centre)


def proportional(source: Sample, target: Sample) -> tuple[Ints, Floats]:
    """Centre the i-th of m source words on position i × n/m of n, both counted from 1."""
    tokens = np.arange(len(source.kept.tokens))
    return tokens, _facing_places(source, target, tokens)


def _facing_places(source: Sample, target: Sample, tokens: Ints) -> Floats:
    pairs = source.pairs[tokens]
    ordinals = tokens - source.kept.starts[pairs] + 1
    return ordinals * target.kept.lengths()[pairs] / source.kept.lengths()[pairs] - 1


def link_ends(pairs: SampledPairs) -> dict[str, Ints]:
    """Find, by language, the original token at that end of each link."""
    links = pairs.links
    assert links, "a rule that reads links needs LinkSettings"
    counts = np.diff(links.starts)
    return {
        side.lang: np.repeat(side.original.starts[:-1], counts) + positions
        for side, positions in ((pairs.first, links.first), (pairs.second, links.second))
    }


def linked(source: Sample, target: Sample, ends: dict[str, Ints]) -> tuple[Ints, Floats]:
    """Centre each kept source word on the places of the words that it is linked to."""
    alive = np.flatnonzero(source.is_kept[ends[source.lang]])
    tokens = source.kept_before[ends[source.lang][alive]].astype(np.int64)
    return tokens, target.places(ends[target.lang][alive], source.pairs[tokens])


def unlinked(source: Sample, target: Sample, aligned: Ints) -> tuple[Ints, Floats]:
    """Centre the kept words that are not `aligned` on their proportional positions."""
    tokens = np.flatnonzero(np.bincount(aligned, minlength=len(source.kept.tokens)) == 0)
    return tokens, _facing_places(source, target, tokens)


def joined(first: Sentences, second: Sentences) -> Sentences:
    """Put each second sentence after its first."""
    owners = np.concatenate([owners_of(first.starts), owners_of(second.starts)])
    tokens = np.concatenate([first.tokens, second.tokens])[np.argsort(owners, kind="stable")]
    return Sentences(tokens, first.starts + second.starts)
