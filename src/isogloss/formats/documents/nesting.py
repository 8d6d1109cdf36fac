"""Measures how deeply HTML is nested, before a parser spends the square of that on it."""

import re
from collections import Counter, defaultdict

MAX_DEPTH = 1000
"""Chromium flattens what lies deeper than 512."""

_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)"
    rb"|<(?P<slash>/?)(?P<name>[a-z][^\s/<>]*)[^<>]*",
    re.DOTALL | re.IGNORECASE,
)
_VOID = b"area base basefont br col embed frame hr img input link meta param source track wbr"
_END_OPTIONAL = b"a body dd dt form head html li nobr option p rp rt tbody td tfoot th thead tr"
_NEVER_NESTED = frozenset(_VOID.split() + _END_OPTIONAL.split())
# Left open, these are opened again in every later block, but identical ones do not pile up.
_FORMATTING = frozenset(b"b big code em font i s small strike strong tt u".split())


def is_too_deep(page: bytes) -> bool:
    """Whether over MAX_DEPTH elements are open at once. End tags may be left out as HTML allows."""
    stack: list[tuple[bytes, int]] = [(b"", 0)]
    open_count: Counter[bytes] = Counter()
    formatting: defaultdict[bytes, dict[bytes, None]] = defaultdict(dict)
    formatting_depth = 0
    for tag in _TAG.finditer(page):
        if not (name := (tag["name"] or b"").lower()):
            continue
        if name in _FORMATTING:
            formatting_depth -= len(formatting[name])
            if not tag["slash"]:
                formatting[name][tag[0]] = None
            elif formatting[name]:
                formatting[name].popitem()
            formatting_depth += len(formatting[name])
        elif not tag["slash"]:
            stack.append((name, stack[-1][1] + (name not in _NEVER_NESTED)))
            open_count[name] += 1
        elif open_count[name]:
            closed = None
            while closed != name:
                closed, _ = stack.pop()
                open_count[closed] -= 1
        if stack[-1][1] + formatting_depth > MAX_DEPTH:
            return True
    return False
