"""HTML and Markdown, without what a browser would not show and without a site's navigation."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from isogloss.formats.documents.blocks import CELL, HEADING, ITEM, LINE, PARAGRAPH, Block
from isogloss.formats.documents.nesting import MAX_DEPTH, is_too_deep
from isogloss.formats.documents.plain import text_blocks
from isogloss.formats.documents.whole_files import (
    MAX_MARKUP_BYTES,
    check_tag_count,
    content_of,
    lines_of,
    too_deep,
)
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
        *(f"[role={role}]" for role in ("navigation", "banner", "contentinfo", "search")),
        *(f"[role={role}]" for role in ("doc-pagebreak", "doc-noteref", "doc-backlink")),
        *(rf"[epub\:type~={kind}]" for kind in ("pagebreak", "noteref")),
        *(f".{name}, #{name}" for name in _NAVIGATION.split()),
    ]
)
# In XHTML any element may close itself, but an HTML parser would take `<title/>` to be open.
_CLOSES_ITSELF = re.compile(rb"<(?!br\b)([a-z][\w:]*)(\s[^<>]*)?(?<![^\s\"'a-z])/>")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=\w+ ?[:=]).*?\n\1\n", re.DOTALL)
_DECLARES_ENCODING = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?(?!utf-?8)\w", re.IGNORECASE)
# A list takes two levels: one for itself and one for its item.
_MAX_MARKDOWN_DEPTH = 100


def html_blocks(file: InputFile) -> Iterator[Block]:
    if not file.named_encoding and _DECLARES_ENCODING.search(
        content := content_of(file, MAX_MARKUP_BYTES), endpos=1024
    ):
        return page_blocks(content, file, is_declared=True)
    return page_blocks("\n".join(lines_of(file)).encode(), file)


def markdown_blocks(file: InputFile) -> Iterator[Block]:
    text = _FRONT_MATTER.sub("", "\n".join(lines_of(file)) + "\n")
    markdown = MarkdownIt(options_update={"maxNesting": _MAX_MARKDOWN_DEPTH + 1})
    tokens = markdown.enable(["table", "strikethrough"]).parse(text)
    # The library drops what lies deeper, and says nothing.
    if any(token.level >= _MAX_MARKDOWN_DEPTH for token in tokens):
        raise too_deep(file, _MAX_MARKDOWN_DEPTH)
    return page_blocks(markdown.renderer.render(tokens, markdown.options, {}).encode(), file)


def page_blocks(
    page: bytes, file: InputFile, *, is_declared: bool = False, uses_title: bool = True
) -> Iterator[Block]:
    """Read a page of `file`, which is in UTF-8 unless it declares its encoding."""
    check_tag_count(file, page.count(b"<"))
    page = _CLOSES_ITSELF.sub(rb"<\1\2></\1>", page)
    if is_too_deep(page):
        raise too_deep(file, MAX_DEPTH)
    try:
        tree = LexborHTMLParser(page, encoding=is_declared)
    except SelectolaxError as error:
        # Any bytes are HTML to this parser, so it fails only when it cannot allocate.
        raise MemoryError(f"while reading {file}") from error
    root = tree.css_first("main:not([hidden]), [role=main]") or tree.body
    if root is None:
        return
    # A page's title may well be in its header.
    left_out = {
        node.mem_id
        for node in root.css(_NOT_CONTENT)
        if node != root and not (node.tag == "header" and node.css_first("h1"))
    }
    if uses_title and not root.css_first("h1, h2") and (title := tree.css_first("head title")):
        yield Block(title.text(), HEADING)
    parts: list[str] = []
    for piece, kind in _pieces(root, left_out):
        if piece is not None:
            parts.append(piece)
            continue
        text, parts = "".join(parts), []
        if kind == "pre":
            yield from (block._replace(place="") for block in text_blocks(text.split("\n")))
        else:
            # Two line breaks end a paragraph.
            for paragraph in re.split("\r\\s*\r", text):
                yield from _broken_at_lines(unbroken(paragraph), kind)


def _broken_at_lines(text: str, kind: str) -> Iterator[Block]:
    *lines, last = text.rstrip().split("\r")
    yield from (Block(line, LINE) for line in lines)
    yield Block(last, kind)


def _pieces(root: LexborNode, left_out: set[int]) -> Iterator[tuple[str | None, str]]:
    """Yield text, with CR for a line break, and None where a block of some kind ends."""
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
            waiting += [(child, kind) for child in node.iter(include_text=True)][::-1]
