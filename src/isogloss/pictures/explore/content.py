"""Packs what the page knows of a model. Every answer is worked out here beforehand."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from anyascii import anyascii

from isogloss.core.arrays import Floats
from isogloss.core.settings import StrPath
from isogloss.formats.page import pack, write_page
from isogloss.pictures.explore.answers import ExampleSentences, PageTerms
from isogloss.pictures.explore.layout import MAP_SIZE, lay_out_map
from isogloss.pictures.settings import ExploreSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.store.atomic import writable_file
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import CosineSearch

_NEIGHBOURS = 6
_EXAMPLE_BYTES = 9_000_000
"""Before compression. The best translations of the commonest words get their examples first."""
_ALPHABETS = range(0xA1, 0x2100)
_HAN = range(0x3400, 0xA000)
_COMMON_HAN = range(0x4E00, 0xA000)


def write_explorer(
    space: Space, path: StrPath, title: str, settings: ExploreSettings, run: Run
) -> None:
    writable_file(path)
    data = pack(_page_data(space, settings, run))
    write_page("isogloss.pictures", "explore.html", Path(path), title=title, data=data)


def _page_data(space: Space, settings: ExploreSettings, run: Run) -> dict[str, Any]:
    terms = PageTerms(space, settings.words, run)
    vectors = {lang: space[lang].unit_vectors[: settings.words] for lang in space}
    with run.stage("Mapping", 1) as stage:
        languages: dict[str, dict[str, Any]] = {
            lang: _language_data(space[lang], vectors[lang])
            | {"texts": terms.texts[lang], "points": points.ravel().tolist(), "translations": {}}
            for lang, points in zip(space, lay_out_map(list(vectors.values())), strict=True)
        }
        stage.advance()
    budget = _EXAMPLE_BYTES // max(len(terms.answers), 1) if settings.examples else 0
    sentences = ExampleSentences(budget)
    for (source, target), rows in terms.answers.items():
        lexicon = space.lexicon(source, target)
        languages[source]["translations"][target] = {
            "measure": "confidence" if lexicon.route else "cosine",
            "answers": [
                _flatten((terms.row(target, answer.text), answer.score) for answer in row)
                for row in rows
            ],
            "examples": sentences.pick(lexicon, terms.texts[source], rows),
        }
    return {"languages": languages, "sentences": list(sentences.numbers), "mapSize": MAP_SIZE}


def _language_data(side: Embedding, vectors: Floats) -> dict[str, Any]:
    columns, cosines = CosineSearch(vectors, vectors).nearest(vectors, _NEIGHBOURS + 1)
    size, pipeline = len(vectors), side.vocabulary.pipeline
    pairs = zip(side.keys[:size], side.words, strict=False)
    return {
        # Most keys are their word in lower case, which the page can work out.
        "keys": [key if key != word.lower() else "" for key, word in pairs],
        "counts": side.counts[:size].tolist(),
        "turkic": pipeline.turkic_case,
        "keepsDots": pipeline.rules < 2,
        "folds": _character_folds(side),
        "homophones": _han_homophones() if pipeline.simplify else [],
        "neighbours": [
            _flatten((column, score) for column, score in zip(*near, strict=True) if column != row)
            for row, near in enumerate(zip(columns.tolist(), cosines.tolist(), strict=True))
        ],
    }


def _flatten(answers: Iterable[tuple[int, float]]) -> list[int]:
    """List rows and percentages by turns."""
    return [value for row, score in answers for value in (row, round(100 * score))]


def _character_folds(side: Embedding) -> dict[str, str]:
    """Map the characters that fold to one of the model's, or to nothing."""
    pipeline, used = side.vocabulary.pipeline, {"", *"".join(side.keys)}
    characters = map(chr, chain(_ALPHABETS, _HAN if pipeline.simplify else ()))
    # Each is folded after a digit, since a word is never folded to nothing.
    folds = {
        letter: pipeline.fold(f"0{letter}")[1:] for letter in characters if letter == letter.lower()
    }
    return {letter: key for letter, key in folds.items() if letter != key and key in used}


def _han_homophones() -> list[str]:
    """Group the Han characters by their Pinyin, since most typing errors pick a wrong homophone."""
    groups: defaultdict[str, str] = defaultdict(str)
    for character in map(chr, _COMMON_HAN):
        groups[anyascii(character)] += character
    return [group for pinyin, group in groups.items() if pinyin]
