"""Writes sentence pairs as a memory, a table, or beads."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby
from operator import attrgetter
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.version import __version__
from isogloss.formats.files import plain_name
from isogloss.formats.output import Output, checked_format, writing
from isogloss.formats.spreadsheets import Number, TableValue
from isogloss.formats.workbooks import TABLES, Sheet, write_table
from isogloss.formats.xml_output import add, language_tag, write_xml
from isogloss.pairing.results import SentencePair

MEMORIES = "tmx", "xliff", "xlf"


def by_document(rows: Sequence[SentencePair]) -> dict[tuple[str, str], list[SentencePair]]:
    return {names: list(own) for names, own in groupby(rows, attrgetter("documents"))}


def write_pairs(rows: Sequence[SentencePair], langs: tuple[str, str], output: Output) -> None:
    """A sheet keeps the unpaired sentences in their places, for a reviewer to pair."""
    form = checked_format(output, (*MEMORIES, *TABLES))
    pairs = [row for row in rows if row.is_paired]
    if form in MEMORIES:
        if not pairs:
            raise IsoglossError(f"no sentence is paired, so {output} was not written")
        write_xml((_tmx if form == "tmx" else _xliff)(pairs, langs), output)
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


def _tmx(pairs: Sequence[SentencePair], langs: tuple[str, str]) -> Element:
    root = Element("tmx", version="1.4")
    tool = {"creationtool": "isogloss", "creationtoolversion": __version__, "o_tmf": "isogloss"}
    kind = {"segtype": "sentence", "datatype": "plaintext", "adminlang": "en"}
    add(root, "header", srclang=language_tag(langs[0]), **tool, **kind)
    body = add(root, "body")
    for number, pair in enumerate(pairs, 1):
        unit = add(body, "tu", tuid=str(number))
        add(unit, "prop", f"{pair.confidence:.4f}", type="x-confidence")
        for side, text in enumerate((pair.first, pair.second)):
            variant = add(unit, "tuv", lang=langs[side])
            add(variant, "prop", pair.documents[side], type="x-document")
            add(variant, "prop", pair.places[side], type="x-place")
            add(variant, "seg", text)
    return root


def _xliff(pairs: Sequence[SentencePair], langs: tuple[str, str]) -> Element:
    root = Element("xliff", version="1.2", xmlns="urn:oasis:names:tc:xliff:document:1.2")
    (source, target), ids = map(language_tag, langs), map(str, count(1))
    for (name, other_name), own in by_document(pairs).items():
        languages = {"source_language": source, "target_language": target}
        body = add(add(root, "file", original=name, datatype="plaintext", **languages), "body")
        for pair in own:
            unit = add(body, "trans-unit", id=next(ids))
            add(unit, "source", pair.first)
            state = "needs-review-translation" if pair.is_doubtful else "translated"
            add(unit, "target", pair.second, state=state)
            group = add(unit, "context-group", purpose="information")
            add(group, "context", f"{pair.confidence:.4f}", context_type="x-confidence")
            add(group, "context", pair.places[0], context_type="x-source-place")
            add(group, "context", other_name, context_type="x-target-document")
            add(group, "context", pair.places[1], context_type="x-target-place")
    return root


def write_beads(rows: Sequence[SentencePair], folder: Path) -> None:
    documents = by_document(rows)
    stems = {name: PurePosixPath(name).with_name(plain_name(name).stem) for name, _ in documents}
    uses = Counter(stems.values())
    for (name, _), own in documents.items():
        path = folder / f"{stems[name] if uses[stems[name]] == 1 else name}.beads"
        with os_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as file:
            file.writelines("{}:{}\n".format(*map(list, row.numbers)) for row in own)
