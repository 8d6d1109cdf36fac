"""Texts as vectors, for scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from isogloss.core.arrays import Array, Floats, unit_rows
from isogloss.core.settings import StrPath
from isogloss.space.space import Space, as_space


class TextVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each text the mean of its words' vectors, of unit length if `normalize`.

    With `sentences` it gives the model's sentence vectors instead.
    Fitting learns nothing. To use a fitted Pipeline on another language, set `lang` again.
    """

    def __init__(
        self,
        model: Space | StrPath,
        *,
        lang: str,
        normalize: bool = True,
        pretokenized: bool = False,
        sentences: bool = False,
    ) -> None:
        self.model, self.lang = model, lang
        self.normalize, self.pretokenized, self.sentences = normalize, pretokenized, sentences

    def fit(self, texts: Iterable[str], labels: Any = None) -> Self:
        space = as_space(self.model)
        encoder = space.sentence_encoder(self.lang) if self.sentences else space[self.lang].encoder
        self.dim_ = encoder.dim
        return self

    def transform(self, texts: Iterable[str]) -> Floats:
        vectors = as_space(self.model).encode(
            texts, self.lang, pretokenized=self.pretokenized, sentences=self.sentences
        )
        return unit_rows(vectors) if self.normalize else vectors

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array([f"isogloss{number}" for number in range(self.dim_)], object)

    def __sklearn_clone__(self) -> Self:
        """Clones share the model, which a deep copy would read into memory for each."""
        return type(self)(**self.get_params(deep=False))
