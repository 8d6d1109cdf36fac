"""Puts a delivery and its findings on the review page."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.findings import describe
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import OutputPath
from isogloss.formats import memory_tables
from isogloss.formats.conversion import more_exact
from isogloss.formats.files import InputFile
from isogloss.formats.memories import MEMORY_FORMATS, memory_format
from isogloss.formats.units import Losses, Unit, as_string
from isogloss.formats.xliff import DOCUMENT
from isogloss.pairing.pair_files import describe_unmatched, review_rows
from isogloss.review.page import write_review
from isogloss.review.rows import DOUBTFUL_PAIR, Doubt, ReviewRow
from isogloss.text.offsets import as_given


def write_page(delivery: Delivery, faults: Sequence[SegmentFault], output: OutputPath) -> None:
    """Write the page, with every segment and all that its file says of it."""
    pairs = [segment.pair for segment in delivery.segments if segment.pair]
    losses = Losses()
    rows = review_rows(pairs) if pairs else list(_memory_rows(delivery, losses))
    doubts = defaultdict(list)
    for found in faults:
        doubts[found.segment].append(_as_doubt(found, delivery))
    for number, found_here in doubts.items():
        # A finding already says that a row is unpaired or untranslated.
        kept = [doubt for doubt in rows[number].doubts if doubt.problem == DOUBTFUL_PAIR]
        rows[number] = rows[number]._replace(doubts=found_here + kept)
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


def _memory_rows(delivery: Delivery, losses: Losses) -> Iterator[ReviewRow]:
    """Yield a row for each segment, and count in `losses` what the files hold besides."""
    unshown = defaultdict[tuple[str, ...], deque[Unit]](deque)
    for file in delivery.files:
        for unit in _read_again(file, delivery, losses):
            unshown[_texts_of(unit)].append(unit)
    has_several = len({segment.file for segment in delivery.segments}) > 1
    for segment in delivery.segments:
        source, target = (str(as_given(side)) for side in segment.sides)
        unit, origin = Unit([source], [target], place=segment.id), segment.origin
        content = origin and origin.content
        if same := unshown[_texts_of(content or unit)]:
            unit = same.popleft()
        if origin and content:
            unit = content.turned_round() if origin.is_reversed else content
        if has_several:
            unit = replace(unit, properties={DOCUMENT: segment.file} | unit.properties)
        yield ReviewRow(unit, unit.properties.get(DOCUMENT, segment.file))
    losses["units that were not checked"] += sum(map(len, unshown.values()))


def _texts_of(unit: Unit) -> tuple[str, ...]:
    return tuple(as_string(text).strip() for text in (unit.source, unit.target))


def _read_again(file: InputFile, delivery: Delivery, losses: Losses) -> list[Unit]:
    """Read all of a file's units. Checking skips some, and the other columns of a table."""
    try:
        if file.size is not None and file.ending in MEMORY_FORMATS:
            return list(memory_format(file.ending).read_units(file, delivery.langs, losses))
        if file.size is not None:
            columns = delivery.reading.columns
            return list(memory_tables.read_units(file, delivery.langs, columns, losses))
    except IsoglossError:
        pass
    losses["any other fields of pipes and text files"] += 1
    return []
