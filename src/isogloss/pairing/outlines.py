"""What is seen of sentences without their words: lengths, punctuation, structure and times."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import regex

from isogloss.core.arrays import Floats, Ints, owners_of, starts_of
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.pairing.sentences import Sentence
from isogloss.pairing.units import romanise

SideDocuments = Sequence[Sequence[Sentence]]
"""One language's documents."""

_ENDING = regex.compile(
    r"(?P<stop>[^\w\s\p{Pf}\p{Pi}\p{Pe}\"']?)[\s\p{Pe}]*"
    r"(?P<quote>[\p{Pf}\p{Pi}\"'」』]?)[\s\p{Pe}]*$"
)
_OPENING = regex.compile(r"\s*(?:(?P<speech>[\p{Pi}\p{Pf}\"'„「『—–-])|(?P<lower>\p{Ll}))?")
_ENDING_LENGTH = 12
_FRAME_RATE_RATIOS = 1, 25 / 23.976, 23.976 / 25, 24 / 23.976, 23.976 / 24
_MAX_SHIFT_SECONDS = 120
_SAME_TIME_SECONDS = 0.5
_SAMPLED_TIMES = 500


class Outline(NamedTuple):
    """One side's sentences."""

    offsets: Floats
    """The number of characters before each, without spaces, and then their total."""
    endings: Ints
    """The kind of break after each."""
    blocks: Ints
    """The number of each one's block. A bead stays within one."""
    documents: Ints
    times: Floats
    """When each begins and ends; NaN where it has no time."""


def outline_sides(*sides: SideDocuments) -> tuple[Outline, Outline]:
    """Outline both sides, with one numbering of endings and one clock."""
    ending_numbers, outlines = numbering(), []
    document_starts = [starts_of(list(map(len, side))) for side in sides]
    for side, starts in zip(sides, document_starts, strict=True):
        sentences, documents = list(chain(*side)), owners_of(starts)
        texts = [sentence.text for sentence in sentences]
        outline = Outline(
            starts_of([max(len(text) - text.count(" "), 1) for text in texts]).astype(float),
            numbered(ending_numbers, list(map(_describe_break, sentences, [*texts[1:], ""]))),
            starts_of([sentence.ends_bead for sentence in sentences])[:-1] + documents,
            documents,
            np.array([sentence.times for sentence in sentences], float),
        )
        outlines.append(outline)
    first, second = outlines
    for (top, bottom), (left, right) in zip(*map(pairwise, document_starts), strict=True):
        second.times[left:right] = _synchronise(second.times[left:right], first.times[top:bottom])
    return first, second


def _describe_break(sentence: Sentence, following: str) -> str:
    end, opening = _ENDING.search(sentence.text[-_ENDING_LENGTH:]), _OPENING.match(following)
    assert end and opening
    stop = romanise(end["stop"]) if end["stop"] else ""
    stop = stop if stop in ".?!:;," else "*"
    return f"{stop}|{bool(end['quote'])}|{opening.lastgroup}|{sentence.ended_block}"


def _synchronise(times: Floats, reference: Floats) -> Floats:
    """Shift and scale subtitles' times, so that most of their starts meet the reference's."""
    if not (np.isfinite(reference).all() and np.isfinite(times).all()):
        return times
    starts, trials = reference[:: len(reference) // _SAMPLED_TIMES + 1, :1], []
    for speed in _FRAME_RATE_RATIOS:
        shifts = (starts - speed * times[:, 0]).ravel()
        shifts = np.sort(shifts[abs(shifts) < _MAX_SHIFT_SECONDS])
        votes = np.searchsorted(shifts, shifts + _SAME_TIME_SECONDS)
        votes -= np.searchsorted(shifts, shifts - _SAME_TIME_SECONDS)
        # Of equally good shifts, the least wins.
        merits = votes - abs(shifts) / (2 * _MAX_SHIFT_SECONDS)
        trials += [(merits[best], speed * times + shifts[best]) for best in np.argsort(merits)[-1:]]
    return max(trials, key=lambda trial: trial[0], default=(0, times))[1]
