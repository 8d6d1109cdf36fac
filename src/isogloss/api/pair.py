"""Two translated documents or folders become a translation memory."""

import functools
import os
from pathlib import Path
from typing import Unpack, cast

from isogloss.api.options import PairOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, StrPath
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.sources import Langs
from isogloss.formats.output import Output, checked_format
from isogloss.formats.table_output import TABLES
from isogloss.pairing.documents import Paired, pair_documents
from isogloss.pairing.hints import known_to
from isogloss.pairing.pair_files import (
    MEMORIES,
    describe_unmatched,
    review_rows,
    write_beads,
    write_pairs,
    write_rows,
)
from isogloss.pairing.results import SentencePair, as_source, report, summarise
from isogloss.pairing.settings import PairSettings
from isogloss.pairing.sides import Documents
from isogloss.space.space import Space, as_space
from isogloss.store.atomic import replacing_together
from isogloss.text.languages import language_pair

_FORMATS = (*MEMORIES, *TABLES, "html")


class SentencePairs(Results[SentencePair]):
    """The sentence pairs in order. `train` and `align` take it as a corpus."""

    def __init__(self, paired: Paired, langs: tuple[str, str]) -> None:
        super().__init__(row for row in paired.rows if row.is_translation)
        self.langs = langs
        self.unpaired = Results(row for row in paired.rows if not row.is_paired)
        """Sentences with no translation, each with one side empty."""
        self.untranslated = Results(row for row in paired.rows if row.is_untranslated)
        """Prose that is the same on both sides."""
        self.unmatched = paired.unmatched
        """The names of each side's documents that have no partner."""
        self._rows = paired.rows

    def __str__(self) -> str:
        return summarise([*self, *self.unpaired, *self.untranslated], self.langs)

    @public()
    def save(self, output: Output) -> None:
        """Write TMX, XLIFF, XLSX, CSV, TSV or a page for review (HTML), by the name's ending."""
        kept = set(map(id, self))
        rows = [row for row in self._rows if id(row) in kept or not row.is_translation]
        if checked_format(output, _FORMATS) != "html":
            write_pairs(rows, self.langs, output)
            return
        from isogloss.review.page import write_review

        remarks = [f"{self}.", *describe_unmatched(self.unmatched, self.langs)]
        write_review(review_rows(rows), self.langs, cast(OutputPath, output), remarks=remarks)

    def as_corpus(self) -> ParallelSource:
        """Return the pairs as a corpus, without the doubtful ones."""
        return as_source(self, self.langs)


@public(PairSettings)
def pair(
    first: Documents,
    second: Documents,
    *,
    langs: Langs,
    model: Space | StrPath | None = None,
    output: Output | None = None,
    page: OutputPath | None = None,
    unpaired: Output | None = None,
    beads: OutputPath | None = None,
    progress: Listener | None = None,
    **options: Unpack[PairOptions],
) -> SentencePairs:
    """Pair the sentences of two documents, or of the documents in two folders.

    A list of paragraphs may stand for a document, and a mapping from name to text for a folder.
    `model` adds what it knows of the words. `page` names an HTML file for review, `unpaired` a
    table of the sentences left out, and `beads` a folder for the sentences' numbers.
    """
    settings, pair_of_langs = PairSettings.pick(options), language_pair(langs)
    for target, formats in ((output, _FORMATS), (page, ("html",)), (unpaired, TABLES)):
        if target is not None:
            checked_format(target, formats)
    if beads is not None and os.path.lexists(beads) and not Path(beads).is_dir():
        raise IsoglossError(f"cannot write beads into {beads}: it is not a folder")
    known = None
    if model is not None:
        space = as_space(model)
        known = functools.partial(known_to, space, space.direction(*pair_of_langs))
    paired = pair_documents((first, second), pair_of_langs, settings, known, progress)
    bitext = SentencePairs(paired, pair_of_langs)
    report(paired.rows, paired.unmatched, pair_of_langs)
    with replacing_together():
        for target in (output, page):
            if target is not None:
                bitext.save(target)
        if unpaired is not None:
            left_out = [row for row in paired.rows if not row.is_translation]
            write_rows(left_out, pair_of_langs, unpaired)
        if beads is not None:
            write_beads(paired.rows, Path(beads))
    return bitext
