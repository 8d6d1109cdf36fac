"""The runs of words that behave as whole noun phrases, and how much like terms they are."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.lexicon.occurrences.abbreviations import ENGLISH_HOMOGRAPHS
from isogloss.lexicon.occurrences.linked_text import BREAK, HYPHEN, IndexedSide, TokenRuns
from isogloss.text import english
from isogloss.text.commonness import commonness
from isogloss.text.word_sets import word_set

MOST_WORDS = 10
_MOST_TOKENS = 10_000_000
"""Terms are sought in so many tokens."""
_TOKENS_FOR_WORDS = 2_000_000
"""How each word is used is learnt from so many tokens."""
_OCCURRENCES_READ = 60
_CONTEXT = 2
"""A token's features depend on so many tokens on either side."""
_LEAST_OCCURRENCES = 2
_LEAST_FREE_SHARE = 0.04
"""A term stands free, as no part of a longer noun phrase, in this share of its occurrences."""
_VERB_SHARE = 0.3
"""A word that acts as a verb in more of its uses than this ends a noun phrase where it does."""
_JOINING_IN_NAMES = frozenset(("of", "for", "on", "in", "by", "with", "and"))
_EVALUATIVE = word_set(
    "important significant notable considerable substantial remarkable interesting useful helpful "
    "necessary appropriate suitable relevant proper correct wrong possible likely usual typical "
    "similar recent latest extra arbitrary large big huge slight better easy difficult broad "
    "robust timely orderly ongoing overall increasing growing continued"
)
"""Modifiers that mostly judge a thing, and are seldom part of its name."""
_UNKNOWN_KEYS = "0", "unknown"
"""They stand for the numbers and the words that the text lacks, as the last two words."""

# Termhood is a weighted sum of these features.
_FREQUENCY_WEIGHT = 0.5
"""For the log of the phrase's count."""
_FREEDOM_WEIGHT = 0.6
"""For the log of how often it stands free."""
_NOUN_WEIGHT = 1.0
"""For the log of the share of its uses that follow a determiner or a preposition."""
_VERB_WEIGHT = -3.0
"""For the share of its first or last word's uses in which that acts as a verb."""
_KEYNESS_WEIGHT = 0.3
"""For the log of how much commoner its words are here than at large. For one word it is 1."""
_RARITY_WEIGHT = 0.3
"""For the log of how much rarer a single word is at large than an everyday word."""
_EVERYDAY_SHARE = 1e-4
_EVALUATIVE_WEIGHT = -1.5
"""For a first word such as `important`."""
_COHESION_WEIGHT = 0.15
"""For the pointwise mutual information of its first and last words."""
_BIAS_BY_SIZE = -4.9, 0.0, -0.3, -1.2
"""Single words are so much commoner that they would crowd the phrases out."""


class TermCandidate(NamedTuple):
    words: tuple[int, ...]
    """Those of one occurrence."""
    termhood: float


class TermSpan(NamedTuple):
    """Some tokens of a sentence that may be a term."""

    start: int
    stop: int
    is_free: bool
    """Whether they are a whole noun phrase there, and no part of a longer one."""


class _WordFeatures:
    """What is known of each word. Parts of speech are known only in English."""

    def __init__(self, side: IndexedSide) -> None:
        keys, self.is_english = [*side.keys, *_UNKNOWN_KEYS], side.lang == "en"

        def mark(test: Callable[[str], bool]) -> Bools:
            return np.fromiter(map(test, keys), bool, len(keys))

        def among(english_words: frozenset[str]) -> Bools:
            is_among = np.zeros(len(keys), bool)
            is_among[[side.ids[key] for key in english_words if key in side.ids]] = self.is_english
            return is_among

        shortest = 2 if side.pipeline.is_spaced else 1
        self.has_letter = mark(lambda key: key[:1].isalpha())
        self.is_number = mark(str.isdigit)
        is_word = self.has_letter & mark(lambda key: len(key) >= shortest)
        is_stop, is_deictic = np.append(side.arrays.is_stop, [False] * 2), among(english.DEICTIC)
        self.is_content = is_word & ~is_stop & ~is_deictic
        self.is_joining = among(frozenset({"of"})) if self.is_english else is_stop & is_word
        self.joins_names, self.is_homograph = among(_JOINING_IN_NAMES), among(ENGLISH_HOMOGRAPHS)
        self.is_modifier = mark(english.is_participle_or_adverb) & self.is_english
        self.is_evaluative = among(_EVALUATIVE)
        self.is_determiner = among(english.DETERMINERS)
        self.opens_noun = self.is_determiner | is_deictic | among(english.PREPOSITIONS)
        self.opens_verb = among(english.BEFORE_VERBS)

        words = side.arrays.words[:_TOKENS_FOR_WORDS]
        counts = np.bincount(words, minlength=len(keys))
        self.shares: Floats = np.maximum(counts, 1) / max(len(words), 1)
        at_large = commonness(side.pipeline, keys, counts).shares
        self.keyness: Floats = np.log(self.shares / at_large).clip(-2, 4)
        self.rarity: Floats = np.log(_EVERYDAY_SHARE / at_large).clip(0, 4)
        tokens = _Tokens(self, words, side.gaps(slice(len(words))))
        self.verb_share: Floats = np.bincount(words, tokens.is_verb, len(keys)) / (counts + 1)


