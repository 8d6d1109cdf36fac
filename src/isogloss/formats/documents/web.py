"""HTML and Markdown, without what a browser would not show and without a site's navigation."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from isogloss.formats.documents.blocks import CELL, HEADING, ITEM, LINE, PARAGRAPH, Block
from isogloss.formats.documents.plain import text_blocks
from isogloss.formats.documents.whole_files import MAX_MARKUP_BYTES, content_of
from isogloss.formats.documents.wrapping import unbroken
from isogloss.formats.files import InputFile
from isogloss.text.word_sets import word_set

_KINDS = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6", "caption", "title"], HEADING),
    **dict.fromkeys(["li", "dt", "dd", "option"], ITEM),
    **dict.fromkeys(["td", "th"], CELL),
}
_BREAKS = word_set(
    "address article aside blockquote button center details div fieldset figcaption figure "
    "footer header hr legend main p pre section summary table tr"
)
_NAVIGATION = "nav navbar navigation navheader navfooter breadcrumb breadcrumbs pagination"
_NOT_CONTENT = ", ".join(
    [
        "script, style, template, noscript, svg, iframe, textarea, rt, rp, nav, [hidden]",
        "[style*='display:none'], [style*='display: none'], .headerlink, .skip-link",
        ":is(header, footer):not(:is(main, article, section, blockquote) *)",
        *(f"[role={own}]" for own in ("navigation", "banner", "contentinfo", "search")),
        *(f"[role={own}]" for own in ("doc-pagebreak", "doc-noteref", "doc-backlink")),
        *(rf"[epub\:type~={own}]" for own in ("pagebreak", "noteref")),
        *(f".{own}, #{own}" for own in _NAVIGATION.split()),
    ]
)
# In XHTML any element may close itself, but an HTML parser would take `<title/>` to be open.
_CLOSES_ITSELF = re.compile(rb"<(?!br\b)([a-z][\w:]*)(\s[^<>]*)?(?<![^\s\"'a-z])/>")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=\w+ ?[:=]).*?\n\1\n", re.DOTALL)
_DECLARES_ENCODING = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?(?!utf-?8)\w", re.IGNORECASE)


def html_blocks(file: InputFile) -> Iterator[Block]:
    if not file.named_encoding and _DECLARES_ENCODING.search(
        content := content_of(file, MAX_MARKUP_BYTES), endpos=1024
    ):
        return page_blocks(content, is_declared=True)
    return page_blocks("\n".join(file.lines()).encode())


def markdown_blocks(file: InputFile) -> Iterator[Block]:
    text = _FRONT_MATTER.sub("", "\n".join(file.lines()) + "\n")
    return page_blocks(MarkdownIt().enable(["table", "strikethrough"]).render(text).encode())


def page_blocks(
    page: bytes, *, is_declared: bool = False, has_own_title: bool = True
) -> Iterator[Block]:
    """In UTF-8, unless the page declares its encoding."""
    tree = LexborHTMLParser(_CLOSES_ITSELF.sub(rb"<\1\2></\1>", page), encoding=is_declared)
    root = tree.css_first("main:not([hidden]), [role=main]") or tree.body
    if root is None:
        return
    # A page's title may well be in its header.
    left_out = {
        own.mem_id
        for own in root.css(_NOT_CONTENT)
        if own != root and not (own.tag == "header" and own.css_first("h1"))
    }
    if has_own_title and not root.css_first("h1, h2") and (title := tree.css_first("head title")):
        yield Block(title.text(), HEADING)
    parts: list[str] = []
    for piece, kind in _pieces(root, left_out):
        if piece is not None:
            parts.append(piece)
            continue
        text, parts = "".join(parts), []
        if kind == "pre":
            yield from (own._replace(place="") for own in text_blocks(text.split("\n")))
        else:
            # Two line breaks are a poor man's paragraph.
            for own in re.split("\r\\s*\r", text):
                yield from _broken_at_lines(unbroken(own), kind)


def _broken_at_lines(text: str, kind: str) -> Iterator[Block]:
    *lines, last = text.rstrip().split("\r")
    yield from (Block(line, LINE) for line in lines)
    yield Block(last, kind)


def _pieces(root: LexborNode, left_out: set[int]) -> Iterator[tuple[str | None, str]]:
    """Text, with CR for a line break, and None where a block of some kind ends."""
    waiting: list[tuple[LexborNode | None, str]] = [(None, PARAGRAPH), (root, PARAGRAPH)]
    while waiting:
        node, kind = waiting.pop()
        if node is None:
            yield None, kind
        elif node.is_text_node or node.tag == "br":
            yield node.text_content or ("\n" if kind == "pre" else "\r"), kind
        elif node.is_element_node and node.mem_id not in left_out:
            if node.tag in _KINDS or node.tag in _BREAKS:
                yield None, kind
                kind = "pre" if node.tag == "pre" else _KINDS.get(node.tag or "", kind)
                waiting.append((None, kind))
            waiting += [(own, kind) for own in node.iter(include_text=True)][::-1]
