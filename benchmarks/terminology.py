"""Lookups, `glossary` and `check` on LibreOffice's translations; `--update`; a million segments."""

import json
import lzma
import subprocess
import sys
from itertools import chain, cycle, islice

from benchmarks.harness import DATA, WORK, isogloss, measured, report, run_parts
from isogloss import evaluate

FOLDER = WORK / "terminology"
# Lookup, glossary, altered segments found, and false alarms.
TARGETS = {"de": (0.82, 0.55, 0.97, 0.03), "ja": (0.85, 0.70, 0.97, 0.01)}


def term_set(*arguments):
    command = [sys.executable, DATA.parent / "tools/term_set.py", *arguments]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def libreoffice():
    for lang, (lookup, listed, recall, alarms) in TARGETS.items():
        if not (memory := (folder := FOLDER / lang) / "memory.tsv").exists():
            term_set("make", lang, folder)
        langs, out, model = ("--langs", f"en,{lang}"), folder / "out.tsv", folder / "model"
        training = isogloss("train", memory, *langs, "-o", model, "--threads", 1)
        isogloss("dictionary", model, "--terms", folder / "terms.tsv", stdout=out)
        report(
            f"{lang}: first answer right", term_set("lookup", folder, out)["exact"], at_least=lookup
        )
        from_model = isogloss("glossary", model, stdout=out)
        report(
            f"{lang}: gold terms in the glossary",
            term_set("glossary", folder, out)["found"],
            at_least=listed,
        )
        seconds = isogloss("glossary", memory, *langs, "--threads", 1).cpu_seconds
        beside = f"{training.cpu_seconds + from_model.cpu_seconds:.0f} by way of a model"
        report(f"{lang}: CPU seconds from memory to glossary", seconds, at_most=30, beside=beside)
        checking = "check", folder / "altered.tsv", *langs, "--glossary", folder / "terms.tsv"
        with out.open("wb") as file:
            subprocess.run([sys.executable, "-m", "isogloss", *checking], stdout=file, check=False)
        scores = term_set("check", folder, out)
        report(f"{lang}: altered segments found", scores["recall"], at_least=recall)
        report(f"{lang}: false alarms", scores["false_alarms"], at_most=alarms)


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
