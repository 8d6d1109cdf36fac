"""Amounts of memory and disk, as users write them."""

import re

from isogloss.core.errors import IsoglossError

_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?)b?)?\s*", re.IGNORECASE)
_UNITS = "kmgt"


def parse_size(text: str, name: str) -> int:
    """Return the bytes of a size such as `500M`. A number alone counts gigabytes."""
    if not (match := _SIZE.fullmatch(text)):
        raise IsoglossError(f"{name} must be a size such as 4G or 500M, not {text!r}")
    number, unit, binary = match.groups()
    power = _UNITS.index((unit or "g").lower()) + 1
    return int(float(number) * (1024 if binary else 1000) ** power)


def shown_size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"
