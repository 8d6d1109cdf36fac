"""A glossary of a memory's terms."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, Unpack

from isogloss.api.options import GlossaryOptions
from isogloss.api.public import public
from isogloss.core.display import html_table
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, checked_format
from isogloss.lexicon.settings import GlossaryFileSettings, GlossarySettings
from isogloss.space.space import Space
from isogloss.store.guard import guarding
from isogloss.terminology.extraction import extract
from isogloss.terminology.glossaries.entries import GlossaryEntry
from isogloss.terminology.glossaries.files import (
    FORMATS,
    GlossaryFile,
    read_glossary,
    write_glossary,
)
from isogloss.terminology.glossaries.review import is_extracted, is_untouched, renewed
from isogloss.terminology.glossaries.tables import as_sheet
from isogloss.terminology.linked_texts import linked_text_of
from isogloss.text.languages import language_pair, matching_codes


class Glossary(list[GlossaryEntry]):
    """The entries, best first."""

    def __init__(self, entries: Iterable[GlossaryEntry], langs: Langs) -> None:
        super().__init__(entries)
        self.langs = language_pair(langs)
        self.names: list[GlossaryEntry] = []
        """Names that the memory leaves untranslated."""
        self._file = GlossaryFile([])

    @classmethod
    def _of(cls, file: GlossaryFile, langs: Langs) -> Self:
        made = cls(file.entries, langs)
        made.names, made._file = list(file.names), file
        return made

    @classmethod
    @public()
    def load(cls, path: StrPath, *, langs: Langs, encoding: str | None = None) -> Self:
        """From XLSX, CSV, TSV or TBX."""
        return cls._of(read_glossary(InputFile(path, encoding), language_pair(langs)), langs)

    @public()
    def save(self, output: Output, *, format: str | None = None) -> None:
        """To an open file, or to a path whose ending tells the format."""
        form = _format_of(output, format)
        form = self._file.format or form if form == "tbx" and not format else form
        write_glossary(
            self._file._replace(entries=self, names=self.names, format=form), self.langs, output
        )

    def rows(self) -> list[dict[str, Any]]:
        """A row for each entry, as `pandas.DataFrame` takes them."""
        sheet = as_sheet(self, self.langs)
        rows = (dict(zip(sheet.header, row, strict=True)) for row in sheet.rows)
        return [row | {"confidence": own.confidence} for row, own in zip(rows, self, strict=True)]

    def _repr_html_(self) -> str:
        return html_table(self.rows(), len(self))


def _format_of(output: Output, named: str | None) -> str:
    if not GlossarySettings(format=named).format:
        return checked_format(output, FORMATS)
    if named == "xlsx" and checked_format(output, FORMATS) != named:
        raise IsoglossError("a workbook needs an output file whose name ends with .xlsx")
    return str(named)


@public(GlossarySettings, CorpusSettings, RunSettings)
def glossary(
    model: Space | CorpusLike,
    *,
    langs: Langs | None = None,
    source: str | None = None,
    target: str | None = None,
    output: Output | None = None,
    names: StrPath | None = None,
    reviewed: StrPath | None = None,
    pair: bool = False,
    progress: Listener | None = None,
    **options: Unpack[GlossaryOptions],
) -> Glossary:
    """The terms of a model, or of a corpus or two documents with their `langs`.

    What a person changed in the glossary `reviewed`, by default an earlier `output`, is kept.
    `names` is a file for the names that are left untranslated.
    """
    settings = GlossarySettings.pick(options)
    for path, form in ((output, settings.format), (names, None)):
        if path is not None:
            _format_of(path, form)
    text = linked_text_of(model, langs, (source, target), options, progress, pair=pair)
    pair_of_langs = text.source.pipeline.lang, text.target.pipeline.lang
    earlier = _earlier(reviewed, output, pair_of_langs, settings)
    found = extract(text, settings, progress)
    terms, untranslated = (
        [own.entry for own in found if own.is_name == kind][: settings.size]
        for kind in (False, True)
    )
    result = Glossary._of(renewed(earlier, terms, untranslated), pair_of_langs)
    kept = sum(not is_untouched(own) for own in result)
    summary = f"{len(result):,} entries" + f", {kept:,} of them as reviewed" * bool(kept)
    log.info("%s; names left untranslated: %s", summary, f"{len(result.names):,}")
    if output is not None:
        result.save(output, format=settings.format)
    if names is not None:
        Glossary(result.names, pair_of_langs).save(names)
    return result


def given_glossary(
    path: StrPath, langs: tuple[str, str], settings: GlossaryFileSettings
) -> GlossaryFile:
    """`--encoding` is that of the corpus."""
    try:
        return read_glossary(InputFile(path, settings.glossary_encoding), langs)
    except IsoglossError as error:
        raise IsoglossError(
            error.message.replace(option("encoding", ...), option("glossary_encoding", ...))
        ) from error


GlossaryLike = Glossary | StrPath


def given_entries(
    glossary: GlossaryLike, langs: tuple[str, str], encoding: str | None = None
) -> list[GlossaryEntry]:
    """Return the entries to check against."""
    if not isinstance(glossary, Glossary):
        settings = GlossaryFileSettings(glossary_encoding=encoding)
        glossary = Glossary._of(given_glossary(glossary, langs, settings), langs)
    entries = [entry for entry in (*glossary, *glossary.names) if entry.sources and entry.targets]
    if not entries:
        raise IsoglossError("the glossary holds no term with a translation")
    if matching_codes(langs, glossary.langs) != langs:
        entries = [replace(e, sources=e.targets, targets=e.sources) for e in entries]
    return [entry for entry in entries if not entry.is_rejected]


def _earlier(
    reviewed: StrPath | None,
    output: Output | None,
    langs: tuple[str, str],
    settings: GlossarySettings,
) -> list[GlossaryFile]:
    old = Path(output) if isinstance(output, str | os.PathLike) and Path(output).is_file() else None
    files = []
    if reviewed is not None and not (old and Path(reviewed).resolve() == old.resolve()):
        files.append(given_glossary(reviewed, langs, settings))
        settings = GlossarySettings()
    if old and old.stat().st_size:
        with guarding((), inherit=False):
            files.append(given_glossary(old, langs, settings))
        # Another program's file may hold languages and fields that would not be written back.
        if not is_extracted(files[-1].entries):
            cause = "{} is not a glossary that was extracted from {} to {}".format(old, *langs)
            raise IsoglossError(
                f"{cause}; choose another output, and give it as {option('reviewed')}"
            )
    return files
