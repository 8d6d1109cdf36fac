"""From one occurrence of a phrase, through its links, to the words that translate it."""

from collections.abc import Iterator
from typing import NamedTuple

from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    HYPHEN,
    NO_LINK,
    IndexedSide,
    LinkedSentence,
    LinkedText,
    Mention,
    TokenRuns,
)
from isogloss.text.affixes import affixes_of

# The factors by which an occurrence counts for less.
_SHARED = 0.25
"""Its translation is also linked to a word outside the phrase."""
_MAYBE_SHARED = 0.5
"""A word beside the phrase has no link, so both may be translated by one compound."""
_PARTIAL = 0.35
"""Its translation leaves one of the phrase's words out."""
_INTERRUPTED = 0.15
"""Its translation has words in between that translate something else."""

_MOST_WORDS_BETWEEN = 3
"""Linked words belong together across this many others, of which one may be a content word."""


class Occurrence(NamedTuple):
    """A phrase in one segment, and the words that translate it there."""

    source: Mention
    target: Mention
    """It has no words if the phrase has no links."""
    weight: float
    """1 for a whole translation that serves no other words, and otherwise less."""
    exclusiveness: float
    """The factor of the weight that tells whether the translation serves other words too."""


def find_occurrences(text: LinkedText, runs: TokenRuns) -> Iterator[Occurrence]:
    """Follow the links of each run of source tokens."""
    targets = text.target.sentences(text.source.segments_of(runs.starts))
    for phrase, target in zip(text.source.mentions(runs), targets, strict=True):
        yield _follow_links(phrase, target, text.target)


def follow_links(phrase: Mention, other: IndexedSide) -> Occurrence:
    """Find the words of the other language that translate a phrase, and weigh them as evidence."""
    return _follow_links(phrase, other.sentence(phrase.segment), other)


def _follow_links(phrase: Mention, target: LinkedSentence, other: IndexedSide) -> Occurrence:
    source, places = phrase
    links = [(start, end) for start in places if (end := source.partners[start]) != NO_LINK]
    links += [(start, end) for end, start in enumerate(target.partners) if start in places]
    content = {place for place in places if not source.is_stop[place]}
    linked = sorted({end for _, end in links if not (content and target.is_stop[end])})
    if not linked:
        return Occurrence(phrase, Mention(target, range(0)), 0, 0)

    # A stray link far from the others is the aligner's mistake.
    groups = _group_neighbours(target, linked)
    kept = max(groups, key=len)
    first = kept[0] - 1 if _continues_word(other, target, kept[0], places) else kept[0]
    translation = range(first, kept[-1] + 1)
    weight = exclusiveness = _exclusiveness(phrase, target, kept)
    if len(groups) > 1 or content - {start for start, end in links if end in translation}:
        weight *= _PARTIAL
    for place in translation:
        if place not in kept and not target.is_stop[place] and target.partners[place] != NO_LINK:
            weight *= _INTERRUPTED
            break
    return Occurrence(phrase, Mention(target, translation), weight, exclusiveness)


def _group_neighbours(sentence: LinkedSentence, places: list[int]) -> list[list[int]]:
    """Split sorted places wherever punctuation or several words stand between two."""
    groups = [places[:1]]
    for place in places[1:]:
        start = groups[-1][-1] + 1
        between = sentence.is_stop[start:place]
        is_near = len(between) <= _MOST_WORDS_BETWEEN and between.count(False) <= 1
        if is_near and BREAK not in sentence.gaps[start : place + 1]:
            groups[-1].append(place)
        else:
            groups.append([place])
    return groups


def _continues_word(side: IndexedSide, sentence: LinkedSentence, place: int, phrase: range) -> bool:
    """Tell whether the token before `place` is part of its word, as in `E-Mail` or `不透明`."""
    gap, before = sentence.gaps[place], place - 1
    if gap == HYPHEN:
        return sentence.is_stop[before] or sentence.partners[before] == NO_LINK
    if gap == BREAK or side.pipeline.is_spaced:
        return False
    is_negating = side.keys[sentence.words[before]] in affixes_of(side.lang).negating
    return is_negating and sentence.partners[before] in (NO_LINK, *phrase)


def _exclusiveness(phrase: Mention, target: LinkedSentence, linked: list[int]) -> float:
    source, places = phrase.sentence, phrase.places
    served = [target.partners[place] for place in linked]
    served += [place for place, partner in enumerate(source.partners) if partner in linked]
    for place in served:
        if place != NO_LINK and place not in places and not source.is_stop[place]:
            return _SHARED
    for neighbour, gap in ((places.start - 1, places.start), (places.stop, places.stop)):
        if source.gaps[gap] != BREAK and source.is_unlinked_content(neighbour):
            return _MAYBE_SHARED
    return 1
