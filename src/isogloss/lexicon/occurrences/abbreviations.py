"""Ties an abbreviation to the long form that a text gives it: `Faster Payment System (FPS)`."""

import re

import numpy as np

from isogloss.lexicon.occurrences.linked_text import BREAK, IndexedSide, Mention, TokenRuns

ENGLISH_HOMOGRAPHS = frozenset(("us", "it"))
"""Stop words that in capitals are abbreviations."""
_LONGEST = 10
_DEFINITIONS_READ = 20
_SPARE_WORDS = 5
"""A long form has at most so many more words than its abbreviation has letters."""
_OPENING = re.compile(r"""[(（] ?(the )?["“„«「]?$""")


def find_long_form(side: IndexedSide, runs: TokenRuns) -> tuple[int, ...]:
    """Return the words that a phrase abbreviates, or none if the text does not define it."""
    if not len(runs.starts) or (runs.stops - runs.starts).max() > 1:
        return ()
    key = side.keys[side.arrays.words[runs.starts[0]]]
    if len(key) > _LONGEST or not any(map(is_abbreviation, _spellings(side, runs.sample(3)))):
        return ()
    # It may have been defined in the other number.
    for form in dict.fromkeys((key, key.removesuffix("s"), f"{key}s")):
        tokens = side.find(form, inflected=False).starts
        after = np.minimum(tokens + 1, len(side.arrays.words) - 1)
        closed = tokens[(side.gaps(after) == BREAK) | (after == tokens)]
        closed = closed[np.argsort(side.gaps(closed) != BREAK, kind="stable")]
        closed = closed[side.arrays.offsets[closed] > 0][:_DEFINITIONS_READ]
        for mention in side.mentions(TokenRuns(closed, closed + 1)):
            if words := _defined_words(side, mention):
                return words
    return ()


def _spellings(side: IndexedSide, runs: TokenRuns) -> list[str]:
    return list(map(side.written, side.mentions(runs)))


def is_abbreviation(word: str) -> bool:
    return sum(map(str.isupper, word)) >= max(2, len(word) / 2)


def _defined_words(side: IndexedSide, mention: Mention) -> tuple[int, ...]:
    """Find the words before an abbreviation in brackets that have its letters in order.

    The fewest words are taken whose initials spell it. Failing that, its other letters may stand
    anywhere, as in Schwartz and Hearst (2003).
    """
    written, sentence = side.written(mention), mention.sentence
    opening = _OPENING.search(side.text.text(mention.segment)[: side.span(mention)[0]])
    if not opening or not is_abbreviation(written):
        return ()
    letters = side.pipeline.fold("".join(filter(str.isalnum, written.removesuffix("s"))))
    stop = mention.places.start - bool(opening[1])
    starts = range(stop - 1, max(stop - len(letters) - _SPARE_WORDS, 0) - 1, -1)
    for initials_only in (True, False):
        for start in starts:
            keys = [side.keys[word] for word in sentence.words[start:stop]]
            rest = iter("".join(key[:1] if initials_only else key for key in keys)[1:])
            is_spelt = keys[0][:1] == letters[:1] and all(letter in rest for letter in letters[1:])
            if is_spelt and not sentence.is_stop[start] and len("".join(keys)) > len(written):
                return tuple(sentence.words[start:stop])
    return ()
