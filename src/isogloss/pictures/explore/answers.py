"""The page's terms, their translations, and the examples of those."""

from collections.abc import Iterable, Sequence
from itertools import compress, permutations
from typing import NamedTuple

import numpy as np

from isogloss.core.progress import Stage
from isogloss.corpus.vocabulary import numbering
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.routes import DirectRoute
from isogloss.lexicon.settings import TranslateSettings
from isogloss.pictures.explore.phrases import common_phrases
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.markup import decoded
from isogloss.text.offsets import Span, offsets
from isogloss.text.pipeline import TextPipeline, split_at_spaces

_TRANSLATIONS = 6
_TRANSLATIONS_IN_ALL_DIRECTIONS = 40
"""Directions grow with the square of the languages, so each of many gets fewer translations."""
_PHRASES_PER_WORD = 0.4
"""Shared among the directions."""
_MIN_SCORE = 0.005
"""A translation must score more than this, which would be shown as 0.00."""
_LIKELY_SCORE = 0.15
"""After the first, a translation needs this score to get an example, or to translate a phrase."""
_TRANSLATIONS_WITH_EXAMPLES = 3


class PageAnswer(NamedTuple):
    text: str
    score: float
    entry: int = NO_ROW
    """In the model's evidence, which has its examples."""
    examples: Sequence[tuple[str, str]] = ()
    """Of a translation that was looked up in the model's text instead."""


class PageTerms:
    """Each language's commonest words and phrases, and then the other terms that translate them.

    Those others have translations only among the page's terms, so that no link leads nowhere.
    """

    def __init__(self, space: Space, words: int, run: Run) -> None:
        self._space = space
        self._rows: dict[str, dict[str, int]] = {lang: {} for lang in space}
        self.texts: dict[str, list[str]] = {lang: [] for lang in space}
        self.answers: dict[tuple[str, str], list[list[PageAnswer]]] = {
            (source, target): [] for source, target in permutations(space, 2)
        }
        for lang in space:
            self.texts[lang] += space[lang].words[:words]
            self._rows[lang] |= {key: row for row, key in enumerate(space[lang].keys[:words])}
        for source, target in self.answers:
            if text := space.lexicon(source, target).linked_text:
                limit = int(_PHRASES_PER_WORD * words / len(self.answers))
                self._add(source, common_phrases(text.source, limit))
        with run.stage("Looking up", 2 * len(self.answers)) as stage:
            self._translate_new_terms(stage)
            for (_, target), rows in self.answers.items():
                self._add(target, (answer.text for row in rows for answer in row))
            self._translate_new_terms(stage)
        for (_, target), rows in self.answers.items():
            rows[:] = [
                [answer for answer in row if self.row(target, answer.text) != NO_ROW]
                for row in rows
            ]

    def row(self, lang: str, text: str) -> int:
        return self._rows[lang].get(self._space[lang].vocabulary.pipeline.fold(text), NO_ROW)

    def _add(self, lang: str, texts: Iterable[str]) -> None:
        for text in dict.fromkeys(texts):
            key = self._space[lang].vocabulary.pipeline.fold(text)
            if key not in self._rows[lang]:
                self._rows[lang][key] = len(self.texts[lang])
                self.texts[lang].append(text)

    def _translate_new_terms(self, stage: Stage) -> None:
        for (source, target), rows in self.answers.items():
            k = max(min(_TRANSLATIONS, _TRANSLATIONS_IN_ALL_DIRECTIONS // len(self.answers)), 1)
            rows += _translate(
                self._space.lexicon(source, target), self.texts[source][len(rows) :], k
            )
            stage.advance()


def _translate(lexicon: Lexicon, terms: Sequence[str], k: int) -> list[list[PageAnswer]]:
    rows = np.array(list(map(lexicon.source.find, terms)), int)
    ranked = lexicon.best(lexicon.known(rows[rows != NO_ROW]), k, lexicon.default_rank)
    best = zip(*(array.tolist() for array in ranked), strict=True)
    settings, translations = TranslateSettings(k=k, examples=True), []
    from_text = lexicon.from_text(compress(terms, rows == NO_ROW), settings, _LIKELY_SCORE)
    for term, row in zip(terms, rows.tolist(), strict=True):
        if row != NO_ROW:
            columns, scores, entries = next(best)
            texts = (lexicon.target.texts[column] for column in columns)
            answers: Iterable[PageAnswer] = map(PageAnswer, texts, scores, entries)
        else:
            answers = (
                PageAnswer(found.word, found.score, examples=found.examples)
                for found in from_text.get(term, ())
            )
        translations.append([answer for answer in answers if answer.score > _MIN_SCORE])
    return translations


def locate_term(term: str, sentence: str, pipeline: TextPipeline) -> Span:
    """Find a term's characters in a sentence, or else an empty span."""
    wanted, text = "".join(map(pipeline.fold, split_at_spaces(term))), decoded(sentence)
    # The model does not record whether its text came tokenised.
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


class ExampleSentences:
    """Numbers the sentences that the page shows, within a budget of bytes for each direction."""

    def __init__(self, bytes_per_direction: int) -> None:
        self.numbers = numbering()
        self._budget = bytes_per_direction

    def pick(
        self, lexicon: Lexicon, terms: Sequence[str], answers: Sequence[list[PageAnswer]]
    ) -> list[list[list[int]]]:
        """List, by term and answer, both sides' sentence numbers with the span of each term."""
        picked: list[list[list[int]]] = [[] for _ in terms]
        if not isinstance(route := lexicon.entry_route, DirectRoute):
            return picked
        pipelines = [
            side.embedding.vocabulary.pipeline for side in (lexicon.source, lexicon.target)
        ]
        budget = self._budget
        for rank in range(_TRANSLATIONS_WITH_EXAMPLES):
            for term, row, examples in zip(terms, answers, picked, strict=True):
                if budget <= 0 or rank >= len(row) or (rank and row[rank].score < _LIKELY_SCORE):
                    continue
                answer, example = row[rank], list[int]()
                pair = _in_model_script(answer.examples or route.examples(answer.entry), pipelines)
                for sentence, text, pipeline in zip(
                    pair, (term, answer.text), pipelines, strict=False
                ):
                    if sentence not in self.numbers:
                        budget -= len(sentence.encode(errors="replace"))
                    example += self.numbers[sentence], *locate_term(text, sentence, pipeline)
                examples.append(example)
        return picked


def _in_model_script(
    pairs: Sequence[tuple[str, str]], pipelines: Sequence[TextPipeline]
) -> tuple[str, ...]:
    """Choose the first pair that is in the model's Chinese script, or else convert the first."""
    converted = [tuple(map(TextPipeline.in_model_script, pipelines, pair)) for pair in pairs]
    return next((pair for pair in converted if pair in pairs), converted[0] if pairs else ())
