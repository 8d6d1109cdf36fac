"""What `check` reports, and the files that it writes them to."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from isogloss.checking.catalogue import CHECKS
from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.formats.output import Output, checked_format, ending_of, writing
from isogloss.formats.table_output import TABLES, Number, Sheet, write_table
from isogloss.text.offsets import Span, as_given

_TERM_COLUMNS = "id", "file", "problem", "term", "expected", "found", "source", "target"
_BETWEEN_SPANS = " … "


@dataclass(frozen=True)
class Finding:
    """A place where a translation seems to be at fault."""

    id: str
    """The segment's id, or else its line. In documents, the number of the pair."""
    file: str
    problem: str
    term: str
    """The term, or the source's words at fault."""
    expected: str
    """The approved, the usual or the rival translation."""
    found: str
    """The forbidden or unusual translation, or the translation's words at fault."""
    source: str
    target: str
    confidence: float = 1.0
    """The chance that it is a fault."""
    text: str = ""
    """The words at fault as they are written: the translation's, or else the source's."""
    source_offsets: tuple[Span, ...] = ()
    """The start and end of each run of words at fault, in characters of `source`."""
    target_offsets: tuple[Span, ...] = ()
    place: str = ""
    """Where it is in a translated document, such as `paragraph 12` or `page 3`."""
    source_place: str = ""
    """The source document, and where it is there."""
    message: str = ""
    """The finding in a few words."""


class Findings(Results[Finding]):
    """The findings, in the order of the text."""

    def __init__(self, findings: Iterable[Finding], unchecked: Sequence[str]) -> None:
        super().__init__(findings)
        self.unchecked = list(unchecked)
        """What could not be checked, and why."""


def describe(found: SegmentFault, delivery: Delivery) -> Finding:
    """Quote a fault's words, and say where it is."""
    segment, fault = delivery.segments[found.segment], found.fault
    source, target = (str(as_given(side)) for side in segment.sides)
    offsets = [tuple((int(start), int(end)) for start, end in spans) for spans in fault[1:3]]
    in_source, in_target = map(_quote, (source, target), offsets)
    term = in_source if fault.term is None else fault.term
    instead = in_target if fault.found is None else fault.found
    advice = fault.expected and f"expected “{fault.expected}”"
    message = ", ".join(filter(None, (CHECKS[found.problem].wording, advice, fault.remark)))
    return Finding(
        *(segment.id, segment.file, found.problem, term, fault.expected, instead, source, target),
        confidence=float(f"{fault.chance:.4g}"),
        text=in_target or in_source,
        source_offsets=offsets[0],
        target_offsets=offsets[1],
        place=_place(found.segment, 1, delivery),
        source_place=_place(found.segment, 0, delivery),
        message=message,
    )


def _quote(text: str, spans: Sequence[Span]) -> str:
    return _BETWEEN_SPANS.join(text[start:end] for start, end in spans if start < end)


def _place(number: int, side: int, delivery: Delivery) -> str:
    """Say where a side is in its document or, if it is empty, where the text before it is."""
    if not (pair := delivery.segments[number].pair):
        return ""
    place, before = pair.places[side], pair
    while not before.numbers[side] and number - 1 in delivery.neighbours(number):
        number -= 1
        before = delivery.segments[number].pair or pair
        place = before.places[side]
    return place if side else ", ".join(filter(None, (pair.documents[0], place)))


def report_format(output: Output, *, as_json: bool) -> str:
    """Tell the format of the report, and refuse an output that cannot hold it."""
    if as_json and ending_of(output) in TABLES:
        raise IsoglossError(f"cannot write JSON to {output}: end its name with .jsonl")
    return checked_format(output, (*TABLES, "jsonl"), "jsonl" if as_json else None)


def write_findings(
    findings: Sequence[Finding], langs: tuple[str, str], output: Output, *, only_terms: bool
) -> None:
    """Write a table. That of terms alone has no confidences and places."""
    added = () if only_terms else ("confidence", "place")
    rows = [
        [*(getattr(finding, name) for name in _TERM_COLUMNS)]
        + ([Number(finding.confidence, ".2f"), finding.place] if added else [])
        for finding in findings
    ]
    write_table(Sheet([*_TERM_COLUMNS, *added], rows), "Findings", langs, output, has_header=None)


def write_json(findings: Sequence[Finding], output: Output) -> None:
    with writing(output) as file:
        for record in map(asdict, findings):
            record = {"file": record["file"], "segment": record.pop("id"), **record}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
