"""The inline tags of a segment as it is written in HTML, TMX or XLIFF."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from isogloss.text.markup import decoded
from isogloss.text.offsets import edited

_ATTRIBUTES = (
    r"""(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>"']+?(?=\s|/?>)))?)*+\s*+"""
)
# The content of these is the original file's code, not text.
_TAG = re.compile(
    rf"""<(?P<code>(?:\w+:)?(?:bpt|ept|ph|it|ut)|script|style){_ATTRIBUTES}>.{{0,10000}}?</(?P=code)\s*>
    | <(?P<end>/)?(?P<name>[A-Za-z][\w:.-]*+|\d++){_ATTRIBUTES}(?P<empty>/)?>
    | <!--.{{0,10000}}?-->""",
    re.VERBOSE | re.DOTALL,
)
_OPENING = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
"""The empty elements that close a pair, and those that open it."""
_REFERENCES = [
    re.compile(rf"""\s{name}\s*=\s*["']([^"']*)""") for name in ("i", "rid", "startRef", "id")
]


class Tag(NamedTuple):
    start: int
    end: int
    text: str


@dataclass
class Inline:
    """A pair of tags, or one that stands alone."""

    opening: Tag
    closing: Tag | None = None

    @property
    def tags(self) -> tuple[Tag, ...]:
        return (self.opening, self.closing) if self.closing else (self.opening,)


def _pairing_key(found: re.Match[str]) -> tuple[tuple[str, ...], bool]:
    """Return what a tag shares with its partner, and whether it is the closing one."""
    name = (found["code"] or found["name"] or "").rpartition(":")[2].lower()
    if (kind := _OPENING.get(name, name)) in _OPENING.values():
        references = (pattern.search(found[0].partition(">")[0]) for pattern in _REFERENCES)
        return (kind, next((match[1] for match in references if match), "")), name in _OPENING
    return ((name,) if found["name"] and not found["empty"] else ()), bool(found["end"])


def inlines_of(segment: str) -> list[Inline]:
    """Find a segment's tags and pair them up, in the order of their first tags."""
    inlines: list[Inline] = []
    unclosed: dict[tuple[str, ...], list[Inline]] = {}
    for found in _TAG.finditer(segment):
        key, is_closing = _pairing_key(found)
        tag = Tag(*found.span(), found[0])
        if is_closing and unclosed.get(key):
            unclosed[key].pop().closing = tag
            continue
        inlines.append(Inline(tag))
        if key and not is_closing:
            unclosed.setdefault(key, []).append(inlines[-1])
    return inlines


def remove_inlines(segment: str, inlines: list[Inline]) -> str:
    """Remove the tags, remembering where each character stood. An unpaired tag parts words."""
    edits = (
        (tag.start, tag.end, "" if inline.closing else " ")
        for inline in inlines
        for tag in inline.tags
    )
    return decoded(edited(segment, sorted(edits)))
