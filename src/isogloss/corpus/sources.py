"""From the ways to name a corpus to its readers."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.core.settings import StrPath
from isogloss.corpus import verses
from isogloss.corpus.delimited import table_pairs
from isogloss.corpus.memories import memory_rows, warning_of_variants
from isogloss.corpus.pairs import ParallelSource, Row, line_aligned, without_repeats
from isogloss.corpus.record_pairs import as_records, given_pairs, json_pairs
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.glossary_entries import language_named
from isogloss.formats.glossary_tables import is_glossary
from isogloss.formats.memories import CATALOGUES, MEMORY_FORMATS, memory_format
from isogloss.formats.paths import absolute, paths_in, split_label
from isogloss.formats.units import Losses, Unit, words_of
from isogloss.text.languages import UNNAMED, base_language, is_code, language_pair, matching_codes

CorpusLike = StrPath | Iterable[Any]
Langs = str | Sequence[str]
Pair = tuple[str, str]

JSON_LINES = ".jsonl", ".ndjson", ".json"
_TABLES = ".tsv", ".csv", ".xlsx", *JSON_LINES
_ADVICE_ON_UNREADABLE = {
    ".pot": "it is a template; give the translated .po file",
    **dict.fromkeys((".xls", ".ods", ".parquet"), "save it as XLSX, or as CSV in UTF-8"),
}
_ARCHIVE = ".zip"
_SAMPLED_MESSAGES = 300
_ENDINGS_LIKE_CODES = "md", "po", "sh"
_OPUS_NAME = re.compile(
    r"\.(?P<first>[a-z]{2,3}(?:_\w+)?)-(?P<second>[a-z]{2,3}(?:_\w+)?)\.(?P<side>\w+)$", re.A
)


def open_sources(
    corpus: CorpusLike,
    langs: Langs | None,
    settings: CorpusSettings,
    default_langs: Pair | None = None,
    *,
    for_review: bool = False,
) -> list[ParallelSource]:
    """Open paths as the command takes them, or pairs, or a mapping from languages to either.

    `default_langs` serve where neither `langs` nor the files' names give any. With `for_review`,
    a memory's drafts are read too, and its inline codes stay in each side's text as given.
    """
    opener = _Opener(settings, default_langs, for_review)
    is_frame = hasattr(corpus, "itertuples") and (langs or not default_langs)
    if is_frame and (pairs := _pairs_in_frame(corpus, langs)):
        return opener.open(dict.fromkeys(pairs, corpus), None)
    return opener.open(corpus, language_pair(langs) if langs else None)


def stated_languages(corpus: CorpusLike, settings: CorpusSettings) -> Pair | None:
    """Return the two languages that `corpus` itself names, if it is a single memory."""
    files = _rereadable_memories(corpus, settings)
    return _languages_of(files[0], None) if len(files) == 1 else None


def memory_languages(corpus: CorpusLike, settings: CorpusSettings) -> Pair | None:
    """Return the languages of memories that agree. A catalogue's source may go unnamed."""
    files = _rereadable_memories(corpus, settings)
    pairs = {_languages_of(file, _unnamed_source(file)) for file in files}
    return pairs.pop() if len(pairs) == 1 else None


def _rereadable_memories(corpus: CorpusLike, settings: CorpusSettings) -> list[InputFile]:
    paths = paths_in(corpus) or []
    if any(split_label(path)[0] for path in paths):
        return []
    files = [InputFile(path, settings.encoding) for path in paths]
    # A pipe has no size, and cannot be read twice.
    return files if all(is_memory(file) and file.size for file in files) else []


def _units_of(file: InputFile) -> Iterator[Unit]:
    units = memory_format(file.ending).read_units(file, UNNAMED, Losses())
    return (unit for unit in units if not unit.skip_reason)


def _languages_of(file: InputFile, unnamed_source: str | None) -> Pair | None:
    for unit in islice(_units_of(file), 1):
        first, second = unit.codes[::-1] if unit.is_reversed else unit.codes
        first = first or unnamed_source
        if first and second and first != second and is_code(first) and is_code(second):
            return first, second
    return None


def _unnamed_source(file: InputFile) -> str | None:
    """A catalogue's messages are in English by custom, but some are keys or in another language."""
    from isogloss.text.identifier import foreignness

    if file.ending not in CATALOGUES:
        return None
    sources = [words_of(unit.source) for unit in islice(_units_of(file), _SAMPLED_MESSAGES)]
    has_phrases = any(" " in source for source in sources)
    return "en" if has_phrases and not foreignness(" ".join(sources), {"en"}) else None


def _pairs_in_frame(frame: Any, langs: Langs | None) -> list[Pair]:
    """Pair the first of `langs`, or of a DataFrame's languages, with each of the others."""
    if langs:
        codes = langs.split(",") if isinstance(langs, str) else list(langs)
    else:
        codes = list(filter(None, map(language_named, map(str, frame.columns))))
    return [language_pair([codes[0], other]) for other in codes[1:]]


