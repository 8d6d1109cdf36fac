"""What a model keeps of its corpus's links: counts, multi-word terms and example sentences."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints
from isogloss.corpus.encoded import Sentences
from isogloss.lexicon.occurrences.linked_text import TextIndex
from isogloss.store.parts import Arrays, damage_errors

PART = "evidence"
NO_ROW = -1
_SIDES = ("first", "second")


@dataclass(frozen=True)
class Terms:
    """One language's terms: the model's words, and after them some phrases."""

    counts: Ints
    """Each term's occurrences in the text of one language pair."""
    phrases: list[str]
    """As written."""
    keys: list[str]
    members: Ints
    """Each phrase's words, padded with NO_ROW."""
    lemmas: Ints | None = None
    """If the language's families were learnt, the row of each word's lemma.

    A lemma's counts and links then include those of the forms that are too rare to have a row.
    """

    @classmethod
    def of_words(cls, counts: Ints) -> "Terms":
        return cls(counts, [], [], np.zeros((0, 1), np.int32))

    @property
    def word_count(self) -> int:
        return len(self.counts) - len(self.phrases)

    def lemmas_of(self, rows: Ints) -> Ints:
        """Replace each word by its lemma. Phrases and NO_ROW stay."""
        if self.lemmas is None:
            return rows
        is_word = (rows != NO_ROW) & (rows < len(self.lemmas))
        return np.where(is_word, self.lemmas.take(rows, mode="clip"), rows)

    @functools.cached_property
    def phrase_rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys, self.word_count)}


@dataclass(frozen=True)
class Examples:
    """The sentence pairs that show a language pair's entries in use."""

    entries: Ints
    """The entries that have examples, in order."""
    picks: Ints
    """For each of those, its sentence pairs, best first and padded with NO_ROW."""
    texts: tuple[Sentences, Sentences]

    def of(self, entry: int) -> list[tuple[str, str]]:
        """Return the distinct sentence pairs of an entry."""
        place = np.searchsorted(self.entries, entry)
        if place == len(self.entries) or self.entries[place] != entry:
            return []
        first, second = self.texts
        picks = (pick for pick in self.picks[place] if pick != NO_ROW)
        return list(dict.fromkeys((first.text(pick), second.text(pick)) for pick in picks))


@dataclass(frozen=True)
class Evidence:
    """The links of one language pair. An entry is a stored cell of `weights`."""

    langs: tuple[str, str]
    terms: tuple[Terms, Terms]
    weights: csr_array
    """By first and second term, the summed probability of their links."""
    counts: Ints
    """By entry, the number of links."""
    examples: Examples | None = None
    index: TextIndex | None = None
    """Of the examples' texts. Models of format 1 have none."""

    def word_weights(self) -> csr_array:
        return self.weights[: self.terms[0].word_count, : self.terms[1].word_count]


def evidence_parts(pairs: Sequence[Evidence]) -> dict[str, Any]:
    """Turn the evidence of each language pair into named parts of a model."""
    parts: dict[str, Any] = {PART: [list(evidence.langs) for evidence in pairs]}
    for number, evidence in enumerate(pairs):
        table = evidence.weights
        links = Arrays(
            starts=table.indptr, columns=table.indices, weights=table.data, counts=evidence.counts
        )
        phrases = {}
        for side, terms in zip(_SIDES, evidence.terms, strict=True):
            links |= {f"{side}_counts": terms.counts, f"{side}_members": terms.members}
            if terms.lemmas is not None:
                links[f"{side}_lemmas"] = terms.lemmas
            phrases[side] = {"keys": terms.keys, "words": terms.phrases}
        parts |= {f"links-{number}": links, f"phrases-{number}": phrases}
        if examples := evidence.examples:
            arrays = Arrays(entries=examples.entries, picks=examples.picks)
            for side, texts in zip(_SIDES, examples.texts, strict=True):
                arrays |= {side: texts.tokens, f"{side}_starts": texts.starts}
            parts[f"examples-{number}"] = arrays
        if evidence.index:
            parts[f"index-{number}"] = evidence.index.as_part()
    return parts


def linked_pairs(parts: Mapping[str, Any]) -> list[tuple[str, str]]:
    """List the language pairs of which a model has evidence."""
    with damage_errors("the model's link evidence"):
        return [(first, second) for first, second in parts.get(PART, ())]


def stored_evidence(
    parts: Mapping[str, Any], langs: tuple[str, str], word_counts: tuple[int, int]
) -> Evidence:
    """Read one language pair's evidence from a model's parts, and check that it is consistent."""
    number = linked_pairs(parts).index(langs)
    with damage_errors("the model's link evidence"):
        links, phrases = parts[f"links-{number}"], parts[f"phrases-{number}"]
        first, second = (
            _stored_terms(links, phrases[side], side, words)
            for side, words in zip(_SIDES, word_counts, strict=True)
        )
        weights: Floats = links["weights"]
        table = csr_array(
            (weights, links["columns"], links["starts"]),
            shape=(len(first.counts), len(second.counts)),
            copy=True,
        )
        # SciPy's loops trust their indices.
        table.check_format(full_check=True)
        if links["counts"].shape != weights.shape:
            raise ValueError("its counts and weights differ in number")
        examples = _stored_examples(parts.get(f"examples-{number}"))
        index = TextIndex.of_part(part) if (part := parts.get(f"index-{number}")) else None
        return Evidence(langs, (first, second), table, links["counts"], examples, index)


def _stored_terms(links: Arrays, phrases: Mapping[str, list[str]], side: str, words: int) -> Terms:
    members, lemmas = links[f"{side}_members"], links.get(f"{side}_lemmas")
    terms = Terms(links[f"{side}_counts"], phrases["words"], phrases["keys"], members, lemmas)
    fits = len(members) == len(terms.keys) == len(terms.phrases) and terms.word_count == words
    if not fits or members.ndim != 2 or ((members < NO_ROW) | (members >= words)).any():
        raise ValueError("its terms do not fit the model's words")
    if lemmas is not None and (
        lemmas.shape != (words,) or ((lemmas < 0) | (lemmas >= words)).any()
    ):
        raise ValueError("its lemmas do not fit the model's words")
    return terms


def _stored_examples(arrays: Arrays | None) -> Examples | None:
    if arrays is None:
        return None
    first, second = (Sentences(arrays[side], arrays[f"{side}_starts"]) for side in _SIDES)
    entries, picks = arrays["entries"], arrays["picks"]
    pairs = min(len(first.starts), len(second.starts)) - 1
    if len(picks) != len(entries) or picks.ndim != 2 or ((picks < NO_ROW) | (picks >= pairs)).any():
        raise ValueError("its examples do not fit their entries")
    return Examples(entries, picks, (first, second))
