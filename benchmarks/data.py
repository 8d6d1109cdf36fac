"""Fetches the data sets of `data.toml` that can be fetched, and says how to get the others.

`python -m benchmarks.data [NAME...]` also checks the sets that are there already.
"""

import hashlib
import lzma
import sys
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import product
from pathlib import Path
from urllib.request import urlopen

from benchmarks.harness import DATA

LIST = Path(__file__).with_suffix(".toml")
COMPRESSED_ABOVE = 300_000
"""In bytes."""
TIMEOUT_SECONDS = 60


def checksum(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()


@dataclass(frozen=True)
class DataSet:
    about: str
    source: str
    licence: str
    path: str
    sha256: str
    each: dict[str, list] = field(default_factory=dict)
    url: str = ""
    how: str = ""

    def filled(self, template: str) -> list[str]:
        """Fill a template in with every combination of the values in `each`."""
        choices = (zip(self.each, values, strict=True) for values in product(*self.each.values()))
        return [template.format_map(dict(choice)) for choice in choices]

    def stored(self, folder: Path) -> Iterator[bytes]:
        """Yield each file's content, or raise FileNotFoundError."""
        for name in self.filled(self.path):
            if not (files := sorted(folder.glob(name)) or sorted(folder.glob(f"{name}.xz"))):
                raise FileNotFoundError(name)
            for file in files:
                yield (lzma.decompress if file.suffix == ".xz" else bytes)(file.read_bytes())

    def is_whole(self, folder: Path) -> bool:
        try:
            return checksum(self.stored(folder)) == self.sha256
        except (FileNotFoundError, lzma.LZMAError):
            return False

    def fetch(self, folder: Path) -> None:
        """Download the set. Nothing is written unless all of it is as expected."""
        contents = []
        for url in self.filled(self.url):
            try:
                with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                    contents.append(response.read())
            except (OSError, HTTPException) as error:
                raise ValueError(f"cannot fetch {url}: {error}") from None
        if checksum(contents) != self.sha256:
            raise ValueError(f"the files at {self.source} no longer have the listed checksum")
        for name, content in zip(self.filled(self.path), contents, strict=True):
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            if len(content) > COMPRESSED_ABOVE:
                path.unlink(missing_ok=True)
                path, content = folder / f"{name}.xz", lzma.compress(content, preset=1)
            path.write_bytes(content)


def data_sets(listing: Path = LIST) -> dict[str, DataSet]:
    tables = tomllib.loads(listing.read_text("utf-8"))
    return {name: DataSet(**fields) for name, fields in tables.items()}


def licences(*names: str) -> dict[str, str]:
    return {name: data_sets()[name].licence for name in names}


def provide(sets: dict[str, DataSet], folder: Path) -> bool:
    """Fetch or describe the missing sets, and tell whether every download succeeded."""
    failures = 0
    for name, data in sets.items():
        if data.is_whole(folder):
            print(f"{name}: there already")
        elif data.url:
            try:
                data.fetch(folder)
                print(f"{name}: fetched. Its licence: {data.licence}")
            except ValueError as error:
                print(f"{name}: FAILED, {error}")
                failures += 1
        else:
            files = ", ".join(data.filled(data.path))
            text = f"{data.about} Source: {data.source}. Licence: {data.licence}. {data.how}"
            text += f" Files: {files}"
            print(f"{name}: missing or different, and cannot be fetched")
            print(textwrap.indent(textwrap.fill(text, 96, break_on_hyphens=False), "    "))
    return not failures


def main(*names: str) -> None:
    sets = data_sets()
    if unknown := set(names) - sets.keys():
        sys.exit(f"unknown data set {unknown.pop()!r}; choose from {', '.join(sets)}")
    print(f"The data goes into {DATA}")
    if not provide({name: sets[name] for name in names or sets}, DATA):
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
