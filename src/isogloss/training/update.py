"""`train --update`: a model with a further batch of text, in time that follows the batch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint import model as joint
from isogloss.aligners.link_model import link_shards
from isogloss.aligners.links import Links
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.core.errors import IsoglossError
from isogloss.core.mapped import brought_here
from isogloss.core.messages import listed, log, option
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encoded_with_text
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
from isogloss.lexicon.occurrences.linked_text import Side
from isogloss.methods.updating import updated_vectors
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.sentence_vectors import SENTENCES, SentenceVectors


def updated(
    space: Space, batch: CorpusLike, langs: Langs | None, reading: CorpusSettings, run: Run
) -> Space:
    space._check_whole()
    olds = {
        own: stored_evidence(space.parts, own, (len(space[own[0]]), len(space[own[1]])))
        for own in linked_pairs(space.parts)
    }
    if not olds:
        raise IsoglossError(
            f"{option('update')} needs a model of a method that links words, as the default does"
        )
    sources = open_sources(batch, langs, reading, next(iter(olds)) if len(olds) == 1 else None)
    sources = [
        replace(own, langs=(space[own.langs[0]].lang, space[own.langs[1]].lang)) for own in sources
    ]
    pairs = [own for own in olds if all({*source.langs} == {*own} for source in sources)]
    if not pairs:
        raise IsoglossError(
            f"{option('update')} takes text of one of the model's pairs: "
            f"{listed(map('-'.join, olds))}"
        )
    pair, settings = pairs[0], space.origin.get("settings", {})
    pipelines = {lang: space[lang].vocabulary.pipeline for lang in pair}
    run = replace(
        run,
        tokenizers={lang: own.tokenizer for lang, own in pipelines.items() if own.tokenizer}
        | dict(run.tokenizers),
    )
    corpus = encoded_with_text([own.in_order(pair) for own in sources], reading, run, pipelines)
    earlier = [space.origin.get("corpus", {}), *space.origin.get("updates", [])]
    if any(own.get("fingerprint") == corpus.fingerprint for own in earlier):
        raise IsoglossError("the model has learnt from just this text already")

    old, text = olds[pair], space.lexicon(*pair).linked_text
    words = {lang: space[lang].vocabulary for lang in space}
    for lang, side in zip(pair, text[:2] if text else (None, None), strict=True):
        words[lang] = _enlarged(
            words[lang], corpus.vocabularies[lang], side, settings.get("min_count", 1)
        )

    def renumbered(evidence: Evidence, *keys: list[str]) -> Renumbered:
        return Renumbered(
            evidence,
            [words[lang].rows_of(own) for lang, own in zip(evidence.langs, keys, strict=True)],
        )

    links = _links(corpus, space, old, settings.get("direction", "union"), run)
    (new,) = gather_evidence(
        corpus, [links], corpus.vocabularies, run, examples=old.examples is not None
    )
    parts = {own: [renumbered(olds[own], *(space[lang].keys for lang in own))] for own in olds}
    parts[pair].append(fresh := renumbered(new, *(corpus.vocabularies[lang].keys for lang in pair)))
    indexes = {own: olds[own].index for own in olds}
    if text and new.index and new.examples:
        indexes[pair] = joined_index(
            text, new.index.with_text(list(pipelines.values()), new.examples.texts)
        )
        are_new = [
            space[lang].vocabulary.rows_of(side.keys) == NO_ROW
            for lang, side in zip(pair, text[:2], strict=True)
        ]
        parts[pair].append(
            renumbered(recovered(text, pair, are_new), text.source.keys, text.target.keys)
        )
    evidence = [
        merged_evidence(parts[own], [len(words[lang]) for lang in own], indexes[own])
        for own in olds
    ]

    sides = updated_vectors(
        space,
        words,
        brought_here(corpus.bitexts[0], run.scratch),
        dict(zip(pair, fresh.words, strict=True)),
        evidence,
    )
    facts = {
        "pairs": corpus.pair_count,
        "tokens": corpus.token_count,
        "fingerprint": corpus.fingerprint,
    }
    log.info(
        "new words: %s",
        listed(f"{len(words[lang]) - len(space[lang]):,} in {lang}" for lang in pair),
    )
    origin = space.origin | {"updates": [*earlier[1:], facts]}
    further = evidence_parts(evidence)
    if trained := space._sentence_vectors:
        further[SENTENCES] = _with_new_words(trained, space, sides).as_part()
    return Space(sides, origin, further, guesses=space.guesses)


def _with_new_words(
    trained: SentenceVectors, old: Space, sides: Sequence[Embedding]
) -> SentenceVectors:
    """A new word gets its word vector, since the two kinds stay close to each other."""
    words = {}
    for side in sides:
        rows = old[side.lang].vocabulary.rows_of(side.keys)
        scaled = side.vectors / np.linalg.norm(side.vectors, axis=1).max()
        words[side.lang] = np.where(rows[:, None] < 0, scaled, trained.words[side.lang][rows])
    return replace(trained, words=words)


def _enlarged(
    known: Vocabulary, batch: Vocabulary, indexed: Side | None, min_count: int
) -> Vocabulary:
    """A word's earlier uses count too, if the model has kept its text."""
    counts = Counter(dict(zip(known.keys, known.counts.tolist(), strict=True)))
    before = np.bincount(indexed.arrays.words, minlength=len(indexed.keys)) if indexed else ()
    for key, count in zip(batch.keys, batch.counts.tolist(), strict=True):
        if key not in known.ids and indexed and key in indexed.ids:
            count += int(before[indexed.ids[key]])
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


def _links(corpus: Corpus, space: Space, old: Evidence, direction: str, run: Run) -> Links:
    (bitext,) = corpus.bitexts
    first, second = (corpus.vocabularies[lang] for lang in bitext.langs)
    picks = []
    for lang, words in zip(bitext.langs, (first, second), strict=True):
        rows = space[lang].vocabulary.rows_of(words.keys)
        cells = np.flatnonzero(rows != NO_ROW), rows[rows != NO_ROW]
        picks.append(
            csr_array((np.ones(len(cells[0]), np.float32), cells), (len(words), len(space[lang])))
        )
    earlier = csr_array(picks[0] @ old.word_weights() @ picks[1].T).sorted_indices()
    shards = Shards(bitext)
    aligner = joint.train(shards, (first, second), AlignerSettings(), run, earlier)
    return link_shards(aligner, shards, [direction], run)[0]
