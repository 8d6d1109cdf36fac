"""suggest: the terms of a new year's reports, and speed and fuzzy matches in a million segments."""

import random
import re
import statistics
import sys
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import isogloss
from benchmarks.harness import DATA, WORK, report, rows_of, run_parts, written
from benchmarks.models import kept
from benchmarks.reports import FIRST_YEAR, folder, model_before, reports
from isogloss.formats.glossary_entries import squeezed

TEST_YEARS = 2022, 2023
SEGMENTS = 1_000_000
HELD_OUT = 2000
QUERIES = 600
SHORT_CHINESE = "3am", "dictionary-examples", "tatoeba", "wmt21-22", "wikipedia-bios"
LONGEST_LAW = 329
CHEAP_VECTORS = "--method biskip --dim 8 --epochs 1 --window 1 --negative 1 --min-count 20"


def direction_of(year: int) -> tuple[str, str]:
    return ("en", "zh") if year % 2 else ("zh", "en")


def source_of(year: int, lang: str) -> Path:
    return folder(f"{year}-{year}/{lang}", (text[lang] for text in reports(year)))


def known_terms(year: int, before: int | None = None) -> tuple[dict, dict]:
    """Give the gold terms of a year's source, and those that earlier years had translated."""
    source, target = direction_of(year)
    past = [text for earlier in range(FIRST_YEAR, before or year) for text in reports(earlier)]

    def finder(texts: list[dict], lang: str) -> Callable[[str], bool]:
        whole = " ".join(text[lang] for text in texts).casefold()
        pattern = r"(?<!\w){}(?!\w)" if lang == "en" else "{}"
        return lambda term: bool(
            term.casefold() in whole
            and re.search(pattern.format(re.escape(term.casefold())), whole)
        )

    is_used, was_used = finder(reports(year), source), finder(past, source)
    was_answer = finder(past, target)
    used = {term: answers for term, answers in reports(year)[0]["proper"].items() if is_used(term)}
    return used, {t: used[t] for t in used if was_used(t) and any(map(was_answer, used[t]))}


def score(
    offered: Iterable[isogloss.SuggestedTerm], used: dict, known: dict
) -> tuple[float, float]:
    """Give the share of known terms that are rightly translated, and the offers for each term."""
    translations = defaultdict(set)
    for term in offered:
        translations[squeezed(term.text)].add(squeezed(term.translation))
    offers = sum(len(found - {""}) for found in translations.values())
    right = (translations[squeezed(term)] & set(map(squeezed, known[term])) for term in known)
    return statistics.mean(map(bool, right)), offers / len(used)


def terms() -> None:
    for year in TEST_YEARS:
        source, target = direction_of(year)
        found = isogloss.suggest(
            model_before(year), source_of(year, source), source=source, target=target
        )
        offered = (term for one in found for term in one.terms)
        right, offers = score(offered, *known_terms(year))
        report(f"{year}: known terms found and rightly translated", right, at_least=0.65)
        report(f"{year}: terms offered for each gold term", offers, at_most=3)


def pooled_lines() -> list[str]:
    """No language pair has a million segments, so English is paired with five languages."""
    names = [
        str(path.relative_to(DATA)) for path in sorted(DATA.glob("parallel/en-[dfes]*/*.tsv*"))
    ]
    names += (f"parallel/en-zh/{name}.tsv" for name in SHORT_CHINESE)
    lines = ["\t".join(row) for name in names for row in rows_of(name)]
    laws = map("\t".join, rows_of("parallel/en-zh/taiwan-laws.tsv"))
    lines += (line for line in laws if len(line) <= LONGEST_LAW)
    lines = lines[: SEGMENTS + 1000 + HELD_OUT]
    random.Random(1).shuffle(lines)
    return lines


def new_sentences() -> list[str]:
    return [line.split("\t")[0] for line in pooled_lines()[:HELD_OUT]]


def large_model() -> Path:
    if not (corpus := WORK / "million.tsv").exists():
        written(corpus.name, pooled_lines()[HELD_OUT:])
    flags = *CHEAP_VECTORS.split(), "--aligner", "fast-align", "--no-sentences"
    return kept("million", corpus, "--langs", "en,de", *flags)


def million() -> None:
    space, start = isogloss.load(large_model()), time.process_time()
    suggester = isogloss.Suggester(space)
    report("CPU s to load", time.process_time() - start)
    past = set(space.lexicon("en", "de").linked_text.source.text.texts())
    # A sentence that the memory has would be too easy.
    queries = [sentence for sentence in new_sentences() if sentence not in past][:QUERIES]
    times, agrees, sources = [], [], sorted(past, key=len)
    for query in queries:
        start = time.process_time()
        suggester.terms(query)
        matches = suggester.matches(query)
        times.append(1000 * (time.process_time() - start))
        scorer = Levenshtein.normalized_similarity
        # Only a sentence of about the same length can be 75% alike.
        start, stop = (bisect(sources, len(query) * ratio, key=len) for ratio in (3 / 4, 4 / 3))
        best = process.extractOne(query, sources[start:stop], scorer=scorer, score_cutoff=0.75)
        if best and best[1] > 0.75:
            agrees.append(bool(matches) and matches[0].score >= best[1] - 1e-9)
    report("CPU ms for a sentence, median", statistics.median(times), at_most=50)
    beside = f"of {len(agrees)} over 75%, in {len(queries)} sentences"
    report("best match as by brute force", statistics.mean(agrees), at_least=0.99, beside=beside)


def main(*names: str) -> None:
    run_parts([terms, million], names)


if __name__ == "__main__":
    main(*sys.argv[1:])
