"""Puts a delivery and its findings on the review page."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from isogloss.checking.delivery import Delivery, Segment, SegmentFault
from isogloss.checking.findings import describe
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import OutputPath
from isogloss.formats import memory_tables
from isogloss.formats.conversion import more_exact
from isogloss.formats.files import InputFile
from isogloss.formats.memories import MEMORY_FORMATS, memory_format
from isogloss.formats.units import NOT_FOR_TRANSLATION, OTHER_LANGUAGES, Losses, Unit, as_string
from isogloss.formats.xliff import DOCUMENT
from isogloss.pairing.pair_files import describe_unmatched, review_rows
from isogloss.review.page import write_review
from isogloss.review.rows import DOUBTFUL_PAIR, Doubt, ReviewRow
from isogloss.text.offsets import as_given

_ONLY_SEGMENTS = "anything besides the segments in a pipe or a text file"


def write_page(delivery: Delivery, faults: Sequence[SegmentFault], output: OutputPath) -> None:
    """Write the page, with every segment and all that its file says of it."""
    losses = Losses()
    if pairs := [segment.pair for segment in delivery.segments if segment.pair]:
        rows, row_numbers = review_rows(pairs), list(range(len(pairs)))
    else:
        rows, row_numbers = _memory_rows(delivery, losses)
    doubts = defaultdict(list)
    for found in faults:
        doubts[row_numbers[found.segment]].append(_as_doubt(found, delivery))
    for number, found_here in doubts.items():
        # A finding already says that a row is unpaired or untranslated.
        kept = [doubt for doubt in rows[number].doubts if doubt.problem == DOUBTFUL_PAIR]
        rows[number] = rows[number]._replace(doubts=found_here + kept)
        # A document has no states to keep, and a pair with a fault must not be saved as approved.
        rows[number].unit.is_draft |= bool(pairs)
    remarks = [f"{text[0].upper()}{text[1:]}." for text in delivery.unchecked]
    remarks += describe_unmatched(delivery.unmatched, delivery.langs)
    write_review(rows, _codes(delivery), output, remarks=remarks, losses=None if pairs else losses)


def _as_doubt(found: SegmentFault, delivery: Delivery) -> Doubt:
    finding = describe(found, delivery)
    spans = finding.source_offsets, finding.target_offsets
    texts = finding.source, finding.target
    return Doubt(finding.problem, finding.confidence, finding.message, spans, texts)


def _codes(delivery: Delivery) -> tuple[str, str]:
    """Name the languages as the memory does, unless the user was more exact."""
    origins = (segment.origin for segment in delivery.segments if segment.origin and segment.target)
    codes = next((origin.codes for origin in origins), (None, None))
    source, target = map(more_exact, codes, delivery.langs)
    return source, target


def _memory_rows(delivery: Delivery, losses: Losses) -> tuple[list[ReviewRow], list[int]]:
    """Return a row for each unit of each file, and the number of each segment's row."""
    rows: list[ReviewRow] = []
    row_numbers: list[int] = []
    has_several = delivery.segments[0].file != delivery.segments[-1].file
    for name, segments in groupby(delivery.segments, lambda segment: segment.file):
        checked = list(map(_as_unit, segments))
        units = _read_again(name, delivery, losses)
        if not (places := _find_among(checked, units)):
            units, places = checked, list(range(len(checked)))
            losses[_ONLY_SEGMENTS] += bool(delivery.files)
        row_numbers += [len(rows) + place for place in places]
        for unit in units:
            document = unit.properties.get(DOCUMENT, name)
            named = {DOCUMENT: document} if has_several else {}
            rows.append(ReviewRow(replace(unit, properties=unit.properties | named), document))
    return rows, row_numbers


def _as_unit(segment: Segment) -> Unit:
    if segment.origin and segment.origin.content:
        return _source_first(segment.origin.content)
    source, target = (str(as_given(side)) for side in segment.sides)
    return Unit([source], [target], place=segment.id)


def _source_first(unit: Unit) -> Unit:
    return unit.turned_round() if unit.is_reversed else unit


def _read_again(name: str, delivery: Delivery, losses: Losses) -> list[Unit]:
    """Read all the units of a file, since checking skips some, and a table's other columns."""
    # A segment names its file from the folder that holds them all.
    by_path = {Path(file.name).absolute().as_posix(): file for file in delivery.files}
    paths = sorted((path for path in by_path if path.endswith(f"/{name}")), key=len)
    file = by_path[paths[0]] if paths else None
    units = _read_units(file, delivery, losses) if file and file.size is not None else []
    left_out = OTHER_LANGUAGES, NOT_FOR_TRANSLATION
    losses.update(f"units {unit.skip_reason}" for unit in units if unit.skip_reason in left_out)
    return [_source_first(unit) for unit in units if unit.skip_reason not in left_out]


def _read_units(file: InputFile, delivery: Delivery, losses: Losses) -> list[Unit]:
    langs = delivery.langs
    if file.ending in MEMORY_FORMATS:
        return list(memory_format(file.ending).read_units(file, langs, losses))
    try:
        return list(memory_tables.read_units(file, langs, delivery.reading.columns, losses))
    except IsoglossError:
        # It may be one of two files that match line by line.
        return []


def _find_among(wanted: Sequence[Unit], units: Sequence[Unit]) -> list[int]:
    """Return the place of each wanted unit among the others, or nothing if any is missing."""
    places = defaultdict[tuple[str, ...], deque[int]](deque)
    for place, unit in enumerate(units):
        places[_texts_of(unit)].append(place)
    found = [same.popleft() for unit in wanted if (same := places[_texts_of(unit)])]
    return found if len(found) == len(wanted) else []


def _texts_of(unit: Unit) -> tuple[str, ...]:
    return tuple(as_string(text).strip() for text in (unit.source, unit.target))
