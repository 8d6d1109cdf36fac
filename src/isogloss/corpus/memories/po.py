"""gettext's PO catalogues, which are read whole."""

import gettext
import re
from collections.abc import Iterator

from isogloss.corpus.memories.po_syntax import po_entries
from isogloss.corpus.memories.segments import FUZZY, segment
from isogloss.corpus.memories.variants import Codes, directions
from isogloss.corpus.pairs import Origin, Row, Skipped, swapped
from isogloss.formats.files import InputFile

_ABOUT_THE_TRANSLATORS = {"translator-credits", "translator_credits", "Your names", "Your emails"}
# A header that was never filled in says LANGUAGE, or the like.
_LANGUAGE = re.compile(r"([a-z]{2,3}(?:[-_]\w+)*)(?:\.[\w-]+)?(?:@(\w+))?")
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}


def po_pairs(file: InputFile, langs: tuple[str, str]) -> Iterator[Row]:
    codes: Codes = None, None
    singular, is_reversed = 0, False
    for entry in po_entries(file):
        source, targets = entry.strings["msgid"], entry.translations
        if not source and "msgctxt" not in entry.strings:
            fields = (line.partition(":") for line in targets[0].split("\n"))
            header = {name.strip().lower(): value.strip() for name, _, value in fields}
            codes, singular = (None, _code(header.get("language", ""))), _form_for_one(header)
            is_reversed = directions(file, [codes], langs)[codes]
        elif source not in _ABOUT_THE_TRANSLATORS:
            origin = Origin(str(file), str(entry.line), "fuzzy" * entry.is_fuzzy, codes, entry.line)
            if entry.is_fuzzy:
                yield Skipped(FUZZY, origin)
                continue
            plural = entry.strings.get("msgid_plural", source)
            for form, target in enumerate(targets):
                # A language with one form has it for the plural.
                row = segment(
                    source if form == singular and len(targets) > 1 else plural, target, origin
                )
                yield swapped(row) if is_reversed else row


def _code(language: str) -> str | None:
    found = _LANGUAGE.fullmatch(language)
    return found[1] + _SCRIPTS.get(found[2], "") if found else None


def _form_for_one(header: dict[str, str]) -> int:
    expression = re.search(r"plural\s*=([^;]+)", header.get("plural-forms", ""))
    try:
        return gettext.c2py(expression[1])(1) if expression else 0
    except (ValueError, ArithmeticError):
        return 0
