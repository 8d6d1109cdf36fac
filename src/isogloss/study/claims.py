"""Judging a study's claims. A claim holds only as far as significance tests show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.evaluation.outcomes import LeadTest, Outcomes, bootstrap_test, paired_test
from isogloss.study.findings import Entrant, Findings, common_sign
from isogloss.study.plan import DOES_NOT_BEAT, MAIN_FIGURE, VARIES_LESS, Claim, ClaimSide

_CONCLUSIONS = {1: "agrees", 0: "decides nothing", -1: "disagrees"}


class ClaimVerdict(NamedTuple):
    text: str
    verdict: str
    summary: str
    evidence: list[str]
    missing: list[str]
    """What the claim speaks of, but could not be tested."""


class _Evidence(NamedTuple):
    text: str
    sign: int | None = None
    """1 if it agrees with the claim, -1 if it disagrees, 0 if chance could explain it, and None
    if there was no test."""


class _Contender(NamedTuple):
    """What a name in a claim stands for on one test."""

    name: str
    test: str
    figure: str
    rows: list[Entrant]
    """Best first."""
    gaps: list[str]
    """Why any of its rows has no rank."""

    def values(self) -> list[float]:
        return [row.value(self.figure) or 0 for row in self.rows]

    def outcomes(self) -> list[Outcomes]:
        """Those of its best row, for each seed."""
        return self.rows[0].outcomes(self.figure)

    def __str__(self) -> str:
        best = self.rows[0]
        figure = best.measure if self.figure == MAIN_FIGURE else self.figure
        return f"{best.row} has {figure} {self.values()[0]:.3f}"


def judge(claim: Claim, findings: Findings) -> ClaimVerdict:
    comparisons = list(_compare_sides(claim, findings))
    signs = Counter(sign for _, sign in comparisons)
    if signs[1] > signs[-1]:
        verdict = "Holds" if signs[1] == len(comparisons) else "Holds in part"
    elif signs[-1]:
        verdict = "Does not hold"
    else:
        verdict = "Undecided" if signs[0] else "Not tested"
    return ClaimVerdict(
        claim.text,
        verdict,
        f"Comparisons: {signs[1]} for, {signs[-1]} against and {signs[0]} not significant",
        [f"{text}. This {_CONCLUSIONS[sign]}." for text, sign in comparisons if sign is not None],
        list(dict.fromkeys(f"{text}." for text, sign in comparisons if sign is None)),
    )


def _compare_sides(claim: Claim, findings: Findings) -> Iterator[_Evidence]:
    subject, other = claim.subject, claim.other
    compare = _compare_spreads if claim.relation == VARIES_LESS else _compare_scores
    for (place, test), name in product(enumerate(subject.tests), subject.methods):
        ours = _find_contender(name, test, subject.figure, findings)
        yield from map(_Evidence, ours.gaps)
        if not isinstance(other, ClaimSide):
            if ours.rows:
                yield _compare_with_number(claim, ours, other)
            continue
        # A method is compared with itself only if the other side names no others.
        for rival in [name] if other.methods == subject.methods else other.methods:
            theirs = _find_contender(rival, other.tests[place], other.figure, findings)
            yield from map(_Evidence, theirs.gaps)
            if ours.rows and theirs.rows:
                yield compare(claim, ours, theirs)


def _find_contender(name: str, test: str, figure: str, findings: Findings) -> _Contender:
    """Gather the rows of a method, or the one row of that name."""
    named = [row for row in findings.entrants(test) if name in (row.method, row.row)]
    ranked = [row for row in findings.rank_rows(test, figure) if name in (row.method, row.row)]
    gaps = [
        f"On {test}, {row.row} {_why_unranked(row, figure)}" for row in named if row not in ranked
    ]
    return _Contender(
        name, test, figure, ranked, gaps if named else [f"{name} does not take {test}"]
    )


def _why_unranked(entrant: Entrant, figure: str) -> str:
    if entrant.problem:
        return "failed" if entrant.problem == "failed" else "was not run"
    if not entrant.value("coverage"):
        return "covers none of the test set"
    if entrant.value(figure) is None:
        return f"has no figure “{figure}”"
    return f"has no {figure} on items that all the models cover"


def _compare_with_number(claim: Claim, ours: _Contender, number: float) -> _Evidence:
    bar = number + claim.margin
    tests = [bootstrap_test(seed.score_of, seed, bar) for seed in ours.outcomes()]
    return _conclude(claim, f"On {ours.test}, {ours}, beside {number:g}", tests)


def _compare_scores(claim: Claim, ours: _Contender, theirs: _Contender) -> _Evidence:
    text = f"On {ours.test}, {ours} and {theirs}"
    if theirs.test != ours.test:
        text += f" on {theirs.test}"
    pairs = list(zip(ours.outcomes(), theirs.outcomes(), strict=False))
    if not all(map(_have_same_items, pairs)):
        return _Evidence(f"{text}, but on different items")
    return _conclude(claim, text, [paired_test(*pair, claim.margin) for pair in pairs])


def _compare_spreads(claim: Claim, ours: _Contender, theirs: _Contender) -> _Evidence:
    """Test whether the other side's rows lie further apart than the subject's."""
    for side in (ours, theirs):
        if len(side.rows) < 2:
            return _Evidence(f"On {side.test}, {side.name} has only one row, and so no spread")
    text = (
        f"On {ours.test}, {ours.name} varies by {np.ptp(ours.values()):.3f} "
        f"and {theirs.name} by {np.ptp(theirs.values()):.3f}"
    )
    by_row = [row.outcomes(side.figure) for side in (ours, theirs) for row in side.rows]
    by_seed = list(zip(*by_row, strict=False))
    if not all(map(_have_same_items, by_seed)):
        return _Evidence(f"{text}, but on different items")

    def extra_spread(outcomes: Sequence[Outcomes], rows: Ints) -> float:
        scores = [row.score_of(rows) for row in outcomes]
        return float(np.ptp(scores[len(ours.rows) :]) - np.ptp(scores[: len(ours.rows)]))

    tests = [bootstrap_test(partial(extra_spread, seed), seed[0], claim.margin) for seed in by_seed]
    return _conclude(claim, text, tests)


def _have_same_items(outcomes: Sequence[Outcomes]) -> bool:
    return all(other.items == outcomes[0].items for other in outcomes)


def _conclude(claim: Claim, text: str, tests: list[LeadTest]) -> _Evidence:
    """Read each seed's test of whether the subject leads by more than the margin."""
    if not tests:
        return _Evidence(f"{text}, but that figure has no test of significance")
    sign = common_sign(tests)
    return _Evidence(text, -sign if claim.relation == DOES_NOT_BEAT else sign)
