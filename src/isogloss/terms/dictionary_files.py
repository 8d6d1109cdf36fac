"""Writes a dictionary as TSV, as CSV for a spreadsheet, or as TBX for translation tools."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from isogloss.terms.settings import EXAMPLES_PER_ENTRY
from isogloss.terms.translation import Entries, Translation

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_BREAKS_A_ROW = re.compile("[\t\n\r]")
# Spreadsheets run these as formulas, or turn them into numbers, dates and truth values.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠]|[\d\s.,:/%eE-]*\d[\d\s.,:/%-]*$|(true|false)$", re.I
)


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


def write_tsv(entries: Entries, layout: Layout, file: TextIO) -> None:
    for term, entry in _flat(entries):
        cells = [term, entry.word, f"{entry.score:.4f}"]
        cells += map(str, _counts(entry) * layout.counts)
        cells += _examples(entry) * layout.examples + ["guessed"] * entry.guessed
        file.write("\t".join(_BREAKS_A_ROW.sub(" ", cell) for cell in cells) + "\n")


def _as_text(cell: str) -> str:
    return "'" + cell if _NOT_TAKEN_AS_TEXT.match(cell) else cell


def write_csv(entries: Entries, layout: Layout, file: TextIO) -> None:
    # Without a byte-order mark, Excel reads the system's legacy encoding.
    file.write("\ufeff")
    table, langs = csv.writer(file), layout.langs
    shown = [f"example {n + 1} in {lang}" for n in range(EXAMPLES_PER_ENTRY) for lang in langs]
    counted = ["links", *(f"occurrences in {lang}" for lang in langs)]
    table.writerow([*langs, "confidence", *counted, "guessed", *shown * layout.examples])
    for term, entry in _flat(entries):
        table.writerow(
            [
                *map(_as_text, (term, entry.word)),
                f"{entry.score:.4f}",
                *_counts(entry),
                "yes" * entry.guessed,
                *map(_as_text, _examples(entry) * layout.examples),
            ]
        )


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = _NOT_XML.sub("\ufffd", text)


def _term_entry(number: int, term: str, entry: Translation, langs: tuple[str, str]) -> Element:
    concept = Element("termEntry", id=f"t{number}")
    facts = "confidence {:.4f}; {} links; {} and {} occurrences".format(
        entry.score, *_counts(entry)
    )
    _add(concept, "note", facts + "; guessed" * entry.guessed)
    for side, (lang, text) in enumerate(zip(langs, (term, entry.word), strict=True)):
        section = SubElement(concept, "langSet", {_XML_LANG: lang.replace("_", "-")})
        group = SubElement(section, "tig")
        _add(group, "term", text)
        for pair in entry.examples:
            _add(group, "descrip", pair[side], type="context")
    indent(concept)
    return concept


def write_tbx(entries: Entries, layout: Layout, file: TextIO) -> None:
    """TBX of 2008 (ISO 30042), with a concept for each translation, since senses may differ."""
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<martif type="TBX" xml:lang="{layout.langs[0].replace("_", "-")}">\n'
        "<martifHeader><fileDesc><sourceDesc><p>Induced by isogloss</p></sourceDesc></fileDesc>"
        "</martifHeader>\n<text><body>\n"
    )
    for number, (term, entry) in enumerate(_flat(entries), 1):
        file.write(tostring(_term_entry(number, term, entry, layout.langs), "unicode") + "\n")
    file.write("</body></text>\n</martif>\n")


WRITERS = {"tsv": write_tsv, "csv": write_csv, "tbx": write_tbx}
