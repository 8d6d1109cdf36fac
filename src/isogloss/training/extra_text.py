"""Monolingual text and a user's dictionary, as further sources beside parallel text."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import StrPath
from isogloss.corpus.pairs import BLANK, ParallelSource
from isogloss.corpus.record_pairs import strings
from isogloss.corpus.verses import RANGE
from isogloss.corpus.word_list import languages_in_name, read_word_list
from isogloss.formats.files import InputFile
from isogloss.formats.paths import absolute, split_label
from isogloss.text.languages import checked_code, language_pair

Mono = Mapping[str, StrPath | Iterable[Any]] | Sequence[str]
"""By language, a path or an iterable of lines; or `LANG=FILE` arguments."""

LEAST_ENTRY_REPEATS = 5


def monolingual_sources(mono: Mono, encoding: str | None) -> list[ParallelSource]:
    """Each line is a pair with nothing on its second side."""
    return [_monolingual_source(lang, text, encoding) for lang, text in _by_language(mono)]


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


def with_extra_text(
    parallel: list[ParallelSource],
    mono: Mono | None,
    dictionary: str | None,
    min_count: int | None,
    encoding: str | None,
) -> list[ParallelSource]:
    langs = list(dict.fromkeys(lang for source in parallel for lang in source.langs))
    extra = monolingual_sources(mono or (), encoding)
    if dictionary:
        extra.append(_dictionary_source(dictionary, parallel, langs, min_count, encoding))
    for lang in (lang for source in extra for lang in source.langs if lang not in langs):
        raise IsoglossError(f"the parallel text has no {lang}; it has {listed(langs)}")
    return parallel + extra


def _dictionary_source(
    argument: str,
    parallel: list[ParallelSource],
    langs: list[str],
    min_count: int | None,
    encoding: str | None,
) -> ParallelSource:
    """Each entry as a sentence pair, repeated often enough for its words to get vectors."""
    label, path = split_label(argument)
    named = language_pair(label) if label else tuple(languages_in_name(path, langs))
    if len(named) != 2 and len(langs) > 2:
        example = ",".join(parallel[0].langs)
        raise IsoglossError(f"name the dictionary's two languages, as in {example}={path}")
    first, second = named if len(named) == 2 else parallel[0].langs
    file = InputFile(path, encoding)
    entries = list(dict.fromkeys(read_word_list(file, (first, second))))
    repeats = max(LEAST_ENTRY_REPEATS, min_count or 0)
    log.info("%s: %s entries, each counted as %s pairs", file, f"{len(entries):,}", repeats)
    return ParallelSource((first, second), entries * repeats, [file])
