"""The results of projection."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class LabelledSpan:
    """Some characters of a text, with their label."""

    start: int
    """In characters. A list of tokens counts as joined by spaces."""
    end: int
    label: Any
    text: str
    confidence: float = 0.0
    """From 0 to 1: how fully, and how only, the two spans' words are linked with each other."""


@dataclass(frozen=True)
class Projection:
    """One translation, with what was carried into it."""

    text: str
    """With the tags in it, if its source had markup."""
    spans: list[LabelledSpan]
    """For markup, the label is the opening tag, and the places are those in the untagged text."""
    unplaced: list[LabelledSpan]
    """The source's spans that found no place."""
    tags: list[str] = field(default_factory=list)
    """If the source was tagged tokens, the tag of each token of the translation."""