class _Tokens:
    """A sequence of tokens, and what their neighbours show of each."""

    def __init__(self, known: _WordFeatures, words: Ints, gaps: Ints) -> None:
        self.known, self.words, self.gaps = known, words, np.append(gaps, BREAK)
        self.opens_noun = self._after(known.opens_noun[words])
        in_place = self._before(known.is_determiner[words]) | self._after(known.opens_verb[words])
        self.is_verb = in_place & ~self.opens_noun
        # Any word may be part of a hyphenated one, and a number may end it: `on-site`, `COVID-19`.
        is_word = known.has_letter[words]
        self.is_content = known.is_content[words] | (is_word & (self.gaps[1:] == HYPHEN))
        self.is_content |= self._after(is_word) & (self.gaps[:-1] == HYPHEN)

    def freedom(self) -> tuple[Bools, Bools]:
        """Mark the tokens at which a whole noun phrase may begin, and those where one may end."""
        is_surely_verb = self.is_verb & (self.known.verb_share[self.words] > _VERB_SHARE)
        is_boundary = ~self.is_content | is_surely_verb
        begins = (self.gaps[:-1] == BREAK) | self._after(is_boundary)
        ends = (self.gaps[1:] == BREAK) | self._before(is_boundary)
        return begins, ends & ~self.is_verb

    def growing_runs(
        self, has_capital: Bools, *, loosely: bool = False
    ) -> Iterator[tuple[int, Ints, Bools]]:
        """Yield each size, the starts of the runs that have it, and which of them may be terms.

        A conjunction or a preposition joins only the parts of a name, or `loosely` any two.
        """
        known, words, is_inner = self.known, self.words, self.gaps[:-1] != BREAK
        is_content = self.is_content | (known.is_homograph[words] & has_capital & is_inner)
        is_name = has_capital & is_content
        is_part = is_content if loosely else is_name
        joins = known.joins_names[words] & self._after(is_part)
        article = known.is_determiner[words] & self._after(joins) & self._before(is_name)
        joins &= self._before(is_part | article)
        is_label = known.is_number[words] & self._after(is_content) & self._before(is_content)
        goes_on = self._before(is_content | known.is_joining[words] | joins | article | is_label)
        may_end = is_content & (self.gaps[1:] != HYPHEN)
        may_end &= ~known.is_modifier[words] | (is_name & self._after(is_name))
        starts = np.flatnonzero(is_content & (self.gaps[:-1] != HYPHEN))
        for size in range(1, MOST_WORDS + 1):
            yield size, starts, may_end[starts + size - 1]
            starts = starts[goes_on[starts + size - 1]]

    def _after(self, marked: Bools) -> Bools:
        return np.concatenate(([False], marked))[:-1] & (self.gaps[:-1] != BREAK)

    def _before(self, marked: Bools) -> Bools:
        return np.concatenate((marked, [False]))[1:] & (self.gaps[1:] != BREAK)


