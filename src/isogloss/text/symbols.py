"""What the tokens of a text leave out: the symbols of a term such as `C++`, and addresses."""

import functools
import unicodedata
from typing import NamedTuple

import regex

from isogloss.text.offsets import Span

_SYMBOL = r"[\p{S}#%&@*/\\§]"
_WORD = regex.compile(r"\w+")
_JOINING = regex.compile(r"\s+|['’‐‑-]")
_ANY_SYMBOL = regex.compile(_SYMBOL)
_LEADING = regex.compile(rf"(?:{_SYMBOL}\s?)+|\.(?=\w)")
_TRAILING = regex.compile(rf"(?:\s?{_SYMBOL})+$")
# `C++`, `C#` and `.NET` are other names than `C` and `net`.
_NAME_ENDING = regex.compile(r"\+\+|[#♯]")
_NAME_START = regex.compile(r"(?<![^\s(\"“„«»])\.")

# Text without spaces goes on directly after an address, and so does a Korean particle.
_IN_ADDRESS = r"[^\s<>\"“”«»\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}、。，（）]"
_ADDRESS = regex.compile(
    rf"""(?<![A-Za-z0-9_./\\+-])(?:
        (?:[A-Za-z][A-Za-z0-9+.-]{{1,20}}://|www\.|mailto:){_IN_ADDRESS}++
        | [A-Za-z0-9_.+-]++@[A-Za-z0-9-]++\.[A-Za-z0-9.-]++        # mail
        | (?:[a-z0-9-]++\.)++[a-z]{{2,}}+/{_IN_ADDRESS}*+           # a host and a path
        | (?:[a-z0-9-]++\.)+(?:com|org|net|edu|gov|info|io)\b
        | (?<!\w)(?:[A-Za-z]:\\|\\\\|~/|\.\.?/|/[\w.-]++/){_IN_ADDRESS}*+  # a path
        | --[a-z][a-z0-9-]++                                        # a command's option
    )""",
    regex.VERBOSE,
)


class Symbols(NamedTuple):
    """A term's symbols, without spaces. Punctuation, such as the dots of `Save as…`, is none."""

    leading: str
    inner: str
    trailing: str

    @classmethod
    def of(cls, term: str) -> "Symbols":
        term = unicodedata.normalize("NFKC", term).strip()
        leading = match[0] if (match := _LEADING.match(term)) else ""
        term = term.removeprefix(leading)
        trailing = match[0] if (match := _TRAILING.search(term)) else ""
        inner = _ANY_SYMBOL.findall(term.removesuffix(trailing))
        return cls(_compact(leading), "".join(inner), _compact(trailing))

    def stand_at(self, text: str, span: Span) -> bool:
        """Tell whether the words at `span` have these symbols, and none that make another name."""
        start, stop = span
        if self.inner and Symbols.of(text[start:stop]).inner != self.inner:
            return False
        if self.leading:
            fits_before = _compact(text[:start]).endswith(self.leading)
        else:
            fits_before = name_span(text, span)[0] == start
        if self.trailing:
            return fits_before and _compact(text[stop:]).startswith(self.trailing)
        return fits_before and name_span(text, span)[1] == stop


@functools.lru_cache(64)
def symbol_forms(symbol: str) -> set[bytes]:
    """Spell a symbol in UTF-8, and its compatibility forms such as the full-width one."""
    forms = (form for form in map(chr, range(0x10000)) if symbol in _compact(form))
    return {form.encode() for form in (symbol, *forms)}


def has_inner_punctuation(term: str) -> bool:
    """Tell whether more than a space or a hyphen parts two words of a term, as in `TCP/IP`."""
    return not all(map(_JOINING.fullmatch, _WORD.split(term)[1:-1]))


def _compact(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace(" ", "")


def name_span(text: str, span: Span) -> Span:
    """Extend a span of words by the symbols that make a name such as `C++` or `.NET` of them."""
    start, stop = span
    if start and _NAME_START.match(text, start - 1):
        start -= 1
    if ending := _NAME_ENDING.match(text, stop):
        stop = ending.end()
    return start, stop


def address_spans(text: str) -> list[Span]:
    """Locate a text's web addresses, mail addresses, file paths and long options."""
    return [match.span() for match in _ADDRESS.finditer(text)]


def splits_currency(text: str, place: int) -> bool:
    """Tell whether a place is between the letters and the symbol of a sign such as `HK$`."""
    return text.startswith("$", place) and text[place - 1 : place].isupper()
