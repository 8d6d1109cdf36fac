"""Which elements of a web page a reader does not see as its text, and how the others are set."""

import re
from collections import defaultdict
from itertools import product

import regex
from selectolax.lexbor import LexborNode

from isogloss.formats.documents.blocks import (
    BOLD,
    CODE,
    IMAGE,
    ITALIC,
    LINK,
    LOWERED,
    NOTE,
    RAISED,
    SPAN,
    UNDERLINED,
)

_MARKS = {
    **dict.fromkeys(["b", "strong"], BOLD),
    **dict.fromkeys(["i", "em", "cite", "dfn", "var"], ITALIC),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], CODE),
    **{"u": UNDERLINED, "sup": RAISED, "sub": LOWERED, "img": IMAGE, "svg": IMAGE},
}
_UNSEEN = ", ".join(
    [
        "script:not([type^='math/']), style, template, noscript, iframe, textarea, rt, rp, nav",
        "[hidden]:not([hidden=until-found]), .headerlink, .skip-link, .navheader, .navfooter",
        # KaTeX and MathJax draw an equation, and give it again as MathML or TeX.
        ".katex-html, .MathJax_Preview, mjx-math",
        *(f"[role={role}]" for role in ("navigation", "banner", "contentinfo", "search")),
        r"[role=doc-pagebreak], [role=doc-backlink], [epub\:type~=pagebreak]",
    ]
)
_SITE_MARGINS = ":is(header, footer):not(:is(main, article, section, blockquote, figure) *)"
_NAMED_NAVIGATION = ":is(div, ul, ol, table, aside):is({}):not(.section)".format(
    ", ".join(
        f".{name}, #{name}"
        for name in ("nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "pagination")
    )
)
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_SENTENCE_END = regex.compile(
    r"\p{L}(?:[.!?](?:\s|$)|[\p{Sentence_Terminal}--\p{ASCII}])", regex.V1
)
_NOTE_NUMBER = r"(?:\w{1,4} )?\d{1,4}[a-z]?|[a-z]|[ivxl]{1,5}|[*∗†‡§¶]{1,3}"
_NOTE_LABEL = re.compile(rf"(?:[\[(]?(?:{_NOTE_NUMBER})[\])]?[,–\s]*+){{1,9}}+")
_NOTE_NAME = re.compile(r"noteref|footnote|endnote|fnanchor")

_COMMENT_OR_AT_RULE = re.compile(
    r"/\*.*?(?:\*/|\Z)|@media[^{@]*\{(?:[^{}]*+\{[^{}]*+\})*+\s*\}|@(?:import|charset|namespace)[^;@]*;",
    re.DOTALL,
)
_CLASS_SELECTOR = re.compile(r"\w*\.[\w-]+")
_CLASS = re.compile(r"\.([\w-]+)")
_SHOWN = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SHIFTED = re.compile(r"vertical-align\s*:\s*(?:(super)|sub)", re.IGNORECASE)


class Styles:
    """The rules of style sheets that select by one class, as word processors export them."""

    def __init__(self, sheets: str) -> None:
        self._rules: defaultdict[str, dict[re.Pattern[str], str]] = defaultdict(dict)
        for selectors, declarations in _rules(_COMMENT_OR_AT_RULE.sub("", sheets)):
            found = filter(None, (kind.search(declarations) for kind in (_HIDDEN, _SHIFTED)))
            for declaration, selector in product(found, map(str.strip, selectors.split(","))):
                if _CLASS_SELECTOR.fullmatch(selector):
                    self._rules[selector][declaration.re] = declaration[0]
        # Such as tabs, which a script or another size of screen shows.
        self._sometimes_shown = {
            name
            for selectors, declarations in _rules(sheets)
            if _SHOWN.search(declarations)
            for name in _CLASS.findall(selectors)
        }

    def _declarations(self, tag: str, classes: list[str]) -> str:
        selectors = (f"{prefix}.{name}" for name in classes for prefix in ("", tag))
        return "".join(
            f";{text}" for key in selectors for text in self._rules.get(key, {}).values()
        )

    def is_hidden(self, tag: str, attributes: dict[str, str]) -> bool:
        classes, style = attributes.get("class", "").split(), attributes.get("style", "")
        if self._sometimes_shown.isdisjoint(classes) and not _SHOWN.search(style):
            style += self._declarations(tag, classes)
        return bool(_HIDDEN.search(style))

    def mark_kind(self, node: LexborNode, tag: str, attributes: dict[str, str]) -> str:
        kind = LINK if tag == "a" and "href" in attributes else _MARKS.get(tag, SPAN)
        rules = self._declarations(tag, attributes.get("class", "").split())
        if kind != IMAGE and (shift := _SHIFTED.search(attributes.get("style", "") + rules)):
            kind = RAISED if shift[1] else LOWERED
        return NOTE if kind in (LINK, RAISED) and _is_note(node, kind, attributes) else kind


def _rules(sheets: str) -> list[tuple[str, str]]:
    """List each rule's selectors and declarations."""
    return [(parts[-2], parts[-1]) for rule in sheets.split("}") if (parts := rule.split("{"))[1:]]


def _is_note(node: LexborNode, kind: str, attributes: dict[str, str]) -> bool:
    """Whether a link or raised text is a note's number, and leads to the note."""
    names = " ".join(attributes.get(name, "") for name in ("role", "epub:type", "class"))
    if _NOTE_NAME.search(names):
        is_reference = True
    elif "#" in attributes.get("href", ""):
        is_reference = kind == RAISED or bool(node.first_child and node.first_child.tag == "sup")
    else:
        is_reference = kind == RAISED and node.css_first("a[href*='#']") is not None
    return is_reference and bool(_NOTE_LABEL.fullmatch(node.text().strip()))


def left_out(root: LexborNode, *, is_site: bool) -> set[int]:
    """Find the ids of the elements that are not shown, or are a site's navigation."""
    nodes = root.css(_UNSEEN)
    if is_site:
        nodes += (node for node in root.css(_NAMED_NAVIGATION) if not _is_content(node))
        nodes += (
            node
            for node in root.css(_SITE_MARGINS)
            if not (node.tag == "header" and node.css_first(_HEADINGS))
        )
    return {node.mem_id for node in nodes} - {root.mem_id}


def _is_content(node: LexborNode) -> bool:
    """Whether an element that is named like navigation has a sentence, or is a titled section."""
    text = node.text()
    if _SENTENCE_END.search(text):
        return True
    linked = sum(len(link.text(strip=True)) for link in node.css("a[href]:not(.headerlink)"))
    return bool(node.css_first(_HEADINGS)) and 2 * linked < len(node.text(strip=True))
