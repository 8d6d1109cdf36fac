"""Models that several benchmarks share. Each is trained once and kept; delete it to retrain."""

from pathlib import Path

from benchmarks.harness import DATA, WORK, corpus, first_lines, isogloss

SMALL_PAIRS = 8000


def kept(name: str, *arguments: object) -> Path:
    if not ((model := WORK / "models" / name) / "isogloss.json").exists():
        cache = {"ISOGLOSS_CACHE": str(WORK / "cache")}
        isogloss("train", *arguments, "-o", model, "--threads", 1, env=cache)
    return model


def yardstick_model(lang: str, method: str = "tandem", *, small: bool = False) -> Path:
    """With no flags beyond those that the yardstick's corpora need."""
    text = first_lines(corpus(lang), SMALL_PAIRS) if small else corpus(lang)
    flags = "--langs", f"en,{lang}", "--pretokenized", "--min-count", 5, "--method", method
    return kept(f"{method}-{lang}" + "-small" * small, text, *flags)


def raw_model(lang: str) -> Path:
    """With default flags, of the TED file for Chinese and of all the text for other languages."""
    files = (DATA / "parallel" / f"en-{lang}").glob("ted-zhtw*" if lang == "zh" else "*.xz")
    return kept(f"raw-{lang}", *sorted(files), "--langs", f"en,{lang}")
