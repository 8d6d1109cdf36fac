"""Training: choose the method, prepare its material, learn, and save."""

from typing import Any

from isogloss.core.catalogue import Entry
from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.run import start_run
from isogloss.core.settings import RunSettings, Settings, StrPath, check_options
from isogloss.corpus.document_sources import DocumentSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.methods.catalogue import (
    DEFAULT_FOR_DOCUMENTS,
    DEFAULT_METHOD,
    DOCUMENT_METHODS,
    METHODS,
)
from isogloss.methods.material import Material
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.methods.settings import SkipGramSettings
from isogloss.pipeline.extra_text import Mono
from isogloss.pipeline.inputs import Inputs, prepare, recognised
from isogloss.pipeline.seeded import holds_vectors
from isogloss.space.lexicon.evidence import evidence_parts
from isogloss.space.space import Space
from isogloss.space.storage import MODEL

_SEEDED = [name for name, entry in METHODS.items() if issubclass(entry.settings, SeededSettings)]


def train(
    corpus: CorpusLike | Space | None = None,
    *,
    langs: Langs | None = None,
    method: str | None = None,
    mono: Mono | None = None,
    output: StrPath | None = None,
    progress: Listener | None = None,
    **options: Any,
) -> Space:
    """Learn a Space, and save it if `output` names a folder.

    `corpus` is a path, a list of paths, an iterable of sentence pairs, a mapping from language
    pairs to any of those, or an iterable of linked documents: mappings of `concept`, `lang` and
    `text`. For `mapping` it may be a Space. `mono` holds further text: a path or an
    iterable of lines for each language. `options` are the flags of `isogloss train`.
    """
    reading = CorpusSettings.pick(options)
    inputs = Inputs(recognised(corpus, reading.encoding), langs, mono, reading, options)
    entry = _method_for(inputs, method)
    used = [entry.settings, CorpusSettings, RunSettings]
    check_options(options, entry.name, used, METHODS.settings())
    settings = entry.settings.pick(options)
    if options.get("links") and options.get("aligner"):
        raise IsoglossError("give --aligner or --links, not both")
    if options.get("links") and options.get("dictionary"):
        raise IsoglossError("--dictionary needs an aligner, so it cannot go with --links")
    if output is not None:
        MODEL.check_output(output)

    with start_run(RunSettings.pick(options), progress) as run:
        prepared = prepare(inputs, settings, run)
        space: Space = entry.load()(prepared.material, prepared.settings, run)
    if isinstance(prepared.material, Material) and prepared.material.evidence:
        space.parts = {**space.parts, **evidence_parts(prepared.material.evidence)}

    resolved = _resolved(prepared.settings, reading)
    if holds_vectors(corpus):
        resolved = {name: resolved[name] for name in ("dictionary", "fit")}
    space.origin = {"method": entry.name, "settings": resolved, "corpus": prepared.facts}
    if output is not None:
        space.save(output)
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
        raise IsoglossError(f"{entry.name} cannot use --mono; the skip-gram methods can")
    if linked and (inputs.mono or inputs.options.get("dictionary")):
        raise IsoglossError("--mono and --dictionary do not go with linked documents")
    if holds_vectors(inputs.corpus) and (inputs.mono or entry.name != "mapping"):
        raise IsoglossError("finished vectors serve --method mapping only, without --mono")
    if inputs.corpus is None and not (inputs.mono and entry.name in _SEEDED):
        raise IsoglossError(f"give a CORPUS; --mono text alone serves only {', '.join(_SEEDED)}")
    return entry


def _resolved(settings: Settings, reading: Settings) -> dict[str, Any]:
    resolved = settings.as_dict() | reading.as_dict()
    if resolved.get("links"):
        resolved["aligner"] = None
    return resolved
