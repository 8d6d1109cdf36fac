"""From an open corpus to a saved model: choose the method, encode, link, learn and save."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.catalogue import Entry
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.resources import machine_memory, require_disk
from isogloss.core.settings import StrPath, TrainingRunSettings, warn_of_unused
from isogloss.core.sizes import shown_size
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.links import LinkSource
from isogloss.lexicon.evidence import evidence_parts
from isogloss.methods.catalogue import (
    DEFAULT_FOR_DOCUMENTS,
    DEFAULT_METHOD,
    DOCUMENT_METHODS,
    METHODS,
)
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.inverted.settings import InvertedSettings
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.methods.settings import LinkSettings, MethodSettings, SkipGramSettings
from isogloss.run import Run, start_run
from isogloss.space.space import Space
from isogloss.space.storage import MODEL
from isogloss.store.checkpoint import Checkpoint
from isogloss.text.pipeline import Tokenizers
from isogloss.training.encoding import EncodedCorpus, encode_corpus
from isogloss.training.inputs import OpenCorpus
from isogloss.training.links import open_given_links, report_kept_sentences, with_links
from isogloss.training.origin import describe_origin, load_finished, plan_of
from isogloss.training.precompiling import precompiling
from isogloss.vectors.sentence_vectors import SENTENCES

_SEEDED_METHODS = [
    name for name, entry in METHODS.items() if issubclass(entry.settings, SeededSettings)
]
# Two checkpoints of two tables each, for the moment when one replaces the other.
_TABLES_ON_DISK = 4


def train_model(
    corpus: OpenCorpus,
    method_name: str | None,
    options: Mapping[str, Any],
    output: StrPath | None,
    tokenizers: Tokenizers | None,
    listener: Listener | None,
    encode: Callable[[OpenCorpus, MethodSettings, Run], EncodedCorpus] = encode_corpus,
) -> Space:
    """Learn a Space. With `output`, keep checkpoints in that folder and save the Space there."""
    method = _choose_method(
        corpus, method_name, has_dictionary=options.get("dictionary") is not None
    )
    settings, running = _choose_settings(method, options), TrainingRunSettings.pick(options)
    links = open_given_links(settings, corpus.reading)
    folder = None if output is None else Path(output)
    # Only skip-gram gives up repeatability for speed.
    repeatable = not isinstance(settings, SkipGramSettings) or settings.deterministic
    with (
        MODEL.claimed(folder),
        start_run(
            running, listener, caching=True, repeatable=repeatable, tokenizers=tokenizers
        ) as run,
        precompiling(method.name, corpus, run),
    ):
        encoded = encode(corpus, settings, run)
        by_size = settings.adapted(encoded.facts.get("tokens", 0))
        adapted = {name: by_size[name] for name in by_size if options.get(name) is None}
        settings = replace(settings, **adapted)
        if not isinstance(settings, InvertedSettings):
            _report_words(encoded, settings.min_count)
        _require_room(encoded, settings, folder, run)
        origin = describe_origin(method.name, settings, running.memory, corpus, encoded)
        if by_size:
            origin["adapted"] = sorted(adapted)
        if folder is None:
            return _learn(method, encoded, settings, links, origin, run)
        if running.resume and (finished := load_finished(folder, origin, tokenizers)):
            return finished
        checkpoint = Checkpoint(
            folder, resume=running.resume, least_seconds=run.executor.seconds_between_saves
        )
        checkpoint.begin(plan_of(origin))
        run = replace(run, checkpoint=checkpoint)
        space = _learn(method, encoded, settings, links, origin, run)
        space.save(folder)
        checkpoint.discard()
        report_kept_sentences(space)
        return space


def _choose_method(corpus: OpenCorpus, name: str | None, *, has_dictionary: bool) -> Entry:
    """Return the named method, or the default for this kind of corpus, if it can use the corpus."""
    method = METHODS[name or (DEFAULT_FOR_DOCUMENTS if corpus.documents else DEFAULT_METHOD)]
    if corpus.documents and method.name not in DOCUMENT_METHODS:
        raise IsoglossError(
            f"{method.name} cannot learn from linked documents; "
            f"choose from {', '.join(DOCUMENT_METHODS)}"
        )
    if corpus.monolingual and not issubclass(method.settings, SkipGramSettings):
        raise IsoglossError(f"{method.name} cannot use {option('mono')}; the skip-gram methods can")
    if corpus.documents and (corpus.monolingual or has_dictionary):
        raise IsoglossError(
            f"{option('mono')} and {option('dictionary')} do not go with linked documents"
        )
    if corpus.vectors and (corpus.monolingual or method.name != "mapping"):
        raise IsoglossError(
            f"finished vectors serve {option('method', 'mapping')} only, without {option('mono')}"
        )
    is_seeded = method.name in _SEEDED_METHODS
    has_corpus = corpus.parallel or corpus.documents or corpus.vectors
    if not (has_corpus or (corpus.monolingual and is_seeded)):
        raise IsoglossError(
            f"give a CORPUS; {option('mono')} text alone serves only {', '.join(_SEEDED_METHODS)}"
        )
    return method


def _choose_settings(method: Entry, options: Mapping[str, Any]) -> MethodSettings:
    """Pick the method's settings from the options, and warn of those that it does not use."""
    # A method that has no such setting is deterministic anyway.
    others = {**options, "deterministic": None}
    warn_of_unused(others, method.name, method.settings, CorpusSettings, TrainingRunSettings)
    # Workers that share no memory can only train in rounds.
    if options.get("cluster") or options.get("parts"):
        options = {**options, "deterministic": True}
    settings = method.settings.pick(options)
    assert isinstance(settings, MethodSettings)
    return settings


