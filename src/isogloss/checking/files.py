"""Writing the kept and the rejected units in the format that they came in."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.arrays import Bools, Ints
from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import option
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.sources import format_of
from isogloss.corpus.subsets import copy_side, copy_units
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.output import Output, checked_format, ending_of
from isogloss.formats.paths import paths_in, split_label
from isogloss.formats.workbooks import TABLES, Sheet, write_table
from isogloss.store.atomic import writable_file
from isogloss.text.offsets import as_given


def readable_twice(corpus: Any, folder: Path) -> Any:
    """With a copy in the place of each pipe."""

    def stored(number: int, argument: str) -> str:
        label, path = split_label(argument)
        if Path(path).is_dir() or (file := InputFile(path)).size is not None:
            return argument
        copy = folder / str(number) / ("standard input" if path == "-" else plain_name(path))
        with file.binary() as stream, os_errors("write", copy):
            copy.parent.mkdir()
            with copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
        return f"{label}=" * bool(label) + str(copy)

    paths = paths_in(corpus)
    return [stored(*own) for own in enumerate(paths)] if paths else corpus


class Sorter:
    """It refuses outputs that cannot be written before any long work."""

    def __init__(
        self,
        sources: Sequence[ParallelSource],
        kept: Output | None,
        rejected: Output | None,
        scores: Output | None,
    ) -> None:
        self._files, self._langs = sources[0].files, sources[0].langs
        self._outputs = {is_kept: own for is_kept, own in ((True, kept), (False, rejected)) if own}
        if self._outputs and len(sources) > 1:
            raise IsoglossError(
                f"clean writes one corpus at a time; for several, use {option('scores')}"
            )
        paths = [own for output in self._outputs.values() for own in self._paths(output)]
        paths += [scores] if isinstance(scores, str | os.PathLike) else []
        if len(set(map(writable_file, paths))) < len(paths):
            raise IsoglossError("the kept and the rejected pairs need a file each")

    def _is_table(self, output: Output) -> bool:
        """Two files, or pairs from Python, have no one format to keep."""
        is_open = not isinstance(output, str | os.PathLike)
        return not self._files or (
            len(self._files) == 2 and (is_open or ending_of(output) in TABLES)
        )

    def _paths(self, output: Output) -> list[Any]:
        is_path = isinstance(output, str | os.PathLike)
        if self._is_table(output):
            checked_format(output, TABLES)
        elif len(self._files) == 2:
            return [f"{output}.{lang}" for lang in self._langs]
        else:
            (file,) = self._files
            wanted, given = format_of(f".{ending_of(output)}"), format_of(file.ending)
            if (is_path and wanted != given) or (not is_path and file.ending == ".xlsx"):
                name = output if is_path else "to standard output"
                raise IsoglossError(
                    f"cannot write {name}: clean keeps the format of {file}, so name a file "
                    f"that ends with {file.ending or '.tsv'}"
                )
        return [output] * is_path

    def write(
        self,
        units: Ints,
        are_kept: Bools,
        headers: Collection[int],
        sides: Callable[[int], tuple[str, str]],
        reasons: Callable[[int], Sequence[str]] = lambda row: (),
    ) -> None:
        """The first two have an element for each row. The rows `headers` go into both files."""
        rejected, in_both = set(units[~are_kept].tolist()), {int(units[row]) for row in headers}
        for is_kept, output in self._outputs.items():

            def wanted(unit: int, is_kept: bool = is_kept) -> bool:
                return unit in in_both or (unit not in rejected) == is_kept

            if self._is_table(output):
                pairs = (sides(row) for row in np.flatnonzero(are_kept == is_kept).tolist())
                rows = [list(map(as_given, own)) for own in pairs]
                write_table(
                    Sheet(self._langs, rows), "Pairs", self._langs, output, has_header=False
                )
            elif len(self._files) == 2:
                for file, path in zip(self._files, self._paths(output), strict=True):
                    copy_side(file, self._files[0], wanted, path, has_strays=not is_kept)
            else:
                copy_units(self._files[0], wanted, output, self._langs)
