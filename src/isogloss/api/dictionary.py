"""A model's whole dictionary, or that of a user's terms."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from xopen import xopen

from isogloss.core.atomic import replacing
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath, check_options
from isogloss.corpus.term_list import read_terms
from isogloss.space.space import Space, opened
from isogloss.terms.dictionary_files import WRITERS, Layout
from isogloss.terms.listing import listed_entries
from isogloss.terms.settings import DictionarySettings, TableSettings
from isogloss.terms.translation import Entries, Translation
from isogloss.text.files import InputFile, plain_name
from isogloss.text.settings import FileSettings

Terms = StrPath | Iterable[str]


def dictionary(
    model: Space | StrPath,
    *,
    source: str | None = None,
    target: str | None = None,
    terms: Terms | None = None,
    output: StrPath | None = None,
    **options: Any,
) -> dict[str, list[Translation]]:
    """Each term's translations, best first; also written to `output`, if that names a file.

    `terms` is a file or an iterable. `options` are the flags of `isogloss dictionary`.
    """
    entries, layout = listing(model, source, target, terms, options)
    found = dict(entries)
    if output is not None:
        write_listing(found.items(), layout, output, options.get("format"))
    return found


def listing(
    model: Space | StrPath,
    source: str | None,
    target: str | None,
    terms: Terms | None,
    options: dict[str, Any],
) -> tuple[Entries, Layout]:
    check_options(options, "dictionary", [DictionarySettings, TableSettings, FileSettings])
    settings, table = DictionarySettings.pick(options), TableSettings.pick(options)
    space = opened(model).guessing(settings.guess)
    langs = space.direction(source, target)
    if langs[0] == langs[1]:
        raise IsoglossError(f"a dictionary needs two languages, not {langs[0]} twice")
    if isinstance(terms, str | os.PathLike):
        terms = read_terms(InputFile(terms, FileSettings.pick(options).encoding), langs[0])
    asked = None if terms is None else list(dict.fromkeys(str(term).strip() for term in terms))
    entries = listed_entries(space.lexicon(*langs), asked, settings)
    return entries, Layout(langs, table.counts, settings.examples)


def write_listing(
    entries: Entries, layout: Layout, output: StrPath | TextIO, table_format: str | None
) -> None:
    if not isinstance(output, str | os.PathLike):
        WRITERS[table_format or "tsv"](entries, layout, output)
        return
    ending = plain_name(output).suffix.lower().removeprefix(".")
    if not table_format and ending in ("xls", "xlsx", "ods"):
        raise IsoglossError(f"cannot write {output}: for a spreadsheet, name the file .csv")
    write = WRITERS.get(table_format or ending, WRITERS["tsv"])
    with replacing(Path(output)) as draft, xopen(draft, "wt", encoding="utf-8", newline="") as file:
        write(entries, layout, file)
