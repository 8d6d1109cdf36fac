"""What a model keeps of its concepts: their names, their factors, and each word's strongest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.space.space import Space
from isogloss.store.parts import Arrays, damage_errors

_NAMES = "concept-names"
_FACTORS = "concept-factors"
_STRONGEST = "word-concepts"
_DAMAGED = "the model's table of concepts"


@dataclass(frozen=True)
class Concept:
    """A subject of linked documents that counts for a word."""

    name: str
    score: float
    """The word's cosine with this concept alone: 1 if no other concept uses the word."""


@dataclass(frozen=True)
class ConceptTable:
    names: list[str]
    factors: Floats
    """A word's vector is its row of the weighted index times these."""
    strongest: Arrays
    """Under `LANG.concepts` and `LANG.scores`, a row for each word; unused places score 0."""

    @classmethod
    def of(cls, space: Space) -> "ConceptTable":
        if _NAMES not in space.parts:
            raise IsoglossError(
                "this model has no concepts; train one on linked documents with "
                f"{option('method', 'inverted-weighted')} or inverted"
            )
        parts = space.parts
        with damage_errors(_DAMAGED):
            table = cls(parts[_NAMES], parts[_FACTORS]["factors"], parts[_STRONGEST])
            if table.factors.shape != (len(table.names), space.dim):
                raise ValueError("its names and factors do not match")
        return table

    def as_parts(self) -> Mapping[str, Any]:
        factors = Arrays(factors=self.factors)
        return {_NAMES: self.names, _FACTORS: factors, _STRONGEST: self.strongest}

    def behind(self, lang: str, row: int) -> list[Concept]:
        with damage_errors(_DAMAGED):
            numbers, scores = (self.strongest[name][row] for name in array_names(lang))
            return [
                Concept(self.names[numbers[place]], float(scores[place]))
                for place in np.flatnonzero(scores)
            ]


def array_names(lang: str) -> tuple[str, str]:
    return f"{lang}.concepts", f"{lang}.scores"
