"""What a sample of a linked text shows of its words: their neighbours, and their links."""

from weakref import WeakKeyDictionary

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, runs_at
from isogloss.lexicon.occurrences.abbreviations import ENGLISH_HOMOGRAPHS
from isogloss.lexicon.occurrences.linked_text import BREAK, NO_LINK, IndexedSide, LinkedText
from isogloss.text.affixes import affixes_of

_TOKENS_READ = 600_000
"""Of a longer text, evenly spaced segments are read, so that a first lookup stays quick."""


class _PairCounts:
    def __init__(self, firsts: Ints, seconds: Ints) -> None:
        keys, counts = np.unique(firsts.astype(np.int64) << 32 | seconds, return_counts=True)
        # A pair that was seen only once is most likely the very one that is asked about.
        self._keys = np.append(keys[counts > 1], np.iinfo(np.int64).max)
        self._counts = np.append(counts[counts > 1] - 1, 0)

    def others(self, firsts: Ints, seconds: Ints) -> Ints:
        """Count each pair's other occurrences."""
        keys = firsts.astype(np.int64) << 32 | seconds
        places = np.searchsorted(self._keys, keys)
        return self._counts[places] * (self._keys[places] == keys)


class WordStatistics:
    """The counts and rates of the target's families, and their links with the source's."""

    def __init__(self, text: LinkedText) -> None:
        source, target = text.source.arrays, text.target.arrays
        step = max(len(target.words), len(source.words)) // _TOKENS_READ + 1
        segments = np.arange(0, len(target.starts) - 1, step)
        tokens, starts = runs_at(target.starts, segments)
        families, partners = target.families[target.words[tokens]], target.partners[tokens]
        source_tokens, _ = runs_at(source.starts, segments)
        self.scale = step
        """How many occurrences in the text one in the sample stands for."""
        self.counts = np.bincount(families, minlength=len(target.families))
        self.source_counts = np.bincount(
            source.families[source.words[source_tokens]], minlength=len(source.families)
        )
        self.length_ratio = text.target.sizes(tokens).sum() / (
            text.source.sizes(source_tokens).sum() + 1
        )

        def rate_of(marked: Bools) -> Floats:
            return (np.bincount(families, marked, len(self.counts)) + marked.mean()) / (
                self.counts + 1
            )

        is_joined = np.append(text.target.gaps(tokens) != BREAK, False)
        is_content = ~target.is_stop[target.words[tokens]]
        self.free = (
            rate_of(~(is_joined[:-1] & np.roll(is_content, 1))),
            rate_of(~(is_joined[1:] & np.roll(is_content, -1))),
        )
        """How often a family has no content word directly before it, and after it."""
        lang, ids = text.target.lang, text.target.ids
        keys = {*affixes_of(lang).negations, *(ENGLISH_HOMOGRAPHS if lang == "en" else ())}
        self.is_binding = target.is_stop & text.target.pipeline.is_spaced
        """By word: whether it only binds others, unlike the `not` that translates `un-`."""
        self.is_binding[[ids[key] for key in keys if key in ids]] = False
        self.beside_break = rate_of(~is_joined[:-1]), rate_of(~is_joined[1:])
        """How often it follows punctuation, and precedes it. A verb seldom does either."""
        self.unlinked = rate_of(partners == NO_LINK)
        seconds = np.flatnonzero(is_joined)
        self.bigrams = _PairCounts(families[seconds - 1], families[seconds])
        linked = (source.starts[segments[owners_of(starts)]] + partners)[partners != NO_LINK]
        self.links = _PairCounts(
            source.families[source.words[linked]], families[partners != NO_LINK]
        )

    def association(self, sources: Ints, targets: Ints) -> Floats:
        """Measure how steadily two families are linked, by Dice's coefficient."""
        links = self.links.others(sources, targets)
        return 2 * links / (self.source_counts[sources] + self.counts[targets] + 1)


_BY_TARGET: WeakKeyDictionary[IndexedSide, WordStatistics] = WeakKeyDictionary()


def statistics_of(text: LinkedText) -> WordStatistics:
    """Return a text's statistics, which are worked out once."""
    if text.target not in _BY_TARGET:
        _BY_TARGET[text.target] = WordStatistics(text)
    return _BY_TARGET[text.target]
