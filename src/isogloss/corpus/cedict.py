"""CC-CEDICT, the Chinese-English dictionary, as pairs of single words."""

import re
from collections.abc import Iterator

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log
from isogloss.formats.files import InputFile
from isogloss.text.languages import base_language

_ENTRY = re.compile(r"\S+ (?P<simplified>\S+) \[[^/]*\] /(?P<glosses>.*)/")
_REMARK = re.compile(r"\([^()]*\)")
_ONE_WORD = re.compile(r"(?:(?:to be|to|an?|the|lit\.|fig\.) )?([A-Za-zÀ-ɏ][A-Za-zÀ-ɏ'-]*)[.!?]?")
# "Paris, capital of France"
_EXPLAINED_NAME = re.compile(r"([A-Z][A-Za-zÀ-ɏ'-]*), ")


def is_cedict(lines: list[str]) -> bool:
    first = next(_entries(lines), None)
    return bool(first and _ENTRY.fullmatch(first[1]))


def cedict_pairs(
    file: InputFile, lines: list[str], langs: tuple[str, str]
) -> list[tuple[str, str]]:
    """Pair each headword with each gloss that is one word, in the order of `langs`."""
    bases = [base_language(lang) for lang in langs]
    if bases.count("zh") != 1:
        raise IsoglossError(f"{file} is a Chinese dictionary, not one of {' and '.join(langs)}")
    pairs, phrases = [], 0
    for number, line in _entries(lines):
        if not (entry := _ENTRY.fullmatch(line)):
            raise line_error(file, number, "expected `traditional simplified [pinyin] /gloss/`")
        for gloss in re.split("[/;]", _REMARK.sub("", entry["glosses"])):
            gloss = " ".join(gloss.split())
            if word := _ONE_WORD.fullmatch(gloss) or _EXPLAINED_NAME.match(gloss):
                pairs.append((entry["simplified"], word[1]))
            else:
                phrases += 1
    log.info("%s: glosses left out that are not one word: %s", file, f"{phrases:,}")
    return pairs if bases[0] == "zh" else [(gloss, word) for word, gloss in pairs]


def _entries(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("#"):
            yield number, line.strip()
