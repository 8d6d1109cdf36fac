"""Labelled spans and inline tags, carried from a text into its translation."""

import os
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any, Unpack

import numpy as np

from isogloss.aligners.catalogue import DEFAULT_ALIGNER
from isogloss.aligners.settings import POSSIBLE
from isogloss.api.align import Aligner
from isogloss.api.options import ProjectOptions
from isogloss.api.public import public
from isogloss.core.arrays import Floats
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import Sightings, log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, is_memory, open_sources
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, writing
from isogloss.projection.jobs import Job, Reader, Task, job_of
from isogloss.projection.markup import MarkupTask
from isogloss.projection.memories import memory_job
from isogloss.projection.results import Projection
from isogloss.projection.settings import ProjectSettings
from isogloss.store.atomic import writable_file
from isogloss.text.languages import UNNAMED, language_pair
from isogloss.text.pipeline import TextPipeline


@public(ProjectSettings, RunSettings)
def project(
    source: StrPath | Iterable[Any],
    target: StrPath | Iterable[Any] | None = None,
    *,
    langs: Langs,
    corpus: CorpusLike | None = None,
    load: Aligner | StrPath | None = None,
    dictionary: StrPath | None = None,
    encoder: StrPath | None = None,
    output: Output | None = None,
    progress: Listener | None = None,
    **options: Unpack[ProjectOptions],
) -> list[Projection]:
    """Carry the spans or tags of each text of `source` into the same text of `target`.

    Both are files, or lists. A source text is a list of pairs of token and tag, a mapping with
    `text` and `spans`, or a string with markup. A TMX or XLIFF file needs no `target`.
    The aligner learns from these texts and from `corpus`, unless `load` gives one.
    """
    settings, pair = ProjectSettings.pick(options), language_pair(langs)
    if load is not None and (corpus is not None or dictionary is not None):
        raise IsoglossError(
            f"{option('load')} trains nothing, so it takes neither {option('corpus')} nor "
            f"{option('dictionary')}"
        )
    if isinstance(output, str | os.PathLike):
        writable_file(output)
    reading = CorpusSettings.pick(options)
    more = [] if corpus is None else open_sources(corpus, pair, reading)
    pipelines = [TextPipeline.for_language(lang, settings.word_characters) for lang in pair]
    job = _job(source, target, pair, Reader(pipelines, settings.pretokenized), reading)
    if not (pairs := list(filter(all, map(_pair_of, job.tasks)))):
        raise IsoglossError("no text has words and a translation")
    if load is None:
        if any({*own.langs} != {*pair} for own in more):
            raise IsoglossError(f"{option('corpus')} has other languages than {option('langs')}")
        text: Any = [*open_sources(pairs, pair, reading), *(own.in_order(pair) for own in more)]
        learning: Any = {name: own for name, own in options.items() if name != "min_confidence"}
        aligner = Aligner.train(
            text, dictionary=dictionary, encoder=encoder, progress=progress, **learning
        )
    else:
        aligner = load if isinstance(load, Aligner) else Aligner.load(load)
    tables = _link_tables(job.tasks, aligner, pair, encoder, progress, options.get("threads"))
    found = Results(
        task.solved(links, settings.min_confidence)
        for task, links in zip(job.tasks, tables, strict=True)
    )
    _report(job.tasks, found)
    if output is not None:
        with writing(output, job.encoding) as file:
            file.writelines(job.written(found))
    return found


def _job(
    source: Any, target: Any, langs: tuple[str, str], reader: Reader, reading: CorpusSettings
) -> Job:
    file = InputFile(source) if isinstance(source, str | os.PathLike) else None
    holds_both = bool(file and is_memory(file) and file.ending != ".po")
    if holds_both != (target is None):
        raise IsoglossError("give SOURCE and its translation TARGET, or one TMX or XLIFF file")
    if holds_both:
        return memory_job(open_sources(source, langs, reading)[0], reader)
    return job_of(source, target, reader, reading.encoding)


def _pair_of(task: Task) -> tuple[list[str], list[str]]:
    return task.source.words, task.target.words


def _link_tables(
    tasks: list[Task],
    aligner: Aligner,
    langs: tuple[str, str],
    encoder: StrPath | None,
    listener: Listener | None,
    threads: int | None,
) -> Iterator[Floats]:
    """An encoder is costly, so only the pairs that have something to carry are linked."""
    if aligner.langs not in (langs, langs[::-1], UNNAMED):
        raise IsoglossError("the aligner is of {} and {}".format(*aligner.langs))
    step = -1 if aligner.langs == langs[::-1] else 1
    are_linked = [own.has_work and all(_pair_of(own)) for own in tasks]
    pairs = [_pair_of(own)[::step] for own in compress(tasks, are_linked)]
    direction = POSSIBLE if aligner._trained.name == DEFAULT_ALIGNER else "union"
    aligned = iter(
        aligner.align(
            pairs, direction=direction, encoder=encoder, progress=listener, threads=threads
        )
        if pairs
        else ()
    )
    for task, is_linked in zip(tasks, are_linked, strict=True):
        links = np.zeros((len(task.source.words), len(task.target.words)), np.float32)
        if is_linked and (pair := next(aligned)).links:
            links[tuple(np.transpose(pair.links)[::step])] = pair.probabilities
        yield links


def _report(tasks: list[Task], found: list[Projection]) -> None:
    log.info("spans placed: %s", f"{sum(len(own.spans) for own in found):,}")
    unplaced = Sightings()
    for number, own in enumerate(found, 1):
        for span in own.unplaced:
            unplaced.add(f"{span.text!r} in text {number}")
    if unplaced:
        is_markup = any(isinstance(own, MarkupTask) for own in tasks)
        log.warning(
            "spans that found no place%s: %s",
            ", and whose tags are left empty" * is_markup,
            unplaced,
        )
    if tagged := sum(isinstance(own, MarkupTask) and own.was_tagged for own in tasks):
        log.info("translations left alone because they have tags: %s", f"{tagged:,}")
