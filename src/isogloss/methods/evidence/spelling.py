"""How the corpus writes its phrases: `New York`, `États-Unis`, `chef d'état`."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from isogloss.core.arrays import ranks_within
from isogloss.corpus.encoded import Corpus
from isogloss.methods.evidence.entries import PhraseFinder
from isogloss.methods.evidence.phrases import LinkedShard

_VOTES = 7
# A sentence's first letter is a capital whatever the phrase.
_VOTE_AT_START, _VOTE_ELSEWHERE = 1, 10
_WITHIN_A_TERM = r"[\s'’‐‑·-]{0,3}"
_SPACE_BESIDE_SCRIPT = re.compile(r"(?<=[^ -~]) | (?=[^ -~])")


def written_phrases(
    corpus: Corpus, number: int, side: int, shards: Sequence[LinkedShard], finder: PhraseFinder
) -> list[str | None]:
    """Each phrase's usual form in one bitext; None if punctuation usually splits it."""
    lang = corpus.bitexts[number].langs[side]
    written, raw = (
        (texts[number].first, texts[number].second)[side] for texts in (corpus.written, corpus.raw)
    )
    is_spaced = corpus.vocabularies[lang].pipeline.is_spaced
    votes: list[Counter[str | None]] = [Counter() for _ in finder.keys]
    cast = np.zeros(len(votes), int)
    for shard in shards:
        sentences = shard.sides[side]
        runs, phrases = finder.find(sentences)
        for at in np.flatnonzero(ranks_within(phrases, runs.starts) + cast[phrases] < _VOTES):
            pair = int(np.searchsorted(sentences.starts, runs.starts[at], "right")) - 1
            place = runs.starts[at] - sentences.starts[pair]
            tokens = written.sentence(shard.offset + pair)[place : place + runs.sizes[at]]
            pattern = _WITHIN_A_TERM.join(re.escape(corpus.forms[lang][token]) for token in tokens)
            found = re.search(pattern, raw.text(shard.offset + pair))
            form = found and " ".join(found[0].split())
            if form and not is_spaced:
                form = _SPACE_BESIDE_SCRIPT.sub("", form)
            votes[phrases[at]][form] += _VOTE_ELSEWHERE if place else _VOTE_AT_START
            cast[phrases[at]] += 1
    return [own.most_common(1)[0][0] if own else None for own in votes]
