"""Entities carried from English into Europarl's translations, and tags into LibreOffice's help."""

import sys
from statistics import fmean

from benchmarks.corpora import parallel_files
from benchmarks.harness import DATA, WORK, isogloss, lines_of, report, run_parts, written
from benchmarks.libreoffice import TAG, help_pairs
from benchmarks.scoring import entities_of, f1
from isogloss import project


def entities() -> None:
    for lang, target in (("es", 0.94), ("de", 0.90)):
        gold = lines_of(f"spans/europarl.{lang}.conll")
        tokens = written(f"projection/{lang}.conll", (line.split("\t")[0] for line in gold))
        files = parallel_files(lang)
        flags = "--langs", f"en,{lang}", *(f"--corpus={file}" for file in files), "--threads", 1
        found = WORK / "projection/found.conll"
        cost = isogloss("project", DATA / "spans/europarl.en.conll", tokens, *flags, stdout=found)
        score = f1(entities_of(found.read_text("utf-8").splitlines()), entities_of(gold))
        report(f"en-{lang}, F1", score, at_least=target, beside=f"{cost.cpu_seconds:.0f} CPU s")


def markup(locales: tuple[str, ...] = ("de", "es", "zh-CN")) -> None:
    """Put the tags back into untagged translations. The rules were chosen on French."""
    for locale in locales:
        sources, right = zip(*help_pairs(locale), strict=True)
        bare = [TAG.sub("", translation) for translation in right]
        found = project(sources, bare, langs=f"en,{locale}", threads=1)
        tagged = [row for row in zip(sources, right, found, strict=True) if TAG.search(row[0])]
        # Where the translator has added or dropped a tag, no method could be exact.
        exact = [
            result.text == translation
            for source, translation, result in tagged
            if sorted(TAG.findall(source)) == sorted(TAG.findall(translation))
        ]
        beside = f"of {len(exact):,} whose translator kept the tags"
        report(f"{locale}: segments restored exactly", fmean(exact), beside=beside)
        report(f"  of all {len(tagged):,} with tags", sum(exact) / len(tagged))
        changed = sum(
            TAG.sub("", result.text) != text for result, text in zip(found, bare, strict=True)
        )
        report("  segments whose text changed", changed, at_most=0)


def main(*names: str) -> None:
    run_parts((entities, markup), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
