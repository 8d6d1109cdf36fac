"""Labelled spans and inline tags, carried from a text into its translation."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from isogloss.aligners.catalogue import DEFAULT_ALIGNER
from isogloss.aligners.settings import POSSIBLE
from isogloss.api.align import Aligner
from isogloss.api.options import ProjectOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.progress import Listener
from isogloss.core.settings import FileOrData, RunSettings, StrPath
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, is_memory, open_sources
from isogloss.formats.files import InputFile
from isogloss.formats.memories import CATALOGUES
from isogloss.formats.output import Output, writing
from isogloss.projection.jobs import Job, Reader, read_job
from isogloss.projection.memories import memory_job
from isogloss.projection.results import Projection
from isogloss.projection.settings import ProjectSettings
from isogloss.projection.solving import solve_tasks, token_pairs
from isogloss.store.atomic import writable_file
from isogloss.text.languages import UNNAMED, language_pair, matching_codes, normal_code
from isogloss.text.pipeline import TextPipeline


@public(ProjectSettings, RunSettings)
def project(
    source: StrPath | Iterable[Any],
    target: StrPath | Iterable[Any] | None = None,
    *,
    langs: Langs,
    corpus: CorpusLike | None = None,
    load: Aligner | StrPath | None = None,
    dictionary: FileOrData | None = None,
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
    job = _open_job(source, target, pair, Reader(pipelines, settings.pretokenized), reading)
    if not (pairs := token_pairs(job.tasks)):
        raise IsoglossError("no text has words and a translation")
    if load is None:
        text: Any = [*open_sources(pairs, pair, reading), *(_of_pair(part, pair) for part in more)]
        training: Any = {name: value for name, value in options.items() if name != "min_confidence"}
        load = Aligner.train(
            text, dictionary=dictionary, encoder=encoder, progress=progress, **training
        )
    aligner = load if isinstance(load, Aligner) else Aligner.load(load)
    trained, wanted = (tuple(map(normal_code, codes)) for codes in (aligner.langs, pair))
    if trained not in (wanted, wanted[::-1], UNNAMED):
        raise IsoglossError("the aligner is of {} and {}".format(*aligner.langs))
    align = partial(
        aligner.align,
        direction=POSSIBLE if aligner._trained.name == DEFAULT_ALIGNER else "union",
        encoder=encoder,
        progress=progress,
        threads=options.get("threads"),
    )
    reverse = trained == wanted[::-1]
    results = Results(solve_tasks(job.tasks, align, settings.min_confidence, reverse=reverse))
    if output is not None:
        with writing(output, job.encoding) as file:
            file.writelines(job.render(results))
    return results


def _of_pair(source: ParallelSource, langs: tuple[str, str]) -> ParallelSource:
    if not (codes := matching_codes(source.langs, langs)):
        raise IsoglossError(f"{option('corpus')} has other languages than {option('langs')}")
    return replace(source.in_order(codes), langs=langs, reopen=None)


def _open_job(
    source: Any, target: Any, langs: tuple[str, str], reader: Reader, reading: CorpusSettings
) -> Job:
    file = InputFile(source) if isinstance(source, str | os.PathLike) else None
    holds_both = bool(file and is_memory(file) and file.ending not in CATALOGUES)
    if holds_both != (target is None):
        raise IsoglossError("give SOURCE and its translation TARGET, or one TMX or XLIFF file")
    if holds_both:
        return memory_job(open_sources(source, langs, reading)[0], reader)
    return read_job(source, target, reader, reading.encoding)
