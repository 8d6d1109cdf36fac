"""Past terms and translations for a new source."""

from collections.abc import Iterable, Sequence
from typing import Unpack

from isogloss.api.options import SuggestOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import StrPath
from isogloss.formats.output import Output
from isogloss.formats.paths import are_texts, paths_in
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.space.space import Space, as_space
from isogloss.terminology.glossaries.files import GlossaryLike
from isogloss.terminology.suggesting.job import JobSegment, read_job, split_text, text_segments
from isogloss.terminology.suggesting.outputs import output_format, write_suggestions
from isogloss.terminology.suggesting.past import PastTranslations, check_direction
from isogloss.terminology.suggesting.prompt import prompt_block
from isogloss.terminology.suggesting.results import FuzzyMatch, SuggestedTerm, Suggestion
from isogloss.terminology.suggesting.settings import MatchSettings
from isogloss.terminology.suggesting.statistics import MatchBand, match_statistics
from isogloss.text.markup import message_words
from isogloss.text.settings import FileSettings


class Suggestions(Results[Suggestion]):
    """A list with an item for each sentence."""

    def __init__(
        self, items: Iterable[Suggestion], segments: Sequence[JobSegment], langs: tuple[str, str]
    ) -> None:
        super().__init__(items)
        self.langs = langs
        words = (segment.words for segment in segments)
        self.statistics: list[MatchBand] = match_statistics(zip(self, words, strict=True))
        """The segments and words in each band of matches, and then in all."""

    def prompt(self) -> str:
        """Write the terms and the matches as a compact block, to put into a prompt."""
        return prompt_block(self, self.langs)


class Suggester:
    """A model and a glossary, made ready to answer many texts in one direction.

    Its methods may be called from several threads. They read and write no file.
    """

    @public()
    def __init__(
        self,
        model: Space | StrPath,
        *,
        source: str | None = None,
        target: str | None = None,
        glossary: GlossaryLike | None = None,
        glossary_encoding: str | None = None,
    ) -> None:
        space = as_space(model)
        self.langs = space.direction(source, target)
        self._past = PastTranslations(space, self.langs, glossary, glossary_encoding)

    def suggest(
        self, text: str, *, k: int | None = None, min_score: float | None = None
    ) -> Suggestions:
        """Split a text into lines and sentences, and give each one's terms and `k` matches."""
        settings = MatchSettings.pick({"k": k, "min_score": min_score})
        segments = text_segments(split_text(text, self.langs[0]))
        return Suggestions(self._past.suggest(segments, settings), segments, self.langs)

    def terms(self, segment: str) -> list[SuggestedTerm]:
        """Find the terms of one segment, in their order."""
        return Results(self._past.terms(message_words(segment, "")))

    def matches(
        self, segment: str, *, k: int | None = None, min_score: float | None = None
    ) -> list[FuzzyMatch]:
        """Find the `k` (3) past pairs that are nearest to one segment, the best first."""
        settings = MatchSettings.pick({"k": k, "min_score": min_score})
        return Results(self._past.matches(segment, settings))


@public(MatchSettings, GlossaryFileSettings, FileSettings)
def suggest(
    model: Space | StrPath,
    files: StrPath | Sequence[StrPath],
    *,
    source: str | None = None,
    target: str | None = None,
    glossary: GlossaryLike | None = None,
    output: Output | None = None,
    progress: Listener | None = None,
    **options: Unpack[SuggestOptions],
) -> Suggestions:
    """Give the terms and the nearest past sentences for documents, folders or memories.

    The ending of `output` chooses a table of terms, XLIFF, PO, JSON Lines or a block for a prompt.
    For text that is in no file, use `Suggester`.
    """
    if not (paths := paths_in(files)) or are_texts(files):
        raise IsoglossError("name the files to translate; for text itself, use Suggester")
    space, settings = as_space(model), MatchSettings.pick(options)
    langs = space.direction(source, target)
    job = read_job(paths, langs, FileSettings.pick(options).encoding)
    form = "" if output is None else output_format(output, job, langs)
    segments = [segment for file in job for segment in file.segments]
    check_direction(space, langs, segments)
    encoding = GlossaryFileSettings.pick(options).glossary_encoding
    past = PastTranslations(space, langs, glossary, encoding)
    found = Suggestions(past.suggest(segments, settings, progress), segments, langs)
    bands = (f"{band} {count:,} ({words:,})" for band, count, words in found.statistics if count)
    log.info("segments (words): %s", "; ".join(bands) or 0)
    if output is not None:
        write_suggestions(found, found.statistics, job, langs, output, form)
    return found
