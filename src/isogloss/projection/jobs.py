"""Reads each kind of input into tasks, and writes their results in the same kind of output."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import Sightings, log
from isogloss.corpus.record_pairs import as_text
from isogloss.formats.files import InputFile
from isogloss.formats.json_lines import json_records
from isogloss.projection.markup import MarkupTask
from isogloss.projection.results import Projection
from isogloss.projection.spans import (
    BEYOND_16_BITS,
    TAG,
    SpanTask,
    fits_words,
    recorded_spans,
    tagged_spans,
)
from isogloss.projection.tags import inlines_of, remove_inlines
from isogloss.projection.tokens import TokenizedText
from isogloss.text.pipeline import TextPipeline, split_at_spaces

Task = SpanTask | MarkupTask

_JSON_ENDINGS = ".jsonl", ".ndjson", ".json"
_COLUMN_ENDINGS = ".conll", ".bio", ".iob", ".iob2"
_SNIFFED_LINES = 200


class Job(NamedTuple):
    tasks: list[Task]
    render: Callable[[Sequence[Projection]], Iterable[str]]
    """Gives the text of the output for the tasks' results."""
    encoding: str = "utf-8"


class _Texts(NamedTuple):
    name: str
    items: list[Any]
    places: list[str]
    """Where each item is, for messages."""
    token_lines: Sequence[str] = ()
    """The file, if it has a token on each line."""


@dataclass(frozen=True)
class Reader:
    """Makes a task of a source text and its translation."""

    pipelines: Sequence[TextPipeline]
    pretokenized: bool

    def tokens(self, text: str, side: int) -> TokenizedText:
        return TokenizedText.of(text, self.pipelines[side], self.pretokenized)

    def markup(self, source: str, target: str) -> MarkupTask:
        inlines, target_inlines = inlines_of(source), inlines_of(target)
        return MarkupTask(
            self.tokens(remove_inlines(source, inlines), 0),
            self.tokens(remove_inlines(target, target_inlines), 1),
            [] if target_inlines else inlines,
            was_tagged=bool(target_inlines),
        )

    def task(self, source: Any, target: Any, *, utf16: bool) -> Task:
        if (text := as_text(target.get("text") if isinstance(target, Mapping) else target)) is None:
            raise IsoglossError(f"expected a translation as text or tokens, not {target!r:.80}")
        if isinstance(source, str):
            return self.markup(source, text)
        if _is_record(source):
            spans = recorded_spans(source, utf16=utf16)
            return SpanTask(self.tokens(source["text"], 0), self.tokens(text, 1), spans)
        if not isinstance(source, list | tuple) or any(
            isinstance(pair, str) or len(pair) != 2 for pair in source
        ):
            kinds = 'markup, a record with a "text", or pairs of token and tag'
            raise IsoglossError(f"expected {kinds}, not {source!r:.80}")
        tokens = TokenizedText.of_words([token for token, _ in source])
        spans = tagged_spans(tokens, [tag for _, tag in source])
        return SpanTask(tokens, self.tokens(text, 1), spans, has_tags=True)


def read_job(source: Any, target: Any, reader: Reader, encoding: str | None) -> Job:
    """Read the texts and their translations. Each side is a path or a list."""
    sources = _read_sources(source, encoding)
    has_tokens = any(isinstance(item, list | tuple) for item in sources.items)
    targets = _read_targets(target, encoding, beside_tokens=has_tokens)
    _check_counts(sources, targets)
    utf16, tasks = _counts_in_utf16(sources, reader), []
    for first, second, place in zip(sources.items, targets.items, sources.places, strict=False):
        try:
            tasks.append(reader.task(first, second, utf16=utf16))
        except IsoglossError as error:
            raise IsoglossError(f"{sources.name}, {place}: {error.message}") from None
    if targets.token_lines:
        return Job(tasks, partial(_render_token_lines, targets.token_lines))
    return Job(tasks, partial(map, _render_item, tasks, targets.items))


def _is_record(item: Any) -> bool:
    return isinstance(item, Mapping) and isinstance(item.get("text"), str)


def _counts_in_utf16(sources: _Texts, reader: Reader) -> bool:
    """Tell whether more records fit their words as UTF-16 than as characters, and name them."""
    only_utf16, only_characters = Sightings(), 0
    for record, place in zip(sources.items, sources.places, strict=True):
        if _is_record(record) and BEYOND_16_BITS.search(record["text"]):
            tokens = reader.tokens(record["text"], 0)
            as_utf16 = fits_words(record, tokens, utf16=True)
            as_characters = fits_words(record, tokens, utf16=False)
            only_characters += as_characters and not as_utf16
            if as_utf16 and not as_characters:
                only_utf16.add(place)
    utf16 = only_utf16.count > only_characters
    if only_utf16:
        log.warning(
            "%s: texts whose offsets fit their words only as UTF-16, in which an emoji counts as "
            "two (as in doccano): %s; all offsets are read as %s, and written as characters",
            sources.name,
            only_utf16,
            "UTF-16" if utf16 else "characters",
        )
    return utf16


