"""The formats of translation memories, and which of a memory's languages are meant."""

import importlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import Protocol, cast

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed, option
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output
from isogloss.formats.units import Codes, Losses, Unit
from isogloss.text.languages import UNNAMED, normal_code, serving_codes

CATALOGUES = ".po", ".mo"
MEMORY_FORMATS = {
    ".tmx": "tmx",
    **dict.fromkeys(CATALOGUES, "po"),
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), "xliff"),
}
"""The module of this package for each ending."""

Wanted = Callable[[int], bool]
"""Tells by a unit's number whether to copy it."""
Notes = Callable[[int], str]
"""Gives by a unit's number the note to add to it, or an empty string."""


class MemoryFormat(Protocol):
    """What each of those modules offers."""

    def read_units(self, file: InputFile, langs: tuple[str, str], losses: Losses) -> Iterator[Unit]:
        """Yield every segment, and count in `losses` what a Unit has no place for."""

    def write_units(
        self, units: Sequence[Unit], langs: tuple[str, str], output: Output, losses: Losses
    ) -> None:
        """Write a new file, and count in `losses` what the format has no place for."""

    def copy_units(
        self, file: InputFile, wanted: Wanted, output: Output, notes: Notes | None = None
    ) -> None:
        """Copy a file with only the wanted units, and otherwise byte for byte."""


def memory_format(ending: str) -> MemoryFormat:
    # Imported on first use, so that a query loads no XML library.
    return cast(MemoryFormat, importlib.import_module(f"{__package__}.{MEMORY_FORMATS[ending]}"))


def encoding_error(
    file: InputFile, encoding: str, error: Exception, line: int = 1
) -> IsoglossError:
    """Describe a failure to decode some bytes, which began on `line`."""
    if isinstance(error, UnicodeDecodeError):
        line += error.object.count(b"\n", 0, error.start)
    advice = f"name the file's encoding with {option('encoding', ...)}"
    return line_error(file, line, f"not valid {encoding}; {advice}")


def choose_code(file: InputFile, codes: Iterable[str], lang: str) -> str | None:
    """Return the normal form of the one code that stands for `lang`, if there is any."""
    serving = serving_codes(codes, lang)
    if len(serving) > 1:
        raise IsoglossError(
            f"{file} has {listed(serving)}; name one of them with {option('langs', ...)}, "
            f"not {lang}"
        )
    return normal_code(serving[0]) if serving else None


def choose_directions(
    file: InputFile, stated: Collection[Codes], langs: tuple[str, str]
) -> dict[Codes, bool]:
    """Pick the `stated` directions that serve, and tell whether each is `langs` reversed."""
    if langs == UNNAMED:
        if len({tuple(normal_code(code or "") for code in codes) for codes in stated}) > 1:
            raise IsoglossError(
                f"{file} has {_describe(stated)}; name two with {option('langs', ...)}"
            )
        return dict.fromkeys(stated, False)
    named = [code for codes in stated for code in codes if code]
    chosen = [choose_code(file, named, lang) for lang in langs]
    directions = {}
    for codes, is_reversed in product(stated, (True, False)):
        sides = zip(codes, chosen[::-1] if is_reversed else chosen, strict=True)
        if all(not code or normal_code(code) == wanted for code, wanted in sides):
            directions[codes] = is_reversed
    if stated and not directions:
        raise IsoglossError(
            f"{file} translates {_describe(stated)}, but the languages are {','.join(langs)}"
        )
    return directions


def _describe(directions: Iterable[Codes]) -> str:
    return listed(
        " ".join(f"{word} {code}" for word, code in (("from", source), ("into", target)) if code)
        for source, target in directions
    )
