"""Writes the review page. Its scripts, which say what they expect of the data, are in `pages`."""

import hashlib
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from isogloss.core.settings import OutputPath
from isogloss.formats import po, tmx, xliff
from isogloss.formats.files import plain_name
from isogloss.formats.page import pack, write_page
from isogloss.formats.units import (
    SIDES,
    UNTRANSLATED,
    UNTRANSLATED_STATES,
    InlineTag,
    Losses,
    TaggedText,
    Unit,
    as_string,
    describe_losses,
    readings,
)
from isogloss.review.rows import Doubt, ReviewRow, Spans

_SHOWN_PROPERTIES = po.CONTEXT, "resname", "source-place", "target-place"
_NEW_FILE = (
    "This page saves a new file, which keeps only the units' text, tags, ids, states, notes and "
    "properties."
)
_VOCABULARIES = {
    "tmx": {
        "header": tmx.HEADER,
        "attributes": sorted(tmx.ATTRIBUTES),
        "kinds": sorted(tmx.KINDS),
        "state": tmx.STATE,
    },
    "xliff": {
        "namespace": xliff.NAMESPACE,
        "attributes": sorted(xliff.ATTRIBUTES),
        "pairKinds": xliff.PAIR_KINDS,
        "loneKinds": xliff.LONE_KINDS,
        "document": xliff.DOCUMENT,
        "unnamed": xliff.UNNAMED_DOCUMENT,
    },
}


def write_review(
    rows: Sequence[ReviewRow],
    langs: tuple[str, str],
    output: OutputPath,
    *,
    remarks: Sequence[str] = (),
    losses: Losses | None = None,
) -> None:
    """Write the page. `losses` are those of reading a memory, and None for documents."""
    name = plain_name(output).stem
    content = {
        "name": name,
        "langs": [lang.replace("_", "-") for lang in langs],
        "rows": [_row_data(number, row) for number, row in enumerate(rows)],
        "isMemory": losses is not None,
        "losses": list((+(losses or Losses())).items()),
        "vocabularies": _VOCABULARIES,
    }
    if losses is not None:
        remarks = [*remarks, _NEW_FILE]
        remarks += [f"It will lack {phrase}." for phrase in describe_losses(losses)]
    data = pack(content)
    key = hashlib.sha256(data.encode()).hexdigest()
    title = f"{name}: {langs[0]} to {langs[1]}"
    shown = {"title": title, "remarks": remarks, "data": data, "key": key}
    write_page("isogloss.review", "review.html", Path(output), **shown)


def _row_data(number: int, row: ReviewRow) -> dict[str, Any]:
    data: dict[str, Any] = {
        "document": row.document,
        "unit": _unit_data(row.unit),
        "doubts": [
            {"problem": doubt.problem, "confidence": doubt.confidence, "message": doubt.message}
            for doubt in row.doubts
        ],
    }
    for side, text in enumerate((row.unit.source, row.unit.target)):
        data[SIDES[side]] = {
            "parts": [part if isinstance(part, str) else _tag_data(number, part) for part in text],
            "spans": [span for doubt in row.doubts for span in _place_spans(doubt, side, text)],
        }
    return data


def _tag_data(row_number: int, tag: InlineTag) -> dict[str, str]:
    key = f"{row_number} {tag.role == 'lone':d} {tag.id}"
    return {"role": tag.role, "id": tag.id, "code": tag.code, "kind": tag.kind, "key": key}


def _unit_data(unit: Unit) -> dict[str, Any]:
    facts = unit.place, unit.state, *map(unit.properties.get, _SHOWN_PROPERTIES)
    return {
        "id": unit.id,
        "notes": unit.notes,
        "properties": list(unit.properties.items()),
        "facts": list(filter(None, facts)),
        "state": {
            "name": unit.state,
            "isDraft": unit.is_draft,
            "tmx": unit.portable_state,
            "xliff": xliff.standard_state(unit),
            "whyUnusable": _why_unusable(unit),
        },
    }


def _why_unusable(unit: Unit) -> str:
    """Tell why a memory must not offer a unit, if its state says so."""
    if unit.state in UNTRANSLATED_STATES:
        return UNTRANSLATED
    return "rejected" if unit.state.lower().startswith("rejected") else ""


def _place_spans(doubt: Doubt, side: int, text: TaggedText) -> Spans:
    """Turn a doubt's spans into offsets in the unit's text, where a tag counts as one letter."""
    checked = doubt.texts[side]
    if not doubt.spans[side]:
        return []
    pieces = list(map(str, text) if checked == as_string(text) else readings(text))
    places = list(_letter_places(text, pieces))
    blocks = SequenceMatcher(None, checked, "".join(pieces)).get_matching_blocks()
    moved = {old + at: places[new + at] for old, new, size in blocks for at in range(size)}
    found = ([moved[at] for at in range(*span) if at in moved] for span in doubt.spans[side])
    return [(letters[0], letters[-1] + 1) for letters in found if letters]


def _letter_places(text: TaggedText, pieces: Sequence[str]) -> Iterator[int]:
    """Yield the place of each letter of the `pieces`, which spell out the parts of the text."""
    start = 0
    for part, piece in zip(text, pieces, strict=True):
        is_tag = isinstance(part, InlineTag)
        yield from [start] * len(piece) if is_tag else range(start, start + len(piece))
        start += 1 if is_tag else len(piece)
