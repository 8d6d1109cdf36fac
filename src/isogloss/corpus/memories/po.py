"""gettext's PO catalogues, which are read whole."""

import gettext
import re
from collections.abc import Iterator
from contextlib import suppress

from isogloss.corpus.memories.po_syntax import po_entries
from isogloss.corpus.memories.segments import segment
from isogloss.corpus.memories.variants import Codes, directions
from isogloss.corpus.pairs import Origin, Row, swapped
from isogloss.formats.files import InputFile

_ABOUT_THE_TRANSLATORS = {"translator-credits", "translator_credits", "Your names", "Your emails"}
# A header that was never filled in says LANGUAGE, or the like.
_LANGUAGE = re.compile(r"([a-z]{2,3}(?:[-_]\w+)*)(?:\.[\w-]+)?(?:@(\w+))?")
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}
# msgfmt lets a form omit its number unless it serves this many of those up to 1,000.
_OFTEN = 5


def po_pairs(file: InputFile, langs: tuple[str, str], for_review: bool) -> Iterator[Row]:
    codes: Codes = None, None
    forms, is_reversed = _plural_forms({}), False
    for entry in po_entries(file):
        source, targets = entry.strings["msgid"], entry.translations
        if not source and "msgctxt" not in entry.strings:
            fields = (line.partition(":") for line in targets[0].split("\n"))
            header = {name.strip().lower(): value.strip() for name, _, value in fields}
            codes, forms = (None, _code(header.get("language", ""))), _plural_forms(header)
            is_reversed = directions(file, [codes], langs)[codes]
        elif source not in _ABOUT_THE_TRANSLATORS:
            is_fuzzy = "fuzzy" in entry.flags
            state = "fuzzy" if is_fuzzy else ""
            origin = Origin(str(file), str(entry.line), state, codes, entry.line, flags=entry.flags)
            plural = entry.strings.get("msgid_plural")
            for form, target in enumerate(targets):
                key = f"{entry.strings.get('msgctxt', '')}\x04{source}\x04{form}"
                text, origin = source, origin._replace(key=key)
                if plural is not None:
                    # A language with one form has it for the plural.
                    is_singular = form == forms[1] and len(targets) > 1
                    text, other = (source, plural) if is_singular else (plural, source)
                    origin = origin._replace(
                        plural_form=form,
                        is_for_one_number=forms.count(form) < _OFTEN,
                        other_source=other,
                    )
                row = segment(text, target, origin, is_confirmed=not is_fuzzy)
                yield swapped(row) if is_reversed else row


def _code(language: str) -> str | None:
    found = _LANGUAGE.fullmatch(language)
    return found[1] + _SCRIPTS.get(found[2], "") if found else None


def _plural_forms(header: dict[str, str]) -> list[int]:
    """Return the form that each number up to 1,000 takes."""
    expression = re.search(r"plural\s*=([^;]+)", header.get("plural-forms", ""))
    with suppress(ValueError, ArithmeticError):
        if expression:
            return list(map(gettext.c2py(expression[1]), range(1001)))
    return [int(number != 1) for number in range(1001)]
