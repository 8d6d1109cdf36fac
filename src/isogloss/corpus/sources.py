"""From the ways to name a corpus to its readers."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.corpus.delimited import delimited
from isogloss.corpus.pairs import ParallelSource, given_pairs, line_aligned
from isogloss.corpus.settings import CorpusSettings
from isogloss.text.files import InputFile, plain_name
from isogloss.text.languages import base_language, is_code, language_pair

CorpusLike = StrPath | Iterable[Any]
Langs = str | Sequence[str]

_READERS_BY_ENDING = {".tsv": delimited}


def open_sources(
    corpus: CorpusLike,
    langs: Langs | None,
    settings: CorpusSettings,
    default_langs: tuple[str, str] | None = None,
) -> list[ParallelSource]:
    """Readers for paths as the command takes them, for pairs, or for `{languages: either}`."""
    if isinstance(corpus, Mapping):
        return [source for key in corpus for source in open_sources(corpus[key], key, settings)]
    pair = language_pair(langs) if langs else None
    paths = paths_in(corpus)
    if paths is None:
        if not isinstance(corpus, Iterable):
            raise IsoglossError(f"a corpus is a path or an iterable of pairs, not {corpus!r:.80}")
        pair = _required(pair or default_langs)
        return [ParallelSource(pair, given_pairs(corpus, pair))]

    labels, names = zip(*map(split_label, paths), strict=True)
    files = [InputFile(name, settings.encoding) for name in names]
    if all(label and "," not in label for label in labels):
        if len(files) % 2:
            raise IsoglossError("files named as LANG=FILE come in twos, one for each language")
        return [
            _two_files(language_pair(labels[at : at + 2]), *files[at : at + 2])
            for at in range(0, len(files), 2)
        ]
    if len(files) == 2 and not any(labels) and not all(map(_has_known_ending, names)):
        endings = _languages_in_names(names)
        if pair and endings == pair[::-1]:
            files.reverse()
        return [_two_files(_required(pair or endings or default_langs), *files)]
    return [
        _one_file(
            language_pair(label) if label else _required(pair or default_langs), file, settings
        )
        for label, file in zip(labels, files, strict=True)
    ]


def paths_in(corpus: object) -> list[str] | None:
    """The paths that `corpus` names; None if it is text given directly."""
    items: Sequence[Any] = corpus if isinstance(corpus, list | tuple) else [corpus]
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        return [os.fspath(item) for item in items]
    return None


def split_label(argument: str) -> tuple[str, str]:
    """The languages and path of `en,de=a.tsv`. A file whose own name has that shape wins."""
    label, equals, path = argument.partition("=")
    if equals and all(map(is_code, label.split(","))) and not Path(argument).exists():
        # A shell does not expand ~ after an equals sign.
        return label, str(Path(path).expanduser())
    return "", argument


def _required(langs: tuple[str, str] | None) -> tuple[str, str]:
    if langs is None:
        raise IsoglossError("name the corpus's two languages with --langs, such as --langs en,zh")
    return langs


def _has_known_ending(path: str) -> bool:
    return plain_name(path).suffix.lower() in _READERS_BY_ENDING


def _languages_in_names(paths: Sequence[str]) -> tuple[str, str] | None:
    """The languages of files named like `corpus.en`, `corpus.zh.gz` or `de.txt`."""
    first, second = (plain_name(path).name.removesuffix(".txt").split(".")[-1] for path in paths)
    # Most three-letter endings (tok, raw, tgt) are also the code of some language.
    if first != second and all(is_code(c) and len(base_language(c)) == 2 for c in (first, second)):
        return first, second
    return None


def _two_files(langs: tuple[str, str], first: InputFile, second: InputFile) -> ParallelSource:
    return ParallelSource(langs, line_aligned(first, second), [first, second])


def _one_file(langs: tuple[str, str], file: InputFile, settings: CorpusSettings) -> ParallelSource:
    read = _READERS_BY_ENDING.get(plain_name(file.path).suffix.lower(), delimited)
    return ParallelSource(langs, read(file, langs, settings.columns), [file])
