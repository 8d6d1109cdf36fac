"""Which language the data of a classifier, tagger or parser is in."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.files import plain_name
from isogloss.formats.paths import split_label
from isogloss.space.space import Space
from isogloss.text.languages import base_language


class LanguagePath(NamedTuple):
    """A file or folder in one of the model's languages."""

    lang: str
    path: str


def _language_in_path(space: Space, path: str) -> str | None:
    """As in de_gsd-ud-test.conllu, reviews.de.csv, de/books/test.review and deu_Latn/test.tsv."""
    name = plain_name(path)
    names = [name.name, *name.stem.split(".")[1:], *Path(path).parts[-2:-4:-1]]
    codes = {base_language(lang): lang for lang in space.languages}
    named = (base_language(re.split(r"[-_.]", name)[0]) for name in names)
    return next((codes[code] for code in named if code in codes), None)


def named_language(space: Space, argument: str, lang: str | None) -> tuple[str | None, str]:
    label, path = split_label(argument)
    found = label or lang or _language_in_path(space, path)
    return found and space[found].lang, path


def language_path(
    space: Space, argument: str, lang: str | None = None, role: str = ""
) -> LanguagePath:
    """The language is that of LANG=FILE, or else `lang`, or else the one in the path.

    `role` is `source` or `target`, whose flag a message suggests.
    """
    found, path = named_language(space, argument, lang)
    if not found and len(space.languages) > 1:
        other_way = f" or with {option('lang', ..., flag_of=role)}" if role else ""
        example = f"{space.languages[0]}={path}"
        raise IsoglossError(f"name the language of {path}, as in {example}{other_way}")
    return LanguagePath(found or space.languages[0], path)


def languages_of(parts: Sequence[Any]) -> str:
    return ",".join(dict.fromkeys(each.lang for each in parts))
