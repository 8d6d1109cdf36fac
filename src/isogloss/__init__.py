"""Words of several languages in one vector space. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

from isogloss.core.errors import IsoglossError
from isogloss.core.version import __version__

if TYPE_CHECKING:
    from isogloss.api.align import align
    from isogloss.api.alignment import AlignedPair, Alignment
    from isogloss.api.concepts import concepts
    from isogloss.api.dictionary import dictionary
    from isogloss.api.evaluate import evaluate
    from isogloss.api.fold_in import fold_in
    from isogloss.api.import_vectors import import_vectors
    from isogloss.api.train import train
    from isogloss.api.vectorizer import TextVectorizer
    from isogloss.core.progress import Progress
    from isogloss.evaluation.score import Score
    from isogloss.methods.inverted.stored import Concept
    from isogloss.space.space import Space, load
    from isogloss.study.running import run_study
    from isogloss.terms.translation import Translation

__all__ = [
    "AlignedPair",
    "Alignment",
    "Concept",
    "IsoglossError",
    "Progress",
    "Score",
    "Space",
    "TextVectorizer",
    "Translation",
    "__version__",
    "align",
    "concepts",
    "dictionary",
    "evaluate",
    "fold_in",
    "import_vectors",
    "load",
    "run_study",
    "train",
]

# Imported on first use, so that `--help` loads neither NumPy nor Numba.
_HOMES = {
    "AlignedPair": "api.alignment",
    "Alignment": "api.alignment",
    "Concept": "methods.inverted.stored",
    "Progress": "core.progress",
    "Score": "evaluation.score",
    "Space": "space.space",
    "TextVectorizer": "api.vectorizer",
    "Translation": "terms.translation",
    "align": "api.align",
    "concepts": "api.concepts",
    "dictionary": "api.dictionary",
    "evaluate": "api.evaluate",
    "fold_in": "api.fold_in",
    "import_vectors": "api.import_vectors",
    "load": "space.space",
    "run_study": "study.running",
    "train": "api.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isogloss' has no attribute {name!r}")
    return getattr(importlib.import_module(f"isogloss.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
