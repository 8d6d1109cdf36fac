"""How the corpus writes its phrases: `New York`, `États-Unis`, `chef d'état`."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from isogloss.core.arrays import ranks_within
from isogloss.core.mapped import release_pages
from isogloss.corpus.encoded import Corpus, Sentences
from isogloss.lexicon.gathering.entries import PhraseFinder
from isogloss.lexicon.gathering.phrases import LinkedShards
from isogloss.run import Run

_VOTES = 7
# A sentence's first letter is a capital whatever the phrase.
_VOTE_AT_START, _VOTE_ELSEWHERE = 1, 10
_WITHIN_A_TERM = re.compile(r"[\s'’‐‑·-]{0,3}")
_SPACE_BESIDE_SCRIPT = re.compile(r"(?<=[^ -~]) | (?=[^ -~])")


def written_phrases(
    corpus: Corpus, number: int, side: int, shards: LinkedShards, finder: PhraseFinder, run: Run
) -> list[str | None]:
    """Each phrase's usual form in one bitext; None if punctuation usually splits it."""
    lang = corpus.bitexts[number].langs[side]
    texts = [(own[number].first, own[number].second)[side] for own in (corpus.written, corpus.raw)]
    held = run.executor.hand_out(shards), run.executor.hand_out(texts)
    is_spaced = corpus.vocabularies[lang].pipeline.is_spaced
    return run.executor.apply(_voted, *held, side, finder, corpus.forms[lang], is_spaced)


def _voted(
    shards: LinkedShards,
    texts: Sequence[Sentences],
    side: int,
    finder: PhraseFinder,
    forms: Sequence[str],
    is_spaced: bool,
) -> list[str | None]:
    votes: list[Counter[str | None]] = [Counter() for _ in finder.keys]
    cast = np.zeros(len(votes), int)
    for number, span in enumerate(shards.spans):
        sentences, (written, raw) = shards[number].sides[side], (own.part(span) for own in texts)
        runs, phrases = finder.find(sentences)
        for at in np.flatnonzero(ranks_within(phrases, runs.starts) + cast[phrases] < _VOTES):
            pair = int(np.searchsorted(sentences.starts, runs.starts[at], "right")) - 1
            place = runs.starts[at] - sentences.starts[pair]
            tokens = written.sentence(pair)[place : place + runs.sizes[at]]
            form = _as_written([forms[token] for token in tokens.tolist()], raw.text(pair))
            if form and not is_spaced:
                form = _SPACE_BESIDE_SCRIPT.sub("", form)
            votes[phrases[at]][form] += _VOTE_ELSEWHERE if place else _VOTE_AT_START
            cast[phrases[at]] += 1
        release_pages()
    return [own.most_common(1)[0][0] if own else None for own in votes]


def _as_written(words: list[str], text: str) -> str | None:
    """The first stretch of `text` that is these words, with only joining marks between."""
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
