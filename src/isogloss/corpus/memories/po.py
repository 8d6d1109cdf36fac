"""gettext's PO catalogues, which are read whole."""

import re
from collections.abc import Iterator

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.memories.cleaning import FUZZY, message_pair
from isogloss.corpus.memories.direction import is_reversed
from isogloss.corpus.pairs import Row, swapped
from isogloss.text.files import InputFile

# Babel refuses a whole catalogue for an oddly written date, and nothing here needs these.
_UNUSED = re.compile(r'\s*"(POT?-\w+-Date|Content-Type):.*\\n"\s*$|#[.:|~ ]', re.I)
_ABOUT_THE_TRANSLATORS = {"translator-credits", "translator_credits", "Your names", "Your emails"}


def po_pairs(file: InputFile, langs: tuple[str, str]) -> Iterator[Row]:
    catalog = _catalog(file)
    language = (catalog.locale_identifier or "").partition("@")[0]
    # A header that was never filled in says LANGUAGE, or the like.
    is_code = re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", language)
    backwards = is_reversed(file, None, language if is_code else None, langs)
    for message in catalog:
        if message.id and message.id not in _ABOUT_THE_TRANSLATORS:
            yield from map(swapped, _pairs(message)) if backwards else _pairs(message)


def _needed_lines(file: InputFile) -> Iterator[str]:
    for number, line in enumerate(file.lines(), 1):
        # Babel would cut off such a line's last character, and go on.
        if line.lstrip().startswith(("msg", '"')) and not line.rstrip().endswith('"'):
            raise line_error(file, number, "a string lacks its closing quote")
        yield "" if _UNUSED.match(line) else line


def _catalog(file: InputFile) -> Catalog:
    try:
        return read_po(_needed_lines(file), abort_invalid=True)
    except PoFileError as error:
        raise line_error(
            file, error.lineno + 1, f"not a line of a PO file: {error.line!r:.60}"
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise IsoglossError(f"{file} is not a valid PO file: {error}") from None


def _pairs(message: Message) -> list[Row]:
    if message.fuzzy:
        return [FUZZY]
    sources, targets = (
        [own] if isinstance(own, str) else list(own) for own in (message.id, message.string or "")
    )
    # A language with one form has it for the plural.
    if len(targets) == 1:
        sources = sources[-1:]
    return [message_pair(sources[min(n, len(sources) - 1)], text) for n, text in enumerate(targets)]
