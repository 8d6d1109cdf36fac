"""Where a glossary's term stands in a sentence: inflected, in a compound or in two parts."""

import functools
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, dropwhile, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    HYPHEN,
    IndexedSide,
    LinkedSentence,
    Mention,
)
from isogloss.text import korean
from isogloss.text.affixes import affixes_of, compound_stems, may_open_compound, umlaut_plurals
from isogloss.text.commonness import function_words
from isogloss.text.offsets import Span
from isogloss.text.separable_verbs import REFLEXIVES, SEPARABLE_VERBS
from isogloss.text.symbols import Symbols, address_spans, name_span
from isogloss.text.word_forms import (
    differ_by_affixes,
    differ_by_an_ending,
    shared_letters,
    with_stem_changes,
    without_accents,
)

_SHORT_TERM = 3
"""A term of so few letters may be in a word by chance. A shorter one is never sought there."""
_LONGEST_ABBREVIATION = 3
_ROMANCE_VERB_ENDINGS = "r", "re", "rse"
_LONGEST_ROMANCE_NOUN_ENDING = 2
"""More letters than those of `travaux` make another word, such as `tablero` of `tabla`."""
_CLAUSE_END = re.compile(r"[.!?;,](?!\S)")
_SENTENCE_END = re.compile(r"[.!?;]\s")


class TermMatch(NamedTuple):
    """The tokens that hold a term."""

    places: tuple[int, ...]
    affix: str = ""
    """If there is one, it makes another word of the term. It is within the tokens."""


def are_adjacent(places: Sequence[int]) -> bool:
    return places[-1] - places[0] < len(places)


class SentenceText:
    """A sentence with its keys and its characters."""

    def __init__(self, side: IndexedSide, sentence: LinkedSentence) -> None:
        self.side = side
        self.sentence = sentence
        self.keys = [side.keys[word] for word in sentence.words]
        self.text = side.text.text(sentence.segment)

    def span(self, places: Sequence[int]) -> Span:
        return self.side.span(Mention(self.sentence, range(places[0], places[-1] + 1)))

    def written(self, places: Sequence[int]) -> str:
        """Quote some tokens, with the symbols of a name, and with `…` for the tokens between."""
        if not are_adjacent(places):
            return " … ".join(self.written([place]) for place in places)
        return self.text[slice(*name_span(self.text, self.span(places)))]

    def is_in_address(self, place: int) -> bool:
        return any(start <= self.span([place])[0] < stop for start, stop in self._addresses)

    def count_negations(self, apart_from: Sequence[int] = ()) -> int:
        negations = affixes_of(self.side.lang).negations
        return sum(key in negations for at, key in enumerate(self.keys) if at not in apart_from)

    def with_prefix(self, places: tuple[int, ...]) -> TermMatch:
        """Take in a token before the places that turns their sense round, as in `non-linear`."""
        gaps, before = self.sentence.gaps, places[0] - 1
        if self.side.pipeline.is_spaced:
            # The `in` of `plug-in-menu` belongs to the word before it.
            is_attached = gaps[places[0]] == HYPHEN and gaps[before] != HYPHEN
        else:
            is_attached = gaps[places[0]] != BREAK
        if is_attached and self.keys[before] in affixes_of(self.side.lang).opposing:
            return TermMatch((before, *places), self.keys[before])
        return TermMatch(places)

    def join_particle(self, verb: int, particle: str) -> Iterator[TermMatch]:
        """Match a verb with a particle just before it, or at the end of a later clause."""
        rules, keys, gaps = SEPARABLE_VERBS[self.side.lang], self.keys, self.sentence.gaps
        earlier = dropwhile(lambda place: keys[place] in rules.auxiliaries, range(verb - 1, -1, -1))
        if (before := next(earlier, None)) is not None and keys[before] == particle:
            yield TermMatch((before, verb))
        for place in range(verb + 1, len(keys)):
            between = self.text[self.span([place - 1])[1] : self.span([place])[0]]
            if _SENTENCE_END.search(between) and len(keys[place - 1]) > _LONGEST_ABBREVIATION:
                break
            if keys[place] == particle and (
                gaps[place + 1] == BREAK or keys[place + 1] in rules.after_particle
            ):
                yield TermMatch((verb, place))
                break

    def closing_particle(self, verb: int) -> int | None:
        """Find a particle that can be nothing else, since punctuation follows it directly."""
        last = self.sentence.gaps.index(BREAK, verb + 1) - 1
        is_particle = self.keys[last] in SEPARABLE_VERBS[self.side.lang].particles
        if is_particle and last > verb + 1 and _CLAUSE_END.match(self.text, self.span([last])[1]):
            return last
        return None

    @functools.cached_property
    def _addresses(self) -> list[Span]:
        return address_spans(self.text)


