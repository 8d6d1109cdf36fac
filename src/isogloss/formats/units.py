"""A translation unit, as every format of memory is read into and written from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal, NamedTuple

from isogloss.formats.documents.scripts import raised

UNTRANSLATED = "untranslated"
OTHER_LANGUAGES = "in other languages"
NOT_FOR_TRANSLATION = "not to be translated"
OTHER_TRANSLATIONS = "translations into other languages"


UNTRANSLATED_STATES = "new", "needs-translation"
"""A target in one of these is a mere copy of its source, or a suggestion."""
DEVELOPER = "developer"
"""The author of the notes that come from a program's source code."""
SIDES = "source", "target"
"""A property of one side has its name after one of these and a hyphen, as in `source-place`."""

# The states of XLIFF, Trados and memoQ, and the words that reviewers type into a spreadsheet.
_APPROVED = re.compile(
    r"final|signed.?off|reviewed|approved\w*|accepted|proofread|reviewer\dconfirmed", re.IGNORECASE
)
_TRANSLATED = re.compile(
    r"|translated|(?:manually|auto)?confirmed|ack+nowledged|done|ok|yes|checked|corrected",
    re.IGNORECASE,
)

Codes = tuple[str | None, str | None]
"""The language codes of a source and its target. A file may leave either unnamed."""
Losses = Counter[str]
"""What a reader or a writer could not carry over, in words for the user, and how often."""


class InlineTag(NamedTuple):
    """Formatting or a placeholder within a segment."""

    role: Literal["open", "close", "lone"]
    id: str
    """Shared by the two tags of a pair, and by a tag and its copy in the translation."""
    code: str = ""
    """What stood in the original document, such as `<b>`, if the memory says."""
    kind: str = ""
    """Such as `bold`."""
    stands_for: str = ""
    """What it leaves between the words on either side: nothing, a space or some text."""

    def __str__(self) -> str:
        if self.code:
            return self.code
        return {"open": "<{}>", "close": "</{}>", "lone": "<{}/>"}[self.role].format(self.id)


TaggedText = Sequence[str | InlineTag]


class Note(NamedTuple):
    text: str
    author: str = ""


@dataclass(slots=True)
class Unit:
    """One segment and its translation."""

    source: TaggedText = ()
    target: TaggedText = ()
    id: str = ""
    state: str = ""
    """In the file's words."""
    is_draft: bool = False
    notes: list[Note] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)

    # Only readers fill these. corpus.pairs.Origin describes them.
    number: int = 0
    place: str = ""
    """Names it in messages: its id, or else its number or line."""
    codes: Codes = None, None
    is_reversed: bool = False
    key: str = ""
    is_for_one_number: bool = False
    skip_reason: str = ""

    @property
    def is_approved(self) -> bool:
        return not self.is_draft and bool(_APPROVED.fullmatch(self.state))

    @property
    def portable_state(self) -> str:
        """Its state in words from which `means_draft` can tell whether it is a draft."""
        if means_draft(self.state) == self.is_draft:
            return self.state
        return "draft" if self.is_draft else "translated"

    def add_property(self, name: str, value: str | None) -> None:
        """Add a property unless it is empty. Several of one name get a line each."""
        if value:
            earlier = self.properties.get(name)
            self.properties[name] = f"{earlier}\n{value}" if earlier else value

    def turned_round(self) -> "Unit":
        """Return this unit with its target as the source."""
        opposites = dict(zip(SIDES, SIDES[::-1], strict=True))
        properties = {}
        for name, value in self.properties.items():
            side, hyphen, rest = name.partition("-")
            properties[opposites.get(side, side) + hyphen + rest] = value
        return replace(self, source=self.target, target=self.source, properties=properties)


def describe_losses(losses: Mapping[str, int]) -> list[str]:
    return [f"{what}: {number:,}" for what, number in losses.items() if number]


def means_draft(state: str) -> bool:
    """Tell whether a state is anything but empty or a known word for a finished translation."""
    return not (_TRANSLATED.fullmatch(state) or _APPROVED.fullmatch(state))


def as_string(text: TaggedText) -> str:
    """Write a segment with each tag as its original code, or else as `<1>`, `</1>` or `<2/>`."""
    return "".join(map(str, text))


def words_of(text: TaggedText) -> str:
    """Write a segment without its tags."""
    return "".join(readings(text))


def readings(text: TaggedText) -> Iterator[str]:
    """Yield each part as plain text. An exponent is raised, so that 10⁶ does not become 106."""
    for at, part in enumerate(text):
        if not isinstance(part, str):
            yield part.stands_for
        elif at >= 2 and _opens_exponent(*text[at - 2 : at]) and part.lstrip("+-−").isdigit():
            yield raised(part)
        else:
            yield part


def _opens_exponent(before: str | InlineTag, tag: str | InlineTag) -> bool:
    if isinstance(tag, str) or tag.role != "open" or not str(before)[-1:].isdigit():
        return False
    return "superscript" in tag.kind or tag.code.lower().startswith("<sup")


def is_blank(text: TaggedText) -> bool:
    return not as_string(text).strip()


def tags_in(text: TaggedText) -> Iterator[InlineTag]:
    return (part for part in text if isinstance(part, InlineTag))


def with_numbered_tags(unit: Unit) -> tuple[TaggedText, TaggedText]:
    """Return the two sides with a different number as the id of each pair or lone tag."""
    numbers: dict[tuple[bool, str], str] = {}
    tags = [*tags_in(unit.source), *tags_in(unit.target)]
    ids = {tag.id for tag in tags}
    unused = (number for number in map(str, count(1)) if number not in ids)
    for tag in tags:
        is_lone = tag.role == "lone"
        if (is_lone, tag.id) not in numbers:
            can_stay = tag.id.isdecimal() and (not is_lone, tag.id) not in numbers
            numbers[is_lone, tag.id] = tag.id if can_stay else next(unused)

    def renumber(part: str | InlineTag) -> str | InlineTag:
        if isinstance(part, str):
            return part
        return part._replace(id=numbers[part.role == "lone", part.id])

    return list(map(renumber, unit.source)), list(map(renumber, unit.target))
