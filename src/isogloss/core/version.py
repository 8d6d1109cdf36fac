"""The release's number, and a digest of all that decides its results."""

import functools
import hashlib
import unicodedata
from contextlib import suppress
from pathlib import Path

__version__ = "0.1.0"

# Another release of one of these may split or fold words differently.
_TOKENISER_PACKAGES = ("opencc", "opencc-py", "regex", "rjieba")
_DIGESTED_ENDINGS = (".py", ".json", ".safetensors", ".tsv")


@functools.cache
def code_digest() -> str:
    """Tell apart installs whose results may differ, even under one version number."""
    from importlib.metadata import PackageNotFoundError, version

    digest = hashlib.sha256(unicodedata.unidata_version.encode())
    for package in _TOKENISER_PACKAGES:
        with suppress(PackageNotFoundError):
            digest.update(version(package).encode())
    digest.update(_digest_files(Path(__file__).parents[1]))
    return digest.hexdigest()[:16]


def _digest_files(package: Path) -> bytes:
    """Digest the source and the data files, such as fitted weights."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*"), key=Path.as_posix):
        if path.suffix in _DIGESTED_ENDINGS:
            # A clone on Windows may have other line ends.
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()
