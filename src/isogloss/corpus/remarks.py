"""What reading a corpus has to report: how often each thing was seen, and where first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from isogloss.core.messages import Sightings, listed, log, option
from isogloss.corpus.pairs import Origin, ParallelSource
from isogloss.text.markup import Message
from isogloss.text.offsets import as_given
from isogloss.text.pipeline import TokenList

MARKUP, _TOKENISED = "markup", "tokenised"
_SAMPLED_ROWS, _FEWEST_SIGNS = 300, 5
# French has spaces before ? ! ; and :, and anybody may write ". . ."
_SET_OFF = regex.compile(r"\w [,，、。]|\w \.(?! ?\.)(?: |$)")
_ATTACHED = regex.compile(r"\w[,，、。](?!\d)|\w{4}\.$")


class Remark(NamedTuple):
    row: int
    """Within its shard."""
    kind: str
    """One of this module's, or else the reason why the row was skipped."""
    origin: Origin | None = None


def signs_of_tokenising(texts: Sequence[tuple[str, str]]) -> list[Remark]:
    """The first rows whose commas and full stops stand apart, if most of a side's do."""
    for side in zip(*texts[:_SAMPLED_ROWS], strict=True):
        given = [
            (row, own) for row, own in enumerate(side) if type(own) not in (TokenList, Message)
        ]
        rows = [row for row, own in given if _SET_OFF.search(as_given(own))]
        attached = sum(bool(_ATTACHED.search(as_given(own))) for _, own in given)
        if len(rows) >= max(_FEWEST_SIGNS, 5 * attached):
            return [Remark(row, _TOKENISED) for row in rows]
    return []


class Remarks:
    def __init__(self, *, names_sources: bool) -> None:
        self._names_sources = names_sources
        self._seen: defaultdict[str, Sightings] = defaultdict(Sightings)
        self._rows_read: Counter[int] = Counter()

    def add(self, remarks: Iterable[Remark], source: ParallelSource, rows: int) -> None:
        """Of the source's next `rows` rows."""
        for row, kind, origin in remarks:
            place = (
                f"segment {origin.id}"
                if origin
                else f"line {self._rows_read[id(source)] + row + 1}"
            )
            self._seen[kind].add(place + f" of {source}" * self._names_sources)
        self._rows_read[id(source)] += rows

    @property
    def skipped(self) -> dict[str, int]:
        return {
            kind: own.count for kind, own in self._seen.items() if kind not in (MARKUP, _TOKENISED)
        }

    def report(self) -> None:
        for reason in self.skipped:
            log.warning("lines skipped (%s): %s", reason, self._seen[reason])
        if marked := self._seen.get(MARKUP):
            log.info(
                "lines whose entities were decoded, or tags or placeholders removed: %s", marked
            )
        if signs := self._seen.get(_TOKENISED):
            log.warning(
                "the text looks tokenised (%s), but its punctuation is not counted as tokens; to "
                f"keep your own tokens and their positions, pass {option('pretokenized', True)}",
                listed(signs.places),
            )
