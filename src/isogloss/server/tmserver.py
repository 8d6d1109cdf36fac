"""The protocol of translate-toolkit's tmserver, in which Weblate and Virtaal ask for matches."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Path
from rapidfuzz.distance import Levenshtein
from starlette.convertors import PathConvertor, register_url_convertor

from isogloss import FuzzyMatch
from isogloss.server.operations import Operations
from isogloss.server.settings import LONGEST_CODE, LONGEST_TEXT
from isogloss.server.worker import QUICK_WORKER, queued
from isogloss.text.languages import base_language, script_of, serving_codes
from isogloss.text.placeholders import placeholder_spans

_MOST_UNITS = 5
_WEBLATE_MARK = re.compile(r"\[X\d+X\]")
"""Weblate sends this for a placeholder, and puts the placeholder back where an answer has it."""
_Code = Annotated[str, Path(max_length=LONGEST_CODE)]
_Text = Annotated[str, Path(max_length=LONGEST_TEXT)]


class _TextConvertor(PathConvertor):
    """Matches the rest of a path, which may hold line breaks as well as slashes."""

    regex = "(?s:.*)"


register_url_convertor("text", _TextConvertor())


@dataclass(frozen=True)
class Unit:
    source: str
    target: str
    context: str
    quality: int


def tmserver_routes(operations: Operations) -> APIRouter:
    routes, languages = APIRouter(prefix="/tmserver"), operations.space.languages

    @routes.get("/languages/", operation_id="tmserver_languages")
    async def list_languages() -> dict[str, list[str]]:
        """List the languages under each code that Weblate may look for."""
        codes = sorted({code for lang in languages for code in _weblate_codes(lang)})
        return {"sourceLanguages": codes, "targetLanguages": codes}

    @routes.get("/{source}/{target}/unit/{text:text}", operation_id="tmserver_unit")
    @functools.partial(queued, worker=QUICK_WORKER)
    def find_units(source: _Code, target: _Code, text: _Text) -> list[Unit]:
        """List the past segments that are nearest to a text. Their quality is a percentage."""
        langs = _served_language(source, languages), _served_language(target, languages)
        # Weblate tests any new server with English and German, and takes an error for a failure.
        if langs not in operations.suggesters:
            return []
        suggester = operations.suggesters[langs]
        matches = suggester.matches(_WEBLATE_MARK.sub("%s", text), k=_MOST_UNITS)
        units = [_as_unit(match, text) for match in matches]
        return sorted(units, key=lambda unit: -unit.quality)

    return routes


def _as_unit(match: FuzzyMatch, text: str) -> Unit:
    """Write a match with the marks of `text` for its placeholders, if it has as many of them."""
    if not (marks := _WEBLATE_MARK.findall(text)):
        return Unit(match.source, match.target, "", match.percent)
    source, target = match.source, match.target
    placeholders = [source[start:end] for start, end in placeholder_spans(source, target)]
    if len(placeholders) == len(marks):
        pairs = list(zip(placeholders, marks, strict=True))
        source, target = _with_marks(source, pairs), _with_marks(target, pairs)
    return Unit(source, target, "", int(100 * Levenshtein.normalized_similarity(text, source)))


def _with_marks(text: str, marks: list[tuple[str, str]]) -> str:
    """Replace placeholders by their marks. Equal ones, such as two of %s, take theirs in turn."""
    for placeholder, mark in sorted(marks, key=lambda pair: -len(pair[0])):
        text = text.replace(placeholder, mark, 1)
    return text


def _weblate_codes(lang: str) -> set[str]:
    """List a language's codes in Weblate's spelling: zh-CN gives zh_cn, zh_hans and zh.

    Weblate falls back to the bare language, so that must not stand for another script.
    """
    base, script = base_language(lang), script_of(lang)
    codes = {lang.replace("-", "_")}
    if script and lang != base:
        codes.add(f"{base}_{script}")
    if script == script_of(base):
        codes.add(base)
    return set(map(str.lower, codes))


def _served_language(code: str, languages: Sequence[str]) -> str:
    """Find the model's language for a code such as de_DE or sr@latin, or else return nothing."""
    serving = serving_codes(languages, code.replace("@latin", "_Latn").partition("@")[0])
    return serving[0] if serving else ""
