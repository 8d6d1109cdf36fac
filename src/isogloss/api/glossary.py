"""A glossary of a memory's terms."""

from collections.abc import Iterable
from typing import Any, Self, TextIO, Unpack

from isogloss.api.options import GlossaryOptions
from isogloss.api.public import public
from isogloss.core.display import html_table
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, RunSettings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.glossary_columns import sheet_of
from isogloss.formats.glossary_entries import GlossaryEntry
from isogloss.lexicon.settings import GlossarySettings
from isogloss.space.space import Space
from isogloss.terminology.glossaries.files import (
    GlossaryLike,
    LoadedGlossary,
    load_glossary,
    save_glossary,
)
from isogloss.terminology.glossaries.review import Destinations, extract_into, holding_outputs
from isogloss.terminology.linked_texts import opened_text
from isogloss.text.languages import language_pair


class Glossary(LoadedGlossary):
    """A list of entries: the reviewed ones, and then the others, best first."""

    def __init__(self, entries: Iterable[GlossaryEntry], langs: Langs) -> None:
        super().__init__(entries, language_pair(langs))

    @classmethod
    def _wrap(cls, loaded: LoadedGlossary) -> Self:
        wrapped = cls(loaded, loaded.langs)
        vars(wrapped).update(vars(loaded))
        return wrapped

    @classmethod
    @public()
    def load(cls, path: StrPath, *, langs: Langs, encoding: str | None = None) -> Self:
        """Read XLSX, CSV, TSV or TBX."""
        return cls._wrap(load_glossary(path, language_pair(langs), encoding))

    @public()
    def save(self, output: OutputPath | TextIO, *, format: str | None = None) -> None:
        """Write to an open file, or to a path whose ending tells the format.

        In the format that the glossary was read from, all else that its file held is kept.
        """
        save_glossary(self, output, format)

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each entry, as `pandas.DataFrame` takes them."""
        sheet = sheet_of(self, self.langs)
        return [
            dict(zip(sheet.header, row, strict=True), confidence=entry.confidence)
            for row, entry in zip(sheet.rows, self, strict=True)
        ]

    def _repr_html_(self) -> str:
        return html_table(self.rows(), len(self))


@public(GlossarySettings, CorpusSettings, RunSettings)
def glossary(
    model: Space | CorpusLike,
    *,
    langs: Langs | None = None,
    source: str | None = None,
    target: str | None = None,
    output: OutputPath | TextIO | None = None,
    names: OutputPath | None = None,
    reviewed: GlossaryLike | None = None,
    pair: bool = False,
    progress: Listener | None = None,
    **options: Unpack[GlossaryOptions],
) -> Glossary:
    """Extract the terms of a model, or of a corpus or two documents with their `langs`.

    An `output` that exists is changed in place, and what a person did to it is kept. So are the
    edits in `reviewed`: another file, or the entries themselves. `names` is a file for the names
    that are left untranslated.
    """
    settings, destinations = GlossarySettings.pick(options), Destinations(output, names, reviewed)
    with holding_outputs(destinations, settings.format):
        with opened_text(model, langs, (source, target), options, progress, pair=pair) as index:
            text = index()
        return Glossary._wrap(extract_into(text, destinations, settings, progress))
