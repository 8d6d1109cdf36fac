"""What reading a corpus has to report: how often each thing was seen, and where first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from isogloss.core.messages import Sightings, listed, log, option
from isogloss.corpus.pairs import HEADER, Origin, ParallelSource
from isogloss.text.markup import Message
from isogloss.text.offsets import as_given
from isogloss.text.pipeline import TokenList

MARKUP = "markup"
_TOKENISED = "tokenised"

_SAMPLED_ROWS = 300
_MIN_SIGNS = 5
"""Tokenised text has this many rows with detached punctuation, for each row with attached."""
# French has spaces before ? ! ; and :, and anybody may write ". . ."
_DETACHED = regex.compile(r"\w [,，、。]|\w \.(?! ?\.)(?: |$)")
_ATTACHED = regex.compile(r"\w[,，、。](?!\d)|\w{4}\.$")


class Remark(NamedTuple):
    row: int
    """Within its shard."""
    kind: str
    """One of this module's, or else the reason why the row was skipped."""
    origin: Origin | None = None


def signs_of_tokenising(texts: Sequence[tuple[str, str]]) -> list[Remark]:
    """Find the first rows whose commas and full stops stand apart, if most of a side's do."""
    for side in zip(*texts[:_SAMPLED_ROWS], strict=True):
        given = {
            row: as_given(text)
            for row, text in enumerate(side)
            if type(text) not in (TokenList, Message)
        }
        rows = [row for row, text in given.items() if _DETACHED.search(text)]
        attached = sum(bool(_ATTACHED.search(text)) for text in given.values())
        if len(rows) >= _MIN_SIGNS * max(attached, 1):
            return [Remark(row, _TOKENISED) for row in rows]
    return []


class Remarks:
    def __init__(self, *, names_sources: bool) -> None:
        self._names_sources = names_sources
        self._seen: defaultdict[str, Sightings] = defaultdict(Sightings)
        self._rows_read: Counter[int] = Counter()

    def add(self, remarks: Iterable[Remark], source: ParallelSource, rows: int) -> None:
        """Count the remarks on the source's next `rows` rows."""
        for row, kind, origin in remarks:
            line = self._rows_read[id(source)] + row + 1
            place = f"segment {origin.id}" if origin else f"line {line}"
            self._seen[kind].add(f"{place} of {source}" if self._names_sources else place)
        self._rows_read[id(source)] += rows

    @property
    def skipped(self) -> dict[str, int]:
        reasons = (kind for kind in self._seen if kind not in (MARKUP, _TOKENISED))
        return {reason: self._seen[reason].count for reason in reasons}

    def report(self) -> None:
        for reason in self.skipped:
            say = log.info if reason == HEADER.reason else log.warning
            say("lines skipped (%s): %s", reason, self._seen[reason])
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
