"""Writes a job's suggestions: as a block for a prompt, as a table of terms, or into a memory."""

import io
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import cast

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.formats import po, xliff
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_columns import sheet_of
from isogloss.formats.glossary_entries import (
    ADMITTED,
    APPROVED,
    DEPRECATED,
    RIVAL,
    GlossaryEntry,
    Term,
    is_untouched,
    with_extraction_id,
)
from isogloss.formats.memories import MEMORY_FORMATS
from isogloss.formats.output import Output, checked_format, writing
from isogloss.formats.table_output import TABLES, Sheet, write_table, write_workbook
from isogloss.formats.units import Losses, Unit
from isogloss.formats.xliff_matches import Proposal, add_matches
from isogloss.formats.xlsx.package import Package
from isogloss.store.guard import unguarded
from isogloss.terminology.glossaries.files import read_glossary
from isogloss.terminology.suggesting.job import JobFile, format_of
from isogloss.terminology.suggesting.prompt import (
    describe_match,
    describe_term,
    main_terms,
    prompt_block,
)
from isogloss.terminology.suggesting.results import MEMORY, SuggestedTerm, Suggestion
from isogloss.terminology.suggesting.statistics import MatchBand

_XLIFF = [ending[1:] for ending, name in MEMORY_FORMATS.items() if name == "xliff"]
_FORMATS = (*TABLES, *_XLIFF, "po", "jsonl", "txt", "md")
_TERMS_SHEET = "Glossary"
_USES = "uses in this job"
_COMMENT_PREFIX = "isogloss suggests: "
"""Tells our comments in a PO file from those of `clean`, so that the next run replaces them."""


def output_format(output: Output, job: Sequence[JobFile], langs: tuple[str, str]) -> str:
    """Tell the format by the output's name. Refuse one that would lose something."""
    if not isinstance(output, str | os.PathLike):
        return "txt"
    form, sources = checked_format(output, _FORMATS), [format_of(file.file) for file in job]
    if form == "po" and sources != ["po"]:
        raise IsoglossError(f"cannot write {output}: only one PO file can be copied to another")
    if form in _XLIFF and "xliff" in sources and len(job) > 1:
        raise IsoglossError(f"cannot write {output}: give each XLIFF file an output of its own")
    if form in TABLES and _holds_other_work(Path(output), langs):
        raise IsoglossError(
            f"{output} is a glossary, or a table that somebody has edited; choose another output"
        )
    return form


def _holds_other_work(path: Path, langs: tuple[str, str]) -> bool:
    """Tell whether a table has more than an earlier run wrote into it."""
    if not path.is_file():
        return False
    with unguarded():
        table = read_glossary(InputFile(path), langs)
        if table.format == "xlsx":
            # Whoever saved it may have added something anywhere, as on a row that we coloured.
            has_additions = Package.read(InputFile(path)).has_foreign_parts()
        else:
            has_additions = bool(table.unread())
    return has_additions or not all(
        is_untouched(entry) and _USES in entry.extra for entry in table.terms.entries
    )


def _is_new(entry: GlossaryEntry) -> bool:
    return all(term.status == DEPRECATED for term in entry.targets)


def write_suggestions(
    suggestions: Sequence[Suggestion],
    statistics: Sequence[MatchBand],
    job: Sequence[JobFile],
    langs: tuple[str, str],
    output: Output,
    form: str,
) -> None:
    if form == "xlsx":
        sheets = {
            _TERMS_SHEET: _sheet_of_terms(suggestions, langs),
            "Statistics": Sheet(MatchBand._fields, statistics),
        }
        write_workbook(cast(StrPath, output), sheets)
    elif form in TABLES:
        write_table(_sheet_of_terms(suggestions, langs), _TERMS_SHEET, langs, output)
    elif form in _XLIFF:
        _write_xliff(suggestions, job, langs, output)
    elif form == "po":
        _write_po(suggestions, job[0], output)
    else:
        with writing(output) as file:
            if form == "jsonl":
                file.writelines(f"{one.as_json()}\n" for one in suggestions)
            else:
                file.write(prompt_block(suggestions, langs))


