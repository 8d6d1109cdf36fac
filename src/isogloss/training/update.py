"""`train --update`: trains again on the text that a model keeps, and on a further batch."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import ScaleSettings, StrPath, TrainingRunSettings, warn_of_unused
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encoded_with_text
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.lexicon.evidence import linked_pairs
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.methods.catalogue import METHODS
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import MethodSettings
from isogloss.run import Run, start_run
from isogloss.space.space import Space
from isogloss.space.storage import MODEL
from isogloss.text.pipeline import Tokenizers
from isogloss.training.adding import add_batch
from isogloss.training.encoding import EncodedCorpus, text_facts
from isogloss.training.inputs import OpenCorpus
from isogloss.training.links import report_kept_sentences
from isogloss.training.origin import Origin
from isogloss.training.pipeline import train_model
from isogloss.training.stored_text import joined_corpus

_SPLITTING = "pretokenized", "word_characters"


def update_model(
    space: Space,
    corpus: CorpusLike,
    langs: Langs | None,
    options: Mapping[str, Any],
    output: StrPath | None,
    tokenizers: Tokenizers | None,
    listener: Listener | None,
) -> Space:
    """Return a Space that has learnt from `corpus` too, and save it if `output` names a folder."""
    space.check_whole()
    texts = _whole_texts(space)
    running = TrainingRunSettings if texts else ScaleSettings
    # An update is always deterministic, and keeps sentences only if the model has kept its own.
    others = {**options, "deterministic": None, "examples": None}
    warn_of_unused(others, option("update"), CorpusSettings, running)
    keeps_text = options.get("examples") is not False
    # The batch must be split into words as the model's text was.
    recorded = space.origin.get("settings", {})
    rules = {name: recorded[name] for name in _SPLITTING if recorded.get(name)}
    reading = CorpusSettings.pick({**options, **rules})
    batch = OpenCorpus(langs, reading, parallel=_open_batch(space, corpus, langs, reading))
    pipelines = (space[lang].vocabulary.pipeline for lang in batch.parallel[0].langs)
    known = {pipeline.lang: pipeline.tokenizer for pipeline in pipelines if pipeline.tokenizer}
    tokenizers = {**known, **(tokenizers or {})}
    if texts:
        settings = _method_options(space) | {"examples": keeps_text}
        settings |= {name: options.get(name) for name in running.names()}
        encode = partial(_encode_all, space, texts)
        method = space.origin["method"]
        return train_model(batch, method, settings, output, tokenizers, listener, encode)

    log.warning(
        "the model lacks some of the text or links that it learnt from, so the batch only adjusts "
        "it; training afresh on all the text gives a better model"
    )
    scale = ScaleSettings.pick(options)
    with (
        MODEL.claimed(output),
        start_run(scale, listener, caching=True, repeatable=True, tokenizers=tokenizers) as run,
    ):
        larger = add_batch(space, _encode_batch(space, batch, run), keeps_text, run)
        if output is not None:
            larger.save(output)
            report_kept_sentences(larger)
    return larger


def _open_batch(
    space: Space, corpus: CorpusLike, langs: Langs | None, reading: CorpusSettings
) -> list[ParallelSource]:
    """Open text of one of the model's language pairs, with the model's codes and in its order."""
    pairs = linked_pairs(space.parts)
    if not pairs:
        raise IsoglossError(
            f"{option('update')} needs a model of a method that links words, as the default does"
        )
    sources = [
        replace(source, langs=(space[source.langs[0]].lang, space[source.langs[1]].lang))
        for source in open_sources(corpus, langs, reading, pairs[0] if len(pairs) == 1 else None)
    ]
    for pair in pairs:
        if all({*source.langs} == {*pair} for source in sources):
            return [source.in_order(pair) for source in sources]
    raise IsoglossError(
        f"{option('update')} takes text of one of the model's pairs: {listed(map('-'.join, pairs))}"
    )


def _whole_texts(space: Space) -> list[LinkedText]:
    """Give the text of each language pair, or nothing unless it is all that the model learnt from.

    A model keeps no monolingual text, and no more of a user's own links than their counts.
    """
    stored = (space.lexicon(*pair).linked_text for pair in linked_pairs(space.parts))
    texts = list(filter(None, stored))
    kept = sum(len(side.arrays.words) for text in texts for side in text.sides)
    learnt = sum(facts.get("tokens", 0) for facts in _corpora(space))
    return texts if kept == learnt and not space.origin.get("settings", {}).get("links") else []


def _corpora(space: Space) -> list[dict[str, Any]]:
    """List the records of the text that a model was trained on, and of what adjusted it."""
    return [space.origin.get("corpus", {}), *space.origin.get("updates", [])]


def _fingerprints(space: Space) -> list[str]:
    """List those of the first corpus and of every batch since."""
    return [
        fingerprint
        for facts in _corpora(space)
        for fingerprint in facts.get("batches") or [facts.get("fingerprint", "")]
    ]


def _method_options(space: Space) -> dict[str, Any]:
    """Repeat the model's settings, apart from those that followed from the size of its corpus."""
    origin, names = space.origin, METHODS[space.origin["method"]].settings.names()
    left_out = origin["adapted"] if "adapted" in origin else _defaults_in_format_2(origin)
    options = {
        name: value
        for name, value in origin["settings"].items()
        if name in names and name not in left_out
    }
    # A dictionary's entries are among the stored pairs.
    return options | {"dictionary": None, "deterministic": True}


def _defaults_in_format_2(origin: Origin) -> list[str]:
    """Name the settings that had that release's defaults, which suit only one another."""
    if origin["method"] != "tandem":
        return []
    size = origin["corpus"]["tokens"] / 5e6
    defaults = {"window": 5, "rate": 0.035, "sample": 1e-3, "shared_negatives": 80}
    defaults["epochs"] = min(max(round(10 * size**-0.4), 2), 40)
    defaults["min_count"] = min(max(round(3 * size**0.3), 2), 20)
    return [name for name, value in defaults.items() if origin["settings"].get(name) == value]


def _encode_batch(space: Space, batch: OpenCorpus, run: Run) -> Corpus:
    """Read the batch by the model's text rules, and refuse it if the model has had it before."""
    pipelines = {lang: space[lang].vocabulary.pipeline for lang in batch.parallel[0].langs}
    encoded = encoded_with_text(batch.parallel, batch.reading, run, pipelines)
    if encoded.fingerprint in _fingerprints(space):
        raise IsoglossError("the model has learnt from just this text already")
    return encoded


def _encode_all(
    space: Space, texts: list[LinkedText], batch: OpenCorpus, _: MethodSettings, run: Run
) -> EncodedCorpus:
    """Encode the model's text and the batch as one corpus."""
    new = _encode_batch(space, batch, run)
    log.info("training again, together with the text of the old model")
    whole = joined_corpus(texts, new, batch.reading, run)
    facts = {"pairs": whole.pair_count, **text_facts(whole)}
    facts["batches"] = [*_fingerprints(space), new.fingerprint]
    facts["keeps_markup"] = space.origin["corpus"].get("keeps_markup", False)
    return EncodedCorpus(LinkedCorpus(whole), facts, whole.vocabularies)
