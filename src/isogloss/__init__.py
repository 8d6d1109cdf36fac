"""Words of several languages in one vector space. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

from isogloss.core.errors import IsoglossError
from isogloss.core.version import __version__

if TYPE_CHECKING:
    from isogloss.core.progress import Progress
    from isogloss.methods.inverted.stored import Concept
    from isogloss.pipeline.align import align
    from isogloss.pipeline.alignment import AlignedPair, Alignment
    from isogloss.pipeline.concepts import concepts
    from isogloss.pipeline.dictionary import dictionary
    from isogloss.pipeline.evaluate import evaluate
    from isogloss.pipeline.fold_in import fold_in
    from isogloss.pipeline.train import train
    from isogloss.pipeline.vectorizer import TextVectorizer
    from isogloss.space.importing import import_vectors
    from isogloss.space.space import Space, load
    from isogloss.space.translation import Translation
    from isogloss.study.running import run_study
    from isogloss.tasks.score import Score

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
    "AlignedPair": "pipeline.alignment",
    "Alignment": "pipeline.alignment",
    "Concept": "methods.inverted.stored",
    "Progress": "core.progress",
    "Score": "tasks.score",
    "Space": "space.space",
    "TextVectorizer": "pipeline.vectorizer",
    "Translation": "space.translation",
    "align": "pipeline.align",
    "concepts": "pipeline.concepts",
    "dictionary": "pipeline.dictionary",
    "evaluate": "pipeline.evaluate",
    "fold_in": "pipeline.fold_in",
    "import_vectors": "space.importing",
    "load": "space.space",
    "run_study": "study.running",
    "train": "pipeline.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isogloss' has no attribute {name!r}")
    return getattr(importlib.import_module(f"isogloss.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
