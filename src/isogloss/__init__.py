"""Words of several languages in one vector space. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

from isogloss.core.errors import IsoglossError
from isogloss.core.version import __version__

if TYPE_CHECKING:
    from isogloss.aligners.gold import LinkScore
    from isogloss.api.align import Aligner, align
    from isogloss.api.alignment import AlignedPair, Alignment
    from isogloss.api.analogy import analogy
    from isogloss.api.annotation import AnnotatedSentence, Word
    from isogloss.api.check import check
    from isogloss.api.classifier import Classifier, Prediction
    from isogloss.api.clean import Verdicts, clean
    from isogloss.api.concordance import concordance
    from isogloss.api.convert import Conversion, convert
    from isogloss.api.demo import demo
    from isogloss.api.dictionary import Dictionary, dictionary
    from isogloss.api.evaluate import evaluate, score_run
    from isogloss.api.glossary import Glossary, glossary
    from isogloss.api.import_vectors import import_vectors
    from isogloss.api.index import Index
    from isogloss.api.linked import concepts, fold_in
    from isogloss.api.mine import MinedPairs, mine
    from isogloss.api.pair import SentencePairs, pair
    from isogloss.api.parser import Parser
    from isogloss.api.pictures import explore, plot_links, plot_words
    from isogloss.api.project import project
    from isogloss.api.score_links import score_links
    from isogloss.api.tagger import Tagger
    from isogloss.api.train import train
    from isogloss.api.vectorizer import TextVectorizer
    from isogloss.api.wikipedia import wikipedia
    from isogloss.checking.verdicts import Verdict
    from isogloss.core.progress import Progress
    from isogloss.evaluation.score import Score
    from isogloss.formats.glossary_entries import GlossaryEntry, Term
    from isogloss.lexicon.occurrences.concordance import ConcordanceLine
    from isogloss.lexicon.translation import Translation
    from isogloss.methods.inverted.stored import Concept
    from isogloss.pairing.results import SentencePair
    from isogloss.projection.results import LabelledSpan, Projection
    from isogloss.search.stored import Hit
    from isogloss.space.space import Space, load
    from isogloss.study.running import run_study
    from isogloss.terminology.checking import Finding
    from isogloss.vectors.embedding import Embedding

__all__ = [
    "AlignedPair",
    "Aligner",
    "Alignment",
    "AnnotatedSentence",
    "Classifier",
    "Concept",
    "ConcordanceLine",
    "Conversion",
    "Dictionary",
    "Embedding",
    "Finding",
    "Glossary",
    "GlossaryEntry",
    "Hit",
    "Index",
    "IsoglossError",
    "LabelledSpan",
    "LinkScore",
    "MinedPairs",
    "Parser",
    "Prediction",
    "Progress",
    "Projection",
    "Score",
    "SentencePair",
    "SentencePairs",
    "Space",
    "Tagger",
    "Term",
    "TextVectorizer",
    "Translation",
    "Verdict",
    "Verdicts",
    "Word",
    "__version__",
    "align",
    "analogy",
    "check",
    "clean",
    "concepts",
    "concordance",
    "convert",
    "demo",
    "dictionary",
    "evaluate",
    "explore",
    "fold_in",
    "glossary",
    "import_vectors",
    "load",
    "mine",
    "pair",
    "plot_links",
    "plot_words",
    "project",
    "run_study",
    "score_links",
    "score_run",
    "train",
    "wikipedia",
]

# Imported on first use, so that `--help` loads neither NumPy nor Numba.
_HOMES = {
    "aligners.gold": "LinkScore",
    "api.align": "Aligner align",
    "api.alignment": "AlignedPair Alignment",
    "api.analogy": "analogy",
    "api.annotation": "AnnotatedSentence Word",
    "api.check": "check",
    "api.classifier": "Classifier Prediction",
    "api.clean": "Verdicts clean",
    "api.concordance": "concordance",
    "api.convert": "Conversion convert",
    "api.demo": "demo",
    "api.dictionary": "Dictionary dictionary",
    "api.evaluate": "evaluate score_run",
    "api.glossary": "Glossary glossary",
    "api.import_vectors": "import_vectors",
    "api.index": "Index",
    "api.linked": "concepts fold_in",
    "api.mine": "MinedPairs mine",
    "api.pair": "SentencePairs pair",
    "api.parser": "Parser",
    "api.pictures": "explore plot_links plot_words",
    "api.project": "project",
    "api.score_links": "score_links",
    "api.tagger": "Tagger",
    "api.train": "train",
    "api.vectorizer": "TextVectorizer",
    "api.wikipedia": "wikipedia",
    "checking.verdicts": "Verdict",
    "projection.results": "LabelledSpan Projection",
    "pairing.results": "SentencePair",
    "core.progress": "Progress",
    "evaluation.score": "Score",
    "methods.inverted.stored": "Concept",
    "search.stored": "Hit",
    "space.space": "Space load",
    "study.running": "run_study",
    "terminology.checking": "Finding",
    "formats.glossary_entries": "GlossaryEntry Term",
    "lexicon.occurrences.concordance": "ConcordanceLine",
    "lexicon.translation": "Translation",
    "vectors.embedding": "Embedding",
}

# A type checker that saw this would let any misspelt name pass.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(importlib.import_module(f"isogloss.{home}"), name)
        raise AttributeError(f"module 'isogloss' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
