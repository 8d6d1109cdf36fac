"""Monolingual text and a user's dictionary, as further sources beside parallel text."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import FileOrData, StrPath
from isogloss.corpus.pairs import BLANK, ParallelSource
from isogloss.corpus.record_pairs import strings
from isogloss.corpus.verses import RANGE
from isogloss.corpus.word_list import languages_in_name, read_word_list
from isogloss.formats.files import InputFile
from isogloss.formats.paths import absolute, split_label
from isogloss.formats.tables import table_source
from isogloss.methods.inputs import SeedDictionary
from isogloss.text.languages import checked_code, language_pair

Mono = Mapping[str, StrPath | Iterable[Any]] | Sequence[str]
"""By language, a path or an iterable of lines; or `LANG=FILE` arguments."""

# An entry counts as this many sentence pairs, which is the usual `min_count`.
_LEAST_ENTRY_REPEATS = 5


def monolingual_sources(
    mono: Mono, encoding: str | None, beside: Iterable[ParallelSource]
) -> list[ParallelSource]:
    """Open monolingual text. Each line is a pair with nothing on its second side.

    Codes ignore case, so a language is spelt as in the sources `beside` it, or as it was first.
    """
    spellings = {lang.lower(): lang for source in beside for lang in source.langs}
    return [
        _monolingual_source(spellings.setdefault(lang.lower(), lang), text, encoding)
        for lang, text in _by_language(mono)
    ]


def _monolingual_source(lang: str, text: Any, encoding: str | None) -> ParallelSource:
    files = [InputFile(text, encoding)] if isinstance(text, str | os.PathLike) else []
    if not (files or isinstance(text, Iterable)):
        raise IsoglossError(f"the {lang} text is neither a path nor lines: {text!r:.80}")
    lines = strings(files[0].lines() if files else text, checked_code(lang))
    rows = ((line, "") if line.strip() not in ("", RANGE) else BLANK for line in lines)
    if not (files and files[0].size):
        return ParallelSource((lang, lang), rows, files)
    reopen = partial(_monolingual_source, lang, absolute(files[0].path), encoding)
    return ParallelSource((lang, lang), rows, files, reopen)


def _by_language(mono: Mono) -> list[tuple[str, Any]]:
    if isinstance(mono, Mapping):
        return list(mono.items())
    labelled = list(map(split_label, [mono] if isinstance(mono, str) else map(str, mono)))
    for lang, path in labelled:
        if not lang:
            raise IsoglossError(f"{option('mono')} takes a language and a file, as in en={path}")
    return labelled


def read_dictionary(
    dictionary: FileOrData, langs: tuple[str, str], encoding: str | None
) -> SeedDictionary:
    """Read the word pairs of a file or of Python's data, in the order of `langs`."""
    source = table_source(_as_records_if_induced(dictionary), encoding)
    name = str(source) if isinstance(source, InputFile) else "the given dictionary"
    return SeedDictionary(name, read_word_list(source, langs))


def _as_records_if_induced(dictionary: Any) -> Any:
    """Turn a result of `isogloss.dictionary`, which knows its direction, into records."""
    if not (isinstance(dictionary, Mapping) and (langs := getattr(dictionary, "langs", None))):
        return dictionary
    return [
        {langs[0]: term, langs[1]: translation.word}
        for term, translations in dictionary.items()
        for translation in translations
    ]


def with_extra_text(
    parallel: list[ParallelSource],
    monolingual: list[ParallelSource] | None,
    dictionary: FileOrData | None,
    min_count: int | None,
    encoding: str | None,
) -> list[ParallelSource]:
    """Add monolingual text and a dictionary, which must be in the parallel text's languages."""
    langs = list(dict.fromkeys(lang for source in parallel for lang in source.langs))
    extra = list(monolingual or ())
    if dictionary is not None:
        extra.append(_dictionary_source(dictionary, langs, min_count, encoding))
    for lang in (lang for source in extra for lang in source.langs if lang not in langs):
        raise IsoglossError(f"the parallel text has no {lang}; it has {listed(langs)}")
    return parallel + extra


def _dictionary_source(
    dictionary: FileOrData, langs: list[str], min_count: int | None, encoding: str | None
) -> ParallelSource:
    """Make each entry a sentence pair, repeated often enough for its words to get vectors."""
    if isinstance(dictionary, str | os.PathLike):
        label, dictionary = split_label(os.fspath(dictionary))
        named = list(language_pair(label)) if label else languages_in_name(dictionary, langs)
        advice, files = f"as in {langs[0]},{langs[1]}={dictionary}", [InputFile(dictionary)]
    else:
        dictionary = _as_records_if_induced(dictionary)
        named = _languages_in_columns(dictionary, langs) if len(langs) > 2 else []
        advice, files = "as a data frame's columns or as the keys of records", []
    if len(named) != 2 and len(langs) > 2:
        raise IsoglossError(f"name the dictionary's two languages, {advice}")
    first, second = named if len(named) == 2 else langs
    words = read_dictionary(dictionary, (first, second), encoding)
    entries = list(dict.fromkeys(words.pairs))
    repeats = max(_LEAST_ENTRY_REPEATS, min_count or 0)
    log.info("%s: %s entries, each counted as %s pairs", words.name, f"{len(entries):,}", repeats)
    return ParallelSource((first, second), entries * repeats, files)


def _languages_in_columns(table: Any, langs: list[str]) -> list[str]:
    has_records = isinstance(table, Sequence) and table and isinstance(table[0], Mapping)
    columns = table[0] if has_records else getattr(table, "columns", ())
    return [lang for lang in langs if lang in columns]
