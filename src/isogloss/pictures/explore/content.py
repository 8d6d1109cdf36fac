"""What the page knows of a model, packed small. Every answer is worked out here beforehand."""

import base64
import gzip
import json
from collections.abc import Iterable, Mapping
from itertools import chain, permutations
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.settings import StrPath
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.pictures.explore.answers import Answer, Examples, answers_of
from isogloss.pictures.explore.layout import MAP_SIZE, map_of
from isogloss.pictures.page import write_page
from isogloss.pictures.settings import ExploreSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.store.atomic import writable_file
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import CosineSearch

NEIGHBOURS, TRANSLATIONS = 6, 6
EXAMPLE_BYTES = 9_000_000
"""Before compression. The best translations of the commonest words get their examples first."""

_ALPHABETS, _HAN = range(0xA1, 0x2100), range(0x3400, 0xA000)


def write_explorer(
    space: Space, path: StrPath, title: str, settings: ExploreSettings, run: Run
) -> None:
    writable_file(path)
    text = json.dumps(_content(space, settings, run), ensure_ascii=False, separators=(",", ":"))
    packed = gzip.compress(text.encode(errors="replace"), mtime=0)
    write_page(
        "isogloss.pictures",
        "explore.html",
        Path(path),
        title=title,
        data=base64.b64encode(packed).decode(),
    )


def _content(space: Space, settings: ExploreSettings, run: Run) -> dict[str, Any]:
    sides = [space[lang] for lang in space.languages]
    vectors = [side.unit_vectors[: settings.words] for side in sides]
    with run.stage("Mapping", 1) as stage:
        languages: dict[str, dict[str, Any]] = {
            side.lang: _language(side, own) | {"points": points.ravel().tolist()}
            for side, own, points in zip(sides, vectors, map_of(vectors), strict=True)
        }
        stage.advance()
    texts, answers = _terms(space, settings.words, run)
    examples = Examples(EXAMPLE_BYTES * settings.examples // max(len(answers), 1))
    for (source, target), found in answers.items():
        lexicon, numbers = space.lexicon(source, target), texts[target]
        languages[source]["translations"][target] = {
            "measure": "confidence" if lexicon.route else "cosine",
            "answers": [_flat((numbers[own.text], own.score) for own in row) for row in found],
            "examples": examples.of(lexicon, list(texts[source]), found),
        }
    for lang, language in languages.items():
        language["texts"] = list(texts[lang])
    return {"languages": languages, "sentences": list(examples.sentences), "mapSize": MAP_SIZE}


def _terms(
    space: Space, words: int, run: Run
) -> tuple[Mapping[str, dict[str, int]], dict[tuple[str, str], list[list[Answer]]]]:
    """Each language's terms with their numbers, and each direction's answers for every term.

    The commonest words are followed by the phrases and rarer words that translate them. These
    have answers too, but only among the page's terms, so that no link leads nowhere.
    """
    directions = list(permutations(space.languages, 2))
    # Directions grow with the square of the languages, so each of many gets fewer answers.
    k, answers = max(min(TRANSLATIONS, 40 // max(len(directions), 1)), 1), {}
    common = {lang: space[lang].words[:words] for lang in space.languages}
    texts = {lang: numbering() for lang in space.languages}
    with run.stage("Looking up", 2 * len(directions)) as stage:
        for source, target in directions:
            lexicon = space.lexicon(source, target)
            answers[source, target] = answers_of(lexicon, np.arange(len(common[source])), k)
            stage.advance()
        for lang, numbers in texts.items():
            found = (row for pair, rows in answers.items() if pair[1] == lang for row in rows)
            numbered(numbers, common[lang] + [own.text for row in found for own in row])
        for source, target in directions:
            lexicon = space.lexicon(source, target)
            rows = list(map(lexicon.source.find, list(texts[source])[len(common[source]) :]))
            answers[source, target] += (
                [own for own in row if own.text in texts[target]]
                for row in answers_of(lexicon, np.array(rows, int), k)
            )
            stage.advance()
    return texts, answers


def _language(side: Embedding, vectors: Floats) -> dict[str, Any]:
    columns, cosines = CosineSearch(vectors, vectors).nearest(vectors, NEIGHBOURS + 1)
    size = len(vectors)
    pairs = zip(side.keys[:size], side.words, strict=False)
    return {
        # Most keys are their word in lower case, which the page can work out.
        "keys": [key if key != word.lower() else "" for key, word in pairs],
        "counts": side.counts[:size].tolist(),
        "turkic": side.vocabulary.pipeline.turkic_case,
        "keepsDots": side.vocabulary.pipeline.rules < 2,
        "folds": _folds(side),
        "neighbours": [
            _flat((column, score) for column, score in zip(*found, strict=True) if column != row)
            for row, found in enumerate(zip(columns.tolist(), cosines.tolist(), strict=True))
        ],
        "translations": {},
    }


def _flat(answers: Iterable[tuple[int, float]]) -> list[int]:
    """Numbers and percentages by turns."""
    return [value for number, score in answers for value in (number, round(100 * score))]


def _folds(side: Embedding) -> dict[str, str]:
    """Characters that fold to one of the model's or to nothing, so any spelling is found."""
    pipeline, used = side.vocabulary.pipeline, {"", *"".join(side.keys)}
    # After a digit, since a word is never folded to nothing.
    written = map(chr, chain(_ALPHABETS, _HAN if pipeline.simplify else ()))
    pairs = ((own, pipeline.fold(f"0{own}")[1:]) for own in written if own == own.lower())
    return {own: folded for own, folded in pairs if own != folded and folded in used}
