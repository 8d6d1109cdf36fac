"""Training: choose the method, prepare its data, learn, and save."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from isogloss.api.options import TrainOptions
from isogloss.api.public import public
from isogloss.core.catalogue import Entry
from isogloss.core.errors import IsoglossError
from isogloss.core.mapped import brought_here
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import ScaleSettings, StrPath, TrainingRunSettings, warn_of_unused
from isogloss.corpus.document_sources import DocumentSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.files import InputFile
from isogloss.formats.paths import split_label
from isogloss.lexicon.evidence import evidence_parts
from isogloss.methods.catalogue import (
    DEFAULT_FOR_DOCUMENTS,
    DEFAULT_METHOD,
    DOCUMENT_METHODS,
    METHODS,
)
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.methods.settings import LinkSettings, SkipGramSettings
from isogloss.run import Run, start_run
from isogloss.space.space import Space, load, opened
from isogloss.space.storage import MODEL
from isogloss.store.checkpoint import Checkpoint, require_same
from isogloss.store.folders import CHECKPOINT_FOLDER, MANIFEST
from isogloss.store.guard import guarding
from isogloss.text.pipeline import Tokenizers
from isogloss.training.documents import paired_if_documents
from isogloss.training.extra_text import Mono
from isogloss.training.inputs import Inputs, Prepared, prepare, recognised
from isogloss.training.links import links_file, with_links
from isogloss.training.resource_check import require_room
from isogloss.training.seeded import holds_vectors
from isogloss.training.update import updated
from isogloss.vectors.sentence_vectors import SENTENCES

_FILES = "links", "dictionary"
_SEEDED = [name for name, entry in METHODS.items() if issubclass(entry.settings, SeededSettings)]


@public(CorpusSettings, *METHODS.settings(), TrainingRunSettings)
def train(
    corpus: CorpusLike | Space | None = None,
    *,
    langs: Langs | None = None,
    method: str | None = None,
    mono: Mono | None = None,
    pair: bool = False,
    update: Space | StrPath | None = None,
    output: StrPath | None = None,
    tokenizers: Tokenizers | None = None,
    progress: Listener | None = None,
    **options: Unpack[TrainOptions],
) -> Space:
    """Learn a Space, and save it if `output` names a folder.

    `corpus` is a path, a list of paths, an iterable of sentence pairs, a mapping from language
    pairs to any of those, or an iterable of linked documents: mappings of `concept`, `lang` and
    `text`. For `mapping` it may be a Space. `mono` holds further text: a path or an
    iterable of lines for each language, and `tokenizers` a function from text to words.
    A side of a pair may be a list of tokens. Two documents are paired first; `pair` asks for
    that where the paths could be taken for line-aligned files or linked documents.
    With `update`, the corpus is added to that model, whose old text is not needed.
    """
    reading = CorpusSettings.pick(options)
    corpus = paired_if_documents(corpus, langs, reading, progress, is_asked=pair)
    if update is not None:
        if corpus is None or method or mono:
            raise IsoglossError(
                f"{option('update')} takes a CORPUS, and neither {option('method', 'nor')} "
                f"{option('mono')}"
            )
        return _update(opened(update), corpus, langs, output, tokenizers, progress, options)
    inputs = Inputs(recognised(corpus, reading.encoding), langs, mono, reading, options)
    entry = _method_for(inputs, method)
    # A method without the setting gives the same bytes anyway.
    checked = {name: value for name, value in options.items() if name != "deterministic"}
    warn_of_unused(checked, entry.name, entry.settings, CorpusSettings, TrainingRunSettings)
    running = TrainingRunSettings.pick(options)
    # Workers that share no memory can only train in rounds.
    in_rounds = running.cluster or options.get("parts")
    settings = entry.settings.pick({**options, "deterministic": True} if in_rounds else options)
    if options.get("links") and options.get("aligner"):
        raise IsoglossError(f"give {option('aligner', ...)} or {option('links')}, not both")
    if options.get("links") and options.get("dictionary"):
        raise IsoglossError(
            f"{option('dictionary')} needs an aligner, so it cannot go with {option('links')}"
        )
    if running.resume and output is None:
        raise IsoglossError(
            f"{option('resume', True)} needs the output folder of the unfinished run"
        )
    links = links_file(settings, reading)

    folder = None if output is None else Path(output)
    with (
        MODEL.claimed(folder),
        start_run(running, progress, caching=True, tokenizers=tokenizers) as run,
    ):
        prepared = prepare(inputs, settings, run)
        require_room(prepared, folder, run)
        origin = _origin(entry.name, prepared, inputs, running)
        if folder is None:
            return _learn(entry, prepared, links, origin, run)
        if running.resume and (finished := _finished(folder, origin, tokenizers)):
            return finished
        checkpoint = Checkpoint(folder, running)
        checkpoint.begin(_plan(origin))
        space = _learn(entry, prepared, links, origin, replace(run, checkpoint=checkpoint))
        space.save(folder)
        checkpoint.discard()
        return space


def _update(
    space: Space,
    corpus: Any,
    langs: Langs | None,
    output: StrPath | None,
    tokenizers: Tokenizers | None,
    listener: Listener | None,
    options: Mapping[str, Any],
) -> Space:
    warn_of_unused(options, option("update"), CorpusSettings, ScaleSettings)
    # Text that the model was given already split must not be split otherwise now.
    was_split = space.origin.get("settings", {}).get("pretokenized")
    reading = CorpusSettings.pick(
        {**options, "pretokenized": options.get("pretokenized") or was_split}
    )
    with (
        MODEL.claimed(output),
        start_run(
            ScaleSettings.pick(options), listener, caching=True, tokenizers=tokenizers
        ) as run,
    ):
        larger = updated(space, corpus, langs, reading, run)
        if output is not None:
            larger.save(output)
    return larger


def _learn(
    method: Entry, prepared: Prepared, links: InputFile | None, origin: dict[str, Any], run: Run
) -> Space:
    data, settings = prepared.data, prepared.settings
    if isinstance(data, LinkedCorpus) and isinstance(settings, LinkSettings):
        data = with_links(data, settings, links, run)
    if isinstance(data, LinkedCorpus) and not isinstance(settings, SkipGramSettings):
        data = brought_here(data, run.scratch)
    space: Space = method.load()(data, settings, run)
    if isinstance(data, LinkedCorpus) and data.evidence:
        space.parts = {**space.parts, **evidence_parts(data.evidence)}
    if isinstance(data, LinkedCorpus) and getattr(settings, "sentences", False):
        from isogloss.methods.sentences.training import learn_sentences

        vectors = learn_sentences(space, data, origin["settings"]["seed"], run)
        space.parts = {**space.parts, SENTENCES: vectors.as_part()}
    space.origin = origin
    return space


def _method_for(inputs: Inputs, name: str | None) -> Entry:
    linked = isinstance(inputs.corpus, DocumentSource)
    entry = METHODS[name or (DEFAULT_FOR_DOCUMENTS if linked else DEFAULT_METHOD)]
    if linked and entry.name not in DOCUMENT_METHODS:
        raise IsoglossError(
            f"{entry.name} cannot learn from linked documents; "
            f"choose from {', '.join(DOCUMENT_METHODS)}"
        )
    if inputs.mono and not issubclass(entry.settings, SkipGramSettings):
        raise IsoglossError(f"{entry.name} cannot use {option('mono')}; the skip-gram methods can")
    if linked and (inputs.mono or inputs.options.get("dictionary")):
        raise IsoglossError(
            f"{option('mono')} and {option('dictionary')} do not go with linked documents"
        )
    if holds_vectors(inputs.corpus) and (inputs.mono or entry.name != "mapping"):
        raise IsoglossError(
            f"finished vectors serve {option('method', 'mapping')} only, without {option('mono')}"
        )
    if inputs.corpus is None and not (inputs.mono and entry.name in _SEEDED):
        raise IsoglossError(
            f"give a CORPUS; {option('mono')} text alone serves only {', '.join(_SEEDED)}"
        )
    return entry


def _origin(
    method: str, prepared: Prepared, inputs: Inputs, running: TrainingRunSettings
) -> dict[str, Any]:
    resolved = prepared.settings.as_dict() | inputs.reading.as_dict() | {"memory": running.memory}
    if resolved.get("links"):
        resolved["aligner"] = None
    if holds_vectors(inputs.corpus):
        resolved = {name: resolved[name] for name in ("dictionary", "fit")}
    origin = {"method": method, "settings": resolved, "corpus": prepared.facts}
    files = {name: InputFile(split_label(own)[1]) for name in _FILES if (own := resolved.get(name))}
    digests = {name: (file.digest or "")[:8] for name, file in files.items()}
    return origin | ({"digests": digests} if digests else {})


def _plan(origin: dict[str, Any]) -> dict[str, Any]:
    """All that a resumed run must share with its beginning. Files count by content, not name."""
    facts, settings = origin.get("corpus", {}), dict(origin.get("settings", {}))
    for name, digest in origin.get("digests", {}).items():
        settings[name] = f"a file with the digest {digest}" if digest else "a pipe"
    size = f"{facts['tokens']:,} tokens" if "tokens" in facts else "vectors"
    return {
        option("method"): origin.get("method"),
        "the corpus": f"{size} with the fingerprint {facts.get('fingerprint', ''):.12}",
        **{option(name): value for name, value in settings.items()},
    }


def _finished(folder: Path, origin: dict[str, Any], tokenizers: Tokenizers | None) -> Space | None:
    """The model that is there, unless an unfinished run is about to replace it."""
    if not (folder / MANIFEST).exists() or (folder / CHECKPOINT_FOLDER / MANIFEST).exists():
        return None
    with guarding((), inherit=False):
        space = load(folder, tokenizers=tokenizers)
    earlier, plan = _plan(space.origin), _plan(origin)
    # An older release had fewer settings.
    require_same(plan | earlier, plan, f"the finished model {folder}")
    log.info("%s is finished, so there is nothing to do", folder)
    return space