def _read_sources(source: Any, encoding: str | None) -> _Texts:
    if not isinstance(source, str | os.PathLike):
        return _from_list(source, "the source")
    file = InputFile(source, encoding)
    lines = list(file.lines())
    if _is_tagged(file, lines):
        return _from_token_lines(file, lines, lambda cells: (cells[0], cells[-1]))
    return _from_lines(file, lines)


def _read_targets(target: Any, encoding: str | None, *, beside_tokens: bool) -> _Texts:
    """Beside tagged tokens, a file may have either a token or a sentence on each line."""
    if not isinstance(target, str | os.PathLike):
        return _from_list(target, "the target")
    file = InputFile(target, encoding)
    lines = list(file.lines())
    long_lines = sum(" " in line.strip() for line in lines)
    has_sentences = long_lines > sum(map(bool, lines)) / 2 and "\t" not in "".join(lines)
    if beside_tokens and (_is_tagged(file, lines) or not has_sentences):
        return _from_token_lines(file, lines, lambda cells: cells[0])
    return _from_lines(file, lines)


def _split_cells(line: str) -> list[str]:
    """Split a token's line; one with no token has no cells. `# O` is a token, not a comment."""
    if "\t" in line:
        cells = [cell.strip(" ") for cell in line.rstrip().split("\t")]
    else:
        cells = split_at_spaces(line)
        if line.startswith("# ") and len(cells) > 2 and not TAG.fullmatch(cells[-1]):
            return []
    return cells if line.strip() and cells[0] != "-DOCSTART-" else []


def _is_tagged(file: InputFile, lines: list[str]) -> bool:
    rows = list(filter(None, map(_split_cells, lines[:_SNIFFED_LINES])))
    tagged = sum(len(cells) > 1 and bool(TAG.fullmatch(cells[-1])) for cells in rows)
    return file.ending in _COLUMN_ENDINGS or tagged > len(rows) / 2


def _from_token_lines(
    file: InputFile, lines: list[str], read: Callable[[list[str]], Any]
) -> _Texts:
    runs = groupby(enumerate(map(_split_cells, lines), 1), lambda row: bool(row[1]))
    sentences = [list(rows) for has_tokens, rows in runs if has_tokens]
    items = [[read(cells) for _, cells in rows] for rows in sentences]
    return _Texts(str(file), items, [f"line {rows[0][0]}" for rows in sentences], lines)


def _from_lines(file: InputFile, lines: list[str]) -> _Texts:
    rows: list[tuple[int, Any]] = list(enumerate(lines, 1))
    if file.ending in _JSON_ENDINGS or (lines and lines[0].startswith('{"')):
        rows = [row for row in json_records(file, lines) if row[1] is not None]
    return _Texts(str(file), [item for _, item in rows], [f"line {number}" for number, _ in rows])


def _from_list(items: Any, name: str) -> _Texts:
    if isinstance(items, Mapping) or not isinstance(items, Iterable):
        raise IsoglossError(f"give {name} as a path or a list, not {items!r:.80}")
    items = list(items)
    return _Texts(name, items, [f"item {number}" for number in range(1, len(items) + 1)])


def _check_counts(sources: _Texts, targets: _Texts) -> None:
    """Refuse sides of unequal length, unless the longer merely ends in blank lines."""
    shorter, longer = sorted((sources.items, targets.items), key=len)
    if any(not isinstance(item, str) or item.strip() for item in longer[len(shorter) :]):
        counts = (f"{side.name} has {len(side.items)} texts" for side in (sources, targets))
        raise IsoglossError(f"{' but '.join(counts)}; they must match one by one")


def _render_token_lines(lines: Sequence[str], results: Sequence[Projection]) -> Iterator[str]:
    tags = (tag for result in results for tag in result.tags)
    for line in lines:
        yield f"{cells[0]}\t{next(tags)}\n" if (cells := _split_cells(line)) else f"{line}\n"


def _render_item(task: Task, target: Any, result: Projection) -> str:
    if isinstance(task, MarkupTask):
        return f"{result.text}\n"
    if task.has_tags:
        return "".join(map("{}\t{}\n".format, task.target.words, result.tags)) + "\n"
    record = dict(target) if isinstance(target, Mapping) else {"text": result.text}
    record["spans"] = [
        asdict(span) | {"confidence": round(span.confidence, 4)} for span in result.spans
    ]
    return json.dumps(record, ensure_ascii=False) + "\n"
