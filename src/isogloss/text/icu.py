"""ICU's messages, which choose among wordings: `{n, plural, one {book} other {books}}`."""

import re

import regex

from isogloss.text.offsets import Edit, Span, edited, replaced

SELECTOR = re.compile(
    r"\{\s*+(?P<name>[\w.]+)\s*+,\s*+(?P<kind>plural|select|selectordinal|choice)\s*+,"
)
"""The opening of a choice among wordings."""
_BRACE = re.compile(r"'[{}]'|[{}]")
# In {0,choice,0#no files|1#one file|1<some files}, the words are what is left.
_CHOICE = re.compile(r"\{\s*+\w+\s*+,\s*+choice\s*+,")
_LIMIT = re.compile(r"(?:\{\s*+\w+\s*+,\s*+choice\s*+,|\|)\s*+-?[\d.∞]+\s*+[#<≤]")
_STEM = regex.compile(r"(?r)[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{M}]{0,60}+\Z")


def without_selectors(text: str) -> str:
    """Give every wording, one after the other."""
    if _CHOICE.search(text):
        text = replaced(_LIMIT, " ", text)
    return edited(text, _syntax_edits(text))


def syntax_spans(text: str) -> list[Span]:
    """Find what stands around and between the wordings of each selector."""
    limits = [limit.span() for limit in _LIMIT.finditer(text)] if _CHOICE.search(text) else []
    return limits + [(start, end) for start, end, _ in _syntax_edits(text)]


def _syntax_edits(text: str) -> list[Edit]:
    """List the edits that remove selectors. A stem before `{…{}…{s}}` is given to each ending."""
    if not SELECTOR.search(text):
        return []
    edits: list[Edit] = []
    # For each open brace: the stem if it opens a selector, or else None.
    stems: list[str | None] = []
    syntax_from, is_first = 0, False
    for brace in _BRACE.finditer(text):
        in_selector = bool(stems) and stems[-1] is not None
        if brace[0] == "{" and in_selector:
            edits.append((syntax_from, brace.end(), "" if is_first else f" {stems[-1]}"))
            stems.append(None)
        elif brace[0] == "{":
            opening = SELECTOR.match(text, brace.start())
            is_first = opening is not None and opening["kind"] != "choice"
            stem = _STEM.search(text, max(brace.start() - 60, 0), brace.start())
            stems.append((stem[0] if stem else "") if is_first else None)
            syntax_from = brace.start() if is_first else syntax_from
        elif brace[0] == "}" and stems:
            stems.pop()
            if in_selector:
                edits.append((syntax_from, brace.end(), ""))
            elif stems and stems[-1] is not None:
                syntax_from, is_first = brace.start(), False
    return edits
