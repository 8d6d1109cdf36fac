"""A whole dictionary: which terms it lists, in what order, and with which translations."""

from collections.abc import Sequence

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon, TermList
from isogloss.lexicon.routes import Direct
from isogloss.lexicon.settings import DictionarySettings, TranslateSettings
from isogloss.lexicon.translation import Entries, Translation
from isogloss.text.commonness import commonness
from isogloss.text.word_forms import are_variants, forms_of

RIVAL_LINKS, RIVAL_SHARE, RIVAL_CONFIDENCE = 3, 0.15, 0.2
"""A rival translation has this many links, this share of the term's uses, and this confidence."""

_TERMS_AT_ONCE = 2000


def listed_entries(
    lexicon: Lexicon, terms: Sequence[str] | None, settings: DictionarySettings
) -> Entries:
    """Each of `terms`, or else of the model's own, that has a translation worth listing."""
    if settings.inconsistent and not isinstance(lexicon.route, Direct):
        raise IsoglossError(
            f"{option('inconsistent', True)} needs a method that links words, trained on this "
            "language pair"
        )
    unwanted = _unwanted(lexicon.target, settings)
    barred = {text for text, out in zip(lexicon.target.texts, unwanted, strict=True) if out}
    # Room for those that are then left out.
    k = settings.k + 10 * bool(barred or settings.inconsistent)
    asking = TranslateSettings(k=k, rank="combined", examples=settings.examples)
    words = lexicon.target.embedding.vocabulary
    pipeline, stems = words.pipeline, dict[str, str]()
    if settings.inconsistent:
        stems.update(zip(words.keys, forms_of(pipeline, words.words).stems, strict=True))
    answers = _own(lexicon, settings, asking) if terms is None else _given(lexicon, terms, asking)
    for text, found in answers:
        kept = [
            own
            for own in found
            if own.score >= settings.min_confidence
            and own.word not in barred
            and (settings.phrases or " " not in own.word)
        ]
        if settings.inconsistent:
            kept = rivals(
                kept,
                [
                    " ".join(stems.get(key, key) for key in pipeline.term_words(own.word))
                    for own in kept
                ],
            )
        if kept:
            yield text, kept[: settings.k]


def rivals(translations: list[Translation], keys: list[str]) -> list[Translation]:
    """The established translations, if two differ by more than an ending or an added word."""
    distinct: dict[str, Translation] = {}
    for key, own in zip(keys, translations, strict=True):
        is_established = own.links >= max(RIVAL_LINKS, RIVAL_SHARE * own.source_count)
        is_new = not any(are_variants(key, other) for other in distinct)
        if is_established and own.score >= RIVAL_CONFIDENCE and is_new:
            distinct[key] = own
    return list(distinct.values()) if len(distinct) > 1 else []


def _unwanted(side: TermList, settings: DictionarySettings) -> Bools:
    words = side.embedding
    unwanted = (np.arange(len(side.texts)) >= len(words)) & (not settings.phrases)
    if not settings.stop_words:
        unwanted[: len(words)] = commonness(
            words.vocabulary.pipeline, words.keys, words.counts
        ).is_stop
    return unwanted


def _distinctiveness(side: TermList) -> Floats:
    """Each term's part in the corpus's divergence from the language at large."""
    words, counts, members = side.embedding, side.terms.counts, side.terms.members
    shares = commonness(words.vocabulary.pipeline, words.keys, words.counts).shares
    # A phrase is about as common at large as the rarest of its words allows.
    phrase_shares = 1 / ((members != NO_ROW) / shares[members]).sum(axis=1)
    expected = np.append(shares, phrase_shares) * max(counts[: len(words)].sum(), 1)
    has_letters = np.array([any(map(str.isalpha, text)) for text in side.texts])
    # The root keeps a slight excess of a very common word from outranking real terms.
    return has_letters * np.sqrt(counts) * np.log(np.maximum(counts, 1) / expected)


def _ordered(side: TermList, order: str) -> Ints:
    if order == "alphabetical":
        return np.argsort(np.array([text.casefold() for text in side.texts], object), kind="stable")
    scores = _distinctiveness(side) if order == "distinctive" else side.terms.counts
    return np.argsort(-scores, kind="stable")


def _own(lexicon: Lexicon, settings: DictionarySettings, asking: TranslateSettings) -> Entries:
    rows = _ordered(lexicon.source, settings.order)
    rows = rows[~_unwanted(lexicon.source, settings)[rows]]
    for start in range(0, len(rows), _TERMS_AT_ONCE):
        some = rows[start : start + _TERMS_AT_ONCE]
        texts = (lexicon.source.texts[row] for row in some)
        yield from zip(texts, lexicon.translations(lexicon.known(some), asking), strict=True)


def _given(lexicon: Lexicon, terms: Sequence[str], asking: TranslateSettings) -> Entries:
    found = {term: lexicon.from_text(term, asking) for term in terms}
    texts = np.array([term for term in terms if not found[term]], object)
    if len(texts):
        queries = lexicon.queries(texts.tolist())
        answerable, lang = queries.answerable, lexicon.source.embedding.lang
        if not answerable.any() and len(texts) == len(terms):
            raise IsoglossError(
                f"the model has none of the terms in {lang}; check {option('source')}"
            )
        guessed = answerable & (queries.rows == NO_ROW)
        for what, named in (("left out", texts[~answerable]), ("guessed", texts[guessed])):
            if len(named):
                log.warning(
                    "terms that the model lacks, %s (%s): %s", what, len(named), listed(named)
                )
        found.update(
            zip(
                texts[answerable],
                lexicon.translations(queries.only(answerable), asking),
                strict=True,
            )
        )
    return found.items()
