"""What the server can be asked. HTTP and MCP take their schemas and descriptions from here.

A request holds only text and language codes, and none of them reaches a parameter that takes a
path. The model and the glossary are loaded once.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

import isogloss
from isogloss.api.glossary import Glossary
from isogloss.core.errors import IsoglossError, NotInModelError
from isogloss.core.messages import listed
from isogloss.formats.glossary_entries import GlossaryEntry
from isogloss.lexicon.occurrences.concordance import ConcordanceLine
from isogloss.lexicon.occurrences.word_statistics import statistics_of
from isogloss.lexicon.translation import Translation
from isogloss.server.glossaries import Direction
from isogloss.server.settings import LONGEST_CODE, LONGEST_TERM, LONGEST_TEXT, MOST_SENTENCES
from isogloss.server.worker import withholding_messages
from isogloss.space.space import Space
from isogloss.terminology.suggesting.job import split_text

_WARM_UP_WORDS = 16
_Term = Annotated[
    str, Field(min_length=1, max_length=LONGEST_TERM, description="A word or phrase.")
]
_Text = Annotated[str, Field(max_length=LONGEST_TEXT, description="The text itself.")]
_Lang = Annotated[
    str | None,
    Field(max_length=LONGEST_CODE, description="A code. A model of two languages needs none."),
]


@dataclass(frozen=True)
class Answer:
    source_lang: str
    target_lang: str


@dataclass(frozen=True)
class TermAnswer(Answer):
    glossary: list[GlossaryEntry]
    translations: list[Translation]


@dataclass(frozen=True)
class ConcordanceAnswer(Answer):
    lines: list[ConcordanceLine]


@dataclass(frozen=True)
class SuggestAnswer(Answer):
    sentences: list[isogloss.Suggestion]
    prompt: str


@dataclass(frozen=True)
class CheckAnswer(Answer):
    findings: list[isogloss.Finding]
    warnings: list[str]


class Operations:
    """Loads all that it needs at once, so that the first request is as quick as any other."""

    def __init__(self, space: Space, glossaries: Mapping[Direction, Glossary]) -> None:
        self.space = space
        self.directions = list(itertools.permutations(space.languages, 2))
        self.suggesters = {
            langs: isogloss.Suggester(
                space, source=langs[0], target=langs[1], glossary=glossaries.get(langs)
            )
            for langs in self.directions
        }
        self._glossaries = glossaries
        self._entries = defaultdict(list)
        for langs, glossary in glossaries.items():
            for entry in (*glossary, *glossary.names):
                for key in {self._key(term.text, langs) for term in entry.sources}:
                    self._entries[key].append(entry)
        for langs in self.directions:
            self._warm_up(langs)

    @property
    def offered(self) -> list[Callable[..., Any]]:
        return [self.translate_term, self.concordance, self.suggest, self.check]

    def translate_term(
        self,
        term: _Term,
        source_lang: _Lang = None,
        target_lang: _Lang = None,
        k: Annotated[int, Field(ge=1, le=50, description="The most translations.")] = 5,
    ) -> TermAnswer:
        """Give a term's entries in the glossary, and its past translations, the best first.

        An entry overrules those, unless it is rejected. A translation with no links is a guess.
        """
        answers = [
            TermAnswer(*langs, self._entries_of(term, langs), self._translations(term, langs, k))
            for langs in self._possible_directions(source_lang, target_lang)
        ]
        return max(answers, key=_evidence)

    def concordance(
        self,
        term: _Term,
        source_lang: _Lang = None,
        target_lang: _Lang = None,
        limit: Annotated[int, Field(ge=1, le=200, description="The most segments.")] = 20,
    ) -> ConcordanceAnswer:
        """List past segments that hold a term in any form, grouped by its translation.

        If there are more than the limit, they are an even sample.
        """
        (source, target), *others = self._possible_directions(source_lang, target_lang)
        if others:
            found = self.translate_term(term, source_lang, target_lang, k=1)
            source, target = found.source_lang, found.target_lang
        lines = isogloss.concordance(self.space, term, source=source, target=target, limit=limit)
        return ConcordanceAnswer(source, target, lines)

    def suggest(
        self,
        text: _Text,
        source_lang: _Lang = None,
        target_lang: _Lang = None,
        k: Annotated[int, Field(ge=1, le=10, description="The most matches a sentence.")] = 3,
    ) -> SuggestAnswer:
        """For a text to translate, give its terms' translations and the nearest past sentences."""
        langs = self._direction_of(text, source_lang, target_lang)
        _check_sentence_count(text, langs[0])
        suggestions = self.suggesters[langs].suggest(text, k=k)
        return SuggestAnswer(*langs, suggestions, suggestions.prompt())

    def check(
        self,
        source: _Text,
        translation: _Text,
        source_lang: _Lang = None,
        target_lang: _Lang = None,
    ) -> CheckAnswer:
        """Find a translation's faults, such as omissions, changed numbers and wrong terms."""
        langs = self._direction_of(source, source_lang, target_lang)
        _check_sentence_count(source, langs[0])
        _check_sentence_count(translation, langs[1])
        with withholding_messages() as warnings:
            # A list is always text, whereas a string would name a file.
            findings = isogloss.check(
                source.split("\n"),
                translation.split("\n"),
                langs=langs,
                model=self.space,
                glossary=self._glossaries.get(langs),
                threads=1,
            )
        return CheckAnswer(*langs, findings, list(dict.fromkeys([*findings.unchecked, *warnings])))

    def _warm_up(self, langs: Direction) -> None:
        """Build the indexes, and ask each question once to load dictionaries and kernels."""
        if text := self.space.lexicon(*langs).linked_text:
            for side in text.sides:
                side.prepare()
            statistics_of(text)
        source, target = (self.space[lang].words[:_WARM_UP_WORDS] for lang in langs)
        pairs = list(zip(source, target, strict=False))
        with withholding_messages(), suppress(IsoglossError):
            self.suggest(" ".join(source), *langs)
            self.check(" ".join(source), " ".join(target), *langs)
            # With several pairs and no glossary, a check also aligns the words.
            isogloss.check(pairs, langs=langs, model=self.space, threads=1)
            self.concordance(source[-1], *langs)

    def _key(self, term: str, langs: Direction) -> tuple[Direction, str]:
        return langs, self.space[langs[0]].vocabulary.pipeline.phrase_key(term)

    def _entries_of(self, term: str, langs: Direction) -> list[GlossaryEntry]:
        """Find a term's entries by its spelling, or else as a form of a glossary's term."""
        found = self.suggesters[langs].terms(term) if langs in self._glossaries else []
        forms = term, *(one.term for one in found if one.text == term.strip())
        entries = (self._entries.get(self._key(form, langs)) for form in forms)
        return next(filter(None, entries), [])

    def _translations(self, term: str, langs: Direction, k: int) -> list[Translation]:
        try:
            return self.space.translate(term.strip(), source=langs[0], target=langs[1], k=k)
        except NotInModelError:
            return []

    def _possible_directions(self, source: str | None, target: str | None) -> list[Direction]:
        """List the directions that agree with the languages given. They are of one pair."""
        source, target = (lang and self.space[lang].lang for lang in (source, target))
        possible = [
            langs for langs in self.directions if langs == (source or langs[0], target or langs[1])
        ]
        if len(set(map(frozenset, possible))) != 1:
            raise IsoglossError(f"source_lang and target_lang must be two of {listed(self.space)}")
        return possible

    def _direction_of(self, text: str, source: str | None, target: str | None) -> Direction:
        """Choose the possible direction in whose source language a text's words are commonest."""

        def familiarity(langs: Direction) -> float:
            side = self.space[langs[0]]
            words = filter(side.__contains__, side.vocabulary.pipeline.tokenize(text))
            return sum(len(word) * math.log(2 + side.counts[side.index(word)]) for word in words)

        return max(self._possible_directions(source, target), key=familiarity)


def _check_sentence_count(text: str, lang: str) -> None:
    if len(split_text(text, lang)) > MOST_SENTENCES:
        raise IsoglossError(f"give at most {MOST_SENTENCES} sentences at a time")


def _evidence(answer: TermAnswer) -> tuple[bool, int]:
    """Tell how well a term is known in an answer's source language."""
    occurrences = (found.source_count for found in answer.translations if not found.guessed)
    return bool(answer.glossary), max(occurrences, default=-1)
