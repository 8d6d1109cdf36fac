"""How the corpus writes its phrases: `New York`, `États-Unis`, `chef d'état`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from isogloss.core.arrays import ranks_within
from isogloss.core.mapped import release_pages
from isogloss.corpus.encoded import Corpus, Sentences
from isogloss.lexicon.gathering.entries import PhraseFinder
from isogloss.lexicon.gathering.phrases import LinkedShards
from isogloss.run import Run
from isogloss.text.pipeline import TextPipeline

_VOTERS = 7
"""A phrase's first so many occurrences vote on its spelling."""
_VOTE_WEIGHT = 10
"""Against 1 at the start of a sentence, whose first letter is a capital whatever the phrase."""
_WITHIN_A_TERM = re.compile(r"[\s'’‐‑·-]{0,3}")
_SPACE_BESIDE_SCRIPT = re.compile(r"(?<=[^ -~]) | (?=[^ -~])")


def spell_phrases(
    corpus: Corpus, number: int, side: int, shards: LinkedShards, finder: PhraseFinder, run: Run
) -> list[str | None]:
    """Find each phrase's usual form in one bitext; None if punctuation usually splits it."""
    lang = corpus.bitexts[number].langs[side]
    versions = corpus.bitexts[number], corpus.written[number], corpus.raw[number]
    texts = [(text.first, text.second)[side] for text in versions]
    sample = [[text.part(span) for text in texts] for span in shards.spans]
    pipeline = replace(corpus.vocabularies[lang].pipeline, tokenizer=None)
    return run.executor.apply(_vote, sample, finder, corpus.forms[lang], pipeline)


def _vote(
    sample: Sequence[Sequence[Sentences]],
    finder: PhraseFinder,
    forms: Sequence[str],
    pipeline: TextPipeline,
) -> list[str | None]:
    votes: list[Counter[str | None]] = [Counter() for _ in finder.keys]
    voters = np.zeros(len(votes), int)
    for sentences, written, raw in sample:
        runs, phrases = finder.phrases.find(sentences)
        open_votes = np.flatnonzero(voters[phrases] < _VOTERS)
        runs, phrases = runs.only(open_votes), phrases[open_votes]
        voting = ranks_within(phrases, runs.starts) + voters[phrases] < _VOTERS
        (starts, sizes, _), phrases = runs.only(voting), phrases[voting]
        voters += np.bincount(phrases, minlength=len(voters))
        pairs = np.searchsorted(sentences.starts, starts, "right") - 1
        weights = np.where(starts > sentences.starts[pairs], _VOTE_WEIGHT, 1)
        tokens, texts = np.asarray(written.tokens), raw.texts()
        columns = (column.tolist() for column in (phrases, pairs, starts, sizes, weights))
        for phrase, pair, start, size, weight in zip(*columns, strict=True):
            words, sentence = tokens[start : start + size].tolist(), texts[pair]
            form = _as_written([forms[word] for word in words], sentence)
            if form and not pipeline.is_spaced:
                form = pipeline.in_model_script(_SPACE_BESIDE_SCRIPT.sub("", form), sentence)
            votes[phrase][form] += weight
        release_pages()
    return [tally.most_common(1)[0][0] if tally else None for tally in votes]


def _as_written(words: list[str], text: str) -> str | None:
    """Find the first stretch of `text` that is these words, with only joining marks between."""
    start = text.find(words[0])
    while start >= 0:
        stop = start + len(words[0])
        for word in words[1:]:
            gap = _WITHIN_A_TERM.match(text, stop)
            if not (gap and text.startswith(word, gap.end())):
                break
            stop = gap.end() + len(word)
        else:
            return " ".join(text[start:stop].split())
        start = text.find(words[0], start + 1)
    return None
