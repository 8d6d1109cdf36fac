"""Text that was once decoded wrongly, as in `cafÃ©`."""

import re

from ftfy import fix_encoding
from ftfy.badness import is_bad

from isogloss.checking.rules import Fault, TextPair

CHANCE = 0.6
# Each character that is decoded wrongly becomes several. ftfy's own test is slow.
_MAY_BE_GARBLED = re.compile("[\x80-\u2fff](?:[\x80-\u2fff]|(?<=[ÂÃ\x80-\x9f]))")
_PLAINLY_GARBLED = re.compile("[a-z]Ã[¡-¿]")
"""The commonest case: an accented letter of UTF-8 that was read as Latin-1."""


def find(pair: TextPair) -> Fault | None:
    first, second = ([(0, len(text))] if _is_garbled(text) else [] for text in pair[:2])
    return Fault(CHANCE, first, second) if first or second else None


def _is_garbled(text: str) -> bool:
    if text.isascii():
        return False
    if "\ufffd" in text:
        return True
    if not _MAY_BE_GARBLED.search(text):
        return False
    return bool(_PLAINLY_GARBLED.search(text)) or (is_bad(text) and fix_encoding(text) != text)
