"""The translations that the page shows for each term, and their examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.corpus.vocabulary import numbering
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.routes import Direct
from isogloss.text.markup import decoded
from isogloss.text.offsets import Span, offsets
from isogloss.text.pipeline import TextPipeline, split_at_spaces

EXEMPLIFIED, LEAST_SCORE = 3, 0.15
"""After the first, only such likely translations get an example."""


class Answer(NamedTuple):
    text: str
    score: float
    entry: int


def answers_of(lexicon: Lexicon, rows: Ints, k: int) -> list[list[Answer]]:
    known, texts = np.flatnonzero(rows != NO_ROW), lexicon.target.texts
    ranked = lexicon.best(lexicon.known(rows[known]), k, lexicon.default_rank)
    found: list[list[Answer]] = [[] for _ in rows]
    for at, columns, scores, entries in zip(known, *(own.tolist() for own in ranked), strict=True):
        found[at] = list(map(Answer, (texts[own] for own in columns), scores, entries))
    return found


def place_of(term: str, sentence: str, pipeline: TextPipeline) -> Span:
    """Empty if the term is not there. The model does not record whether its text came tokenised."""
    wanted, text = "".join(map(pipeline.fold, split_at_spaces(term))), decoded(sentence)
    for pretokenized in (False, True):
        tokens = pipeline.split(text, pretokenized)
        keys = list(map(pipeline.fold, tokens))
        for first in range(len(keys)):
            run, stop = "", first
            while stop < len(keys) and wanted.startswith(run + keys[stop]):
                run, stop = run + keys[stop], stop + 1
            if run and run == wanted:
                spans = offsets(tokens, text)
                return spans[first][0], spans[stop - 1][1]
    return 0, 0


class Examples:
    def __init__(self, bytes_per_direction: int) -> None:
        self.sentences, self._bytes = numbering(), bytes_per_direction

    def of(
        self, lexicon: Lexicon, terms: Sequence[str], answers: Sequence[list[Answer]]
    ) -> list[list[list[int]]]:
        """By term and answer, both sides' sentence numbers, each with the place of its term."""
        shown: list[list[list[int]]] = [[] for _ in terms]
        if not isinstance(route := lexicon.route, Direct):
            return shown
        pipelines = [own.embedding.vocabulary.pipeline for own in (lexicon.source, lexicon.target)]
        room = self._bytes
        for rank in range(EXEMPLIFIED):
            for term, row, own in zip(terms, answers, shown, strict=True):
                if room <= 0 or rank >= len(row) or (rank and row[rank].score < LEAST_SCORE):
                    continue
                own.append([])
                pair = next(iter(route.examples(row[rank].entry)), ())
                for side, text, pipeline in zip(
                    pair, (term, row[rank].text), pipelines, strict=False
                ):
                    room -= len(side.encode(errors="replace")) * (side not in self.sentences)
                    own[-1] += self.sentences[side], *place_of(text, side, pipeline)
        return shown
