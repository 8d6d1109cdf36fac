"""Search, mining and cleaning: their quality with default flags, and their cost at scale."""

import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import (
    WORK,
    isogloss,
    report,
    rows_of,
    run_parts,
    written,
)
from benchmarks.models import kept, raw_model
from benchmarks.scoring import f1
from benchmarks.spoiling import europarl_sentences, spoilt
from benchmarks.test_sets import news, questions
from benchmarks.transformer import NAME
from benchmarks.word_translation import reciprocal_ranks
from isogloss import Index, Space, clean, load, mine

FOLDER = WORK / "sentences"
MILLION = 1_000_000
CRAWLED_PAIRS = 53_000


def _ranks(queries: list[str], right: list[int], texts: list[str]) -> list[float]:
    index = Index.build(raw_model("zh"), dict(enumerate(texts)), lang="zh")
    rankings = index.search_topics(dict(enumerate(queries)), source="en").values()
    found = ([hit.id for hit in hits] for hits in rankings)
    return list(map(_rank_in, found, right))


def _rank_in(ids: list, right: object) -> float:
    return ids.index(right) + 1 if right in ids else np.inf


def search() -> None:
    """A document below the tenth place counts as not found."""
    report("XQuAD en-zh, MRR", np.mean(1 / np.array(_ranks(*questions("zh")))), at_least=0.84)
    english, chinese, space = news("en"), news("zh"), load(raw_model("zh"))
    ranks = _ranks(english, list(range(len(english))), chinese)
    report("NTREX en-zh, P@1", fmean(rank == 1 for rank in ranks), at_least=0.97)
    for name, sentences in (("words", False), ("sentences", True)):
        first, second = (space.encode(news(lang), lang, sentences=sentences) for lang in space)
        best = (first @ (second.T / np.linalg.norm(second, axis=1).clip(1e-9))).argmax(axis=1)
        report(f"  by the vectors of {name} alone", np.mean(best == np.arange(len(best))))


def mined_and_hidden(
    model: Space | Path, source: str, texts: Sequence[str], translations: Sequence[str]
) -> tuple[set, set]:
    """Mine a parallel text. Of five sentences, one is in both piles, and two are in each alone."""
    piles = (
        sorted({text for at, text in enumerate(side) if at % 5 in fifths})
        for side, fifths in ((texts, (0, 1, 2)), (translations, (0, 3, 4)))
    )
    found = {(pair.first, pair.second) for pair in mine(model, *piles, source=source)}
    return found, set(zip(texts[::5], translations[::5], strict=True))


def mining() -> None:
    for lang, target in (("zh", 0.93), ("de", 0.96)):
        found, gold = mined_and_hidden(raw_model(lang), "en", news("en"), news(lang))
        beside = f"{len(found & gold)} right of {len(found)} found; {len(gold)} were there"
        report(f"mining en-{lang}, F1", f1(found, gold), at_least=target, beside=beside)


def cleaning() -> None:
    """The chance that a valid or free translation outscores a misaligned or foreign one."""
    for lang in ("de", "es", "fr"):
        rows = rows_of(f"cleaning/paracrawl.en-{lang}.tsv")
        verdicts = clean([row[:2] for row in rows], langs=("en", lang), model=raw_model(lang))
        judged = [
            (label in "VF", verdict.chance, float(bicleaner))
            for (_, _, label, bicleaner), verdict in zip(rows, verdicts, strict=True)
            if label in ("V", "F", "A", "L")
        ]
        are_good, *scores = zip(*judged, strict=True)
        auc, peer = (roc_auc_score(are_good, column) for column in scores)
        report(f"ParaCrawl {lang}, AUC", auc, at_least=peer + 0.02, beside=f"Bicleaner {peer:.3f}")
    cost = isogloss(*cleaning_command(raw_model("fr")))
    report("crawled pairs a second, on one core", CRAWLED_PAIRS / cost.cpu_seconds, at_least=5000)


def cleaning_command(model: Path) -> tuple[object, ...]:
    """Clean ParaCrawl's French pairs many times over. A number makes each copy distinct."""
    rows = rows_of("cleaning/paracrawl.en-fr.tsv")
    lines = (f"{n} {first}\t{second} {n}" for n in range(50) for first, second, *_ in rows)
    many = written("sentences/many.tsv", islice(lines, CRAWLED_PAIRS))
    return "clean", many, "--langs", "en,fr", "--model", model, "--scores", "--threads", 1