def _sheet_of_terms(suggestions: Sequence[Suggestion], langs: tuple[str, str]) -> Sheet:
    """Lay the terms out as a glossary, the commonest in the job first. New ones are coloured."""
    uses: defaultdict[tuple[str, str], list[tuple[SuggestedTerm, str]]] = defaultdict(list)
    for suggestion in suggestions:
        for term in suggestion.terms:
            uses[term.term.casefold(), term.translation].append((term, suggestion.source))
    entries = [_entry_of(found) for found in sorted(uses.values(), key=len, reverse=True)]
    sheet = sheet_of(entries, langs)
    # An entry's further fields are text, which a spreadsheet would neither sort nor add up.
    rows = [
        [
            int(str(cell)) if name == _USES else cell
            for name, cell in zip(sheet.header, row, strict=True)
        ]
        for row in sheet.rows
    ]
    new = {row for row, entry in enumerate(entries) if _is_new(entry)}
    return sheet._replace(rows=rows, marked=new)


def _entry_of(uses: list[tuple[SuggestedTerm, str]]) -> GlossaryEntry:
    term, sentence = uses[0]
    forms = {use.text.casefold(): use.text for use, _ in uses}
    forms.pop(term.term.casefold(), None)
    further = RIVAL if term.status == MEMORY else ADMITTED
    targets = [
        *([Term(term.translation)] if term.translation else []),
        *(Term(text, further) for text in term.alternatives),
        *(Term(text, DEPRECATED) for text in term.forbidden),
    ]
    entry = GlossaryEntry(
        (Term(term.term, variants=tuple(forms.values())),),
        tuple(targets),
        term.confidence,
        example=(sentence, ""),
        status=APPROVED if term.status == APPROVED else "",
        note=term.note,
        extra={_USES: str(len(uses))},
    )
    return with_extraction_id(entry)


def _write_xliff(
    suggestions: Sequence[Suggestion],
    job: Sequence[JobFile],
    langs: tuple[str, str],
    output: Output,
) -> None:
    """Add the matches to an XLIFF source, or to one that is first made of the other sources."""
    if format_of(job[0].file) == "xliff":
        add_matches(job[0].file, _proposals(suggestions, job, attrgetter("number")), output)
        return
    # The file goes to other people, who need not see the folders above the job.
    folder = os.path.commonpath([Path(part.file.path).absolute().parent for part in job])
    units, numbers = [], {}
    for file, members, _ in job:
        name = Path(file.path).absolute().relative_to(folder).as_posix()
        for unit in (unit for unit in members if not unit.skip_reason):
            units.append(replace(unit, properties={xliff.DOCUMENT: name} | unit.properties))
            numbers[id(unit)] = len(units)
    proposals = _proposals(suggestions, job, lambda unit: numbers[id(unit)])
    xliff.write_units(units, langs, written := io.StringIO(), Losses())
    draft = InputFile(os.devnull)
    draft.excerpt = written.getvalue().encode()
    add_matches(draft, proposals, output)


def _proposals(
    suggestions: Sequence[Suggestion], job: Sequence[JobFile], number_of: Callable[[Unit], int]
) -> dict[int, list[Proposal]]:
    """Group what is to be added by the number that each unit has in the XLIFF file."""
    units = (segment.unit for file in job for segment in file.segments)
    proposals = defaultdict(list)
    for unit, suggestion in zip(units, suggestions, strict=True):
        matches = [(match.source, match.target, match.percent) for match in suggestion.matches]
        note = "\n".join(dict.fromkeys(map(describe_term, main_terms(suggestion))))
        proposals[number_of(unit)].append(Proposal(unit, matches, note))
    return proposals


def _write_po(suggestions: Sequence[Suggestion], source: JobFile, output: Output) -> None:
    """Copy a catalogue, with a comment for each entry's terms and its best match."""
    lines: defaultdict[int, list[str]] = defaultdict(list)
    for segment, suggestion in zip(source.segments, suggestions, strict=True):
        lines[segment.unit.number] += map(describe_term, main_terms(suggestion))
        lines[segment.unit.number] += map(describe_match, suggestion.matches[:1])

    def note(number: int) -> str:
        return _COMMENT_PREFIX + " | ".join(dict.fromkeys(lines[number])) if lines[number] else ""

    po.copy_units(source.file, lambda _: True, output, note, outdated=_COMMENT_PREFIX)
