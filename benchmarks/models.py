"""Models that several benchmarks share. Each is trained once and kept; delete it to retrain."""

from pathlib import Path

from benchmarks.corpora import corpus, parallel_files
from benchmarks.harness import WORK, first_lines, isogloss

SMALL_PAIRS = 8000


def kept(name: str, *arguments: object) -> Path:
    """Train a model with these arguments, unless an earlier run has."""
    if not ((model := WORK / "models" / name) / "isogloss.json").exists():
        cache = {"ISOGLOSS_CACHE": str(WORK / "cache")}
        isogloss("train", *arguments, "-o", model, "--threads", 1, env=cache)
    return model


def tokenised_model(lang: str, method: str = "tandem", *, small: bool = False) -> Path:
    """Train on a tokenised corpus, with no flags beyond those that it needs."""
    text = first_lines(corpus(lang), SMALL_PAIRS) if small else corpus(lang)
    flags = "--langs", f"en,{lang}", "--pretokenized", "--min-count", 5, "--method", method
    return kept(f"{method}-{lang}-small" if small else f"{method}-{lang}", text, *flags)


def raw_model(lang: str) -> Path:
    """Train on a language's raw text, with default flags."""
    return kept(f"raw-{lang}", *parallel_files(lang), "--langs", f"en,{lang}")
