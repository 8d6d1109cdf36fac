"""A phrase's translations, from its occurrences in the model's text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from isogloss.core.arrays import runs_at
from isogloss.lexicon.occurrences.citation import citation_form, is_plural
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText, TokenRuns
from isogloss.lexicon.occurrences.renderings import MOST_OCCURRENCES, Rendering, rank_all_renderings
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY, TranslateSettings
from isogloss.lexicon.translation import Translation
from isogloss.text.word_forms import learns_families

_MENTIONS_READ = 60
_READ_OF_WORD = 120
"""So many occurrences show whether a word is translated by a phrase."""
_LEAST_PHRASE_CONFIDENCE = 0.25


def find_term(side: IndexedSide, term: str) -> TokenRuns:
    """Find a term as it was typed. If it never occurs so, its inflected forms stand for it.

    The forms of a learnt family always count together, since each of them is rare.
    """
    runs = side.find(term, inflected=learns_families(side.pipeline))
    return runs if len(runs.starts) else side.find(term, inflected=True)


def answer_form(rendering: Rendering, term: str) -> str:
    """Give a translation's dictionary form, in the number that suits the term.

    An English term shows its number. An English translation keeps the one that it mostly has.
    """
    source, target = rendering.text.sides
    mentions = list(target.mentions(rendering.runs.sample(_MENTIONS_READ)))
    words = [source.ids[key] for key in source.pipeline.term_words(term) if key in source.ids]
    plurals = [mention for mention in mentions if is_plural(target, mention.words)]
    if 2 * len(plurals) > len(mentions):
        return citation_form(target, plurals, singular=False)
    return citation_form(target, mentions, singular=not is_plural(source, words))


def look_up(
    text: LinkedText,
    terms: Sequence[str],
    settings: TranslateSettings,
    runner_up_confidence: float = 0,
) -> dict[str, list[Translation]]:
    """Translate those terms that the text does. A further answer needs `runner_up_confidence`."""
    found = {term: find_term(text.source, term) for term in terms}
    return {
        term: [
            _as_translation(rendering, term, count, settings)
            for rank, rendering in enumerate(ranked[: settings.k])
            if rank == 0 or rendering.confidence >= runner_up_confidence
        ]
        for term, count, ranked in _rank_terms(text, found, MOST_OCCURRENCES)
    }


def with_whole_phrases(
    text: LinkedText, entries: dict[str, list[Translation]], settings: TranslateSettings
) -> dict[str, list[Translation]]:
    """Put a phrase before a word's other answers, if it is the word's usual translation.

    Links and vectors find only a part of it, whose score it takes if that is higher.
    """
    completed, spell = dict(entries), text.target.pipeline.phrase_key
    known = [word for word, answers in entries.items() if answers and not answers[0].guessed]
    found = ((word, find_term(text.source, word)) for word in known)
    possible = {word: runs for word, runs in found if _may_have_phrase(text, runs)}
    for word, count, (best, *_) in _rank_terms(text, possible, _READ_OF_WORD):
        if len(best.words) > 1 and best.confidence >= _LEAST_PHRASE_CONFIDENCE:
            phrase, answers = _as_translation(best, word, count, settings), entries[word]
            others = [answer for answer in answers if spell(answer.word) != spell(phrase.word)]
            if others[:1] == answers[:1]:
                score = max(answer.score for answer in (phrase, *answers))
                phrase = replace(phrase, score=score, confidence=score, forms=answers[0].forms)
                completed[word] = [phrase, *others][: settings.k]
    return completed


def _may_have_phrase(text: LinkedText, runs: TokenRuns) -> bool:
    """Tell whether any two adjacent words recur often enough opposite a word to translate it.

    Most words fail this test, which is far quicker than ranking their translations.
    """
    segments, target = (
        text.source.segments_of(runs.sample(_READ_OF_WORD).starts),
        text.target.arrays,
    )
    families = target.families[target.words[runs_at(target.starts, segments)[0]]].astype(np.int64)
    _, counts = np.unique(families[:-1] << 32 | families[1:], return_counts=True)
    return bool(counts.max(initial=0) > _LEAST_PHRASE_CONFIDENCE * len(segments))


def _rank_terms(
    text: LinkedText, terms: Mapping[str, TokenRuns], most: int
) -> Iterator[tuple[str, int, list[Rendering]]]:
    """Yield each term that has a translation, with its count and its translations."""
    phrases = list(terms.values())
    for term, runs, ranked in zip(
        terms, phrases, rank_all_renderings(text, phrases, most), strict=True
    ):
        if ranked:
            yield term, len(runs.starts), ranked


def _as_translation(
    rendering: Rendering, term: str, count: int, settings: TranslateSettings
) -> Translation:
    text = rendering.text
    return Translation(
        answer_form(rendering, term),
        rendering.confidence,
        text.target.pipeline.lang,
        confidence=rendering.confidence,
        links=rendering.uses,
        source_count=count,
        target_count=len(text.target.find_forms(rendering.words, across_breaks=True).starts),
        examples=tuple(rendering.examples(text)[:EXAMPLES_PER_ENTRY] if settings.examples else ()),
    )
