"""`train --update`: a model with a further batch of text, in time that follows the batch."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint import model as joint
from isogloss.aligners.link_model import train_and_link
from isogloss.aligners.links import Links
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import ScaleSettings, StrPath, warn_of_unused
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encoded_with_text
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import (
    NO_ROW,
    Evidence,
    evidence_parts,
    linked_pairs,
    stored_evidence,
)
from isogloss.lexicon.gathering.gather import gather_evidence
from isogloss.lexicon.gathering.merging import (
    Renumbered,
    joined_index,
    merged_evidence,
    recovered,
)
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText
from isogloss.methods.updating import updated_vectors
from isogloss.run import Run, start_run
from isogloss.space.space import Space
from isogloss.space.storage import MODEL
from isogloss.text.pipeline import Tokenizers
from isogloss.training.links import report_kept_sentences
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.sentence_vectors import SENTENCES, SentenceVectors

Pair = tuple[str, str]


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
    keeps_text = options.get("examples") is not False
    # An update is always deterministic, and keeps sentences only if the model has kept its own.
    others = {**options, "deterministic": None, "examples": None}
    warn_of_unused(others, option("update"), CorpusSettings, ScaleSettings)
    reading = CorpusSettings.pick(options)
    # Text that the model was given already split must not be split otherwise now.
    if space.origin.get("settings", {}).get("pretokenized"):
        reading = replace(reading, pretokenized=True)
    space.check_whole()
    sources = _open_batch(space, corpus, langs, reading)
    pipelines = {lang: space[lang].vocabulary.pipeline for lang in sources[0].langs}
    known = {lang: pipeline.tokenizer for lang, pipeline in pipelines.items() if pipeline.tokenizer}
    with (
        MODEL.claimed(output),
        start_run(
            ScaleSettings.pick(options),
            listener,
            caching=True,
            repeatable=True,
            tokenizers={**known, **(tokenizers or {})},
        ) as run,
    ):
        batch = encoded_with_text(sources, reading, run, pipelines)
        larger = _add_batch(space, batch, keeps_text, run)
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


def _add_batch(space: Space, batch: Corpus, keeps_text: bool, run: Run) -> Space:
    """Link the batch, add its words and counts to the model's, and move the vectors."""
    origin = _origin_with_batch(space.origin, batch, keeps_text)
    settings = space.origin.get("settings", {})
    (bitext,) = batch.bitexts
    pair = bitext.langs
    old = _read_evidence(space, keeps_text)
    old_text = space.lexicon(*pair).linked_text

    words = {lang: space[lang].vocabulary for lang in space}
    for lang, side in zip(pair, old_text[:2] if old_text else (None, None), strict=True):
        min_count = settings.get("min_count", 1)
        words[lang] = _enlarge_vocabulary(words[lang], batch.vocabularies[lang], side, min_count)

    links = _link_batch(batch, space, old[pair], settings.get("direction", "union"), run)
    has_examples = old[pair].examples is not None
    (new,) = gather_evidence(batch, [links], batch.vocabularies, run, examples=has_examples)
    added = _renumber(new, [batch.vocabularies[lang].keys for lang in pair], words)
    evidence = [
        _merge_evidence(space, earlier, [added] if langs == pair else [], words)
        for langs, earlier in old.items()
    ]

    new_rows = dict(zip(pair, added.words, strict=True))
    sides = updated_vectors(space, words, run.executor.fetch(bitext), new_rows, evidence)
    counts = (f"{len(words[lang]) - len(space[lang]):,} in {lang}" for lang in pair)
    log.info("new words: %s", listed(counts))
    parts = evidence_parts(evidence)
    if trained := space.sentence_vectors:
        parts[SENTENCES] = _with_new_words(trained, space, sides).as_part()
    return Space(sides, origin, parts, guesses=space.guesses)


def _origin_with_batch(origin: dict[str, Any], batch: Corpus, keeps_text: bool) -> dict[str, Any]:
    """Record the batch in the model's origin, or refuse it if it is there already."""
    updates = origin.get("updates", [])
    for earlier in (origin.get("corpus", {}), *updates):
        if earlier.get("fingerprint") == batch.fingerprint:
            raise IsoglossError("the model has learnt from just this text already")
    facts = {
        "pairs": batch.pair_count,
        "tokens": batch.token_count,
        "fingerprint": batch.fingerprint,
    }
    origin = origin | {"updates": [*updates, facts]}
    if not keeps_text:
        origin["settings"] = origin.get("settings", {}) | {"examples": False}
    return origin


