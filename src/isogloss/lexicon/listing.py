"""A whole dictionary: which terms it lists, in what order, and with which translations."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon, TermList
from isogloss.lexicon.rivals import Usage, find_rivals
from isogloss.lexicon.settings import DictionarySettings, TranslateSettings
from isogloss.lexicon.translation import Entries, Translation
from isogloss.text.commonness import commonness, function_words
from isogloss.text.word_forms import forms_of

_TERMS_AT_ONCE = 2000
_SPARE_TRANSLATIONS = 10
"""So many more are ranked where some will be left out."""


def listed_entries(
    lexicon: Lexicon, terms: Sequence[str] | None, settings: DictionarySettings
) -> Entries:
    """Translate each of `terms`, or else the model's terms, that has a translation to list."""
    if settings.inconsistent and not lexicon.direct_route:
        raise IsoglossError(
            f"{option('inconsistent', True)} needs a method that links words, trained on this "
            "language pair"
        )
    barred = set(compress(lexicon.target.texts, _mark_unwanted(lexicon.target, settings)))
    k = settings.k + _SPARE_TRANSLATIONS if barred or settings.inconsistent else settings.k
    ranking = TranslateSettings(k=k, rank="combined", examples=settings.examples)
    if terms is None:
        entries = _translate_all(lexicon, settings, ranking)
    else:
        entries = _translate_given(lexicon, terms, ranking)
    usage_of = _usage_reader(lexicon.target) if settings.inconsistent else None
    for term, translations in entries:
        kept = [
            translation
            for translation in translations
            if translation.score >= settings.min_confidence
            and translation.word not in barred
            and (settings.phrases or " " not in translation.word)
        ]
        if usage_of:
            established = [found for found in kept if usage_of(found).is_established]
            rivals = find_rivals(established, usage_of)
            kept = [established[0], *rivals] if rivals else []
        if kept:
            yield term, kept[: settings.k]


def _usage_reader(side: TermList) -> Callable[[Translation], Usage]:
    """Make the function that describes a translation for the test of rivals."""
    vocabulary = side.embedding.vocabulary
    pipeline = vocabulary.pipeline
    is_grouped = side.terms.lemmas is not None
    found = vocabulary.keys if is_grouped else forms_of(pipeline, vocabulary.words).stems
    stems = dict(zip(vocabulary.keys, found, strict=True))
    stop_words = set(
        compress(vocabulary.keys, function_words(pipeline, vocabulary.keys, vocabulary.counts))
    )

    def usage_of(translation: Translation) -> Usage:
        keys = [key for key in pipeline.term_words(translation.word) if key not in stop_words]
        # A word that is only a part of the translation has many links, but a low score.
        share = min(translation.links / max(translation.source_count, 1), translation.score)
        return Usage(translation.links, share, keys, [stems.get(key, key) for key in keys])

    return usage_of


def _mark_unwanted(side: TermList, settings: DictionarySettings) -> Bools:
    """Mark the phrases and the stop words, if the settings leave them out."""
    words = side.embedding
    unwanted = (np.arange(len(side.texts)) >= len(words)) & (not settings.phrases)
    if not settings.stop_words:
        pipeline = words.vocabulary.pipeline
        unwanted[: len(words)] = commonness(pipeline, words.keys, words.counts).is_stop
    return unwanted


def _distinctiveness(side: TermList) -> Floats:
    """Measure each term's part in the corpus's divergence from the language at large."""
    words, counts, members = side.embedding, side.terms.counts, side.terms.members
    shares = commonness(words.vocabulary.pipeline, words.keys, words.counts).shares
    # A phrase is about as common at large as the rarest of its words allows.
    phrase_shares = 1 / ((members != NO_ROW) / shares[members]).sum(axis=1)
    expected = np.append(shares, phrase_shares) * max(counts[: len(words)].sum(), 1)
    has_letters = np.array([any(map(str.isalpha, text)) for text in side.texts])
    # The root keeps a slight excess of a very common word from outranking real terms.
    return has_letters * np.sqrt(counts) * np.log(np.maximum(counts, 1) / expected)


def _sort_terms(side: TermList, order: str) -> Ints:
    if order == "alphabetical":
        return np.argsort(np.array([text.casefold() for text in side.texts], object), kind="stable")
    scores = _distinctiveness(side) if order == "distinctive" else side.terms.counts
    return np.argsort(-scores, kind="stable")


def _translate_all(
    lexicon: Lexicon, settings: DictionarySettings, ranking: TranslateSettings
) -> Entries:
    rows = _sort_terms(lexicon.source, settings.order)
    rows = rows[(lexicon.source.are_lemmas & ~_mark_unwanted(lexicon.source, settings))[rows]]
    for start in range(0, len(rows), _TERMS_AT_ONCE):
        some = rows[start : start + _TERMS_AT_ONCE]
        texts = (lexicon.source.texts[row] for row in some)
        yield from zip(texts, lexicon.translations(lexicon.known(some), ranking), strict=True)


def _translate_given(lexicon: Lexicon, terms: Sequence[str], ranking: TranslateSettings) -> Entries:
    """Translate terms from the model's text where it has them, and otherwise by their vectors."""
    found = lexicon.from_text(terms, ranking)
    entries = {term: found.get(term, []) for term in terms}
    rest = np.array([term for term in terms if not entries[term]], object)
    if not len(rest):
        return entries.items()
    queries = lexicon.queries(rest.tolist())
    answerable, lang = queries.answerable, lexicon.source.embedding.lang
    if not answerable.any() and len(rest) == len(terms):
        raise IsoglossError(f"the model has none of the terms in {lang}; check {option('source')}")
    guessed = answerable & queries.are_guessed
    for fate, lacking in (("left out", rest[~answerable]), ("guessed", rest[guessed])):
        if len(lacking):
            log.warning(
                "terms that the model lacks, %s (%s): %s", fate, len(lacking), listed(lacking)
            )
    translations = lexicon.translations(queries.only(answerable), ranking)
    by_vectors = dict(zip(rest[answerable], translations, strict=True))
    return (entries | lexicon.with_whole_phrases(by_vectors, ranking)).items()
