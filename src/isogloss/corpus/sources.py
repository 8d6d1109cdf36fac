"""From the ways to name a corpus to its readers."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from isogloss.core.catalogue import imported
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.core.settings import StrPath
from isogloss.corpus import verses
from isogloss.corpus.delimited import csv_pairs, delimited, xlsx_pairs
from isogloss.corpus.memories.variants import warning_of_variants
from isogloss.corpus.pairs import ParallelSource, Row, line_aligned, without_repeats
from isogloss.corpus.record_pairs import given_pairs, json_pairs, rows_of
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.paths import absolute, paths_in, split_label
from isogloss.text.languages import base_language, is_code, language_pair, matching_codes

CorpusLike = StrPath | Iterable[Any]
Langs = str | Sequence[str]
Pair = tuple[str, str]

_TABLES: dict[str, Callable[[InputFile, Pair, str | None], Iterator[Row]]] = {
    ".tsv": delimited,
    ".csv": csv_pairs,
    ".xlsx": xlsx_pairs,
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), json_pairs),
}
# Imported on first use, so that a query loads none of their libraries.
_MEMORIES = {
    ".tmx": "tmx:tmx_pairs",
    ".po": "po:po_pairs",
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), "xliff:xliff_pairs"),
}
_TO_CONVERT = {
    ".mo": "turn it into a .po file with msgunfmt",
    ".pot": "it is a template; give the translated .po file",
    **dict.fromkeys((".xls", ".ods", ".parquet"), "save it as XLSX, or as CSV in UTF-8"),
}
_ARCHIVE = ".zip"
_OPUS_NAME = re.compile(
    r"\.(?P<first>[a-z]{2,3}(?:_\w+)?)-(?P<second>[a-z]{2,3}(?:_\w+)?)\.(?P<side>\w+)$", re.A
)


def open_sources(
    corpus: CorpusLike,
    langs: Langs | None,
    settings: CorpusSettings,
    default_langs: Pair | None = None,
) -> list[ParallelSource]:
    """Readers for paths as the command takes them, for pairs, or for `{languages: either}`."""
    sources = _sources(corpus, language_pair(langs) if langs else None, settings, default_langs)
    variants: dict[str, dict[str, str]] = {}
    sources = [
        replace(
            own,
            rows=warning_of_variants(own, variants)
            if any(map(is_memory, own.files))
            else verses.without_ranges(own.rows),
        )
        for own in sources
    ]
    if settings.drop_repeats:
        seen: set[int] = set()
        sources = [replace(own, rows=without_repeats(own.rows, own.langs, seen)) for own in sources]
    paths = paths_in(corpus)
    # Repeats are sought across the files, so those must be read by one process.
    if not paths or (settings.drop_repeats and len(sources) > 1):
        return sources
    again = partial(_reopened, list(map(absolute, paths)), langs, settings, default_langs)
    return [
        replace(own, reopen=partial(again, number)) if all(file.size for file in own.files) else own
        for number, own in enumerate(sources)
    ]


def _reopened(
    paths: list[str],
    langs: Langs | None,
    settings: CorpusSettings,
    default: Pair | None,
    number: int,
) -> ParallelSource:
    return open_sources(paths, langs, settings, default)[number]


def format_of(ending: str) -> object:
    """Equal for the endings that are read alike."""
    return _MEMORIES.get(ending) or _TABLES.get(ending, delimited)


def is_memory(file: InputFile) -> bool:
    return file.ending in _MEMORIES


def _sources(
    corpus: CorpusLike, pair: Pair | None, settings: CorpusSettings, default: Pair | None = None
) -> list[ParallelSource]:
    if isinstance(corpus, list) and corpus and isinstance(corpus[0], ParallelSource):
        return corpus
    if hasattr(corpus, "as_corpus"):
        source = corpus.as_corpus()
        if pair and set(pair) != set(source.langs):
            raise IsoglossError("these pairs are of {} and {}".format(*source.langs))
        return [source.in_order(pair or source.langs)]
    if isinstance(corpus, Mapping):
        if len(corpus) == 2 and all(isinstance(key, str) and is_code(key) for key in corpus):
            return _sources(_side_by_side(corpus), language_pair(list(corpus)), settings)
        return [
            own for key in corpus for own in _sources(corpus[key], language_pair(key), settings)
        ]
    paths = paths_in(corpus)
    if paths is None:
        if not isinstance(corpus, Iterable):
            raise IsoglossError(f"a corpus is a path or an iterable of pairs, not {corpus!r:.80}")
        pair = _required(pair or default)
        return [ParallelSource(pair, given_pairs(rows_of(corpus), pair, settings.columns))]

    labels, names = zip(*map(split_label, paths), strict=True)
    files = [InputFile(name, settings.encoding) for name in names]
    if all(label and "," not in label for label in labels):
        if len(files) % 2:
            raise IsoglossError("files named as LANG=FILE come in twos, one for each language")
        return [
            _two_files(language_pair(labels[at : at + 2]), *files[at : at + 2])
            for at in range(0, len(files), 2)
        ]
    if len(files) == 2 and not any(labels) and _are_two_sides(files, settings):
        endings = _languages_in_names(files)
        if pair and endings == pair[::-1]:
            files.reverse()
        return [_two_files(_required(pair or endings or default), *files)]
    return [
        source
        for label, file in zip(labels, files, strict=True)
        for source in _in_file(file, language_pair(label) if label else pair, settings, default)
    ]


def _side_by_side(sides: Mapping[str, Any]) -> Any:
    """Of a file, or a column of text, for each of two languages."""
    if all(isinstance(side, str | os.PathLike) for side in sides.values()):
        return [f"{lang}={os.fspath(path)}" for lang, path in sides.items()]
    return zip_longest(*sides.values(), fillvalue=IndexError("this column is shorter"))


def _required(langs: Pair | None) -> Pair:
    if langs is None:
        raise IsoglossError(
            f"name the corpus's two languages with {option('langs', ...)}, such as "
            f"{option('langs', 'en,zh')}"
        )
    return langs


def _are_two_sides(files: list[InputFile], settings: CorpusSettings) -> bool:
    """Rather than two files that each hold pairs."""
    if not all(file.ending in (*_TABLES, *_MEMORIES, *_TO_CONVERT, _ARCHIVE) for file in files):
        return True
    if settings.columns or not all(file.ending == ".tsv" and file.size for file in files):
        return False
    heads = [list(islice(file.lines(), verses.HEAD_LINES)) for file in files]
    has_two_columns = all(line.rstrip().count("\t") < 2 for head in heads for line in head)
    return has_two_columns and all(map(verses.has_ids, heads))


def _last_part(file: InputFile) -> str:
    return plain_name(file.name).name.removesuffix(".txt").removesuffix(".tsv").split(".")[-1]


def _is_short_code(text: str) -> bool:
    # Most three-letter endings (tok, raw, tgt) are also the code of some language.
    return is_code(text) and len(base_language(text)) == 2


def _opus_languages(files: Sequence[InputFile]) -> Pair | None:
    """OPUS names both in each file, as in NAME.ast-en.ast, so that any code can be trusted."""
    named = (_OPUS_NAME.search(plain_name(file.name).name) for file in files)
    codes = [own["side"] for own in named if own and own["side"] in own.group("first", "second")]
    return language_pair(codes) if len(codes) == len(set(codes)) == 2 else None


def _languages_in_names(files: Sequence[InputFile]) -> Pair | None:
    """The languages of files named like `corpus.en`, `corpus.zh.gz` or `de.txt`."""
    first, second = map(_last_part, files)
    if _opus_languages(files):
        return first, second
    return (
        (first, second) if first != second and all(map(_is_short_code, (first, second))) else None
    )


def _two_files(langs: Pair, first: InputFile, second: InputFile) -> ParallelSource:
    def rows() -> Iterator[Row]:
        lines = first.lines(), second.lines()
        heads = [list(islice(own, verses.HEAD_LINES)) for own in lines]
        keyed = list(map(verses.has_ids, heads))
        if any(keyed) and not all(keyed):
            with_ids, without = (first, second) if keyed[0] else (second, first)
            raise IsoglossError(
                f"{with_ids} has an id and a tab on its lines, but {without} has not"
            )
        join = verses.joined_by_id if all(keyed) else line_aligned
        yield from join(first, chain(heads[0], lines[0]), second, chain(heads[1], lines[1]))

    return ParallelSource(langs, rows(), [first, second])


def _in_file(
    file: InputFile, pair: Pair | None, settings: CorpusSettings, default: Pair | None
) -> list[ParallelSource]:
    if file.ending == _ARCHIVE:
        return _in_archive(file, pair, settings, default)
    if file.ending in _TO_CONVERT:
        raise IsoglossError(f"cannot read {file}: {_TO_CONVERT[file.ending]}")
    pair = _required(pair or default)
    if file.ending in _MEMORIES:
        rows = imported(f"isogloss.corpus.memories.{_MEMORIES[file.ending]}")(file, pair)
    else:
        rows = _TABLES.get(file.ending, delimited)(file, pair, settings.columns)
    return [ParallelSource(pair, rows, [file])]


def _in_archive(
    archive: InputFile, pair: Pair | None, settings: CorpusSettings, default: Pair | None
) -> list[ParallelSource]:
    """OPUS's NAME.de-en.de and NAME.de-en.en, or else each file that holds pairs."""
    from isogloss.formats.archives import members

    files = members(archive)
    codes = [code for code in map(_last_part, files) if is_code(code)]
    short = [code for code in codes if _is_short_code(code) and code not in ("md", "po", "sh")]
    langs = pair or _opus_languages(files)
    langs = langs or (language_pair(short) if len(short) == len(set(short)) == 2 else None)
    if langs and (found := matching_codes(codes, langs)) and sum(map(codes.count, found)) == 2:
        first, second = (next(own for own in files if _last_part(own) == code) for code in found)
        return [_two_files(langs, first, second)]
    if tables := [file for file in files if file.ending in (*_TABLES, *_MEMORIES)]:
        return [own for file in tables for own in _in_file(file, pair, settings, default)]
    wanted = " and ".join(f"*.{lang}" for lang in pair) if pair else "for each of two languages"
    names = listed(file.name for file in files)
    raise IsoglossError(f"{archive} should hold one file {wanted}, but has {names or 'none'}")
