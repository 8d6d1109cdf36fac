"""Each aligner's error rate, CPU time and memory, beside eflomal's.

With ISOGLOSS_REUSE_PEERS=1, eflomal's links and times come from an earlier run on this machine.
ISOGLOSS_ALIGNERS=joint,giza measures only the aligners named.
"""

import functools
import os
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks import eflomal_peer
from benchmarks.corpora import with_gold_pairs
from benchmarks.gold_links import hansards, tsinghua
from benchmarks.harness import Cost, first_lines, isogloss, report
from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.links import listed_links
from isogloss.aligners.settings import DEFAULT_DIRECTION
from isogloss.aligners.symmetrise import symmetrise

GOLD = {"zh": functools.cache(tsinghua), "fr": functools.cache(hansards)}
DEFAULT = "its default"
DIRECTIONS = ("forward", "reverse", "intersect", DEFAULT_DIRECTION)
SMALL_LINES = 8000
# The gold pairs come first in each corpus, and are fewer than this.
SCORED_LINES = 500

DEFAULT_AER = {"zh": 19.0, "fr": 5.6}
# Of the original fast_align, with the flags -d -o -v.
ORIGINAL_AER = {
    "zh": {"forward": 41.3, "reverse": 39.7, "intersect": 35.7},
    "fr": {"forward": 20.3, "reverse": 18.9, "intersect": 13.2},
}
SHARE_OF_PEER_TIME = {DEFAULT_ALIGNER: 0.2, "fast-align": 0.1, "giza": 2, "tsinghua": 2}
MEGABYTES = 1500


@dataclass(frozen=True)
class Result:
    aer: dict[str, float]
    """By direction."""
    cost: Cost
    links: Path


def align(lang: str, text: Path, output: Path, *options: object) -> Cost:
    languages = "--langs", f"en,{lang}", "--pretokenized"
    return isogloss("align", text, *languages, *options, stdout=output)


def links_in(file: Path) -> list[list[tuple[int, ...]]]:
    with file.open() as lines:
        return [
            [tuple(map(int, link.split("-"))) for link in line.split()]
            for line in islice(lines, SCORED_LINES)
        ]


def run_aligner(name: str, lang: str, text: Path) -> Result:
    """Train once; the other directions come from the saved aligner."""
    saved, links = (text.with_name(f"{text.stem}-{name}{end}") for end in ("", ".links"))
    cost = align(lang, text, links, "--aligner", name, "--threads", 1, "--save", saved)
    aer, part = {}, saved.with_suffix(".part")
    for direction in DIRECTIONS:
        align(
            lang, first_lines(text, SCORED_LINES), part, "--load", saved, "--direction", direction
        )
        aer[direction] = GOLD[lang]().aer(map(set, links_in(part)))
    return Result(aer | {DEFAULT: GOLD[lang]().aer(map(set, links_in(links)))}, cost, links)


def run_peer(lang: str, text: Path) -> tuple[float, float]:
    """Return eflomal's AER in its best direction, and its CPU seconds."""
    *files, seconds = eflomal_peer.align(text, reuse=bool(os.environ.get("ISOGLOSS_REUSE_PEERS")))
    (forward, reverse), scores = (listed_links(links_in(file)) for file in files), []
    for direction in DIRECTIONS:
        links = symmetrise(forward, reverse, direction)
        scores.append(GOLD[lang]().aer(set(links.of_pair(pair)) for pair in range(SCORED_LINES)))
        report(f"{lang} {text.stem} eflomal: AER, {direction}", scores[-1])
    report(f"{lang} {text.stem} eflomal: CPU s", seconds)
    return min(scores), seconds


def aer_bounds(name: str, lang: str, direction: str) -> dict[str, float]:
    original = ORIGINAL_AER[lang].get(direction)
    if name == DEFAULT_ALIGNER and direction == DEFAULT:
        return {"at_most": DEFAULT_AER[lang]}
    if name == "fast-align" and original:
        return {"at_least": original - 1, "at_most": original + 1}
    if name in ("giza", "tsinghua") and direction == "intersect":
        return {"at_most": original}
    return {}


def differing_lines(one: Path, other: Path) -> int:
    lines = (path.read_bytes().splitlines() for path in (one, other))
    return sum(left != right for left, right in zip(*lines, strict=True))


def full_corpus(lang: str, names: list[str]) -> None:
    text, has_targets = with_gold_pairs(lang), lang == "zh"
    _, peer_seconds = run_peer(lang, text)
    for name in names:
        result, label = run_aligner(name, lang, text), f"{lang} {name}"
        is_default = name == DEFAULT_ALIGNER
        for direction, aer in result.aer.items():
            report(f"{label}: AER, {direction}", aer, **aer_bounds(name, lang, direction))
        report(
            f"{label}: CPU time / eflomal's",
            result.cost.cpu_seconds / peer_seconds,
            at_most=SHARE_OF_PEER_TIME.get(name) if has_targets or is_default else None,
            beside=f"{result.cost.cpu_seconds:.0f} s",
        )
        memory = result.cost.peak_megabytes
        report(f"{label}: peak MB", memory, at_most=MEGABYTES if has_targets else None)
        extra = result.links.read_bytes().count(b"\n") - text.read_bytes().count(b"\n")
        report(f"{label}: output lines - input lines", extra, at_least=0, at_most=0)


def small_corpus(lang: str) -> None:
    text = first_lines(with_gold_pairs(lang), SMALL_LINES)
    peer_aer, _ = run_peer(lang, text)
    aer = run_aligner(DEFAULT_ALIGNER, lang, text).aer[DEFAULT]
    report(f"{lang} {text.stem} {DEFAULT_ALIGNER}: AER", aer, at_most=peer_aer)


def thread_counts(name: str) -> None:
    text = first_lines(with_gold_pairs("zh"), SMALL_LINES // 4)
    outputs = {threads: text.with_suffix(f".{threads}.links") for threads in (1, 3)}
    for threads, output in outputs.items():
        align("zh", text, output, "--aligner", name, "--threads", threads)
    report(f"{name}: lines that differ on 3 threads", differing_lines(*outputs.values()), at_most=0)


def memory_growth() -> None:
    """Compare peak memory on a text and on four copies, which need the same translation table."""
    once = first_lines(with_gold_pairs("zh"), SMALL_LINES)
    repeated = once.with_stem("repeated")
    repeated.write_bytes(once.read_bytes() * 4)
    small, large = (
        align("zh", text, repeated.with_suffix(".links"), "--threads", 1).peak_megabytes
        for text in (once, repeated)
    )
    name = f"{DEFAULT_ALIGNER}: peak memory, text 4 times / once"
    report(name, large / small, beside=f"{large:.0f} MB, {small:.0f} MB")


def main() -> None:
    names = os.environ.get("ISOGLOSS_ALIGNERS", ",".join(ALIGNERS)).split(",")
    # First, so that every kernel is compiled before anything is timed.
    for name in names:
        thread_counts(name)
    for lang in GOLD:
        full_corpus(lang, names)
    if DEFAULT_ALIGNER in names:
        for lang in GOLD:
            small_corpus(lang)
        memory_growth()
