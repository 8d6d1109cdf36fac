import functools
import hashlib
import unicodedata
from contextlib import suppress
from pathlib import Path

__version__ = "0.1.0"

_SHAPING_TOKENS = ("opencc", "opencc-py", "regex", "rjieba")


@functools.cache
def code_digest() -> str:
    """Tells apart installs whose results may differ, even under one version number."""
    from importlib.metadata import PackageNotFoundError, version

    digest = hashlib.sha256(unicodedata.unidata_version.encode())
    for package in _SHAPING_TOKENS:
        with suppress(PackageNotFoundError):
            digest.update(version(package).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(source.read_text("utf-8").encode())
    return digest.hexdigest()[:16]