def format_of(ending: str) -> str:
    """Return a name that is the same for the endings that are read alike."""
    if ending in JSON_LINES:
        return JSON_LINES[0]
    return MEMORY_FORMATS.get(ending) or (ending if ending in _TABLES else ".tsv")


def is_memory(file: InputFile) -> bool:
    return file.ending in MEMORY_FORMATS


@dataclass(frozen=True)
class _Opener:
    settings: CorpusSettings
    default_langs: Pair | None
    for_review: bool

    def open(self, corpus: CorpusLike, langs: Pair | None) -> list[ParallelSource]:
        sources = list(self._filter_rows(self._sources(corpus, langs)))
        paths = paths_in(corpus)
        # Repeats are sought across the files, so those must be read by one process.
        if not paths or (self.settings.drop_repeats and len(sources) > 1):
            return sources
        reopen = partial(self._reopen, list(map(absolute, paths)), langs)
        return [
            replace(source, reopen=partial(reopen, number))
            if all(file.size for file in source.files)
            else source
            for number, source in enumerate(sources)
        ]

    def _reopen(self, paths: list[str], langs: Pair | None, number: int) -> ParallelSource:
        return self.open(paths, langs)[number]

    def _filter_rows(self, sources: list[ParallelSource]) -> Iterator[ParallelSource]:
        variants: dict[str, dict[str, str]] = {}
        digests: set[int] = set()
        spellings: dict[str, str] = {}
        for source in sources:
            # Codes ignore case, so each language is spelt as it was first.
            first, second = (spellings.setdefault(lang.lower(), lang) for lang in source.langs)
            source = replace(source, langs=(first, second))
            if any(map(is_memory, source.files)):
                rows = warning_of_variants(source, variants)
            else:
                rows = verses.without_ranges(source.rows)
            if self.settings.drop_repeats:
                rows = without_repeats(rows, source.langs, digests)
            yield replace(source, rows=rows, drops_repeats=self.settings.drop_repeats)

    def _required(self, langs: Pair | None) -> Pair:
        if required := langs or self.default_langs:
            return required
        raise IsoglossError(
            f"name the corpus's two languages with {option('langs', ...)}, such as "
            f"{option('langs', 'en,zh')}"
        )

    def _sources(self, corpus: CorpusLike, langs: Pair | None) -> list[ParallelSource]:
        if isinstance(corpus, list) and corpus and isinstance(corpus[0], ParallelSource):
            return corpus
        if hasattr(corpus, "as_corpus"):
            source = corpus.as_corpus()
            if not (order := matching_codes(source.langs, langs or source.langs)):
                raise IsoglossError("these pairs are of {} and {}".format(*source.langs))
            return [source.in_order(order)]
        if isinstance(corpus, Mapping):
            return self._in_mapping(corpus)
        if (paths := paths_in(corpus)) is not None:
            return self._in_paths(paths, langs)
        if not isinstance(corpus, Iterable):
            raise IsoglossError(f"a corpus is a path or an iterable of pairs, not {corpus!r:.80}")
        langs = self._required(langs)
        return [
            ParallelSource(langs, given_pairs(as_records(corpus), langs, self.settings.columns))
        ]

    def _in_mapping(self, corpus: Mapping[Any, Any]) -> list[ParallelSource]:
        """Open a corpus under each pair of languages, or one side under each language."""
        if len(corpus) < 2 or not all(isinstance(key, str) and is_code(key) for key in corpus):
            return [
                source
                for langs, part in corpus.items()
                for source in self._sources(part, language_pair(langs))
            ]
        if len(corpus) > 2:
            first, *others = corpus
            parts = ({first: corpus[first], other: corpus[other]} for other in others)
            return [source for part in parts for source in self._in_mapping(part)]
        sides: CorpusLike
        if all(isinstance(side, str | os.PathLike) for side in corpus.values()):
            sides = [f"{lang}={os.fspath(path)}" for lang, path in corpus.items()]
        else:
            sides = zip_longest(*corpus.values(), fillvalue=IndexError("this column is shorter"))
        return self._sources(sides, language_pair(list(corpus)))

    def _in_paths(self, paths: Sequence[str], langs: Pair | None) -> list[ParallelSource]:
        labels, names = zip(*map(split_label, paths), strict=True)
        files = [InputFile(name, self.settings.encoding) for name in names]
        if all(label and "," not in label for label in labels):
            if len(files) % 2:
                raise IsoglossError("files named as LANG=FILE come in twos, one for each language")
            return [
                _two_files(language_pair(labels[first : first + 2]), *files[first : first + 2])
                for first in range(0, len(files), 2)
            ]
        if len(files) == 2 and not any(labels) and _are_two_sides(files, self.settings):
            named = _languages_in_names(files)
            if langs and named == langs[::-1]:
                files.reverse()
            return [_two_files(self._required(langs or named), *files)]
        return [
            source
            for label, file in zip(labels, files, strict=True)
            for source in self._in_file(file, language_pair(label) if label else langs)
        ]

    def _in_file(self, file: InputFile, langs: Pair | None) -> list[ParallelSource]:
        if file.ending == _ARCHIVE:
            return self._in_archive(file, langs)
        if advice := _ADVICE_ON_UNREADABLE.get(file.ending):
            raise IsoglossError(f"cannot read {file}: {advice}")
        columns = self.settings.columns
        if not columns and is_glossary(file):
            raise IsoglossError(
                f"{file} is a glossary, not a corpus; `isogloss convert` changes its format"
            )
        langs = self._required(langs)
        if is_memory(file):
            rows = memory_rows(file, langs, for_review=self.for_review)
            return [ParallelSource(langs, rows, [file], is_for_review=self.for_review)]
        rows = (json_pairs if file.ending in JSON_LINES else table_pairs)(file, langs, columns)
        return [ParallelSource(langs, rows, [file], columns=columns)]

    def _in_archive(self, archive: InputFile, langs: Pair | None) -> list[ParallelSource]:
        """Open OPUS's NAME.de-en.de and NAME.de-en.en, or else each file that holds pairs."""
        from isogloss.formats.archives import members

        files = members(archive)
        if source := _sides_among(files, langs):
            return [source]
        if tables := [file for file in files if file.ending in _TABLES or is_memory(file)]:
            return [source for file in tables for source in self._in_file(file, langs)]
        wanted = "*.{} and *.{}".format(*langs) if langs else "for each of two languages"
        names = listed(file.name for file in files)
        raise IsoglossError(f"{archive} should hold one file {wanted}, but has {names or 'none'}")


