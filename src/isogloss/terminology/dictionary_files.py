"""Writes a dictionary as TSV, as CSV for a spreadsheet, or as TBX for translation tools."""

from collections.abc import Iterator
from typing import NamedTuple, TextIO

from isogloss.core.errors import IsoglossError
from isogloss.formats.output import Output, ending_of, writing
from isogloss.formats.spreadsheets import Number, TableValue, write_csv, write_tsv
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY
from isogloss.lexicon.translation import Entries, Translation


class Layout(NamedTuple):
    langs: tuple[str, str]
    counts: bool
    examples: bool


def _counts(entry: Translation) -> list[int]:
    return [entry.links, entry.source_count, entry.target_count]


def _examples(entry: Translation) -> list[str]:
    sentences = [sentence for pair in entry.examples for sentence in pair]
    return sentences + [""] * (2 * EXAMPLES_PER_ENTRY - len(sentences))


def _flat(entries: Entries) -> Iterator[tuple[str, Translation]]:
    return ((term, entry) for term, translations in entries for entry in translations)


def _write_tsv(entries: Entries, layout: Layout, file: TextIO, output: Output) -> None:
    rows: Iterator[list[TableValue]] = (
        [
            *(term, entry.word, Number(entry.score, ".4f")),
            *_counts(entry) * layout.counts,
            *_examples(entry) * layout.examples,
            *["guessed"] * entry.guessed,
        ]
        for term, entry in _flat(entries)
    )
    write_tsv(file, rows, output)


def _write_csv(entries: Entries, layout: Layout, file: TextIO) -> None:
    langs = layout.langs
    shown = [f"example {n + 1} in {lang}" for n in range(EXAMPLES_PER_ENTRY) for lang in langs]
    counted = ["links", *(f"occurrences in {lang}" for lang in langs)]
    rows: Iterator[list[TableValue]] = (
        [
            *(term, entry.word, Number(entry.score, ".4f")),
            *_counts(entry),
            "yes" * entry.guessed,
            *_examples(entry) * layout.examples,
        ]
        for term, entry in _flat(entries)
    )
    write_csv(
        file, [*langs, "confidence", *counted, "guessed", *shown * layout.examples], rows, langs
    )


def _write_tbx(entries: Entries, langs: tuple[str, str], output: Output) -> None:
    """TBX of 2008 (ISO 30042), with a concept for each translation, since senses may differ."""
    from isogloss.formats.xml_output import add, write_xml
    from isogloss.terminology.glossaries.tbx import tbx_root

    root, body = tbx_root(langs[0])
    for number, (term, entry) in enumerate(_flat(entries), 1):
        concept = add(body, "termEntry", id=f"t{number}")
        facts = "confidence {:.4f}; {} links; {} and {} occurrences".format(
            entry.score, *_counts(entry)
        )
        add(concept, "note", facts + "; guessed" * entry.guessed)
        for side, (lang, text) in enumerate(zip(langs, (term, entry.word), strict=True)):
            group = add(add(concept, "langSet", lang=lang), "tig")
            add(group, "term", text)
            for pair in entry.examples:
                add(group, "descrip", pair[side], type="context")
    write_xml(root, output)


def write_dictionary(entries: Entries, layout: Layout, output: Output, form: str | None) -> None:
    """Without a `form`, as the output's name ends, or else as TSV."""
    form = form or ending_of(output)
    if form in ("xls", "xlsx", "ods"):
        raise IsoglossError(f"cannot write {output}: for a spreadsheet, name the file .csv")
    entries = [entry for entry in entries if entry[1]]
    if form == "tbx" and not entries:
        raise IsoglossError("no entry is left, and a TBX file needs one; nothing was written")
    if form == "tbx":
        _write_tbx(entries, layout.langs, output)
        return
    with writing(output) as file:
        if form == "csv":
            _write_csv(entries, layout, file)
        else:
            _write_tsv(entries, layout, file, output)
