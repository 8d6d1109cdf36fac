"""Moved to `isogloss.formats.glossary_entries`."""

from isogloss.formats.glossary_entries import (
    ADMITTED,
    DEPRECATED,
    PREFERRED,
    REJECTED,
    RIVAL,
    GlossaryEntry,
    Term,
)
from isogloss.formats.glossary_entries import squeezed as keyword

__all__ = [
    "ADMITTED",
    "DEPRECATED",
    "PREFERRED",
    "REJECTED",
    "RIVAL",
    "GlossaryEntry",
    "Term",
    "keyword",
]
