"""Labelled spans: as character offsets in records, or as the tags of tokens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.projection.placing import Placer
from isogloss.projection.results import LabelledSpan, Projection
from isogloss.projection.tokens import Tokens

TAG = re.compile(r"O|([BIESLU])[-_](.+)")
SPAN_KEYS = "spans", "entities", "label", "labels"


@dataclass(frozen=True)
class SpanTask:
    source: Tokens
    target: Tokens
    spans: list[LabelledSpan]
    has_tags: bool = False

    @property
    def has_work(self) -> bool:
        return bool(self.spans)

    def solved(self, links: Floats, least: float) -> Projection:
        runs = [self.source.covering(own.start, own.end) for own in self.spans]
        choices = Placer(links, self.source.words, self.target.words).nested(runs, least)
        placed = [(own, span.label) for own, span in zip(choices, self.spans, strict=True) if own]
        spans, tags = [], ["O"] * len(self.target.words) * self.has_tags
        for choice, label in sorted(placed, key=lambda own: (own[0].first, -own[0].stop)):
            start, end = self.target.characters(choice.first, choice.stop)
            spans.append(
                LabelledSpan(start, end, label, self.target.text[start:end], choice.confidence)
            )
            if self.has_tags:
                tags[choice.first : choice.stop] = [
                    f"B-{label}",
                    *[f"I-{label}"] * (choice.stop - choice.first - 1),
                ]
        unplaced = [span for span, own in zip(self.spans, choices, strict=True) if not own]
        return Projection(self.target.text, spans, unplaced, tags)


def tagged_spans(tokens: Tokens, tags: Sequence[str]) -> list[LabelledSpan]:
    """From BIO, IOB1, BIOES or BILOU. An I- tag that continues nothing opens a span."""
    runs: list[tuple[int, int, str]] = []
    is_open = False
    for at, tag in enumerate(tags):
        if not (found := TAG.fullmatch(str(tag))):
            raise IsoglossError(f"{tag!r:.40} is no tag such as O, B-PER or I-PER")
        prefix, label = found.groups()
        if label and is_open and prefix in "IEL" and runs[-1][2] == label:
            runs[-1] = runs[-1][0], at + 1, label
        elif label:
            runs.append((at, at + 1, label))
        is_open = prefix in ("B", "I")
    places = ((*tokens.characters(first, stop), label) for first, stop, label in runs)
    return [LabelledSpan(start, end, label, tokens.text[start:end]) for start, end, label in places]


def recorded_spans(record: Mapping[str, Any], text: str) -> list[LabelledSpan]:
    """Each is an object with `start`, `end` and `label`, or a list of those three."""
    given = next(
        (record[key] for key in SPAN_KEYS if isinstance(record.get(key), list | tuple)), ()
    )
    spans = []
    for span in given:
        fields = span if isinstance(span, list | tuple) else ()
        if isinstance(span, Mapping):
            start, end = (span.get(own, span.get(f"{own}_offset")) for own in ("start", "end"))
            fields = start, end, span.get("label")
        start, end, label = fields if len(fields) == 3 else (None,) * 3
        # pandas writes a whole number as 2.0.
        if not all(isinstance(own, Real) and float(own).is_integer() for own in (start, end)):
            raise IsoglossError(f"expected a span's start, end and label, not {span!r:.80}")
        first, stop = int(start or 0), int(end or 0)
        if not 0 <= first < stop <= len(text):
            raise IsoglossError(
                f"the span {start} to {end} is not within its {len(text)} characters"
            )
        spans.append(LabelledSpan(first, stop, label, text[first:stop]))
    return spans
