"""Terms in LibreOffice's translations; annual reports; a million segments."""

import lzma
import sys
from itertools import chain, cycle, islice
from statistics import fmean

from benchmarks.harness import DATA, WORK, isogloss, measure, report, run_parts, written
from benchmarks.reports import model_before
from benchmarks.suggestions import TEST_YEARS, direction_of, known_terms
from benchmarks.term_test import term_test
from isogloss import check, dictionary
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import squeezed

FOLDER = WORK / "terminology"
TARGETS = {
    "de": {"lookup": 0.82, "listed": 0.55, "recall": 0.97, "alarms": 0.03},
    "ja": {"lookup": 0.85, "listed": 0.70, "recall": 0.97, "alarms": 0.01},
}


def _share_right(rows, terms, limit=None):
    """Return the share of gold terms that are among the first `limit`, with the right answer."""
    first = {}
    for term, translation, *_ in (line.casefold().split("\t") for line in InputFile(rows).lines()):
        first.setdefault(term, translation.replace(" ", ""))
    first = dict(islice(first.items(), limit))
    return fmean(
        first.get(term) == gold.casefold().replace(" ", "") for term, gold in terms.items()
    )


def libreoffice():
    for lang, targets in TARGETS.items():
        test, langs = term_test(lang), ("--langs", f"en,{lang}")
        memory = written(f"terminology/{lang}.tsv", map("\t".join, test.memory))
        terms = written(f"terminology/terms-{lang}.tsv", map("\t".join, test.terms.items()))
        out, model = FOLDER / "out.tsv", FOLDER / lang
        isogloss("train", memory, *langs, "-o", model, "--threads", 1)
        isogloss("dictionary", model, "--terms", terms, stdout=out)
        sizes = f"{len(test.terms)} terms in {len(test.memory):,} segments"
        right = _share_right(out, test.terms)
        report(f"{lang}: first answer right", right, at_least=targets["lookup"], beside=sizes)
        seconds = isogloss("glossary", memory, *langs, "--threads", 1, stdout=out).cpu_seconds
        found = _share_right(out, test.terms, 3000)
        report(f"{lang}: gold terms in the glossary", found, at_least=targets["listed"])
        report(f"{lang}: CPU seconds from memory to glossary", seconds, at_most=30)
        pairs = [test.altered.get(line, pair) for line, pair in enumerate(test.memory, 1)]
        flagged = {
            int(finding.id)
            for finding in check(pairs, langs=("en", lang), glossary=terms, only="terms")
        }
        caught, false = (
            fmean(map(flagged.__contains__, lines)) for lines in (test.altered, test.faithful)
        )
        report(f"{lang}: altered segments found", caught, at_least=targets["recall"])
        report(f"{lang}: false alarms", false, at_most=targets["alarms"])


def annual_reports():
    for year in TEST_YEARS:
        (source, _), (_, known) = direction_of(year), known_terms(year)
        found = dictionary(model_before(year), terms=list(known), source=source, k=1)
        right = fmean(
            term in found and squeezed(found[term][0].word) in map(squeezed, answers)
            for term, answers in known.items()
        )
        report(f"{year}: first answer right", right, at_least=0.8, beside=f"{len(known)} terms")


def _read_xz(path):
    with lzma.open(path) as file:
        return file.readlines()


def million():
    """Time look-ups in all the English and German text, repeated to a million segments."""
    lines = list(chain.from_iterable(map(_read_xz, sorted(DATA.glob("parallel/en-de/*.xz")))))
    (text := FOLDER / "million.tsv").write_bytes(b"".join(islice(cycle(lines), 1_000_000)))
    cheap = "--method=bicin", "--aligner=fast-align", "--epochs=1", "--window=1", "--dim=100"
    isogloss("train", text, "--langs", "en,de", "-o", (model := FOLDER / "million"), *cheap)
    for command in "translate", "concordance":
        arguments = sys.executable, "-m", "isogloss", command, model, "climate change"
        seconds = min(measure(*arguments).seconds for _ in range(3))
        report(f"seconds for {command} in a million segments", seconds, at_most=1)


def main(*names) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    run_parts([libreoffice, annual_reports, million], names)


if __name__ == "__main__":
    main(*sys.argv[1:])
