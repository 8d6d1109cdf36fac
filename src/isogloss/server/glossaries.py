"""The server's glossary, read once and turned to each direction of the model that it covers."""

import itertools
import os
from contextlib import suppress

from isogloss.api.glossary import Glossary
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed
from isogloss.formats.files import InputFile
from isogloss.terminology.glossaries.files import (
    GlossaryLike,
    open_given,
    overruling_entries,
    read_glossary,
)

Direction = tuple[str, str]


def read_glossaries(
    given: GlossaryLike, languages: tuple[str, ...], encoding: str | None
) -> dict[Direction, Glossary]:
    """Read a glossary for each pair of `languages` that it has."""
    pairs = list(itertools.combinations(languages, 2))
    if len(pairs) == 1:
        return _in_both_directions(given, pairs[0], encoding)
    glossaries: dict[Direction, Glossary] = {}
    if _names_languages(given, encoding):
        for langs in pairs:
            with suppress(IsoglossError):
                glossaries |= _in_both_directions(given, langs, encoding)
    if not glossaries:
        # If the file cannot be read at all, this names the cause.
        open_given(given, pairs[0], encoding)
        raise IsoglossError(f"the glossary must name two of the languages {listed(languages)}")
    return glossaries


def _names_languages(given: GlossaryLike, encoding: str | None) -> bool:
    """Tell whether a glossary says which its languages are. Two bare columns fit any pair."""
    if not isinstance(given, str | os.PathLike):
        return isinstance(given, Glossary)
    file = InputFile(given, encoding, encoding_option="glossary_encoding")
    with suppress(IsoglossError):
        return bool(read_glossary(file, None))
    return False


def _in_both_directions(
    given: GlossaryLike, langs: Direction, encoding: str | None
) -> dict[Direction, Glossary]:
    try:
        forward = _read(given, langs, encoding)
    except IsoglossError:
        # A column such as `forbidden` can be read only in the table's own direction.
        forward = _read(given, (langs[1], langs[0]), encoding)
    backward = _read(forward, (forward.langs[1], forward.langs[0]))
    both = map(_overruling, (forward, backward))
    return {glossary.langs: glossary for glossary in both if glossary or glossary.names}


def _overruling(whole: Glossary) -> Glossary:
    glossary = Glossary(overruling_entries(whole), whole.langs)
    glossary.names = list(overruling_entries(whole.names))
    return glossary


def _read(given: GlossaryLike, langs: Direction, encoding: str | None = None) -> Glossary:
    file = open_given(given, langs, encoding)
    glossary = Glossary(file.terms.entries, langs)
    glossary.names = file.names.entries
    return glossary
