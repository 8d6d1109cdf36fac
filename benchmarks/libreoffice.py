"""LibreOffice's help and interface in a language, from Debian's packages (MPL-2.0)."""

import gettext
import html
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.debian import unpack

TAG = re.compile(r"<[^>]*>")
_SHORTCUT = re.compile(r" ?\([_~]\w\)|[_~\u200b]")
_PARAGRAPH = re.compile(r'<(?P<tag>p|h\d) id="(\w+_id\w+)"[^>]*>(.*?)</(?P=tag)>', re.S)


def _paragraphs(locale: str) -> dict[tuple[Path, str], str]:
    root = unpack(f"libreoffice-help-{locale.lower()}") / "usr/share/libreoffice/help" / locale
    wordings = defaultdict(set)
    for page in sorted(root.rglob("*.html")):
        for _, name, markup in _PARAGRAPH.findall(page.read_text("utf-8")):
            # A link names its language, and a hidden span is another system's wording.
            if "hidden=" not in markup:
                text = " ".join(markup.replace(f'"{locale}/', '"').split())
                wordings[page.relative_to(root), name].add(text)
    return {place: texts.pop() for place, texts in wordings.items() if len(texts) == 1}


def help_pairs(locale: str) -> list[tuple[str, str]]:
    """List the distinct paragraphs that are translated, as HTML."""
    english, other = _paragraphs("en-US"), _paragraphs(locale)
    pairs = ((text, other[place]) for place, text in english.items() if place in other)
    return [pair for pair in dict.fromkeys(pairs) if all(pair) and pair[0] != pair[1]]


def plain(markup: str) -> str:
    return " ".join(html.unescape(TAG.sub("", markup.replace("<br>", " "))).split())


def interface_pairs(locale: str) -> list[tuple[str, str]]:
    """List the translated messages that have no placeholders, without their shortcut marks."""
    pairs = []
    for path in sorted(unpack(f"libreoffice-l10n-{locale.lower()}").rglob("*.mo")):
        with path.open("rb") as file:
            messages = gettext.GNUTranslations(file)._catalog
        for name, translation in messages.items():
            if name and isinstance(name, str):
                sides = name.rpartition("\x04")[2], translation
                pairs.append(tuple(" ".join(_SHORTCUT.sub("", side).split()) for side in sides))
    return [
        pair for pair in pairs if pair[0] != pair[1] and not re.search("[%$<{#]", "".join(pair))
    ]
