"""A model's whole dictionary, or that of a user's terms."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from isogloss.api.options import DictionaryOptions
from isogloss.api.public import public
from isogloss.core.display import html_table
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.corpus.term_list import read_terms
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output
from isogloss.lexicon.listing import listed_entries
from isogloss.lexicon.settings import DictionarySettings
from isogloss.lexicon.translation import Entries, Translation
from isogloss.space.space import Space, opened
from isogloss.store.atomic import writable_file
from isogloss.terminology.dictionary_files import Layout, write_dictionary
from isogloss.text.languages import UNNAMED


class Dictionary(dict[str, list[Translation]]):
    """Each term's translations, best first."""

    def __init__(self, entries: Entries = (), langs: tuple[str, str] = UNNAMED) -> None:
        super().__init__(entries)
        self.langs = langs

    def rows(self) -> list[dict[str, Any]]:
        """A row for each translation, as `pandas.DataFrame` takes them."""
        return [{"term": term, **vars(own)} for term, found in self.items() for own in found]

    @public()
    def save(
        self,
        output: Output,
        *,
        format: str | None = None,
        counts: bool = False,
        examples: bool = False,
    ) -> None:
        """Write TSV, CSV or TBX to an open file, or to a path whose ending tells which."""
        write_dictionary(self.items(), Layout(self.langs, counts, examples), output, format)

    def _repr_html_(self) -> str:
        return html_table(rows := self.rows(), len(rows))


@public(DictionarySettings)
def dictionary(
    model: Space | StrPath,
    *,
    source: str | None = None,
    target: str | None = None,
    terms: StrPath | Iterable[str] | None = None,
    output: Output | None = None,
    **options: Unpack[DictionaryOptions],
) -> Dictionary:
    """The translations of `terms`, a file or an iterable, or else of all the model's terms.

    They are also written to `output`, if that is a path or an open file.
    """
    settings = DictionarySettings.pick(options)
    if isinstance(output, str | os.PathLike):
        writable_file(output)
    space = opened(model).guessing(settings.guess)
    langs = space.direction(source, target)
    if langs[0] == langs[1]:
        raise IsoglossError(f"a dictionary needs two languages, not {langs[0]} twice")
    if isinstance(terms, str | os.PathLike):
        terms = read_terms(InputFile(terms, settings.encoding), langs[0])
    asked = None if terms is None else list(dict.fromkeys(str(term).strip() for term in terms))
    entries = list(listed_entries(space.lexicon(*langs), asked, settings))
    if output is not None:
        write_dictionary(
            entries, Layout(langs, settings.counts, settings.examples), output, settings.format
        )
    return Dictionary(entries, langs)
