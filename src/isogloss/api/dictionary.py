"""A model's whole dictionary, or that of a user's terms."""

import os
from collections.abc import Iterable
from typing import Any, TextIO, Unpack

from isogloss.api.options import DictionaryOptions
from isogloss.api.public import public
from isogloss.core.display import html_table
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import OutputPath, StrPath
from isogloss.corpus.term_list import read_terms
from isogloss.formats.tables import table_source
from isogloss.lexicon.listing import listed_entries
from isogloss.lexicon.settings import DictionarySettings
from isogloss.lexicon.translation import Entries, Translation
from isogloss.space.space import Space, as_space
from isogloss.terminology.dictionary_files import dictionary_format, write_dictionary
from isogloss.text.languages import UNNAMED


class Dictionary(dict[str, list[Translation]]):
    """Each term's translations, best first."""

    def __init__(self, entries: Entries = (), langs: tuple[str, str] = UNNAMED) -> None:
        super().__init__(entries)
        self.langs = langs

    def __missing__(self, term: str) -> list[Translation]:
        """Find the entry under which a form is grouped."""
        for found in self.values():
            if found and term in found[0].forms:
                return found
        raise KeyError(term)

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each translation, as `pandas.DataFrame` takes them."""
        return [{"term": term, **vars(answer)} for term, found in self.items() for answer in found]

    @public()
    def save(
        self,
        output: OutputPath | TextIO,
        *,
        format: str | None = None,
        counts: bool = False,
        examples: bool = False,
    ) -> None:
        """Write TSV, CSV, XLSX or TBX to an open file, or to a path whose ending tells which."""
        settings = DictionarySettings(format=format, counts=counts, examples=examples)
        write_dictionary(self.items(), self.langs, output, settings)

    def _repr_html_(self) -> str:
        return html_table(rows := self.rows(), len(rows))


@public(DictionarySettings)
def dictionary(
    model: Space | StrPath,
    *,
    source: str | None = None,
    target: str | None = None,
    terms: StrPath | Iterable[str] | None = None,
    output: OutputPath | TextIO | None = None,
    **options: Unpack[DictionaryOptions],
) -> Dictionary:
    """Translate `terms`, a file, a DataFrame or an iterable, or else all the model's terms.

    The translations are also written to `output`, if that is a path or an open file.
    """
    settings = DictionarySettings.pick(options)
    if output is not None:
        dictionary_format(output, settings.format)
    space = as_space(model).guessing(settings.guess)
    langs = space.direction(source, target)
    if langs[0] == langs[1]:
        raise IsoglossError(f"a dictionary needs two languages, not {langs[0]} twice")
    asked = None if terms is None else _distinct_terms(terms, langs[0], settings.encoding)
    entries = list(listed_entries(space.lexicon(*langs), asked, settings))
    if output is not None:
        write_dictionary(entries, langs, output, settings)
    return Dictionary(entries, langs)


def _distinct_terms(terms: StrPath | Iterable[str], lang: str, encoding: str | None) -> list[str]:
    if isinstance(terms, str | os.PathLike) or hasattr(terms, "columns"):
        terms = read_terms(table_source(terms, encoding), lang)
    return list(dict.fromkeys(str(term).strip() for term in terms))
