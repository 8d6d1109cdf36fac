"""MediaWiki's `-{…}-` spans, which give Chinese text a wording for each script or region."""

import re

_PREFERRED = ("zh-hans", "zh-cn", "zh-sg", "zh-my")
_SILENT_FLAGS = frozenset("HTDN-")
_MAX_NESTING = 10

# The innermost spans. A hyphen before a template opens none.
_SPAN = re.compile(r"-\{(?!\{)((?:[^-}]++|-(?!\{)|\}(?!-))*)\}-")
_CODE = r"(?:zh|[a-z]{2,3}-[a-z]{2,4})"
_FLAGS = re.compile(r"([A-Za-z;\s-]*+)\|")
# A semicolon ends a rule only where another follows; elsewhere it belongs to the text.
_RULE = re.compile(rf"(?:^|;)(?:[^;=]*+=>)?\s*+({_CODE})\s*+:")


def resolve_variants(text: str) -> str:
    """Replace each span with what a reader of simplified script sees."""
    for _ in range(_MAX_NESTING):
        text, count = _SPAN.subn(_choose_variant, text)
        if not count:
            break
    return text


def _choose_variant(span: re.Match[str]) -> str:
    content, flags = span[1], set()
    if flagged := _FLAGS.match(content):
        flags = {flag.strip() for flag in flagged[1].split(";")}
        content = content[flagged.end() :]
    if flags & _SILENT_FLAGS:
        return ""
    before, *rules = _RULE.split(content)
    if before or not rules or "R" in flags:
        return content
    wordings = dict(zip(rules[::2], rules[1::2], strict=True))
    wording = next((wordings[code] for code in _PREFERRED if code in wordings), rules[1])
    return wording.strip().removesuffix(";")