def _report_words(encoded: EncodedCorpus, min_count: int) -> None:
    for lang, kept in frequent_words(encoded.vocabularies, min_count).items():
        log.info(
            "%s: %s words; %s more are seen under %s times and get no vector",
            lang,
            f"{len(kept):,}",
            f"{len(encoded.vocabularies[lang]) - len(kept):,}",
            min_count,
        )


def _require_room(
    encoded: EncodedCorpus, settings: MethodSettings, folder: Path | None, run: Run
) -> None:
    """Refuse a run that cannot fit in memory or on disk, before its long work."""
    words = sum(
        int(np.count_nonzero(vocabulary.counts >= settings.min_count))
        for vocabulary in encoded.vocabularies.values()
    )
    table_bytes = words * settings.dim * np.dtype(np.float32).itemsize
    text_bytes = settings.bytes_per_token * encoded.facts.get("tokens", 0)
    needed = settings.tables_held * table_bytes + text_bytes
    model = f"{words:,} words of {settings.dim} dimensions"
    advice = f"raise {option('min_count')} or lower {option('dim')}"
    limits = {f"{option('memory')} is": run.memory, "this machine gives": machine_memory()}
    for source, limit in limits.items():
        if limit and needed > limit:
            raise IsoglossError(
                f"training {model} needs about {shown_size(needed)} of memory, "
                f"but {source} {shown_size(limit)}; {advice}"
            )
    if folder is not None:
        size = _TABLES_ON_DISK * table_bytes
        require_disk(folder, size, f"saving {model}", f"free some space, {advice}")


def _learn(
    method: Entry,
    encoded: EncodedCorpus,
    settings: MethodSettings,
    links: LinkSource | None,
    origin: dict[str, Any],
    run: Run,
) -> Space:
    """Run the method, with the linking before it and the sentence vectors after it."""
    data = encoded.data
    if isinstance(data, LinkedCorpus) and isinstance(settings, LinkSettings):
        data = with_links(data.corpus, settings, links, run)
    if isinstance(data, LinkedCorpus) and not isinstance(settings, SkipGramSettings):
        data = run.executor.fetch(data)
    space: Space = method.load()(data, settings, run)
    if isinstance(data, LinkedCorpus) and isinstance(settings, LinkSettings):
        space.parts = {**space.parts, **evidence_parts(data.evidence)}
        if settings.sentences:
            from isogloss.methods.sentences.training import learn_sentences

            vectors = learn_sentences(space, data, settings.seed, run)
            space.parts = {**space.parts, SENTENCES: vectors.as_part()}
    space.origin = origin
    return space