def _are_two_sides(files: list[InputFile], settings: CorpusSettings) -> bool:
    """Tell the two sides of one corpus from two files that each hold pairs."""
    known_endings = *_TABLES, *MEMORY_FORMATS, *_ADVICE_ON_UNREADABLE, _ARCHIVE
    if not all(file.ending in known_endings for file in files):
        return True
    if settings.columns or not all(file.ending == ".tsv" and file.size for file in files):
        return False
    heads = [list(islice(file.lines(), verses.HEAD_LINES)) for file in files]
    has_two_columns = all(line.rstrip().count("\t") < 2 for head in heads for line in head)
    return has_two_columns and all(map(verses.has_ids, heads))


def _sides_among(files: Sequence[InputFile], langs: Pair | None) -> ParallelSource | None:
    """Open the two files whose names end with the two languages, if there are just two."""
    codes = [code for code in map(_last_part, files) if is_code(code)]
    short = [code for code in codes if _is_short_code(code) and code not in _ENDINGS_LIKE_CODES]
    langs = langs or _opus_languages(files)
    if not langs and len(short) == len(set(short)) == 2:
        langs = language_pair(short)
    if langs and (found := matching_codes(codes, langs)) and sum(map(codes.count, found)) == 2:
        by_code = {_last_part(file): file for file in files}
        return _two_files(langs, by_code[found[0]], by_code[found[1]])
    return None


def _last_part(file: InputFile) -> str:
    return plain_name(file.name).name.removesuffix(".txt").removesuffix(".tsv").split(".")[-1]


def _is_short_code(text: str) -> bool:
    # Most three-letter endings (tok, raw, tgt) are also the code of some language.
    return is_code(text) and len(base_language(text)) == 2


def _opus_languages(files: Sequence[InputFile]) -> Pair | None:
    """Find the languages in names such as NAME.ast-en.ast, where any code can be trusted."""
    names = filter(None, (_OPUS_NAME.search(plain_name(file.name).name) for file in files))
    codes = [name["side"] for name in names if name["side"] in name.group("first", "second")]
    return language_pair(codes) if len(codes) == len(set(codes)) == 2 else None


def _languages_in_names(files: Sequence[InputFile]) -> Pair | None:
    """Find the languages of two files named like `corpus.en`, `corpus.zh.gz` or `de.txt`."""
    first, second = map(_last_part, files)
    are_short_codes = first != second and _is_short_code(first) and _is_short_code(second)
    return (first, second) if _opus_languages(files) or are_short_codes else None


def _two_files(langs: Pair, first: InputFile, second: InputFile) -> ParallelSource:
    def read_rows() -> Iterator[Row]:
        lines = first.lines(), second.lines()
        heads = [list(islice(side, verses.HEAD_LINES)) for side in lines]
        have_ids = list(map(verses.has_ids, heads))
        if any(have_ids) and not all(have_ids):
            with_ids, without = (first, second) if have_ids[0] else (second, first)
            raise IsoglossError(
                f"{with_ids} has an id and a tab on its lines, but {without} has not"
            )
        join = verses.joined_by_id if all(have_ids) else line_aligned
        yield from join(first, chain(heads[0], lines[0]), second, chain(heads[1], lines[1]))

    return ParallelSource(langs, read_rows(), [first, second])
