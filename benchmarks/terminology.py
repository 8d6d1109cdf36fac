"""Lookups, `glossary` and `check` on LibreOffice's translations; `--update`; a million segments."""

import lzma
import sys
from itertools import chain, cycle, islice
from statistics import fmean

from benchmarks.harness import DATA, WORK, isogloss, measured, report, run_parts, written
from benchmarks.term_test import term_test
from isogloss import check, evaluate
from isogloss.formats.files import InputFile

FOLDER = WORK / "terminology"
# Lookup, glossary, altered segments found, and false alarms.
TARGETS = {"de": (0.82, 0.55, 0.97, 0.03), "ja": (0.85, 0.70, 0.97, 0.01)}


def _share_right(rows, terms, limit=None):
    """Of the gold terms, by the first translation of each of the first `limit` terms."""
    first = {}
    for term, translation, *_ in (line.casefold().split("\t") for line in InputFile(rows).lines()):
        first.setdefault(term, translation.replace(" ", ""))
    first = dict(islice(first.items(), limit))
    return fmean(first.get(term) == own.casefold().replace(" ", "") for term, own in terms.items())


def libreoffice():
    for lang, (lookup, listed, recall, alarms) in TARGETS.items():
        test, langs = term_test(lang), ("--langs", f"en,{lang}")
        memory = written(f"terminology/{lang}.tsv", map("\t".join, test.memory))
        terms = written(f"terminology/terms-{lang}.tsv", map("\t".join, test.terms.items()))
        out, model = FOLDER / "out.tsv", FOLDER / lang
        isogloss("train", memory, *langs, "-o", model, "--threads", 1)
        isogloss("dictionary", model, "--terms", terms, stdout=out)
        sizes = f"{len(test.terms)} terms in {len(test.memory):,} segments"
        right = _share_right(out, test.terms)
        report(f"{lang}: first answer right", right, at_least=lookup, beside=sizes)
        seconds = isogloss("glossary", memory, *langs, "--threads", 1, stdout=out).cpu_seconds
        found = _share_right(out, test.terms, 3000)
        report(f"{lang}: gold terms in the glossary", found, at_least=listed)
        report(f"{lang}: CPU seconds from memory to glossary", seconds, at_most=30)
        pairs = [test.altered.get(line, own) for line, own in enumerate(test.memory, 1)]
        flagged = {int(own.id) for own in check(pairs, langs=("en", lang), glossary=terms)}
        caught, false = (fmean(map(flagged.__contains__, own)) for own in test[2:])
        report(f"{lang}: altered segments found", caught, at_least=recall)
        report(f"{lang}: false alarms", false, at_most=alarms)


def lines_of(path):
    with lzma.open(path) as file:
        return file.readlines()


def update():
    lines, costs = lines_of(DATA / "parallel/en-zh/ted-zhtw.tsv.xz"), {}
    tenth = len(lines) // 10
    parts = {"all": lines, "most": lines[:-tenth], "updated": lines[-tenth:]}
    for name, own in parts.items():
        (text := FOLDER / f"{name}.tsv").write_bytes(b"".join(own))
        flags = ("--update", FOLDER / "most") * (name == "updated")
        costs[name] = isogloss("train", text, "--langs", "en,zh", "-o", FOLDER / name, *flags)
    for rank in "cosine", "combined":
        whole, updated = (
            evaluate(
                "dictionary", FOLDER / name, DATA / "dictionaries/en-zh.txt.xz", rank=rank
            ).score
            for name in ("all", "updated")
        )
        report(
            f"MRR by {rank} after --update",
            updated,
            at_least=whole - 0.01,
            beside=f"all at once: {whole:.4f}",
        )
    share = costs["updated"].cpu_seconds / costs["all"].cpu_seconds
    report("its CPU time, as a share of training on all", share, at_most=0.25)


def million():
    """All the English and German text, repeated to make up the number."""
    lines = list(chain.from_iterable(map(lines_of, sorted(DATA.glob("parallel/en-de/*.xz")))))
    (text := FOLDER / "million.tsv").write_bytes(b"".join(islice(cycle(lines), 1_000_000)))
    cheap = (
        "--method",
        "bicin",
        "--aligner",
        "fast-align",
        "--epochs",
        1,
        "--window",
        1,
        "--dim",
        100,
    )
    isogloss("train", text, "--langs", "en,de", "-o", (model := FOLDER / "million"), *cheap)
    for command in "translate", "concordance":
        arguments = sys.executable, "-m", "isogloss", command, model, "climate change"
        seconds = min(measured(*arguments).seconds for _ in range(3))
        report(f"seconds for {command} in a million segments", seconds, at_most=1)


def main(*names) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    run_parts([libreoffice, update, million], names)


if __name__ == "__main__":
    main(*sys.argv[1:])