class TermMatcher:
    """Finds one term in one language's text."""

    def __init__(self, side: IndexedSide, term: str, *, is_name: bool = False) -> None:
        """The first capital counts only in a name. Other capitals and symbols always do."""
        self.term = term
        self._side = side
        self._affixes = affixes_of(side.lang)
        self._symbols = Symbols.of(term)
        self._is_address = bool(address_spans(term))
        self._capitals = _significant_capitals(term, is_name)
        keys = side.pipeline.term_words(term)
        self.keys = keys[1:] if len(keys) > 1 and keys[0] in REFLEXIVES else keys
        rules = self._verbs = SEPARABLE_VERBS.get(side.lang)
        self._verb_parts = list(rules.splits(self.keys)) if rules else []
        self._infixes = rules.infixes if rules and self.keys and self.keys[0][-1] == "n" else ()

    @property
    def has_capitals(self) -> bool:
        """Whether the term has capitals that count."""
        return bool(self._capitals)

    @property
    def identity(self) -> tuple[object, ...]:
        """What is equal for two spellings of one term."""
        return self._side.pipeline.phrase_key(self.term), self._symbols, self._capitals

    def find_all(self) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Give each segment and places that hold the term in any form, outside compounds."""
        if not self.keys and (symbol := self.term.strip()):
            segments = range(len(self._side.arrays.starts) - 1)
            yield from ((at, ()) for at in segments if symbol in self._side.text.text(at))
            return
        # Other words tell a term from an ordinary word, so `Basic macro` is a `BASIC macro`.
        capitals = self._capitals if len(self.keys) == 1 else [word[0] for word in self._capitals]
        for text, places in self._find_forms(self.term):
            match = self._with_any_prefix(text, tuple(places))
            if not match.affix and self._is_written_alike(text, match, capitals):
                yield text.sentence.segment, match.places
        for verb, particle in self._verb_parts:
            for text, places in self._find_forms(verb):
                for match in text.join_particle(places.start, particle):
                    yield text.sentence.segment, match.places

    def find_in(self, text: SentenceText) -> list[TermMatch]:
        """Find the term in a sentence, and also the words that an affix makes of it."""
        if not self.keys:
            return [TermMatch(())] if self.term.strip() in text.text else []
        matches: list[TermMatch] = []
        if self._side.pipeline.is_spaced:
            matches += *self._find_word_by_word(text), *self._find_separated(text)
        if all(match.affix for match in matches):
            matches += self._find_in_compounds(text)
        return [
            match if match.affix else self._with_any_suffix(text, match)
            for match in matches
            if self._is_written_alike(text, match, self._capitals)
        ]

    def with_any_negation(self, text: SentenceText, match: TermMatch) -> TermMatch:
        """Take in a word that negates the term as a prefix would, as in `non visible`.

        Before a verb, it negates the whole clause.
        """
        if match.affix or not match.places or text.sentence.gaps[match.places[0]] == BREAK:
            return match
        before = text.keys[match.places[0] - 1]
        is_negated = before in self._affixes.negating and before in self._affixes.negations
        if is_negated and not self._affixes.is_infinitive(self.keys[-1]):
            return TermMatch((match.places[0] - 1, *match.places), before)
        return match

    def likeness(self, text: SentenceText, match: TermMatch) -> tuple[int, int]:
        """Measure how much of the term a match spells out: in any case, and then in its own."""
        written = text.written(match.places) if match.places else self.term

        def common_less_missing(term: str, found: str) -> int:
            blocks = SequenceMatcher(None, term, found, autojunk=False).get_matching_blocks()
            return 2 * sum(block.size for block in blocks) - len(term)

        in_any_case = common_less_missing(self.term.lower(), written.lower())
        return in_any_case, common_less_missing(self.term, written)

    def _find_forms(self, phrase: str) -> Iterator[tuple[SentenceText, range]]:
        mentions = self._side.mentions(self._side.find(phrase, inflected=True))
        for sentence, group in groupby(mentions, key=attrgetter("sentence")):
            text = SentenceText(self._side, sentence)
            yield from ((text, mention.places) for mention in group)

    def _is_written_alike(
        self, text: SentenceText, match: TermMatch, capitals: Sequence[str]
    ) -> bool:
        """Check the term's symbols and capitals, and that the match is in no address."""
        start, stop = span = text.span(match.places)
        if start == stop:
            # Tokens that a user's tokeniser changed have no place in the text.
            return True
        written = unicodedata.normalize("NFKC", text.text[start:stop])
        return (
            (written.isupper() or all(letters in written for letters in capitals))
            and self._symbols.stand_at(text.text, span)
            and (self._is_address or not text.is_in_address(match.places[0]))
        )

    def _is_form(self, key: str, form: str) -> bool:
        side, longest_ending = self._side, len(form)
        if side.stem_of(key) == side.stem_of(form):
            return True
        # A short text shows too few forms for their families to be learnt.
        if side.learnt_families and differ_by_affixes(key, form):
            return True
        if not self._affixes.has_compounds:
            key, form = without_accents(key), without_accents(form)
            if not key.endswith(_ROMANCE_VERB_ENDINGS):
                longest_ending = _LONGEST_ROMANCE_NOUN_ENDING
        return any(
            differ_by_an_ending(key, plain)
            and len(plain) - shared_letters(key, plain) <= longest_ending
            for plain in with_stem_changes(form, side.lang)
        )

    def _is_verb_form(self, verb: str, form: str) -> bool:
        bare = (form.removeprefix(infix) for infix in self._infixes if form.startswith(infix))
        return self._is_form(verb, form) or any(differ_by_an_ending(verb, rest) for rest in bare)

    @functools.cached_property
    def _is_function_word(self) -> list[bool]:
        return list(function_words(self._side.pipeline, self.keys, np.zeros(len(self.keys), int)))

    def _find_word_by_word(self, text: SentenceText) -> Iterator[TermMatch]:
        key, affixes = self.keys[0], self._affixes
        for start, form in enumerate(text.keys):
            if self._is_verb_form(key, form):
                if stop := self._end_of_rest(text, start):
                    yield self._with_any_prefix(text, tuple(range(start, stop)))
            elif key[:_SHORT_TERM] in form[1:]:
                for prefix in affixes.prefixes_of(form):
                    rest = form.removeprefix(prefix)
                    if (
                        rest
                        and self._is_form(key, rest)
                        and (stop := self._end_of_rest(text, start))
                    ):
                        affix = "" if affixes.is_inflection(prefix, key) else prefix
                        yield TermMatch(tuple(range(start, stop)), affix)

    def _end_of_rest(self, text: SentenceText, start: int) -> int | None:
        """Match the words after the first. Function words may come and go between them."""
        keys, place = text.keys, start + 1
        for number, key in enumerate(self.keys[1:], 1):
            # The particle of `log in` tells it from `log out`.
            is_optional = self._is_function_word[number] and number < len(self.keys) - 1
            if not is_optional:
                while place < len(keys) - 1 and text.sentence.is_stop[place] and keys[place] != key:
                    place += 1
            if place < len(keys) and self._is_form(key, keys[place]):
                place += 1
            elif not is_optional:
                return None
        return place

    def _with_any_prefix(self, text: SentenceText, places: tuple[int, ...]) -> TermMatch:
        """Note what makes another word of some forms of the term's words."""
        if not self._side.pipeline.is_spaced or not self.keys:
            return text.with_prefix(places)
        key, form = self.keys[0], text.keys[places[0]]
        # A lemmatiser may file a negated word under the plain one.
        for prefix in self._affixes.negating:
            rest = form.removeprefix(prefix)
            if shared_letters(key, rest) > max(1, shared_letters(key, form)):
                return TermMatch(places, prefix)
        if self._verbs and len(places) == 1 and self.term.islower():
            place = text.closing_particle(places[0]) if self._infixes else None
            if self._verbs.adverbs.intersection(text.keys[places[0] + 1 : places[0] + 2]):
                return TermMatch((*places, places[0] + 1), text.keys[places[0] + 1])
            if place and self._side.has_word(text.keys[place] + key):
                return TermMatch((*places, place), text.keys[place])
        return text.with_prefix(places)

    def _with_any_suffix(self, text: SentenceText, match: TermMatch) -> TermMatch:
        key, form = self.keys[-1], text.keys[match.places[-1]]
        suffixes = tuple(self._affixes.negating_suffixes)
        if form.endswith(suffixes) and not form.endswith(key) and not key.endswith(suffixes):
            return match._replace(affix=next(filter(form.endswith, suffixes)))
        return match._replace(
            affix=self._affixes.suffix_in(form.partition(key)[2], self._side.has_word)
        )

    def _find_separated(self, text: SentenceText) -> Iterator[TermMatch]:
        """Find a verb whose particle stands apart, or before an infix as in `herunterzuladen`."""
        for verb, particle in self._verb_parts:
            for place, form in enumerate(text.keys):
                rest = form.removeprefix(particle)
                if self._infixes and rest not in ("", form) and self._is_verb_form(verb, rest):
                    yield text.with_prefix((place,))
                elif particle in text.keys and self._is_verb_form(verb, form):
                    yield from text.join_particle(place, particle)

    @functools.cached_property
    def _compound_forms(self) -> dict[str, bool]:
        """The letters that the term may have within a compound, and whether a word must follow."""
        side, head, last = self._side, "".join(self.keys[:-1]), self.keys[-1]
        if side.lang == "ko" or not side.pipeline.is_spaced:
            return {head + (korean.stem_of(last) if side.lang == "ko" else last): False}
        family = (
            side.family_members(side.arrays.families[side.ids[last]]) if last in side.ids else []
        )
        forms = [side.keys[word] for word in family if side.keys[word][0] == last[0]]
        if side.lang == "de":
            forms += (
                noun for noun in umlaut_plurals(last) if side.stem_of(noun) == side.stem_of(last)
            )
        return {
            **{head + stem: True for stem in compound_stems(last) if len(stem) > 2},
            **{head + form: False for form in forms if len(form) >= len(last)},
            head + last: False,
        }

    def _find_in_compounds(self, text: SentenceText) -> Iterator[TermMatch]:
        """Find the term's letters, whatever spaces or hyphens stand among them or around them."""
        joined, ends = "".join(text.keys), list(accumulate(map(len, text.keys)))
        for form, needs_word in self._compound_forms.items():
            start = joined.find(form)
            while start >= 0:
                stop = start + len(form)
                first, last = bisect_right(ends, start), bisect_left(ends, stop)
                before = joined[ends[first] - len(text.keys[first]) : start]
                after = joined[stop : ends[last]]
                places = tuple(range(first, last + 1))
                if self._may_end_with(form, after, needs_word):
                    if self._is_prefix(before):
                        yield TermMatch(places, before)
                    elif self._may_start_with(before, form):
                        yield TermMatch(places) if before else self._with_any_prefix(text, places)
                start = joined.find(form, start + 1)

    def _is_prefix(self, before: str) -> bool:
        if not before or self._affixes.is_inflection(before, self.keys[0]):
            return False
        if self._side.lang == "ko" or not self._side.pipeline.is_spaced:
            return before in self._affixes.opposing
        return self._affixes.ends_in_prefix(before, self._side.has_word)

    def _may_start_with(self, before: str, form: str) -> bool:
        if not before or not self._side.pipeline.is_spaced:
            return True
        if self._side.lang == "ko":
            return len(form) > 1
        if len(form) < _SHORT_TERM or not self._affixes.has_compounds:
            return False
        if self._affixes.is_inflection(before, self.keys[0]):
            return True
        return may_open_compound(before, self._side.has_word)

    def _may_end_with(self, form: str, after: str, needs_word: bool) -> bool:
        if not self._side.pipeline.is_spaced:
            return True
        if self._side.lang == "ko":
            return len(form) > 1 or not after or after in korean.ENDINGS
        if not self._affixes.has_compounds:
            return not needs_word and self._is_form(form, form + after)
        if not needs_word and (not after or len(form) > _SHORT_TERM):
            return True
        if len(form) < _SHORT_TERM:
            return False
        is_word = len(after) > _SHORT_TERM and self._side.has_word(after)
        return is_word or (not needs_word and self._is_form(form, form + after))


def _significant_capitals(term: str, is_name: bool) -> tuple[str, ...]:
    """Give the start of each word whose capitals tell it from an ordinary one: `ON`, `iP`."""
    words = re.findall(r"[A-Za-z]+|[^\W\dA-Za-z_]+", unicodedata.normalize("NFKC", term))
    has_inner_capital = any(word[1:] != word[1:].lower() for word in words)
    first = 0 if (is_name and not has_inner_capital) or len(term.strip()) == 1 else 1
    starts = []
    for word in words:
        capitals = (place for place in range(first, len(word)) if word[place].isupper())
        if (place := next(capitals, None)) is not None:
            starts.append(word[: place + 1])
    return tuple(starts)
