"""What the page knows of a model, packed small. Every answer is worked out here beforehand."""

import base64
import gzip
import json
from collections.abc import Iterable
from itertools import chain, permutations
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.atomic import writable_file
from isogloss.core.run import Run
from isogloss.core.settings import StrPath
from isogloss.corpus.vocabulary import numbering
from isogloss.pictures.explore.layout import MAP_SIZE, map_of
from isogloss.pictures.page import write_page
from isogloss.pictures.settings import ExploreSettings
from isogloss.space.space import Space
from isogloss.terms.lexicon import Lexicon
from isogloss.terms.routes import Direct, Pivoted
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import CosineSearch

NEIGHBOURS, TRANSLATIONS = 6, 6
EXAMPLE_BYTES = 9_000_000
"""Before compression. The commonest words get their examples first."""

_ALPHABETS, _HAN = range(0xA1, 0x2100), range(0x3400, 0xA000)


class _Texts:
    """A language's words and then, for show only, the phrases and rarer words that are answers."""

    def __init__(self, words: list[str]) -> None:
        self.listed, self._numbers = list(words), {word: n for n, word in enumerate(words)}

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.listed)
            self.listed.append(text)
        return self._numbers[text]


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
    texts = {side.lang: _Texts(side.words[: settings.words]) for side in sides}
    directions = list(permutations(space.languages, 2))
    with run.stage("Looking up", len(sides) + len(directions)) as stage:
        languages: dict[str, dict[str, Any]] = {}
        for side, own, points in zip(sides, vectors, map_of(vectors), strict=True):
            languages[side.lang] = _language(side, own) | {"points": points.ravel().tolist()}
            stage.advance()
        examples = _Examples(EXAMPLE_BYTES * settings.examples // max(len(directions), 1))
        for source, target in directions:
            answers = _answers(
                space.lexicon(source, target), settings.words, texts[target], examples, len(sides)
            )
            languages[source]["translations"][target] = answers
            stage.advance()
    for lang, language in languages.items():
        language["texts"] = texts[lang].listed
    return {
        "languages": languages,
        "sentences": list(examples.sentences),
        "mapSize": MAP_SIZE,
    }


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


class _Examples:
    def __init__(self, bytes_per_direction: int) -> None:
        self.sentences, self._bytes = numbering(), bytes_per_direction

    def of(self, route: Direct | Pivoted | None, entries: Ints) -> list[list[int]]:
        """For as many entries as there is room for, the numbers of an example's two sentences."""
        shown, room = [], self._bytes
        for entry in entries.tolist():
            if not isinstance(route, Direct) or room <= 0:
                break
            pair = next(iter(route.examples(entry)), ())
            room -= sum(len(own.encode()) for own in pair if own not in self.sentences)
            shown.append([self.sentences[own] for own in pair])
        return shown


def _answers(
    lexicon: Lexicon, words: int, targets: _Texts, examples: _Examples, languages: int
) -> dict[str, Any]:
    queries = lexicon.known(np.arange(min(words, len(lexicon.source.embedding))))
    # Directions grow with the square of the languages, so each of many gets fewer answers.
    k = max(min(TRANSLATIONS, 40 // (languages * (languages - 1))), 1)
    columns, scores, entries = lexicon.best(queries, k, lexicon.default_rank)
    texts = lexicon.target.texts
    return {
        "measure": "confidence" if lexicon.route else "cosine",
        "answers": [
            _flat(
                (targets.number(texts[column]), score) for column, score in zip(*found, strict=True)
            )
            for found in zip(columns.tolist(), scores.tolist(), strict=True)
        ],
        "examples": examples.of(lexicon.route, entries[:, 0]),
    }


def _folds(side: Embedding) -> dict[str, str]:
    """Characters that fold to one of the model's or to nothing, so any spelling is found."""
    pipeline, used = side.vocabulary.pipeline, {"", *"".join(side.keys)}
    # After a digit, since a word is never folded to nothing.
    written = map(chr, chain(_ALPHABETS, _HAN if pipeline.simplify else ()))
    pairs = ((own, pipeline.fold(f"0{own}")[1:]) for own in written if own == own.lower())
    return {own: folded for own, folded in pairs if own != folded and folded in used}