class TermFinder:
    """Finds and scores terms by what one language's text shows of its words."""

    def __init__(self, side: IndexedSide) -> None:
        self._side, self._known = side, _WordFeatures(side)

    def spans(
        self, keys: Sequence[str], gaps: Sequence[int], has_capital: Sequence[bool]
    ) -> list[TermSpan]:
        """List the runs of a new sentence that may be terms. Each token has a gap before it."""
        words = [self._side.ids.get(key, -1 if key[:1].isalpha() else -2) for key in keys]
        tokens = _Tokens(
            self._known, np.array(words, int), np.array([BREAK, *gaps[1:]])[: len(keys)]
        )
        begins, ends = tokens.freedom()

        def runs(*, loosely: bool) -> list[tuple[int, int]]:
            found = tokens.growing_runs(np.array(has_capital, bool), loosely=loosely)
            return [(at, at + size) for size, starts, kept in found for at in starts[kept].tolist()]

        strict = set(runs(loosely=False))
        return [
            TermSpan(start, stop, (start, stop) in strict and bool(begins[start] & ends[stop - 1]))
            for start, stop in runs(loosely=True)
        ]

    def keyness(self, keys: Sequence[str]) -> float:
        """Give the mean log of how much commoner some words are in the text than at large."""
        return float(self._known.keyness[[self._side.ids.get(key, -1) for key in keys]].mean())

    def termhood(self, runs: TokenRuns) -> float:
        """Score a phrase of the text as `candidates` does, from a sample of its occurrences."""
        sizes, side = runs.stops - runs.starts, self._side
        size = int(np.bincount(sizes).argmax())
        sample = runs.select(sizes == size).sample(_OCCURRENCES_READ).starts
        # The occurrences are put end to end, each with the tokens around it.
        places = (sample[:, None] + np.arange(-_CONTEXT, size + _CONTEXT)).ravel()
        inside = places.clip(0, len(side.arrays.words) - 1)
        gaps = np.where(places == inside, side.gaps(inside), BREAK)
        tokens = _Tokens(self._known, side.arrays.words[inside], gaps)
        starts = np.arange(_CONTEXT, len(places), size + 2 * _CONTEXT)
        phrases = _Phrases(tokens, tokens.freedom(), starts, np.zeros(len(starts), int), size)
        return float(phrases.termhood(len(side.arrays.words), len(sizes) / len(sample))[0])

    def candidates(self) -> list[TermCandidate]:
        """List the text's phrases that may be terms, the most term-like first."""
        side, candidates = self._side, list[TermCandidate]()
        words = side.arrays.words[:_MOST_TOKENS]
        tokens = _Tokens(self._known, words, side.gaps(slice(len(words))))
        freedom = tokens.freedom()
        # By its first token, the number of each run. Those that are forms of one phrase share it.
        numbers = np.zeros(len(words), np.int64)
        for size, starts, is_whole in tokens.growing_runs(_capitals(side, len(words))):
            cells = (
                numbers[starts] * len(side.stems) + side.arrays.families[words[starts + size - 1]]
            )
            numbers[starts] = np.unique(cells, return_inverse=True)[1]
            phrases = _Phrases(tokens, freedom, starts[is_whole], numbers[starts[is_whole]], size)
            is_kept = phrases.counts >= _LEAST_OCCURRENCES
            is_kept &= phrases.free_share >= _LEAST_FREE_SHARE
            members = map(tuple, phrases.words[is_kept].tolist())
            candidates += map(
                TermCandidate, members, phrases.termhood(len(words))[is_kept].tolist()
            )
        return sorted(candidates, key=lambda candidate: -candidate.termhood)


def _capitals(side: IndexedSide, count: int) -> Bools:
    """Mark those of the first tokens that begin with a capital. It matters only in English."""
    if side.lang != "en":
        return np.zeros(count, bool)
    segments = np.arange(np.searchsorted(side.arrays.starts, count))
    parts = np.array_split(segments, count // _TOKENS_FOR_WORDS + 1)
    return np.concatenate([np.strings.isupper(side.initials(part)) for part in parts])[:count]


class _Phrases:
    """The phrases of one size, given where each occurrence starts and the number of its phrase."""

    def __init__(
        self, tokens: _Tokens, freedom: tuple[Bools, Bools], starts: Ints, numbers: Ints, size: int
    ) -> None:
        _, firsts, self._numbers, self.counts = np.unique(
            numbers, return_index=True, return_inverse=True, return_counts=True
        )
        self._tokens, self._starts, self._size = tokens, starts, size
        self.words = tokens.words[starts[firsts, None] + np.arange(size)]
        self.free_share = self._mean(freedom[0][starts] & freedom[1][starts + size - 1])
        self._head_share = self._mean(~freedom[0][starts] & freedom[1][starts + size - 1])

    def _mean(self, values: Floats | Bools) -> Floats:
        return np.bincount(self._numbers, values, len(self.counts)) / self.counts

    def termhood(self, total: int, scale: float = 1) -> Floats:
        """Score each phrase, where an occurrence stands for `scale` in a text of `total` tokens."""
        tokens, known, size = self._tokens, self._tokens.known, self._size
        starts, lasts, counts = self._starts, self._starts + size - 1, self.counts * scale
        first, last = self.words[:, 0], self.words[:, -1]
        # A word that heads longer phrases, as `hue` does `foreground hue`, is a noun of the field.
        heads = self._head_share * (size == 1)
        as_noun = self._mean(tokens.opens_noun[starts] & ~tokens.is_verb[lasts]) + heads
        verb_first = self._mean(known.verb_share[tokens.words[starts]] * ~tokens.opens_noun[starts])
        verb_last = self._mean(known.verb_share[tokens.words[lasts]])
        termhood = (
            _FREQUENCY_WEIGHT * np.log(counts)
            + _FREEDOM_WEIGHT * np.log((self.free_share + heads) * counts + 0.3)
            + _VERB_WEIGHT * np.maximum(verb_first, 1.5 * verb_last)
            + _EVALUATIVE_WEIGHT * known.is_evaluative[first]
            + _BIAS_BY_SIZE[min(size, len(_BIAS_BY_SIZE)) - 1]
        )
        if known.is_english:
            termhood += _NOUN_WEIGHT * np.log((as_noun * counts + 0.2) / (counts + 1)).clip(max=-1)
        if size == 1:
            return termhood + known.keyness[first] + _RARITY_WEIGHT * known.rarity[first]
        by_chance = np.log(known.shares[first] * known.shares[last])
        termhood += _COHESION_WEIGHT * (np.log(counts / total) - by_chance).clip(max=6)
        return termhood + _KEYNESS_WEIGHT * known.keyness[self.words].mean(axis=1)