def _read_evidence(space: Space, keeps_text: bool) -> dict[Pair, Evidence]:
    evidence = {}
    for pair in linked_pairs(space.parts):
        stored = stored_evidence(space.parts, pair, (len(space[pair[0]]), len(space[pair[1]])))
        evidence[pair] = stored if keeps_text else replace(stored, examples=None, index=None)
    return evidence


def _renumber(
    evidence: Evidence, keys: Sequence[list[str]], words: dict[str, Vocabulary]
) -> Renumbered:
    """Find the rows in `words` of the evidence's own words, whose `keys` are given by side."""
    sides = zip(evidence.langs, keys, strict=True)
    return Renumbered(evidence, [words[lang].rows_of(side) for lang, side in sides])


def _merge_evidence(
    space: Space, old: Evidence, added: list[Renumbered], words: dict[str, Vocabulary]
) -> Evidence:
    """Renumber one language pair's evidence, and add the batch's if it is of this pair."""
    parts = [_renumber(old, [space[lang].keys for lang in old.langs], words), *added]
    index = old.index
    if added and (old_text := space.lexicon(*old.langs).linked_text):
        parts.append(_recover_rare_words(space, old_text, old.langs, words))
        new = added[0].evidence
        if new.index and new.examples:
            pipelines = [words[lang].pipeline for lang in old.langs]
            index = joined_index(old_text, new.index.with_text(pipelines, new.examples.texts))
    return merged_evidence(parts, [len(words[lang]) for lang in old.langs], index)


def _recover_rare_words(
    space: Space, text: LinkedText, pair: Pair, words: dict[str, Vocabulary]
) -> Renumbered:
    """Count the old text's links for the words that were too rare to be kept until now."""
    keys = text.source.keys, text.target.keys
    are_new = [
        space[lang].vocabulary.rows_of(side) == NO_ROW
        for lang, side in zip(pair, keys, strict=True)
    ]
    return _renumber(recovered(text, pair, are_new), keys, words)


def _with_new_words(
    trained: SentenceVectors, old: Space, sides: Sequence[Embedding]
) -> SentenceVectors:
    """Give each new word its word vector as its sentence vector, since the two stay close."""
    words = {}
    for side in sides:
        rows = old[side.lang].vocabulary.rows_of(side.keys)
        scaled = side.vectors / np.linalg.norm(side.vectors, axis=1).max()
        words[side.lang] = np.where(rows[:, None] < 0, scaled, trained.words[side.lang][rows])
    return replace(trained, words=words)


def _enlarge_vocabulary(
    known: Vocabulary, batch: Vocabulary, old_text: IndexedSide | None, min_count: int
) -> Vocabulary:
    """Add the batch's frequent words. A word's earlier uses count too, if the text was kept."""
    counts = Counter(dict(zip(known.keys, known.counts.tolist(), strict=True)))
    before = np.bincount(old_text.arrays.words, minlength=len(old_text.keys)) if old_text else ()
    for key, count in zip(batch.keys, batch.counts.tolist(), strict=True):
        if key not in known.ids and old_text and key in old_text.ids:
            count += int(before[old_text.ids[key]])
        if key in known.ids or count >= min_count:
            counts[key] += count
    written = dict(zip(batch.keys + known.keys, batch.words + known.words, strict=True))
    keys = [key for key, _ in counts.most_common()]
    return Vocabulary(
        known.pipeline,
        keys,
        [written[key] for key in keys],
        np.array([counts[key] for key in keys]),
    )


def _link_batch(batch: Corpus, space: Space, old: Evidence, direction: str, run: Run) -> Links:
    """Link the batch by an aligner that starts from the model's link counts."""
    (bitext,) = batch.bitexts
    first, second = (
        _selection_matrix(batch.vocabularies[lang], space[lang].vocabulary) for lang in bitext.langs
    )
    earlier = csr_array(first @ old.word_weights() @ second.T).sorted_indices()
    return train_and_link(batch, bitext, [direction], run, partial(joint.train, earlier=earlier))[0]


def _selection_matrix(words: Vocabulary, known: Vocabulary) -> csr_array:
    """Return a matrix with a 1 where a row's word in `words` is a column's word in `known`."""
    columns = known.rows_of(words.keys)
    rows = np.flatnonzero(columns != NO_ROW)
    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (rows, columns[rows])), (len(words), len(known)))