def spoiling() -> None:
    pairs, faults = zip(
        *spoilt(rows_of("parallel/en-zh/ted-zhtw.tsv"), europarl_sentences("de")), strict=True
    )
    verdicts = clean(pairs, langs="en,zh", threads=1)
    rejected = Counter(
        fault for fault, verdict in zip(faults, verdicts, strict=True) if not verdict.is_kept
    )
    counts = Counter(faults)
    report("others rejected", rejected.pop("") / counts.pop(""), at_most=0.05)
    report("spoilt pairs rejected", rejected.total() / counts.total(), at_least=0.9)
    for fault, count in sorted(counts.items()):
        report(f"  {fault}", rejected[fault] / count)
    texts = {
        "spoilt": pairs,
        "cleaned": [(verdict.first, verdict.second) for verdict in verdicts if verdict.is_kept],
        "perfectly cleaned": [pair for pair, fault in zip(pairs, faults, strict=True) if not fault],
    }
    models = {"whole": raw_model("zh")}
    for name, text in texts.items():
        file = written(f"sentences/{name}.tsv", map("\t".join, text))
        models[name] = kept(f"{name}-zh", file, "--langs", "en,zh", "--no-sentences")
    ranks = {name: reciprocal_ranks(load(path), "en", "zh") for name, path in models.items()}
    shared = set.intersection(*map(set, ranks.values()))
    for name, by_word in ranks.items():
        of_all = fmean(by_word.get(word, 0) for word in ranks["whole"])
        beside = f"{of_all:.3f} if a lost word is wrong"
        report(f"MRR of the {name} corpus", fmean(map(by_word.get, shared)), beside=beside)


def encoding() -> None:
    import torch
    from sentence_transformers import SentenceTransformer
    from threadpoolctl import threadpool_limits

    torch.set_num_threads(1)
    space, peer = load(raw_model("zh")), SentenceTransformer(NAME, device="cpu")
    texts, seconds = {lang: news(lang) for lang in space}, []
    for encode in (
        lambda lines, lang: space.encode(lines, lang, sentences=True),
        lambda lines, _: peer.encode(lines),
    ):
        with threadpool_limits(1):
            for lang in texts:
                encode(texts[lang][:1], lang)
            started = time.process_time()
            for lang in texts:
                encode(texts[lang], lang)
        seconds.append(time.process_time() - started)
    beside = "{:.2f} and {:.0f} CPU s".format(*seconds)
    report(
        "encoding, times as fast as MiniLM", seconds[1] / seconds[0], at_least=100, beside=beside
    )


def _million(seed: int) -> list[tuple[str, str]]:
    """Distinct pairs of about 25 words a side, each joined from two short ones."""
    names = "3am", "dictionary-examples", "tatoeba", "bible", "wikipedia-bios", "taiwan-laws"
    rows = [
        row for name in names for row in rows_of(f"parallel/en-zh/{name}.tsv") if len(row[0]) < 130
    ]
    draw = random.Random(seed)
    joined = (zip(*draw.sample(rows, 2), strict=True) for _ in range(MILLION))
    return [(" ".join(first), "".join(second)) for first, second in joined]


def large_piles() -> None:
    """NTREX's pairs are hidden among two millions of texts."""
    files = [
        written(
            f"sentences/million.{lang}",
            sorted([pair[side] for pair in _million(side)] + news(lang)),
        )
        for side, lang in enumerate(("en", "zh"))
    ]
    cost = isogloss(
        "mine", raw_model("zh"), *files, "--threads", 2, stdout=(found := FOLDER / "many.tsv")
    )
    report("a million against a million, minutes", cost.seconds / 60, at_most=20)
    report("  peak GB", cost.peak_megabytes / 1000, at_most=4)
    mined = {tuple(line.split("\t")[:2]) for line in found.read_text("utf-8").split("\n")}
    report(
        "  hidden pairs found",
        fmean(pair in mined for pair in zip(news("en"), news("zh"), strict=True)),
    )


def large_index() -> None:
    queries, right, paragraphs = questions("zh")
    texts = [*paragraphs, *(second for _, second in _million(1))]
    lines = (f"{number}\t{' '.join(text.split())}" for number, text in enumerate(texts))
    documents, folder = written("sentences/documents.tsv", lines), FOLDER / "index"
    cost = isogloss("search", "index", raw_model("zh"), documents, "-o", folder, "--threads", 1)
    report("indexing a million documents, CPU minutes", cost.cpu_seconds / 60)
    report("  peak MB", cost.peak_megabytes)
    report("  MB on disk", sum(file.stat().st_size for file in folder.iterdir()) / 1e6)
    index, milliseconds, ranks = Index.load(folder, raw_model("zh")), [], []
    for query, paragraph in zip(queries, right, strict=True):
        started = time.perf_counter()
        ids = [hit.id for hit in index.search(query, source="en")]
        milliseconds.append(1000 * (time.perf_counter() - started))
        ranks.append(1 / _rank_in(ids, str(paragraph)))
    slow = f"95 in 100 under {np.percentile(milliseconds, 95):.0f}"
    report("a query, median ms", median(milliseconds), at_most=50, beside=slow)
    report("  XQuAD among them, MRR", fmean(ranks))


PARTS = search, mining, cleaning, spoiling, encoding, large_piles, large_index


def main() -> None:
    run_parts(PARTS, ())


if __name__ == "__main__":
    run_parts(PARTS, sys.argv[1:])
