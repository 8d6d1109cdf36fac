"""Labelled spans: as character offsets in records, or as the tags of tokens."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Any

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.projection.placing import Placer
from isogloss.projection.results import LabelledSpan, Projection
from isogloss.projection.tokens import TokenizedText

TAG = re.compile(r"O|([BIESLU])[-_](.+)")
BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")

_SPAN_KEYS = "spans", "entities", "label", "labels"


@dataclass(frozen=True)
class SpanTask:
    source: TokenizedText
    target: TokenizedText
    spans: list[LabelledSpan]
    has_tags: bool = False
    """Whether the source was tagged tokens, so that the answer is too."""

    @property
    def has_work(self) -> bool:
        return bool(self.spans)

    def solve(self, links: Floats, min_confidence: float) -> Projection:
        runs = [self.source.covering(span.start, span.end) for span in self.spans]
        placer = Placer(links, self.source.words, self.target.words)
        placed, unplaced = [], []
        for span, placement in zip(
            self.spans, placer.place_nested(runs, min_confidence), strict=True
        ):
            if placement:
                placed.append((placement, span.label))
            else:
                unplaced.append(span)
        placed.sort(key=lambda entry: (entry[0].first, -entry[0].stop))
        spans, tags = [], ["O"] * len(self.target.words)
        for (first, stop, confidence), label in placed:
            start, end = self.target.characters(first, stop)
            spans.append(LabelledSpan(start, end, label, self.target.text[start:end], confidence))
            tags[first:stop] = [f"B-{label}"] + [f"I-{label}"] * (stop - first - 1)
        return Projection(self.target.text, spans, unplaced, tags if self.has_tags else [])


def tagged_spans(tokens: TokenizedText, tags: Sequence[str]) -> list[LabelledSpan]:
    """Read BIO, IOB1, BIOES or BILOU. An I- tag that continues nothing opens a span."""
    runs: list[tuple[int, int, str]] = []
    is_open = False
    for token, tag in enumerate(tags):
        if not (found := TAG.fullmatch(str(tag))):
            raise IsoglossError(f"{tag!r:.40} is no tag such as O, B-PER or I-PER")
        prefix, label = found.groups()
        if label and is_open and prefix in "IEL" and runs[-1][2] == label:
            runs[-1] = runs[-1][0], token + 1, label
        elif label:
            runs.append((token, token + 1, label))
        is_open = prefix in ("B", "I")
    places = ((*tokens.characters(first, stop), label) for first, stop, label in runs)
    return [LabelledSpan(start, end, label, tokens.text[start:end]) for start, end, label in places]


def recorded_spans(record: Mapping[str, Any], *, utf16: bool) -> list[LabelledSpan]:
    """Read a record's spans. With `utf16`, their offsets count an emoji as two characters."""
    text, spans = record["text"], []
    character_at = _characters_by_offset(text, utf16=utf16)
    for start, end, label in _span_fields(record):
        if not (start < end and start in character_at and end in character_at):
            raise IsoglossError(
                f"the span {start} to {end} is not within its {len(text)} characters"
            )
        start, end = character_at[start], character_at[end]
        spans.append(LabelledSpan(start, end, label, text[start:end]))
    return spans


def fits_words(record: Mapping[str, Any], tokens: TokenizedText, *, utf16: bool) -> bool:
    """Tell whether every span of a record, counted in this way, is a run of whole words."""
    try:
        spans = recorded_spans(record, utf16=utf16)
    except IsoglossError:
        return False
    edges = (offset for span in spans for offset in (span.start, span.end))
    are_trimmed = all(span.text == span.text.strip() for span in spans)
    return are_trimmed and not any(map(tokens.is_within_word, edges))


def _characters_by_offset(text: str, *, utf16: bool) -> dict[int, int]:
    widths = (2 if utf16 and BEYOND_16_BITS.match(character) else 1 for character in text)
    return {offset: place for place, offset in enumerate(accumulate(widths, initial=0))}


def _span_fields(record: Mapping[str, Any]) -> Iterator[tuple[int, int, Any]]:
    """Each span is an object with `start`, `end` and `label`, or a list of those three."""
    lists = (record[key] for key in _SPAN_KEYS if isinstance(record.get(key), list | tuple))
    for span in next(lists, ()):
        if isinstance(span, Mapping):
            start, end = (span.get(key, span.get(f"{key}_offset")) for key in ("start", "end"))
            label = span.get("label")
        else:
            is_triple = isinstance(span, list | tuple) and len(span) == 3
            start, end, label = span if is_triple else (None, None, None)
        # pandas writes a whole number as 2.0.
        if not all(isinstance(edge, Real) and float(edge).is_integer() for edge in (start, end)):
            raise IsoglossError(f"expected a span's start, end and label, not {span!r:.80}")
        yield int(start), int(end), label
