"""Which of a term's forms a dictionary would list."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, takewhile
from weakref import WeakKeyDictionary

from isogloss.lexicon.occurrences.linked_text import SPACE, IndexedSide, Mention
from isogloss.lexicon.occurrences.russian import russian_forms
from isogloss.lexicon.occurrences.slavic import GRAMMARS, nominative_forms
from isogloss.text import english, german
from isogloss.text.word_forms import shared_letters

# A form's merit is `log(weighted mentions) - _INFLECTION_COST * inflected words`.
_INFLECTION_COST = 2.8
_OPENING_BONUS = 1.5
"""Added to the weight of a mention after a break, where no other word governs it."""
_ALONE_BONUS = 3.0
"""Added as well if a break follows, as in a heading or a label."""

_MOST_READ = 60
"""Of more mentions, an even sample is read for their spelling or for other forms."""
_LEAST_SPELLING_SHARE = 0.1
_ADJECTIVE_ENDINGS: WeakKeyDictionary[IndexedSide, dict[str, str | None]] = WeakKeyDictionary()
_SPACE_WITHIN_SCRIPT = re.compile(r"(?<=[^ -~]) (?=[^ -~])")
"""In an unspaced language, it is there because the text came tokenised."""


def citation_form(side: IndexedSide, mentions: Sequence[Mention], *, singular: bool = True) -> str:
    """Give the dictionary form of a term, or without `singular` one that keeps its number.

    A form that the text has comes first. Any other is made of words that exist.
    """
    best = group_by_form(side, mentions, singular=singular)[0]
    if side.written(best[0]).isupper():
        # A heading in capitals does not show how a word is spelt.
        ordinary = [mention for mention in mentions if not side.written(mention).isupper()]
        if 2 * len(ordinary) > len(mentions):
            best = group_by_form(side, ordinary, singular=singular)[0]
    forms = _cited_forms(side, best, singular)
    return _respell(usual_spelling(side, best), _keys(side, best[0].words), forms)


def _cited_forms(side: IndexedSide, group: list[Mention], singular: bool) -> list[str]:
    """Find what takes the place of a form's first words, if anything does."""
    words = group[0].words
    if singular and side.lang == "de" and (forms := _german_forms(side, group[0])):
        return forms
    if side.lang == "en":
        return _english_forms(side, group[0], singular)
    if side.lang == "ru":
        return russian_forms(side, group, singular)
    if side.lang in GRAMMARS:
        return nominative_forms(side, group, singular)
    if side.lang == "ko":
        # The particles of a phrase stand on its last word.
        return [*_keys(side, words[:-1]), side.lemmas[words[-1]]]
    if not _count_inflected(side, words) or _is_ungoverned(side, group, singular):
        return []
    if singular and len(words) > 1 and (attested := _ungoverned_elsewhere(side, words)):
        return _keys(side, attested)
    guesses = side.paradigms.guess_citations(words, singular=singular)
    return next((forms for forms in guesses if all(map(side.has_word, forms))), [])


