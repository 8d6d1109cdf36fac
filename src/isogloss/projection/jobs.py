"""From each kind of input to the pairs that are to be aligned, and back to the same kind."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.corpus.record_pairs import as_text
from isogloss.formats.files import InputFile
from isogloss.formats.json_lines import json_records
from isogloss.projection.markup import MarkupTask
from isogloss.projection.results import Projection
from isogloss.projection.spans import TAG, SpanTask, recorded_spans, tagged_spans
from isogloss.projection.tags import inlines_of, plain_text
from isogloss.projection.tokens import Tokens
from isogloss.text.pipeline import TextPipeline, split_at_spaces

Task = SpanTask | MarkupTask
_JSON_LINES, _COLUMNS = (".jsonl", ".ndjson", ".json"), (".conll", ".bio", ".iob", ".iob2")


class Job(NamedTuple):
    tasks: list[Task]
    written: Callable[[Sequence[Projection]], Iterable[str]]
    encoding: str = "utf-8"


class _Items(NamedTuple):
    name: str
    items: list[Any]
    places: list[str]
    token_lines: Sequence[str] = ()
    """The file, if it has a token on each line."""


@dataclass(frozen=True)
class Reader:
    pipelines: Sequence[TextPipeline]
    pretokenized: bool

    def _tokens(self, text: str, side: int) -> Tokens:
        return Tokens.of(text, self.pipelines[side], self.pretokenized)

    def markup(self, source: str, target: str) -> MarkupTask:
        """A translation that has tags already is only learnt from."""
        inlines = inlines_of(source), inlines_of(target)
        first, second = map(self._tokens, map(plain_text, (source, target), inlines), (0, 1))
        return MarkupTask(
            first, second, [] if inlines[1] else inlines[0], was_tagged=bool(inlines[1])
        )

    def task(self, source: Any, target: Any) -> Task:
        if (text := as_text(target.get("text") if isinstance(target, Mapping) else target)) is None:
            raise IsoglossError(f"expected a translation as text or tokens, not {target!r:.80}")
        if isinstance(source, str):
            return self.markup(source, text)
        if isinstance(source, Mapping) and isinstance(source.get("text"), str):
            spans = recorded_spans(source, source["text"])
            return SpanTask(self._tokens(source["text"], 0), self._tokens(text, 1), spans)
        if not isinstance(source, list | tuple) or any(
            isinstance(own, str) or len(own) != 2 for own in source
        ):
            kinds = 'markup, a record with a "text", or pairs of token and tag'
            raise IsoglossError(f"expected {kinds}, not {source!r:.80}")
        tokens = Tokens.of_words([token for token, _ in source])
        spans = tagged_spans(tokens, [tag for _, tag in source])
        return SpanTask(tokens, self._tokens(text, 1), spans, has_tags=True)


def _cells(line: str) -> list[str]:
    """Empty for a line that holds no token. `# O` is a token and its tag, not a comment."""
    if "\t" in line:
        cells = [own.strip(" ") for own in line.rstrip().split("\t")]
    else:
        cells = split_at_spaces(line)
        if line.startswith("# ") and len(cells) > 2 and not TAG.fullmatch(cells[-1]):
            return []
    return cells if line.strip() and cells[0] != "-DOCSTART-" else []


def _is_tagged(file: InputFile, lines: list[str]) -> bool:
    rows = [cells for line in lines[:200] if (cells := _cells(line))]
    tagged = sum(len(own) > 1 and bool(TAG.fullmatch(own[-1])) for own in rows)
    return file.ending in _COLUMNS or tagged > len(rows) / 2


def _sentences(file: InputFile, lines: list[str], item: Callable[[list[str]], Any]) -> _Items:
    runs = groupby(enumerate(map(_cells, lines), 1), lambda row: bool(row[1]))
    sentences = [list(rows) for has_tokens, rows in runs if has_tokens]
    items = [[item(cells) for _, cells in rows] for rows in sentences]
    return _Items(str(file), items, [f"line {rows[0][0]}" for rows in sentences], lines)


def _lines(file: InputFile, lines: list[str]) -> _Items:
    numbered: list[tuple[int, Any]] = list(enumerate(lines, 1))
    if file.ending in _JSON_LINES or "".join(lines[:1]).startswith('{"'):
        numbered = [row for row in json_records(file, lines) if row[1] is not None]
    return _Items(str(file), [item for _, item in numbered], [f"line {at}" for at, _ in numbered])


def _given(items: Any, name: str) -> _Items:
    if isinstance(items, Mapping) or not isinstance(items, Iterable):
        raise IsoglossError(f"give {name} as a path or a list, not {items!r:.80}")
    items = list(items)
    return _Items(name, items, [f"item {at}" for at in range(1, len(items) + 1)])


def _sources(source: Any, encoding: str | None) -> _Items:
    if not isinstance(source, str | os.PathLike):
        return _given(source, "the source")
    lines = list((file := InputFile(source, encoding)).lines())
    if _is_tagged(file, lines):
        return _sentences(file, lines, lambda cells: (cells[0], cells[-1]))
    return _lines(file, lines)


def _targets(target: Any, encoding: str | None, *, beside_tokens: bool) -> _Items:
    """Beside tagged tokens, a file has either a token or a sentence on each line."""
    if not isinstance(target, str | os.PathLike):
        return _given(target, "the target")
    lines = list((file := InputFile(target, encoding)).lines())
    long_lines = sum(" " in own.strip() for own in lines)
    has_sentences = long_lines > sum(map(bool, lines)) / 2 and "\t" not in "".join(lines)
    if beside_tokens and (_is_tagged(file, lines) or not has_sentences):
        return _sentences(file, lines, lambda cells: cells[0])
    return _lines(file, lines)


def _match(sources: _Items, targets: _Items) -> None:
    """Blank lines at the end of one file put nothing out of step."""
    shorter, longer = sorted((sources.items, targets.items), key=len)
    if any(not isinstance(own, str) or own.strip() for own in longer[len(shorter) :]):
        counts = (f"{own.name} has {len(own.items)} texts" for own in (sources, targets))
        raise IsoglossError(f"{' but '.join(counts)}; they must match one by one")


def job_of(source: Any, target: Any, reader: Reader, encoding: str | None) -> Job:
    sources = _sources(source, encoding)
    has_tokens = any(isinstance(own, list | tuple) for own in sources.items)
    targets, tasks = _targets(target, encoding, beside_tokens=has_tokens), []
    _match(sources, targets)
    for first, second, place in zip(sources.items, targets.items, sources.places, strict=False):
        try:
            tasks.append(reader.task(first, second))
        except IsoglossError as error:
            raise IsoglossError(f"{sources.name}, {place}: {error.message}") from None
    if targets.token_lines:
        return Job(tasks, partial(_retagged, targets.token_lines))
    return Job(tasks, partial(map, _line, tasks, targets.items))


def _retagged(lines: Sequence[str], found: Sequence[Projection]) -> Iterator[str]:
    tags = (tag for own in found for tag in own.tags)
    for line in lines:
        yield f"{cells[0]}\t{next(tags)}\n" if (cells := _cells(line)) else f"{line}\n"


def _line(task: Task, target: Any, found: Projection) -> str:
    if isinstance(task, MarkupTask):
        return f"{found.text}\n"
    if task.has_tags:
        return "".join(map("{}\t{}\n".format, task.target.words, found.tags)) + "\n"
    record = dict(target) if isinstance(target, Mapping) else {"text": found.text}
    record["spans"] = [
        asdict(own) | {"confidence": round(own.confidence, 4)} for own in found.spans
    ]
    return json.dumps(record, ensure_ascii=False) + "\n"
