"""Joins what a model and a glossary know about the sentences of a job."""

from collections import Counter
from collections.abc import Sequence

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener, Stage
from isogloss.space.space import Space
from isogloss.store.parts import damage_errors
from isogloss.terminology.checking import require_direction
from isogloss.terminology.glossaries.files import GlossaryLike, open_given
from isogloss.terminology.suggesting.fuzzy import FuzzyIndex
from isogloss.terminology.suggesting.job import JobSegment
from isogloss.terminology.suggesting.results import FuzzyMatch, SuggestedTerm, Suggestion
from isogloss.terminology.suggesting.reviewed import ReviewedTerms
from isogloss.terminology.suggesting.sentence import NewSentence, side_without_text
from isogloss.terminology.suggesting.settings import MatchSettings
from isogloss.terminology.suggesting.spotting import TermSpotter
from isogloss.text.offsets import as_given

# Limits on what is read to tell whether a glossary or a source is the wrong way round.
_ENTRIES_TRIED = 50
_SEGMENTS_TRIED = 200
_LEAST_WORDS_TRIED = 20


class PastTranslations:
    """One direction of a model, and any glossary that overrules it."""

    def __init__(
        self,
        space: Space,
        langs: tuple[str, str],
        glossary: GlossaryLike | None,
        encoding: str | None,
    ) -> None:
        if langs[0] == langs[1]:
            raise IsoglossError(f"{option('source')} and {option('target')} must be two languages")
        lexicon = space.lexicon(*langs)
        text, route = lexicon.linked_text, lexicon.direct_route
        sides = text.sides if text else [side_without_text(space[lang]) for lang in langs]
        self._source, self._reviewed, self._index = sides[0], None, None
        if glossary is not None:
            file = open_given(glossary, langs, encoding)
            entries = [*file.terms.entries, *file.names.entries]
            # A table without a header does not say which of its columns is which.
            if text and not file.is_editable:
                require_direction(text, [e for e in entries[:_ENTRIES_TRIED] if e.translation])
            self._reviewed = ReviewedTerms(entries, *sides)
        lost_markup = not space.origin.get("corpus", {}).get("keeps_markup")
        with damage_errors("the model's index of its text"):
            self._spotter = TermSpotter(lexicon, self._source)
            if route and route.texts:
                places = text.places if text else None
                self._index = FuzzyIndex(route.texts, langs, places, lost_markup=lost_markup)
        if not text:
            kept = "only some example sentences" if self._index else "no sentences"
            log.warning(
                f"the model keeps {kept} in {langs[0]} and {langs[1]}; for past sentences and "
                f"better terms, train on this pair again, without {option('examples', False)}"
            )
        elif lost_markup:
            log.warning(
                "an earlier release kept this model's sentences without placeholders or tags, so "
                "no match is over 99%; for exact matches, train again on the original files"
            )

    def suggest(
        self,
        segments: Sequence[JobSegment],
        settings: MatchSettings,
        listener: Listener | None = None,
    ) -> list[Suggestion]:
        """Answer for each segment. A doubtful new term counts if several sentences have it."""
        found = {}
        with Stage("Suggesting", len(segments), listener) as stage:
            for segment in segments:
                if (source := str(as_given(segment.words))) not in found:
                    sentence = NewSentence(self._source, segment.words)
                    spotted = self._spotter.terms(sentence)
                    found[source] = sentence, spotted, tuple(self.matches(source, settings))
                stage.advance()
        uses = Counter(t.term.casefold() for _, one, _ in found.values() for t in one.doubtful)
        answers = {}
        for source, (sentence, (terms, doubtful), matches) in found.items():
            terms += (term for term in doubtful if uses[term.term.casefold()] > 1)
            answers[source] = source, tuple(self._overruled(sentence, terms)), matches
        return [Suggestion(s.file, s.name, *answers[as_given(s.words)]) for s in segments]

    def terms(self, words: str) -> list[SuggestedTerm]:
        """Find the terms of a sentence without markup. Their offsets are in it as it was given."""
        sentence = NewSentence(self._source, words)
        return self._overruled(sentence, self._spotter.terms(sentence).terms)

    def _overruled(self, sentence: NewSentence, terms: list[SuggestedTerm]) -> list[SuggestedTerm]:
        if self._reviewed:
            terms = self._reviewed.overrule(sentence, terms)
        return sorted(terms, key=lambda term: (term.start, -term.end))

    def matches(self, sentence: str, settings: MatchSettings) -> list[FuzzyMatch]:
        return self._index.matches(sentence, settings) if self._index else []


def check_direction(space: Space, langs: tuple[str, str], segments: Sequence[JobSegment]) -> None:
    """Refuse a source that is plainly in the target language."""

    def known_share(lang: str) -> float:
        words = space[lang].vocabulary
        keys = [key for text in sample for key in words.pipeline.term_words(text)]
        return sum(key in words.ids for key in keys) / max(len(keys), _LEAST_WORDS_TRIED)

    sample = [segment.words for segment in segments[:: len(segments) // _SEGMENTS_TRIED + 1]]
    if known_share(langs[1]) > 0.5 + known_share(langs[0]):
        raise IsoglossError(
            f"the source seems to be in {langs[1]}, not {langs[0]}; "
            f"give {option('source', langs[1])} and {option('target', langs[0])}"
        )
