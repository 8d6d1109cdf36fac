"""Inline tags that only one side has. Their attributes may be translated."""

from collections import defaultdict

from isogloss.checking.rules import Fault, TextPair
from isogloss.text.markup import find_tags
from isogloss.text.offsets import Span

CHANCE = 0.8


def find(pair: TextPair) -> Fault | None:
    if pair.origin and pair.origin.tags_differ:
        return Fault(CHANCE)
    if "<" not in pair.first and "<" not in pair.second:
        return None
    ones, others = _spans_by_tag(pair.first, pair.second), _spans_by_tag(pair.second, pair.first)
    first, second = _surplus(ones, others), _surplus(others, ones)
    return Fault(CHANCE, first, second) if first or second else None


def _spans_by_tag(text: str, other: str) -> dict[str, list[Span]]:
    spans = defaultdict(list)
    for tag in find_tags(text, other):
        spans[f"{tag['end']}{tag['name']}".lower()].append(tag.span())
    return spans


def _surplus(tags: dict[str, list[Span]], others: dict[str, list[Span]]) -> list[Span]:
    return sorted(span for tag, spans in tags.items() for span in spans[len(others.get(tag, ())) :])
