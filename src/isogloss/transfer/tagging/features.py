"""What the tagger sees of a word's spelling."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.transfer.treebanks.treebank import Treebank

_REPEATS = re.compile(r"(.)\1+")
_SHAPES = {"Lu": "A", "Lt": "A", "Ll": "a", "Lm": "a", "Lo": "a", "Mn": "a", "Mc": "a", "Nd": "0"}
_EDGE = ""
"""The neighbour of a sentence's first and last words."""
_SHAPE_COLUMN = 1


def _shape(form: str) -> str:
    """Give `Aa-0` for `Covid-19`. Other marks stand as their Unicode class, so « is like “."""
    classes = (
        mark if mark in "-.," else _SHAPES.get(kind := unicodedata.category(mark), kind[0])
        for mark in form
    )
    return _REPEATS.sub(r"\1", "".join(classes))[:4]


def _word_names(form: str, lexical: bool) -> list[str]:
    names = ["bias", f"shape {_shape(form)}", f"length {min(len(form), 8)}"]
    if lexical:
        lower = form.lower()
        names += [f"word {lower}", f"prefix {lower[:2]}"]
        names += [f"suffix{size} {lower[-size:]}" for size in range(1, 5)]
    return names


def _neighbour_names(form: str, side: str, lexical: bool) -> list[str]:
    names = [f"{side} shape {_shape(form).replace('Aa', 'a')[:1]}"]
    if lexical:
        names += [f"{side} word {form.lower()}", f"{side} suffix {form[-2:].lower()}"]
    return names


def word_features(treebank: Treebank, number: Callable[[str], int], *, lexical: bool) -> Ints:
    """Number each word's features. Only lexical ones are tied to one language."""
    forms, tokens = treebank.forms
    firsts, lasts = treebank.starts[:-1], treebank.starts[1:] - 1

    def table(names_of: Callable[[str], list[str]]) -> Ints:
        return np.array([list(map(number, names_of(form))) for form in [*forms, _EDGE]], np.int32)

    before, after = np.roll(tokens, 1), np.roll(tokens, -1)
    before[firsts] = after[lasts] = len(forms)
    spelling = table(lambda form: _word_names(form, lexical))[tokens]
    # A capital says little at the start of a sentence.
    first_shapes = [f"first shape {_shape(forms[token])}" for token in tokens[firsts]]
    spelling[firsts, _SHAPE_COLUMN] = list(map(number, first_shapes))
    return np.hstack(
        [
            spelling,
            table(lambda form: _neighbour_names(form, "before", lexical))[before],
            table(lambda form: _neighbour_names(form, "after", lexical))[after],
        ]
    )
