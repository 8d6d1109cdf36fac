"""A TMX or XLIFF file in which only the untagged translations change."""

import re
from collections.abc import Iterator, Sequence

from isogloss.corpus.pairs import ParallelSource
from isogloss.formats import tmx, xliff
from isogloss.formats.xml_units import encoding_of, escape
from isogloss.projection.jobs import Job, Reader, Task
from isogloss.projection.results import Projection

_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)


def memory_job(source: ParallelSource, reader: Reader) -> Job:
    (file,) = source.files
    # Reading it refuses a file that lacks the languages, and warns of their variants.
    for _ in source.rows:
        pass
    tasks: list[Task] = []
    pieces: list[str] = []
    translations: list[int] = []
    """The place in `pieces` of each task's translation."""
    for piece in (tmx if file.ending == ".tmx" else xliff).cut_at_targets(file, source.langs):
        if not isinstance(piece, str) and piece[1].strip():
            tasks.append(reader.markup(*map(_without_cdata, piece)))
            translations.append(len(pieces))
        pieces.append(piece if isinstance(piece, str) else piece[1])

    def tagged_pieces(projections: Sequence[Projection]) -> Iterator[str]:
        tagged = {place: found.text for place, found in zip(translations, projections, strict=True)}
        for place, piece in enumerate(pieces):
            is_changed = place in tagged and tagged[place] != _without_cdata(piece)
            yield tagged[place] if is_changed else piece

    return Job(tasks, tagged_pieces, encoding_of(file))


def _without_cdata(markup: str) -> str:
    return _CDATA.sub(lambda section: escape(section[1]), markup)
