"""The abbreviations that a report explains, if it uses them."""

import re

_MEANINGS = {
    "MRR": "Mean reciprocal rank. A right answer earns 1 in first place, ½ in second, and so on.",
    "MAP": "Mean average precision: how near the top the relevant documents are ranked.",
    "P@k": "Precision at k. P@1 is the share of first answers that are right.",
    "acc@k": "The share of questions whose right answer is among the first k.",
    "F1": "The harmonic mean of precision and recall, averaged over the classes.",
    "Spearman": "The rank correlation between the model's cosines and people's ratings.",
    "UAS": "Unlabelled attachment score: the share of words that get the right head.",
    "LAS": "Labelled attachment score: the share that get the right head and relation.",
    "b's translation": "How often the answer to “a is to a* as b is to b*” only translates b.",
    "EECC": "In such a pattern, the letters are the languages of the four words of “a is to a* as "
    "b is to b*”. E is the source language and C is the target.",
}
_PATTERNS = {"P@k": r"P@\d+", "acc@k": r"acc@\d+", "EECC": "[EC]{4}"}


def explained(text: str) -> dict[str, str]:
    return {
        term: meaning
        for term, meaning in _MEANINGS.items()
        if re.search(rf"\b{_PATTERNS.get(term, term)}\b", text)
    }
