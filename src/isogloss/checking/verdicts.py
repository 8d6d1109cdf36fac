"""From what was read and measured to a verdict on each row."""

import math
from array import array
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from isogloss.checking.rivals import best_of_source, digest_of, originals
from isogloss.checking.settings import CHECKS
from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.corpus.encoded import Places
from isogloss.corpus.pairs import BLANK, UNTRANSLATED, Row, Skipped
from isogloss.corpus.verses import NO_PARTNER
from isogloss.mining.measures import Measures
from isogloss.text.offsets import as_given

NAMED_FROM = 0.3
"""A fault of this chance is named, whether the pair is kept or not."""
CONFLICT = 0.3
"""A source may well have two good translations, so this alone rejects no good pair."""
_EXPLAINED_BY = {
    "misaligned": ("short", "untranslated", "language", "numbers", "encoding"),
    "short": ("untranslated", "encoding"),
    "language": ("untranslated", "encoding"),
}
_REJECTED_UNREAD = UNTRANSLATED, BLANK.reason, NO_PARTNER.reason


@dataclass(frozen=True)
class Verdict:
    """On one input line, or on one segment of a memory."""

    id: str
    """The segment's id, or the line's number."""
    first: str
    second: str
    chance: float
    """That it is a good pair; NaN for a row that is not judged, such as a header."""
    reasons: tuple[str, ...]
    is_kept: bool


class Ledger:
    """Notes what encoding a corpus forgets of its rows."""

    def __init__(self) -> None:
        self.skipped: dict[int, str] = {}
        self.units, self.digests, self.tags_differ = array("q"), array("q"), bytearray()

    def noting(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            origin, number = getattr(row, "origin", None), len(self.units)
            self.units.append((origin and origin.unit) or number + 1)
            self.tags_differ.append(bool(origin and origin.tags_differ))
            if isinstance(row, Skipped):
                self.skipped[number] = row.reason
                self.digests.extend((0, 0))
            else:
                self.digests.extend(digest_of(as_given(side)) for side in row)
                if not all(side.strip() for side in map(as_given, row)):
                    self.skipped[number] = UNTRANSLATED
            yield row


def _blame(faults: Measures) -> Floats:
    """By row and fault. A plainer fault explains why the words do not match."""
    columns = []
    for name, chances in faults.items():
        plainer = (faults[own] <= 0.5 for own in _EXPLAINED_BY.get(name, ()) if own in faults)
        columns.append(math.prod(plainer, start=chances))
    return np.array(columns, np.float32).T


class Judgement:
    def __init__(
        self, faults: Measures, ledger: Ledger, has_words: Bools, allowed: Collection[str]
    ) -> None:
        digests = np.array(ledger.digests).reshape(-1, 2)
        self._skipped, are_pairs = ledger.skipped, np.ones(len(digests), bool)
        are_pairs[list(ledger.skipped)] = False
        # Sides without words, such as `%s` or `***`, can only be the same or not.
        is_odd = ~has_words & (digests[:, 0] != digests[:, 1])
        faults = {name: own * has_words for name, own in faults.items()}
        faults["misaligned"] = np.maximum(faults["misaligned"], 0.9 * is_odd)
        faults = {name: own for name, own in faults.items() if name not in allowed}
        self._others: dict[str, Ints] = {}
        rows, firsts = np.arange(len(digests)), originals(digests, are_pairs)

        def good() -> Floats:
            return math.prod((1 - own for own in faults.values()), start=np.ones(len(rows)))

        if "conflict" not in allowed:
            self._others["conflict"] = best = best_of_source(digests, are_pairs, good())
            faults["conflict"] = CONFLICT * (firsts[best] != firsts)
        if "repeat" not in allowed:
            self._others["repeat"], faults["repeat"] = firsts, 1.0 * (firsts != rows)
        self.chances = good()
        for row, reason in ledger.skipped.items():
            is_rejected = reason in _REJECTED_UNREAD and reason not in allowed
            self.chances[row] = 0 if is_rejected else math.nan
        self._names, self._blame = list(faults), _blame(faults)

    def reasons(self, row: int, places: Places, *, is_good: bool) -> tuple[str, ...]:
        """The likeliest first. A bad pair has at least one."""
        if row in self._skipped:
            return (self._skipped[row],)
        ranked = sorted(zip(self._blame[row].tolist(), self._names, strict=True), reverse=True)
        named = [own for own in ranked if own[0] >= NAMED_FROM] or ranked[: not is_good]
        return tuple(self._in_words(name, row, places) for _, name in named)

    def main_reason(self, row: int) -> str:
        return self._skipped.get(row) or CHECKS[self._names[self._blame[row].argmax()]]

    def _in_words(self, fault: str, row: int, places: Places) -> str:
        if fault not in self._others:
            return CHECKS[fault]
        other, file = places.of(self._others[fault][row])
        other += f" in {file}" * (file != places.of(row)[1])
        return f"{CHECKS[fault]} {'of' if fault == 'repeat' else 'with'} {other}"
