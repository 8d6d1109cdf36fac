"""What a check sees of a translation: all its segments in order, and what is known beside them."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from isogloss.checking.rules import Fault
from isogloss.core.messages import log
from isogloss.corpus.checks import check_corpus
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encode
from isogloss.corpus.pairs import Origin, ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import GlossaryEntry
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.pairing.results import SentencePair
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.offsets import Span, as_given
from isogloss.text.pipeline import TextPipeline

_FEWEST_FOR_SIGNS = 20
"""In fewer pairs, what looks like a wrong option may be the translation's own fault."""


class Segment(NamedTuple):
    """A source and its translation, of which either may be empty.

    Both are without markup. `as_given` restores it, and `offsets` finds tokens' places in that.
    """

    source: str
    target: str
    file: str
    """The memory, or the translated document."""
    id: str
    """Its id or line in a memory, or its number among a document's pairs."""
    origin: Origin | None = None
    """How a memory describes it."""
    pair: SentencePair | None = None
    """How it was paired, if it comes from two documents."""

    @property
    def sides(self) -> tuple[str, str]:
        return self.source, self.target

    @property
    def whole(self) -> tuple[list[Span], list[Span]]:
        """The spans that mark all of each side."""
        source, target = ([(0, len(text))] if text else [] for text in map(as_given, self.sides))
        return source, target


class SegmentFault(NamedTuple):
    """What a check finds. The fault's spans count characters of the sides as they were given."""

    segment: int
    """Its position among the delivery's segments."""
    problem: str
    fault: Fault


@dataclass(eq=False)
class Delivery:
    langs: tuple[str, str]
    """The source's and the translation's."""
    segments: Sequence[Segment]
    run: Run
    reading: CorpusSettings = field(default_factory=CorpusSettings)
    space: Space | None = None
    glossary: Sequence[GlossaryEntry] | None = None
    problems: Collection[str] = ()
    """Those that are looked for."""
    threshold: float = 0
    """A fault with a lower chance is not reported."""
    files: Sequence[InputFile] = ()
    """The memories or tables that were read."""
    unmatched: tuple[Sequence[str], Sequence[str]] = (), ()
    """The names of each side's documents that have text but no partner."""
    text: LinkedText | None = None
    """The segments with their links, if they are a model's own."""
    faults: list[SegmentFault] = field(default_factory=list)
    """What the checks before this one in the catalogue have found."""
    unchecked: list[str] = field(default_factory=list)

    @functools.cached_property
    def pipelines(self) -> list[TextPipeline]:
        """How each side is split into words: as the model does, if there is one."""
        if self.space:
            return [replace(self.space[lang].vocabulary.pipeline, lang=lang) for lang in self.langs]
        characters = self.reading.word_characters
        return [TextPipeline.for_language(lang, characters) for lang in self.langs]

    @functools.cached_property
    def corpus(self) -> Corpus:
        """The segments' words. A pair is empty there unless both its sides have words."""
        source = ParallelSource(self.langs, [segment.sides for segment in self.segments])
        pipelines = dict(zip(self.langs, self.pipelines, strict=True))
        corpus = encode([source], self.reading, self.run, pipelines, keep=str, reports=False)
        if corpus.pair_count >= _FEWEST_FOR_SIGNS:
            check_corpus(corpus, self.reading.pretokenized, self.run.executor)
        return corpus

    def neighbours(self, number: int) -> list[int]:
        """List the segments next to one, into which pairing may have put a part of it."""
        if not (pair := self.segments[number].pair):
            return []
        beside = (other for other in (number - 1, number + 1) if 0 <= other < len(self.segments))
        pairs = ((other, self.segments[other].pair) for other in beside)
        return [other for other, near in pairs if near and near.documents == pair.documents]

    def cannot_check(self, message: str) -> None:
        """Tell the user what was not checked, and why."""
        log.warning("%s", message)
        self.unchecked.append(message)
