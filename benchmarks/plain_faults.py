"""`check` on faults that need no word links, planted in news and in a program's messages."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from benchmarks.fitting import messages
from benchmarks.harness import report
from benchmarks.spoiling import Pair
from benchmarks.test_sets import news
from isogloss import check

PROBLEMS = "untranslated,language,repeated,numbers"
EVERY = 12
"""One pair in so many is spoilt."""
FEWEST_WORDS = 3


def plant(pair: Pair, foreign: str, kind: str, draw: random.Random) -> str | None:
    """Spoil a translation, if it can have this kind of fault."""
    source, target = pair
    words = re.findall(r"\W*(?:[\u4e00-\u9fff]{1,2}|[^\W\u4e00-\u9fff]+)\W*", target)
    start = draw.randrange(max(len(words) - FEWEST_WORDS, 1))
    end = start + draw.randint(2, 6)
    digits = [found.start() for found in re.finditer("[1-9]", target)]
    if kind == "numbers" and digits:
        at = draw.choice(digits)
        return target[:at] + draw.choice("123456789".replace(target[at], "")) + target[at + 1 :]
    if kind == "untranslated half" and len(rest := source.split()[-8:]) == 8:
        return "".join(words[: len(words) // 2]) + " " + " ".join(rest)
    if kind == "repeated" and end < len(words):
        return "".join(words[:end] + words[start:])
    if kind == "language" and len(foreign.split()) >= FEWEST_WORDS:
        return foreign
    return source if kind == "untranslated" and len(source.split()) >= FEWEST_WORDS else None


def score(name: str, lang: str, pairs: Sequence[Pair], foreign: Sequence[str]) -> None:
    draw, spoilt, kinds = random.Random(1), list(pairs), {}
    counts = Counter(dict.fromkeys(["untranslated half", *PROBLEMS.split(",")], 0))
    for row in range(0, len(pairs), EVERY):
        for kind in sorted(counts, key=counts.__getitem__):
            if target := plant(pairs[row], foreign[row % len(foreign)], kind, draw):
                spoilt[row], kinds[row] = (pairs[row][0], target), kind
                counts[kind] += 1
                break
    findings = check(spoilt, langs=("en", lang), only=PROBLEMS, threads=1)
    found = {(int(finding.id) - 1, finding.problem) for finding in findings}
    hits = Counter(kind for row, kind in kinds.items() if (row, kind.split()[0]) in found)
    for kind, count in counts.items():
        report(f"{name}: {kind}", hits[kind] / count, beside=f"of {count}")
    others = sum(row not in kinds for row, _ in found)
    report(f"{name}: findings in 100 other pairs", 100 * others / (len(pairs) - len(kinds)))


def main() -> None:
    for lang, third in (("de", "sv"), ("es", "fr"), ("zh", "de")):
        score(f"news, {lang}", lang, list(zip(news("en"), news(lang), strict=True)), news(third))
    score(
        "messages, it",
        "it",
        messages("it", "audacity"),
        [text for _, text in messages("pl", "vlc")],
    )


if __name__ == "__main__":
    main()
