"""Writes sentence pairs as a memory, a table, or beads."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby
from operator import attrgetter
from pathlib import Path, PurePosixPath

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.formats.files import plain_name
from isogloss.formats.memories import memory_format
from isogloss.formats.output import Output, checked_format, writing
from isogloss.formats.table_output import TABLES, Number, Sheet, TableValue, write_table
from isogloss.formats.units import SIDES, UNTRANSLATED, UNTRANSLATED_STATES, Losses, Unit
from isogloss.pairing.results import SentencePair
from isogloss.review.rows import DOUBTFUL_PAIR, Doubt, ReviewRow

MEMORIES = "tmx", "xliff", "xlf"


def _by_document(rows: Sequence[SentencePair]) -> dict[tuple[str, str], list[SentencePair]]:
    return {names: list(pairs) for names, pairs in groupby(rows, attrgetter("documents"))}


def write_pairs(rows: Sequence[SentencePair], langs: tuple[str, str], output: Output) -> None:
    """Write a memory or a table. A workbook has the unpaired sentences too, for a reviewer."""
    form = checked_format(output, (*MEMORIES, *TABLES))
    rows = [row for row in rows if not row.is_untranslated]
    pairs = [row for row in rows if row.is_paired]
    if form in MEMORIES:
        if not pairs:
            raise IsoglossError(f"no sentence is paired, so {output} was not written")
        units = [_as_unit(str(number), pair, form) for number, pair in enumerate(pairs, 1)]
        memory_format(f".{form}").write_units(units, langs, output, Losses())
    else:
        write_rows(rows if form == "xlsx" else pairs, langs, output)


def write_rows(rows: Sequence[SentencePair], langs: tuple[str, str], output: Output) -> None:
    facts = [f"{fact} in {lang}" for fact in ("document", "place") for lang in langs]
    cells: list[list[TableValue]] = [
        [row.first, row.second, Number(row.confidence, ".4f"), *row.documents, *row.places]
        for row in rows
    ]
    marked = {number for number, row in enumerate(rows) if row.is_doubtful or not row.is_paired}
    write_table(Sheet([*langs, "confidence", *facts], cells, marked), "Pairs", langs, output)


def _as_unit(name: str, pair: SentencePair, form: str) -> Unit:
    properties = {"confidence": f"{pair.confidence:.4f}"}
    for side, document, place in zip(SIDES, pair.documents, pair.places, strict=True):
        properties |= {f"{side}-document": document, f"{side}-place": place}
    # TMX has no states, and its doubtful pairs are read like the others.
    is_draft = pair.is_doubtful and form != "tmx"
    source, target = pair.tagged or ([pair.first], [pair.second])
    return Unit(source, target, name, is_draft=is_draft, properties=properties)


def review_rows(rows: Sequence[SentencePair]) -> list[ReviewRow]:
    """Give each row its unit, as a memory would have it, and the doubt about its pairing."""
    numbers, reviewed = map(str, count(1)), []
    for row in rows:
        unit = _as_unit(next(numbers) if row.is_translation else "", row, "xliff")
        doubts = []
        if row.is_untranslated:
            unit.state, unit.is_draft = UNTRANSLATED_STATES[0], True
            doubts.append(Doubt(UNTRANSLATED))
        elif row.is_doubtful:
            doubts.append(Doubt(DOUBTFUL_PAIR, message=f"(paired at {row.confidence:.2f})"))
        elif not row.is_paired:
            doubts.append(Doubt("unpaired"))
        reviewed.append(ReviewRow(unit, " and ".join(row.documents), doubts))
    return reviewed


def describe_unmatched(unmatched: Sequence[Sequence[str]], langs: tuple[str, str]) -> list[str]:
    return [
        f"Documents in {lang} with no partner: {', '.join(names)}."
        for lang, names in zip(langs, unmatched, strict=True)
        if names
    ]


def write_beads(rows: Sequence[SentencePair], folder: Path) -> None:
    """Write a file for each document, with the numbers of the sentences that belong together."""
    documents = _by_document(rows)
    stems = {name: PurePosixPath(name).with_name(plain_name(name).stem) for name, _ in documents}
    uses = Counter(stems.values())
    for (name, _), beads in documents.items():
        path = folder / f"{stems[name] if uses[stems[name]] == 1 else name}.beads"
        with os_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as file:
            file.writelines("{}:{}\n".format(*map(list, row.numbers)) for row in beads)
