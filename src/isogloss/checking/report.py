"""Runs the checks on a delivery, and keeps one finding for each fault."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from isogloss.checking.catalogue import CHECKS, PROBLEMS, TERM_PROBLEMS
from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.findings import Findings, describe
from isogloss.checking.rules import Fault
from isogloss.checking.settings import LIKELY, CheckSettings
from isogloss.core.catalogue import imported
from isogloss.core.messages import listed, log


def find_faults(delivery: Delivery, settings: CheckSettings) -> list[SegmentFault]:
    """List the faults that are to be reported."""
    reported = settings.problems
    # An allowed fault must not come back under the name of a vaguer one.
    delivery.problems = reported | {
        name for name in settings.allowed if reported.intersection(CHECKS[name].explains)
    }
    checks = (CHECKS[name] for name in PROBLEMS if name in delivery.problems)
    finders = dict.fromkeys(check.finder or "by_rules" for check in checks)
    faults = [
        found
        for finder in finders
        for found in imported(f"{__package__}.{finder}:find")(delivery)
        if found.problem in delivery.problems
    ]
    faults = [
        found
        for found in _discount_explained(faults)
        if found.problem in reported and found.fault.chance >= settings.min_confidence
    ]
    # A report on terms alone goes term by term.
    return faults if reported <= TERM_PROBLEMS else sorted(faults, key=lambda found: found.segment)


def as_findings(faults: Iterable[SegmentFault], delivery: Delivery) -> Findings:
    findings = Findings((describe(found, delivery) for found in faults), delivery.unchecked)
    counts = Counter(finding.problem for finding in findings).most_common()
    kinds = listed((f"{count:,} {problem}" for problem, count in counts), len(counts))
    log.info("findings: %s", f"{len(findings):,} ({kinds})" if findings else 0)
    return findings


def _discount_explained(faults: list[SegmentFault]) -> Iterator[SegmentFault]:
    """Leave a fault only the chance that no likely plainer one in its place is true."""
    likely = defaultdict(list)
    for found in faults:
        if found.fault.chance >= LIKELY:
            likely[found.segment].append(found)
    for found in faults:
        chance = found.fault.chance
        for other in likely.get(found.segment, ()):
            is_vaguer = found.problem in CHECKS[other.problem].explains
            if is_vaguer and _covers(other.fault, found.fault):
                chance *= 1 - other.fault.chance
        yield found._replace(fault=found.fault._replace(chance=chance))


def _covers(plainer: Fault, fault: Fault) -> bool:
    """Tell whether most of a fault's characters are also those of a plainer one."""
    size = shared = 0
    for spans, others in ((fault.first, plainer.first), (fault.second, plainer.second)):
        for start, end in spans:
            size += end - start
            shared += sum(max(min(end, stop) - max(start, begin), 0) for begin, stop in others)
    return 2 * shared > size or not size
