"""The units of a translation memory or a catalogue, as the rows of a corpus."""

import re
from collections.abc import Iterator

from isogloss.core.messages import log, option
from isogloss.corpus.pairs import FUZZY, Origin, ParallelSource, Row, Segment, Skipped, swapped
from isogloss.formats import po
from isogloss.formats.files import InputFile
from isogloss.formats.memories import CATALOGUES, memory_format
from isogloss.formats.units import (
    UNTRANSLATED,
    UNTRANSLATED_STATES,
    InlineTag,
    Losses,
    TaggedText,
    Unit,
    as_string,
    readings,
    tags_in,
    words_of,
)
from isogloss.text.languages import UNNAMED, are_rival_variants
from isogloss.text.markup import message_words
from isogloss.text.offsets import edited

_CREDITS = {"translator-credits", "translator_credits", "Your names", "Your emails"}
"""A catalogue has its translators' names under these."""
_ELEMENT_NAME = re.compile(r"</?[\w:]+")


def memory_rows(file: InputFile, langs: tuple[str, str], *, for_review: bool) -> Iterator[Row]:
    """Yield a row for each segment. `open_sources` says what `for_review` changes."""
    name, is_catalogue = str(file), file.ending in CATALOGUES
    for unit in memory_format(file.ending).read_units(file, langs, Losses()):
        if is_catalogue and unit.source[0] in _CREDITS:
            continue
        origin = _origin(name, unit)._replace(content=unit) if for_review else _origin(name, unit)
        if unit.skip_reason:
            yield Skipped(unit.skip_reason, origin)
            continue
        read = _words_among_tags if for_review else words_of
        source, target = read(unit.source), read(unit.target)
        is_used = for_review or not unit.is_draft
        if is_used and target.strip():
            row = Segment.of(message_words(source, target), message_words(target, source), origin)
            yield swapped(row) if unit.is_reversed else row
        # An entry is fuzzy as a whole, so it is one row however many plural forms it has.
        elif is_used or not origin.plural_form:
            is_empty = not target.strip() or unit.state in UNTRANSLATED_STATES
            yield Skipped(UNTRANSLATED if is_empty else FUZZY, origin)


def empty_unit_source(row: Skipped) -> str:
    """Return the source of a unit that was read for review and has no translation, or nothing."""
    unit = row.origin and row.origin.content
    if not unit or row.reason != UNTRANSLATED or unit.is_reversed:
        return ""
    return source_words(unit)


def source_words(unit: Unit) -> str:
    """Return a unit's source without markup. It remembers how it was given."""
    return message_words(_words_among_tags(unit.source), "")


def _origin(file: str, unit: Unit) -> Origin:
    properties, sides = unit.properties, (unit.source, unit.target)
    return Origin(
        file,
        unit.place,
        unit.state,
        unit.codes,
        unit.number,
        tags_differ=_kinds_of_tags(unit.source) != _kinds_of_tags(unit.target),
        is_draft=unit.is_draft,
        key=unit.key,
        flags=tuple(properties.get(po.FLAGS, "").replace(",", " ").split()),
        plural_form=po.plural_form_of(unit),
        is_for_one_number=unit.is_for_one_number,
        other_source=properties.get(po.SINGULAR) or properties.get(po.PLURAL, ""),
        tagged=tuple(map(as_string, sides)) if max(map(len, sides)) > 1 else (),
    )


def _kinds_of_tags(text: TaggedText) -> list[tuple[str, ...]]:
    if len(text) == 1 and isinstance(text[0], str):
        return []
    return sorted(map(kind_of_tag, tags_in(text)))


def kind_of_tag(tag: InlineTag) -> tuple[str, ...]:
    """Describe a tag without its id and attributes, which a translation may change."""
    return tag.role, *_ELEMENT_NAME.findall(tag.code)


def _words_among_tags(text: TaggedText) -> str:
    """Return a segment's words, which remember where they stood among its tags."""
    edits, start = [], 0
    for part, reading in zip(text, readings(text), strict=True):
        end = start + len(str(part))
        if reading != part:
            edits.append((start, end, reading))
        start = end
    return edited(as_string(text), edits)


def warning_of_variants(source: ParallelSource, seen: dict[str, dict[str, str]]) -> Iterator[Row]:
    """Yield the rows, and warn where variants such as pt-BR and pt-PT are read as one language.

    `seen` holds each language's variants so far, with a file of each.
    """
    checked = set()
    for row in source.rows:
        if isinstance(row, Segment) and (codes := row.origin.codes) not in checked:
            checked.add(codes)
            for lang, code in zip(source.langs, codes, strict=True):
                known = seen.setdefault(lang, {lang: option("langs")})
                rivals = [other for other in known if code and are_rival_variants(code, other)]
                if rivals and code not in known and source.langs != UNNAMED:
                    log.warning(
                        "%s has %s where %s has %s; both are read as %s",
                        *(row.origin.file, code, known[rivals[0]], rivals[0], lang),
                    )
                known.setdefault(code or lang, row.origin.file)
        yield row
