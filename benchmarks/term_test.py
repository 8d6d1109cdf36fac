"""A test of terminology: LibreOffice's translations as a memory, and its labels as gold terms."""

import random
import re
from collections import defaultdict
from typing import NamedTuple

from benchmarks.libreoffice import help_pairs, interface_pairs, plain

Pair = tuple[str, str]
LEAST_USES = 3
"""A gold term has its translation in at least so many segments."""
ALTERED = 200
"""So many segments get a wrong translation of a term."""


class TermTest(NamedTuple):
    memory: list[Pair]
    terms: dict[str, str]
    """By their English in lower case."""
    altered: dict[int, Pair]
    """By line, a segment in which one term's translation is replaced by another's."""
    faithful: set[int]
    """Other lines in which every term has its translation, perhaps inflected."""


def _ngrams(english: str, shortest: int = 2) -> set[str]:
    words = re.findall(r"[\w-]+|\S", english.lower())
    sizes = range(shortest, 4)
    return {" ".join(words[at : at + size]) for size in sizes for at in range(len(words))}


def _forms(translation: str) -> re.Pattern[str]:
    """Match a translation, in which a long word of an alphabet may have another ending."""
    words = [re.sub(r"(?<=[a-zäöüß]{4})[a-z]$", r"\\w{0,3}", word) for word in translation.split()]
    return re.compile(" ?".join(words), re.IGNORECASE)


def _labels(interface: list[Pair], shortest: int) -> dict[str, str]:
    """Find the labels of up to three words that always have the same translation."""
    found = defaultdict(set)
    for english, other in interface:
        label = english.lower().rstrip(" .…:")
        if re.fullmatch(r"[a-z]{2,}( [a-z]{2,}){0,2}", label) and len(label.split()) >= shortest:
            found[label].add(other.rstrip(" .…:："))
    return {
        label: translation
        for label, (translation, *rivals) in found.items()
        if not rivals and re.fullmatch(r"[\w -]+", translation)
    }


def term_test(lang: str, shortest: int = 2) -> TermTest:
    """A gold term is a label that running text uses as a noun, and mostly translates alike.

    It has at least `shortest` words.
    """
    interface = interface_pairs(lang)
    labels, uses = _labels(interface, shortest), defaultdict(list)
    manual = [(plain(english), plain(other)) for english, other in help_pairs(lang)]
    memory = [
        pair
        for pair in dict.fromkeys(interface + manual)
        if all(pair) and pair[0].lower().rstrip(" .…:") not in labels
    ]
    for pair in memory:
        for label in sorted(_ngrams(pair[0], shortest) & labels.keys()):
            uses[label].append(pair)
    terms = {}
    for label, pairs in sorted(uses.items()):
        is_noun = re.compile(rf"\b(an?|the|each) {label}\b").search
        agreeing = sum(bool(_forms(labels[label]).search(other)) for _, other in pairs)
        if agreeing >= max(LEAST_USES, len(pairs) / 2) and any(
            is_noun(english) for english, _ in pairs
        ):
            terms[label] = labels[label]
    return TermTest(memory, terms, *_altered(memory, terms))


def _altered(memory: list[Pair], terms: dict[str, str]) -> tuple[dict[int, Pair], set[int]]:
    draw, altered, faithful = random.Random(0), {}, set()
    forms = {term: _forms(translation) for term, translation in terms.items()}
    for line, (english, other) in draw.sample(list(enumerate(memory, 1)), len(memory)):
        ngrams = _ngrams(english)
        used = sorted((ngrams | {ngram.removesuffix("s") for ngram in ngrams}) & terms.keys())
        if used and all(forms[term].search(other) for term in used):
            right, wrong = forms[draw.choice(used)], draw.choice(list(terms.values()))
            if len(altered) < ALTERED and not right.search(changed := right.sub(wrong, other)):
                altered[line] = english, changed
            else:
                faithful.add(line)
    return altered, faithful
