"""From the features of a corpus's rows to a verdict on each, with its reasons."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from isogloss.checking.catalogue import CHECKS
from isogloss.checking.features import MeasuredCorpus
from isogloss.checking.rules import load_rules
from isogloss.checking.settings import CleanSettings
from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.core.messages import listed
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.corpus.pairs import BLANK, HEADER, UNTRANSLATED
from isogloss.corpus.verses import NO_PARTNER
from isogloss.mining.features import Features
from isogloss.text.offsets import as_given, deserialised

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NAMED_FROM = 0.3
"""A fault of this chance is named, whether the pair is kept or not."""
CONFLICT = 0.3
"""A source may well have two good translations, so this alone rejects no good pair."""
ONE_SIDE_WORDLESS = 0.9
"""The chance that a pair is misaligned if only one side has words."""
KEYED_ODDS = 1 / 3
"""A unit with a key was paired by its translator, so a loose match is often just free."""
_REJECTED_UNREAD = UNTRANSLATED, BLANK.reason, NO_PARTNER.reason
_WITH_ITS_UNIT = "in a unit with a bad segment"
_BLOCK_ROWS = 1000
_UNIT_BITS = 40
"""A unit's number has so many bits, and its file's number those above."""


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


def fault_chances(features: Features, has_words: Bools, allowed: Collection[str]) -> Features:
    """Give the chance of each fault that a pair may have by itself."""
    ignored = [feature for name in allowed for feature in CHECKS[name].features]
    features = features | {feature: 0 * features[feature] for feature in ignored}
    faults = {
        name: has_words * expit(weighted_sum(weights, features))
        for name, weights in load_weights(WEIGHTS_FILE).items()
    }
    # Words without partners speak for another language too, but only the identifier shows one.
    unidentified = np.where(features["foreignness"] > 0, 0, faults["language"])
    faults["language"] -= unidentified
    faults["misaligned"] += (1 - faults["misaligned"]) * unidentified
    for name in ("misaligned", "short"):
        faults[name] = expit(logit(faults[name]) + np.log(KEYED_ODDS) * features["has_key"])
    faults["misaligned"] += ONE_SIDE_WORDLESS * features["wordless"]
    faults |= {name: features[name] for name in load_rules()}
    return {name: chances for name, chances in faults.items() if name not in allowed}


class Judgement:
    """The chances, the reasons and the fate of all the rows of a corpus."""

    def __init__(self, measured: MeasuredCorpus, settings: CleanSettings) -> None:
        corpus, ledger, features = measured
        (self._text,), (self._places,), self._skipped = corpus.raw, corpus.places, ledger.skipped
        self.langs, allowed, rows = self._text.langs, settings.allowed, np.arange(len(self._text))
        faults = fault_chances(features, corpus.bitexts[0].first.lengths() > 0, allowed)

        def chance_of_no_fault() -> Floats:
            return math.prod((1 - chances for chances in faults.values()), start=np.ones(len(rows)))

        originals = ledger.originals()
        self._rivals: dict[str, Ints] = {"repeat": originals}
        if "conflict" not in allowed:
            self._rivals["conflict"] = best = ledger.best_of_source(chance_of_no_fault())
            faults["conflict"] = CONFLICT * (originals[best] != originals)
        if "repeat" not in allowed:
            faults["repeat"] = (originals != rows).astype(float)
        self._names, self._blame = list(faults), _blame(faults)

        self.chances = chance_of_no_fault()
        for row, reason in ledger.skipped.items():
            is_rejected = reason in _REJECTED_UNREAD and reason not in allowed
            self.chances[row] = 0 if is_rejected else math.nan
        self._are_bad = self.chances < settings.min_confidence
        self.units = np.array(ledger.units) + (self._places.file_numbers(len(rows)) << _UNIT_BITS)
        # A unit of several segments stays whole, so one bad segment takes the others along.
        self.are_kept = ~np.isin(self.units, self.units[self._are_bad])
        self._are_faultless = self.are_kept & (self._blame.max(axis=1) < NAMED_FROM)
        self._are_faultless[list(ledger.skipped)] = False
        self.headers = {row for row, reason in ledger.skipped.items() if reason == HEADER.reason}

    def sides(self, row: int) -> tuple[str, str]:
        """Give a row's texts without their markup. `as_given` restores it."""
        return deserialised(self._text.first.text(row)), deserialised(self._text.second.text(row))

    def verdicts(self, start: int, stop: int) -> Iterator[Verdict]:
        for top in range(start, stop, _BLOCK_ROWS):
            span = slice(top, min(top + _BLOCK_ROWS, stop))
            text = self._text.part(span)
            yield from map(
                Verdict,
                self._places.ids_of(span),
                map(as_given, map(deserialised, text.first.texts())),
                map(as_given, map(deserialised, text.second.texts())),
                self.chances[span].tolist(),
                map(self.reasons, range(span.start, span.stop)),
                self.are_kept[span].tolist(),
            )

    def reasons(self, row: int) -> tuple[str, ...]:
        """Word a row's faults, the likeliest first. A rejected row has at least one."""
        if self._are_faultless[row]:
            return ()
        if row in self._skipped:
            reasons = [self._skipped[row]]
        else:
            ranked = sorted(zip(self._blame[row].tolist(), self._names, strict=True), reverse=True)
            names = [name for blame, name in ranked if blame >= NAMED_FROM]
            if self._are_bad[row] and not names:
                names = [ranked[0][1]]
            reasons = [self._wording(name, row) for name in names]
        if not (self.are_kept[row] or self._are_bad[row]):
            reasons.insert(0, _WITH_ITS_UNIT)
        return tuple(reasons)

    def summary(self) -> str:
        causes = Counter(map(self._main_reason, np.flatnonzero(~self.are_kept).tolist()))
        summary = f"kept {self.are_kept.sum():,}, rejected {causes.total():,}"
        if causes:
            counts = [f"{count:,} {cause}" for cause, count in causes.most_common()]
            summary += f": {listed(counts, len(counts))}"
        if unjudged := np.isnan(self.chances[self.are_kept]).sum():
            summary += f"; kept without being judged: {unjudged:,}"
        return summary

    def _main_reason(self, row: int) -> str:
        if not self._are_bad[row]:
            return _WITH_ITS_UNIT
        return self._skipped.get(row) or CHECKS[self._names[self._blame[row].argmax()]].wording

    def _wording(self, fault: str, row: int) -> str:
        if fault not in self._rivals:
            return CHECKS[fault].wording
        rival, file = self._places.of(self._rivals[fault][row])
        if file != self._places.of(row)[1]:
            rival += f" in {file}"
        return f"{CHECKS[fault].wording} {'of' if fault == 'repeat' else 'with'} {rival}"


def _blame(faults: Features) -> Floats:
    """Give the chances by row and fault, without those that a likely plainer fault explains."""
    blame = dict(faults)
    for name, chances in faults.items():
        for vaguer in blame.keys() & CHECKS[name].explains:
            blame[vaguer] = np.where(chances > 0.5, 0, blame[vaguer])
    return np.array(list(blame.values()), np.float32).T
