"""The data of a task, as a file or as Python's values, and the language that it is in."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.paths import paths_in, split_label
from isogloss.space.space import Space
from isogloss.text.languages import base_language

GIVEN = "the given data"
"""How messages name data that comes from no file."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """A file or folder, or the data that a Python user gave in its place."""

    lang: str = ""
    """Its label, such as `de` or `en,de`, until `with_language` has settled it."""
    path: str = ""
    data: Any = None

    @classmethod
    def parse(cls, argument: Any, lang: str = "") -> "Dataset":
        """Take a path, `LANG=PATH` or data."""
        if isinstance(argument, str | os.PathLike):
            label, path = split_label(os.fspath(argument))
            return cls(label or lang, path)
        if not isinstance(argument, Iterable) or isinstance(argument, bytes):
            raise IsoglossError(f"expected a path or the data itself, not {argument!r:.80}")
        # It may be read twice, as when two models are compared.
        return cls(lang, data=list(argument) if isinstance(argument, Iterator) else argument)

    def __str__(self) -> str:
        return self.path if self.data is None else GIVEN

    def open(self, encoding: str | None) -> Any:
        """Return the file, or else the data."""
        return InputFile(self.path, encoding) if self.data is None else self.data

    def lines(self, encoding: str | None) -> Iterable[Any]:
        """Return the file's lines, or else the data."""
        return self.open(encoding).lines() if self.data is None else self.data

    def is_same(self, other: "Dataset") -> bool:
        if self.data is None and other.data is None:
            return Path(self.path).resolve() == Path(other.path).resolve()
        return self.data is other.data


def list_datasets(space: Space, argument: Any) -> list[Dataset]:
    """Take paths, one set of data, or a mapping from the model's languages to either."""
    if isinstance(argument, Mapping) and argument and argument.keys() <= set(space.languages):
        return [Dataset.parse(part, lang) for lang, part in argument.items()]
    return list(map(Dataset.parse, paths_in(argument) or [argument]))


def named_language(space: Space, dataset: Dataset, lang: str | None) -> str | None:
    """Find the language in a dataset's label, or else in `lang`, or else in its path."""
    found = dataset.lang or lang or _language_in_path(space, dataset.path)
    return found and space[found].lang


def _language_in_path(space: Space, path: str) -> str | None:
    """Find a code as in de_gsd-ud-test.conllu, reviews.de.csv or deu_Latn/books/test.tsv."""
    name = plain_name(path)
    names = [name.name, *name.stem.split(".")[1:], *Path(path).parts[-2:-4:-1]]
    codes = {base_language(lang): lang for lang in space.languages}
    named = (base_language(re.split(r"[-_.]", name)[0]) for name in names)
    return next((codes[code] for code in named if code in codes), None)


def with_language(
    space: Space, dataset: Dataset, lang: str | None = None, role: str = ""
) -> Dataset:
    """Settle a dataset's language, or ask for it by the flag of `role`: `source` or `target`."""
    found, first = named_language(space, dataset, lang), space.languages[0]
    if not found and len(space.languages) > 1:
        example = f"{first}={dataset}" if dataset.data is None else f"{{{first!r}: data}}"
        other_way = f" or with {option('lang', ..., flag_of=role)}" if role else ""
        raise IsoglossError(f"name the language of {dataset}, as in {example}{other_way}")
    return replace(dataset, lang=found or first)


def text_language(space: Space, lang: str | None) -> str:
    """Settle the language of texts that come from no file."""
    if not lang and len(space) > 1:
        raise IsoglossError(
            f"name the texts' language with {option('lang', ...)}; the model has {listed(space)}"
        )
    return space[lang or space.languages[0]].lang


def languages_of(parts: Iterable[Any]) -> str:
    """Join the distinct languages of datasets or treebanks, as in `en,fr`."""
    return ",".join(dict.fromkeys(part.lang for part in parts))
