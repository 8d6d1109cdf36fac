"""Runs the checks on a delivery, and keeps one finding for each fault."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from isogloss.checking.catalogue import CHECKS, PROBLEMS, UNLINKED
from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.findings import Finding, Findings, describe, write_findings, write_json
from isogloss.checking.rules import Fault
from isogloss.checking.settings import LIKELY, CheckSettings
from isogloss.core.catalogue import imported
from isogloss.core.messages import listed, log
from isogloss.core.settings import OutputPath
from isogloss.formats.memories import CATALOGUES
from isogloss.formats.output import Output
from isogloss.store.atomic import replacing_together

NO_PARTNER = 0.9
"""The chance that a document without a partner is a fault."""
MESSAGE_ODDS = 0.1
"""A program's messages are often translated freely, and by themselves they teach few words."""


def report_on(
    delivery: Delivery,
    settings: CheckSettings,
    output: Output | None,
    page: OutputPath | None,
    *,
    as_json: bool,
) -> Findings:
    """Check a delivery, and write the findings and the page for review, or neither."""
    faults = _find_faults(delivery, settings)
    described = [describe(found, delivery) for found in faults]
    findings = Findings([*described, *_whole_documents(delivery, settings)], delivery.unchecked)
    counts = Counter(finding.problem for finding in findings).most_common()
    kinds = listed((f"{count:,} {problem}" for problem, count in counts), len(counts))
    log.info("findings: %s", f"{len(findings):,} ({kinds})" if findings else 0)
    with replacing_together():
        if page is not None:
            from isogloss.checking.review_page import write_page

            write_page(delivery, faults, page)
        if output is not None and as_json:
            write_json(findings, output)
        elif output is not None:
            write_findings(findings, delivery.langs, output, only_terms=settings.only_terms)
    return findings


def _whole_documents(delivery: Delivery, settings: CheckSettings) -> Iterator[Finding]:
    """Report each document that has no partner."""
    for problem, names in zip(("omitted", "added"), delivery.unmatched, strict=True):
        if problem in settings.problems and settings.threshold <= NO_PARTNER:
            blank = Finding("", "", problem, "", "", "", "", "", NO_PARTNER, place="whole document")
            for name in names:
                yield replace(blank, file=name, message="this document has no partner")


def _find_faults(delivery: Delivery, settings: CheckSettings) -> list[SegmentFault]:
    reported, delivery.threshold = settings.problems, settings.threshold
    # An allowed fault must not come back under the name of a vaguer one.
    plainer = {name for name in settings.allowed if reported.intersection(CHECKS[name].explains)}
    delivery.problems = reported if settings.only_terms else reported | plainer
    checks = (CHECKS[name] for name in PROBLEMS if name in delivery.problems)
    finders = dict.fromkeys(check.finder or "by_rules" for check in checks)
    endings = {file.ending for file in delivery.files}
    is_catalogue_alone = not delivery.space and not endings.isdisjoint(CATALOGUES)
    for finder in finders:
        faults = imported(f"{__package__}.{finder}:find")(delivery)
        wanted = (found for found in faults if found.problem in delivery.problems)
        delivery.faults += map(_as_of_message, wanted) if is_catalogue_alone else wanted
    faults = [
        found
        for found in _discount_explained(delivery.faults)
        if found.problem in reported and found.fault.chance >= settings.threshold
    ]
    # A report on terms alone goes term by term.
    return faults if settings.only_terms else sorted(faults, key=lambda found: found.segment)


def _as_of_message(found: SegmentFault) -> SegmentFault:
    """Lower the odds of a fault that is only seen by its unlinked words."""
    if found.problem not in UNLINKED:
        return found
    chance = found.fault.chance
    chance = MESSAGE_ODDS * chance / (MESSAGE_ODDS * chance + 1 - chance)
    return found._replace(fault=found.fault._replace(chance=chance))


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
