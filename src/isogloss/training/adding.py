"""Adds a batch to a model that lacks some of its text, and so cannot be trained again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint import model as joint
from isogloss.aligners.link_model import train_and_link
from isogloss.aligners.links import Links
from isogloss.core.messages import listed, log
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import (
    NO_ROW,
    Evidence,
    evidence_parts,
    linked_pairs,
    stored_evidence,
)
from isogloss.lexicon.gathering.gather import gather_evidence
from isogloss.lexicon.gathering.joining import joined_index
from isogloss.lexicon.merging import Renumbered, merged_evidence
from isogloss.methods.updating import updated_sentence_vectors, updated_vectors
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.sentence_vectors import SENTENCES

Pair = tuple[str, str]


def add_batch(space: Space, batch: Corpus, keeps_text: bool, run: Run) -> Space:
    """Link the batch, add its words and counts to the model's, and move the vectors."""
    origin = _origin_with_batch(space.origin, batch, keeps_text)
    settings = space.origin.get("settings", {})
    (bitext,) = batch.bitexts
    pair = bitext.langs
    old = _read_evidence(space, keeps_text)

    words = {lang: space[lang].vocabulary for lang in space}
    for lang in pair:
        min_count = settings.get("min_count", 1)
        words[lang] = _enlarge_vocabulary(words[lang], batch.vocabularies[lang], min_count)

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
        parts[SENTENCES] = updated_sentence_vectors(trained, space, words, evidence).as_part()
    return Space(sides, origin, parts, guesses=space.guesses)


def _origin_with_batch(origin: dict[str, Any], batch: Corpus, keeps_text: bool) -> dict[str, Any]:
    """Record the batch in the model's origin."""
    facts = {
        "pairs": batch.pair_count,
        "tokens": batch.token_count,
        "fingerprint": batch.fingerprint,
    }
    origin = origin | {"updates": [*origin.get("updates", []), facts]}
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
        new = added[0].evidence
        if new.index and new.examples:
            pipelines = [words[lang].pipeline for lang in old.langs]
            index = joined_index(old_text, new.index.with_text(pipelines, new.examples.texts))
    return merged_evidence(parts, [len(words[lang]) for lang in old.langs], index)


def _enlarge_vocabulary(known: Vocabulary, batch: Vocabulary, min_count: int) -> Vocabulary:
    """Add the batch's frequent words."""
    counts = Counter(dict(zip(known.keys, known.counts.tolist(), strict=True)))
    for key, count in zip(batch.keys, batch.counts.tolist(), strict=True):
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
