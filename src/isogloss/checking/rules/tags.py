"""Inline tags that only one side has. Their attributes may be translated."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from isogloss.checking.rules import Fault, TextPair
from isogloss.corpus.memories import kind_of_tag
from isogloss.formats.units import TaggedText
from isogloss.text.markup import find_tags
from isogloss.text.offsets import Span

CHANCE = 0.8
LOST_IN_DOCUMENTS = 0.55
ADDED_IN_DOCUMENTS = 0.2
"""A document's translator may stress other words, or none."""
_LONGEST_UNCLOSED = len("wbr")

_Tags = Iterable[tuple[Hashable, Span]]
"""Each tag's kind and place."""


def find(pair: TextPair) -> Fault | None:
    if pair.origin and pair.origin.tags_differ:
        unit = pair.origin.content
        fault = unit and _compare(CHANCE, _codes(unit.source), _codes(unit.target))
        return (fault or Fault(CHANCE)).in_order(-1 if pair.origin.is_reversed else 1)
    if pair.tagged and (
        fault := _compare(LOST_IN_DOCUMENTS, *map(_marked_words, pair.tagged, pair[:2]))
    ):
        return fault if fault.first else fault._replace(chance=ADDED_IN_DOCUMENTS)
    if "<" not in pair.first and "<" not in pair.second:
        return None
    return _compare(CHANCE, _written(pair.first, pair.second), _written(pair.second, pair.first))


def _written(text: str, other: str) -> _Tags:
    for tag in find_tags(text, other):
        name = tag["name"]
        # A long name in brackets that is never closed stands for a command's argument: `<mark>`.
        is_bare = tag[0] == f"<{name}>" and len(name) > _LONGEST_UNCLOSED
        if not is_bare or f"</{name}>" in text + other:
            yield f"{tag['end']}{name}".lower(), tag.span()


def _codes(text: TaggedText) -> _Tags:
    """Find a memory's tags in the text that shows their codes."""
    start = 0
    for part in text:
        if not isinstance(part, str):
            yield kind_of_tag(part), (start, start + len(str(part)))
        start += len(str(part))


def _marked_words(tagged: TaggedText, text: str) -> _Tags:
    """Find the words between each two tags in a document's text, which shows no tags."""
    place, starts = 0, []
    for part in tagged:
        if isinstance(part, str):
            # The text lacks the references to notes.
            place += len(part) if text.startswith(part, place) else 0
            continue
        if part.role != "close":
            starts.append(place)
        if part.role != "open":
            yield part.kind, (starts.pop(), place)


def _compare(chance: float, ones: _Tags, others: _Tags) -> Fault | None:
    first, second = _by_kind(ones), _by_kind(others)
    lacking, extra = _surplus(first, second), _surplus(second, first)
    return Fault(chance, lacking, extra) if lacking or extra else None


def _by_kind(tags: _Tags) -> dict[Hashable, list[Span]]:
    spans = defaultdict(list)
    for kind, span in tags:
        spans[kind].append(span)
    return spans


def _surplus(tags: dict[Hashable, list[Span]], others: dict[Hashable, list[Span]]) -> list[Span]:
    return sorted(span for tag, spans in tags.items() for span in spans[len(others.get(tag, ())) :])
