"""Writes a dictionary as TSV for programs, as CSV or XLSX, or as TBX for translation tools."""

from collections.abc import Iterator

from isogloss.formats.output import Output, checked_format, ending_of
from isogloss.formats.table_output import TABLES, Number, Sheet, TableValue, write_table
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY, DictionarySettings
from isogloss.lexicon.translation import Entries, Translation


def dictionary_format(output: Output, named: str | None) -> str:
    """Return the format that was named, or the output's, or else TSV. Refuse a bad output early."""
    is_text = ending_of(output) not in (*TABLES, "tbx", "xls", "ods")
    return checked_format(output, (*TABLES, "tbx"), named or ("tsv" if is_text else None))


def write_dictionary(
    entries: Entries, langs: tuple[str, str], output: Output, settings: DictionarySettings
) -> None:
    form = dictionary_format(output, settings.format)
    pairs = [(term, answer) for term, translations in entries for answer in translations]
    if form.startswith("tbx"):
        _write_tbx(pairs, langs, output, form)
        return
    has_forms = any(answer.forms for _, answer in pairs)
    if form == "tsv":
        sheet = Sheet([], [list(_tsv_cells(*pair, settings, has_forms)) for pair in pairs])
    else:
        sheet = _spreadsheet(pairs, langs, settings.examples, has_forms)
    write_table(sheet, "Dictionary", langs, output, form, has_header=False)


def _counts(answer: Translation) -> list[int]:
    return [answer.links, answer.source_count, answer.target_count]


def _example_cells(answer: Translation) -> list[str]:
    sentences = [sentence for pair in answer.examples for sentence in pair]
    return sentences + [""] * (2 * EXAMPLES_PER_ENTRY - len(sentences))


def _tsv_cells(
    term: str, answer: Translation, settings: DictionarySettings, has_forms: bool
) -> Iterator[TableValue]:
    yield from (term, answer.word, Number(answer.score, ".4f"))
    if settings.counts:
        yield from _counts(answer)
    if settings.examples:
        yield from _example_cells(answer)
    if settings.counts and has_forms:
        yield ", ".join(answer.forms)
    if answer.guessed:
        yield "guessed"


def _spreadsheet(
    pairs: list[tuple[str, Translation]],
    langs: tuple[str, str],
    has_examples: bool,
    has_forms: bool,
) -> Sheet:
    header = [
        *langs,
        "confidence",
        "links",
        *(f"occurrences in {lang}" for lang in langs),
        "guessed",
    ]
    if has_examples:
        header += [
            f"example {n + 1} in {lang}" for n in range(EXAMPLES_PER_ENTRY) for lang in langs
        ]
    if has_forms:
        header.append(f"forms in {langs[0]}")
    rows: list[list[TableValue]] = [
        [
            *(term, answer.word, Number(answer.score, ".4f")),
            *_counts(answer),
            "yes" if answer.guessed else "",
            *(_example_cells(answer) if has_examples else ()),
            *([", ".join(answer.forms)] if has_forms else ()),
        ]
        for term, answer in pairs
    ]
    return Sheet(header, rows)


def _write_tbx(
    pairs: list[tuple[str, Translation]], langs: tuple[str, str], output: Output, form: str
) -> None:
    """Write a concept for each translation, since their senses may differ."""
    # Imported here, so that printing a dictionary loads no XML library.
    from isogloss.formats.glossary_entries import GlossaryEntry, Term
    from isogloss.formats.tbx.file import TbxFile

    file = TbxFile.new(form, langs)
    for number, (term, answer) in enumerate(pairs, 1):
        note = "confidence {:.4f}; {} links; {} and {} occurrences".format(
            answer.score, *_counts(answer)
        )
        if answer.forms:
            note += f"; forms: {', '.join(answer.forms)}"
        contexts = {
            f"context in {lang}": "\n".join(
                " ".join(pair[side].split()) for pair in answer.examples
            )
            for side, lang in enumerate(langs)
        }
        entry = GlossaryEntry(
            (Term(term),),
            (Term(answer.word),),
            note=f"{note}; guessed" if answer.guessed else note,
            id=f"t{number}",
            extra=contexts,
        )
        file.terms.added.append(entry)
    file.write(output)