def group_by_form(
    side: IndexedSide, mentions: Iterable[Mention], *, singular: bool
) -> list[list[Mention]]:
    """Group mentions by their words, with the likeliest citation form first."""
    groups: defaultdict[tuple[int, ...], list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[mention.words].append(mention)

    def merit(group: list[Mention]) -> float:
        opening = [mention for mention in group if mention.follows_break]
        alone = sum(mention.precedes_break for mention in opening)
        weight = len(group) + _OPENING_BONUS * len(opening) + _ALONE_BONUS * alone
        inflected = _count_inflected(side, group[0].words) if singular else 0
        return math.log(weight) - _INFLECTION_COST * inflected

    return sorted(groups.values(), key=merit, reverse=True)


def usual_spelling(side: IndexedSide, mentions: Sequence[Mention]) -> str:
    """Spell one form as it is most often written, with as few capitals as the text allows."""
    in_model_script, least_share = side.pipeline.in_model_script, _LEAST_SPELLING_SHARE
    if side.lang == "de" and (inner := [one for one in mentions if not one.follows_break]):
        # Within a German sentence, a capital is part of the spelling.
        mentions, least_share = inner, 0.5
    read = mentions[:: len(mentions) // _MOST_READ + 1]
    written = [in_model_script(side.written(one), side.text.text(one.segment)) for one in read]
    votes = Counter(written)
    commonest = votes.most_common(1)[0][0]
    spellings = [
        spelling
        for spelling, count in votes.most_common()
        if spelling.lower() == commonest.lower() and count > least_share * votes.total()
    ]
    best = min(spellings, key=lambda spelling: sum(map(str.isupper, spelling)), default=commonest)
    if best[:1].islower() and not best.islower():
        # It may be a slip for a name, as `exchange Fund` is. The uses within sentences tell.
        within = Counter(compress(written, (not mention.follows_break for mention in read)))
        best = max([best, *spellings], key=within.__getitem__)
    if not side.pipeline.is_spaced:
        best = _SPACE_WITHIN_SCRIPT.sub("", best)
    # Tokens that a user's tokeniser changed have no place in the text.
    return best or in_model_script(" ".join(_keys(side, mentions[0].words)))


def is_plural(side: IndexedSide, words: Sequence[int]) -> bool:
    """Tell an English plural by its last word. Elsewhere an ending may as well be a case."""
    if side.lang != "en" or not words:
        return False
    return side.keys[words[-1]] in english.PLURALS or _count_inflected(side, words[-1:]) > 0


def _keys(side: IndexedSide, words: Iterable[int]) -> list[str]:
    return [side.keys[word] for word in words]


def _count_inflected(side: IndexedSide, words: Iterable[int]) -> int:
    """Count the words that are not lemmas. What follows a preposition keeps its case anyway."""
    head = takewhile(lambda word: not side.arrays.is_stop[word], words)
    return sum(side.keys[word] != side.lemmas[word] for word in head)


def _is_ungoverned(side: IndexedSide, group: list[Mention], singular: bool) -> bool:
    """Tell whether a form follows a break somewhere, and is not merely a plural there."""
    words = group[0].words
    may_be_plural = singular and _count_inflected(side, words) == len(words)
    return not may_be_plural and any(mention.follows_break for mention in group)


def _ungoverned_elsewhere(side: IndexedSide, words: Sequence[int]) -> tuple[int, ...] | None:
    """Find a better form of a phrase where it translates other terms, or none."""
    lemmas = [side.lemmas[word] for word in words]
    mentions = [
        mention
        for mention in side.mentions(side.find_forms(words).sample(_MOST_READ))
        if [side.lemmas[word] for word in mention.words] == lemmas
    ]
    for group in group_by_form(side, mentions, singular=True):
        inflected = _count_inflected(side, group[0].words)
        if inflected > _count_inflected(side, words):
            continue
        if not inflected or _is_ungoverned(side, group, singular=True):
            return group[0].words
    return None


def _english_forms(side: IndexedSide, mention: Mention, singular: bool) -> list[str]:
    """Take a possessive off the last word, and a plural unless the phrase is a name."""
    *first, last = _keys(side, mention.words)
    is_simple = not side.arrays.is_stop[list(mention.words)].any()
    is_name = bool(first) and side.written(mention).split()[-1][:1].isupper()
    if singular and is_simple and not is_name:
        last = side.lemmas[mention.words[-1]]
    return [*first, last.removesuffix("'s")]


def _german_forms(side: IndexedSide, mention: Mention) -> list[str]:
    """Decline a phrase of adjectives and a singular noun as a dictionary does: `weißes Hemd`."""
    *adjectives, last = _keys(side, mention.words)
    stems = [stem for stem in map(german.adjective_stem, adjectives) if stem]
    written = side.written(mention).split()
    noun = side.lemmas[mention.words[-1]]
    noun = noun if noun in side.ids else last
    if not (0 < len(stems) == len(adjectives) == len(written) - 1 and written[-1][0].isupper()):
        return []
    if not (ending := _adjective_ending(side, noun)):
        return []
    forms = [stem + ending for stem in stems]
    # Only an adjective has a form in `-em`.
    required = [*forms, *(stem + "em" for stem in stems)]
    return [*forms, noun] if forms == adjectives or all(map(side.has_word, required)) else []


def _adjective_ending(side: IndexedSide, noun: str) -> str | None:
    """Give the ending that suits a German noun's gender. Many phrases ask for the same noun."""
    known = _ADJECTIVE_ENDINGS.setdefault(side, {})
    if noun not in known:
        uses = side.mentions(side.find(noun, inflected=False).sample(_MOST_READ))
        known[noun] = german.citation_ending(noun, (_two_words_before(side, use) for use in uses))
    return known[noun]


def _two_words_before(side: IndexedSide, mention: Mention) -> tuple[str, str]:
    """Give their keys. A word beyond a break or a hyphen is empty."""
    (sentence, places), keys = mention, ["", ""]
    for distance in (1, 2):
        if sentence.gaps[places.start - distance + 1] != SPACE:
            break
        keys[-distance] = side.keys[sentence.words[places.start - distance]]
    return keys[0], keys[1]


def _respell(written: str, keys: Sequence[str], forms: Sequence[str]) -> str:
    """Put other forms in the place of a phrase's first words, keeping its capitals and hyphens.

    A phrase that is spelt otherwise than its keys stays as it is.
    """
    pieces: list[str] = []
    rest = written
    for key, form in zip(keys, forms, strict=False):
        start = rest.lower().replace("’", "'").find(key)
        if start < 0 or len(rest.lower()) != len(rest):
            return written
        word, size = rest[start : start + len(key)], shared_letters(key, form)
        ending = form[size:].upper() if word.isupper() else form[size:]
        pieces += rest[: start + size], ending
        rest = rest[start + len(key) :]
    return "".join([*pieces, rest])
