"""Classification, tagging and parsing from English into other languages: quality and speed.

ISOGLOSS_MODEL_EUROPE may name a model of en, de, es, fr and sv to score. Otherwise tandem is
trained on all the parallel text of those languages.
"""

import os
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import DATA, WORK, isogloss, report
from benchmarks.models import kept
from isogloss import Parser, Space, Tagger, evaluate, load
from isogloss.evaluation.settings import ParsingSettings, TaggingSettings
from isogloss.formats.files import InputFile
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.parsing.parser import ParseModel
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.tagger import TaggedText, TagModel
from isogloss.transfer.treebanks.conll import FORM
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank

FOLDER = WORK / "transfer-tasks"
TREEBANKS = DATA / "treebanks"
EWT = TREEBANKS / "ud/en_ewt-ud-train.conllu.xz"
TARGETS = ("de", "es", "fr", "sv")
VERSES = 8000

# Chosen on development files and training splits.
CLASSIFYING = {"normalize": True, "content_words": True, "sentences": True, "balanced": True}
TAGGING = {"normalize": True, "sigma": 0.03}
PARSING = {"normalize": True}


def europe() -> Path:
    if named := os.environ.get("ISOGLOSS_MODEL_EUROPE"):
        return Path(named)
    corpora = [
        f"en,{lang}={path}"
        for lang in TARGETS
        for path in sorted(DATA.glob(f"parallel/en-{lang}/*.tsv.xz"))
    ]
    return kept("europe", *corpora)


def treebank(pattern: str) -> Path:
    (path,) = TREEBANKS.glob(pattern)
    return path


def classification(space: Space) -> None:
    for name, folder, target in (("Amazon", "webis-cls-10", 0.82), ("SIB-200", "sib-200", None)):
        arguments = "classification", space, DATA / "classification" / folder
        paper = evaluate(*arguments, source="en", target="de")
        tool = evaluate(*arguments, source="en", target="de", **CLASSIFYING)
        report(f"{name} en-de, the paper's settings, F1", paper.score)
        report(f"{name} en-de, the tool's settings, F1", tool.score, at_least=target)


def read(pattern: str) -> Treebank:
    path = treebank(pattern)
    return read_treebank(Dataset(path.name[:2], str(path)))


def report_languages(name: str, figures: dict, baselines: dict, target: float | None) -> None:
    for lang, figure in figures.items():
        report(f"{name}, {lang}", figure, beside=f"{baselines[lang]:.4f} without vectors")
    beside = f"{mean(baselines.values()):.4f} without vectors"
    report(f"{name}, mean", mean(figures.values()), at_least=target, beside=beside)


def tagging(space: Space, english: Treebank) -> None:
    """Score as `eval tagging` does, but with one training for every language."""
    tests = {
        read(f"udt-v2/{lang}-*-test.*"): read_tag_dictionary(
            str(treebank(f"wiktionary/{lang}-*")), "utf-8"
        )
        for lang in ("de", "es", "sv")
    }

    def accuracies(**options: object) -> dict[str, float]:
        tagger = TagModel.fit(
            space, TaggedText.gold([english], "coarse"), TaggingSettings(**options)
        )
        return {test.lang: tagger.correct(test, tests[test]).mean() for test in tests}

    baselines = accuracies(sigma=0)
    report_languages("tagging, the paper's settings", accuracies(), baselines, None)
    report_languages("tagging, the tool's settings", accuracies(**TAGGING), baselines, 0.855)


def projection() -> None:
    lines = list(InputFile(DATA / "parallel/en-sv/bible.tsv.xz").lines())
    verses = FOLDER / "verses.tsv"
    verses.write_text("\n".join(lines[::3][:VERSES]) + "\n", encoding="utf-8")
    model = kept("verses", f"en,sv={verses}")
    paths = [EWT, treebank("udt-v2/sv-*-test.*")]
    score = evaluate("tagging", model, paths, parallel=verses, **TAGGING)
    beside = f"{score.figures['accuracy without vectors']:.4f} without vectors"
    report("tagging sv, projected from verses", score.score, at_least=0.7, beside=beside)
    predicted_tags(load(model), verses)


def predicted_tags(space: Space, verses: Path) -> None:
    """Parse the tokens of Swedish UD without its tags."""
    parser, test = Parser.train(space, EWT), read("ud/sv_*-test.*")
    tokens = [[word[FORM] for word in sentence.words] for sentence in test.sentences]
    projected = Tagger.train(space, EWT, parallel=verses, target="sv")
    for name, tagger in (("its tagger", None), ("projected tags", projected)):
        trees = parser.predict(tokens, lang="sv", tagger=tagger)
        heads = [head for tree in trees for _, head, _ in tree]
        report(f"parsing sv with {name}, UAS", float(np.mean(test.heads == heads)))


def parsing(space: Space, english: Treebank) -> None:
    """Score as `eval parsing` does, but with one training for every language."""
    tests = [read(f"ud/{lang}_*-test.*") for lang in TARGETS]

    def attachment(**options: object) -> list[dict[str, float]]:
        parser = ParseModel.fit(space, [english], "ud", ParsingSettings(**options))
        scores = zip(*map(parser.correct, tests), strict=True)
        return [dict(zip(TARGETS, map(np.mean, score), strict=True)) for score in scores]

    (uas, las), (plain_uas, plain_las) = attachment(**PARSING), attachment(sigma=0)
    report_languages("parsing, UAS", uas, plain_uas, max(0.71, mean(plain_uas.values())))
    report_languages("parsing, LAS", las, plain_las, None)


def several_sources(space: Space) -> None:
    sources = [treebank(f"ud/{lang}_*-dev.*") for lang in ("en", *TARGETS)]
    figures, baselines = {}, {}
    for lang in TARGETS:
        score = evaluate("parsing", space, [*sources, treebank(f"ud/{lang}_*-test.*")], **PARSING)
        figures[lang], baselines[lang] = score.score, score.figures["UAS without vectors"]
    report_languages("parsing from four dev files, UAS", figures, baselines, None)


def speed(model: Path) -> None:
    for tool, limit in (("tag", 60), ("parse", 300)):
        arguments = tool, "train", model, EWT, "-o", FOLDER / tool, "--threads", 1
        with TemporaryDirectory() as no_kernels:
            cost = isogloss(*arguments, env={"NUMBA_CACHE_DIR": no_kernels})
        report(f"{tool} train on EWT with compiling, CPU s", cost.cpu_seconds, at_most=limit)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    space = load(model := europe())
    print(f"  {space}, method {space.origin.get('method')}")
    classification(space)
    english = read_treebank(Dataset("en", str(EWT)))
    tagging(space, english)
    parsing(space, english)
    projection()
    several_sources(space)
    speed(model)
