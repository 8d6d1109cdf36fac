"""Reads a memory, two documents or a model's own text as a delivery."""

import functools
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

from isogloss.checking.delivery import Delivery, Segment
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import LazyList
from isogloss.core.messages import listed, log
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoding import relative_names
from isogloss.corpus.memories import empty_unit_source
from isogloss.corpus.pairs import BLANK, HEADER, ParallelSource, Skipped
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import Langs, memory_languages, open_sources
from isogloss.formats.files import InputFile
from isogloss.formats.paths import paths_in, split_label
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.pairing.results import report
from isogloss.pairing.settings import PairSettings
from isogloss.run import Run, run_in_memory, start_run
from isogloss.space.space import Space, load
from isogloss.store.folders import MANIFEST
from isogloss.terminology.glossaries.files import GlossaryLike, given_entries
from isogloss.terminology.linked_texts import opened_text
from isogloss.training.documents import document_languages, named_documents


@contextmanager
def opened_delivery(
    given: Any,
    translation: Any,
    langs: Langs | None,
    space: Space | None,
    glossary: GlossaryLike | None,
    options: Mapping[str, Any],
    listener: Listener | None,
    *,
    pair: bool,
) -> Iterator[Delivery]:
    """Read a delivery and its glossary. Text that is given in Python never reaches the disk."""
    if isinstance(glossary, str | os.PathLike):
        # A missing file is named before the corpus is read.
        InputFile(glossary)
    running, reading = RunSettings.pick(options), CorpusSettings.pick(options)
    has_files = paths_in(given) if translation is None else isinstance(given, str | os.PathLike)
    with (
        start_run(running, listener, caching=True)
        if has_files
        else nullcontext(run_in_memory(running, listener))
    ) as run:
        delivery = _read(given, translation, langs, space, reading, run, pair=pair)
        if glossary is not None:
            encoding = GlossaryFileSettings.pick(options).glossary_encoding
            delivery.glossary = given_entries(glossary, delivery.langs, encoding)
        yield delivery


def _read(
    given: Any,
    translation: Any,
    langs: Langs | None,
    space: Space | None,
    reading: CorpusSettings,
    run: Run,
    *,
    pair: bool,
) -> Delivery:
    """Read a corpus, or pair two documents. With a `translation`, `given` is its source."""
    of_model = space.direction(None, None) if space and len(space) == 2 else None
    if translation is not None:
        named = document_languages(langs or of_model)
        return _paired((given, translation), Delivery(named, [], run, reading, space))
    paths = [Path(split_label(path)[1]) for path in paths_in(given) or ()]
    if len(paths) == 1 and (paths[0] / MANIFEST).exists():
        given = load(paths[0])
    if isinstance(given, Space):
        return _of_model(given, langs, run)
    is_asked = pair or (len(paths) == 2 and all(map(Path.is_dir, paths)))
    if documents := named_documents(given, langs or of_model, reading, is_asked=is_asked):
        return _paired(documents[0], Delivery(documents[1], [], run, reading, space))
    default_langs = None if langs else memory_languages(given, reading) or of_model
    sources = open_sources(given, langs, reading, default_langs, for_review=True)
    if len({frozenset(source.langs) for source in sources}) != 1:
        raise IsoglossError("give the text of one language pair at a time")
    files = [file for source in sources for file in source.files]
    delivery = Delivery(sources[0].langs, [], run, reading, space, files=files)
    delivery.segments = list(_segments_of(sources, delivery))
    if not delivery.segments:
        raise IsoglossError(f"{listed(map(str, sources))}: there is no text to check")
    return delivery


def _of_model(space: Space, langs: Langs | None, run: Run) -> Delivery:
    with opened_text(space, langs, (None, None), {}, None, pair=False) as index:
        text = index()

    def segment(number: int) -> Segment:
        name, file = text.places.of(number)
        return Segment(*text.pair(number), file, name)

    segments = LazyList(segment, range(len(text.source.arrays.starts) - 1))
    return Delivery(text.langs, segments, run, space=space, text=text)


def _paired(sides: tuple[Any, Any], delivery: Delivery) -> Delivery:
    # Imported here, so that other corpora load no compiler.
    from isogloss.pairing.documents import pair_documents
    from isogloss.pairing.hints import known_to

    langs, space = delivery.langs, delivery.space
    known = functools.partial(known_to, space, space.direction(*langs)) if space else None
    settings = PairSettings(encoding=delivery.reading.encoding)
    paired = pair_documents(sides, langs, settings, known, delivery.run.listener)
    report(paired.rows, paired.unmatched, langs, keeps_all=True)
    delivery.unmatched = paired.unmatched_with_text
    delivery.segments = [
        Segment(*_unmarked(row.first, row.second, delivery), names[1], str(number), pair=row)
        for names, in_document in groupby(paired.rows, lambda row: row.documents)
        for number, row in enumerate(in_document, 1)
    ]
    return delivery


def _segments_of(sources: Sequence[ParallelSource], delivery: Delivery) -> Iterator[Segment]:
    skipped: Counter[str] = Counter()
    for source, name in zip(sources, relative_names(sources), strict=True):
        for line, row in enumerate(source.in_order(delivery.langs).rows, 1):
            origin = getattr(row, "origin", None)
            sides = (empty_unit_source(row), "") if isinstance(row, Skipped) else row
            if any(map(str.strip, sides)):
                place = origin.id if origin and origin.id else str(line)
                yield Segment(*_unmarked(*sides, delivery), name, place, origin)
            elif isinstance(row, Skipped) and row not in (BLANK, HEADER):
                skipped[row.reason] += 1
    for reason, count in skipped.items():
        log.warning("lines skipped (%s): %s", reason, f"{count:,}")


def _unmarked(source: str, target: str, delivery: Delivery) -> tuple[str, str]:
    (first, second), is_split = delivery.pipelines, delivery.reading.pretokenized
    return first.unmarked(source, is_split, target), second.unmarked(target, is_split, source)
