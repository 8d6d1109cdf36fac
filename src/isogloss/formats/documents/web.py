"""HTML, without what a browser would not show and without a site's navigation."""

import html
import re
from collections.abc import Callable, Iterator

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.documents.blocks import (
    CELL,
    EQUATION,
    HEADING,
    IMAGE,
    ITEM,
    LINE,
    PARAGRAPH,
    UNREADABLE,
    Block,
    BlockBuilder,
)
from isogloss.formats.documents.equations import equation_text
from isogloss.formats.documents.nesting import MAX_DEPTH, is_too_deep
from isogloss.formats.documents.page_styles import Styles, left_out
from isogloss.formats.documents.plain import text_blocks
from isogloss.formats.documents.whole_files import (
    MAX_MARKUP_BYTES,
    check_tag_count,
    content_of,
    too_deep,
)
from isogloss.formats.documents.wrapping import NEEDLESS_BREAK
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import xml_encoding
from isogloss.text.word_sets import word_set

_PREFORMATTED = "pre"
_KINDS = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6", "caption", "title"], HEADING),
    **dict.fromkeys(["li", "dt", "dd", "option"], ITEM),
    **dict.fromkeys(["td", "th"], CELL),
    "pre": _PREFORMATTED,
}
_BREAKS = word_set(
    "address article aside blockquote body button center col colgroup details dialog dir div dl "
    "fieldset figcaption figure footer form header hgroup hr legend main menu nav ol optgroup p "
    "section select summary table tbody text tfoot thead tr ul"
)
_VOID = word_set("area embed img input link meta param source track wbr")
_PROSE_SHARE = 0.8
_LINE_BREAK = "\r"
_LINE = re.compile(r"([^\r\n]+)(\s*)")
_BROKEN_LINE = re.compile(r"([^\r]+)(\s*)")
_PICTURE_OF_EQUATION = re.compile(r"\b(?:math|tex|latex|equation|formula)\b", re.IGNORECASE)

# In XHTML any element may close itself, but an HTML parser would take `<title/>` to be open.
_CLOSES_ITSELF = re.compile(rb"<(?!br\b)([a-z][\w:]*+)(\s[^<>]*)?(?<![^\s\"'a-z])/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_DOCTYPE_SUBSET = re.compile(r"(<!DOCTYPE[^<>\[]*)\[.*?(?:\]\s*>|\Z)", re.DOTALL)
_DECLARES_ENCODING = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?(?!utf-?8)\w", re.IGNORECASE)


def html_blocks(file: InputFile) -> Iterator[Block]:
    content = content_of(file, MAX_MARKUP_BYTES)
    is_xml = file.ending == ".xhtml" or content.startswith(b"<?xml")
    encoding = xml_encoding(content, file.named_encoding)
    if not file.named_encoding and _DECLARES_ENCODING.search(content, endpos=1024):
        return page_blocks(parse_page(content, file, is_declared=True))
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError):
        advice = f"name its encoding with {option(file.encoding_option)}"
        raise IsoglossError(f"{file} is not valid {encoding}; {advice}") from None
    return page_blocks(parse_page((as_html(text) if is_xml else text).encode(), file))


def as_html(xhtml: str) -> str:
    """Rewrite what only XML has. An XML parser would refuse the many books that are ill-formed."""
    xhtml = _DOCTYPE_SUBSET.sub(r"\1>", xhtml, count=1)
    return _CDATA.sub(lambda section: html.escape(section[1]), xhtml)


def parse_page(page: bytes, file: InputFile, *, is_declared: bool = False) -> LexborHTMLParser:
    """Parse a page of `file`, which is in UTF-8 unless it declares its encoding."""
    check_tag_count(file, page.count(b"<"))
    page = _CLOSES_ITSELF.sub(rb"<\1\2></\1>", page.removeprefix("\ufeff".encode()))
    if is_too_deep(page):
        raise too_deep(file, MAX_DEPTH)
    try:
        return LexborHTMLParser(page, encoding=is_declared)
    except SelectolaxError as error:
        # Any bytes are HTML to this parser, so it fails only when it cannot allocate.
        raise MemoryError(f"while reading {file}") from error


def page_blocks(
    tree: LexborHTMLParser, *, is_site: bool = True, sheets: str = ""
) -> Iterator[Block]:
    """Read a page. Only a site's page has a title to read, and margins to leave out."""
    root = (is_site and tree.css_first("main:not([hidden]), [role=main]")) or tree.body
    if not root:
        return
    if is_site and not root.css_first("h1, h2") and (title := tree.css_first("head title")):
        yield Block(title.text(), HEADING)
    sheets += "".join(sheet.text() for sheet in tree.css("style:not([media=print])"))
    for block in _PageReader(Styles(sheets), left_out(root, is_site=is_site)).read(root):
        if block.kind != _PREFORMATTED:
            yield from _lines(block.substituted(NEEDLESS_BREAK, ""), _BROKEN_LINE)
        elif block.marks or not _is_prose(block.text):
            yield from _lines(block._replace(kind=PARAGRAPH), _LINE)
        else:
            lines = block.text.replace(_LINE_BREAK, "\n").split("\n")
            yield from (paragraph._replace(place="") for paragraph in text_blocks(lines))


def _is_prose(text: str) -> bool:
    """Whether preformatted text is words, whose lines were wrapped, and not commands or code."""
    words = text.split()
    return sum(word.strip(".,;:!?()\"'").isalpha() for word in words) > _PROSE_SHARE * len(words)


def _lines(block: Block, line: re.Pattern[str]) -> Iterator[Block]:
    """Cut a block at its line breaks. Two of them end a paragraph."""
    found = list(line.finditer(block.text))
    if len(found) == 1:
        yield block
        return
    for match, part in zip(found, block.cut([match.span(1) for match in found]), strict=True):
        breaks = match[2].count(_LINE_BREAK) or match[2].count("\n")
        yield part if breaks > 1 or match is found[-1] else part._replace(kind=LINE)


class _PageReader:
    """Walks a page without recursion, since pages nest deeper than Python's stack."""

    def __init__(self, styles: Styles, unseen: set[int]) -> None:
        self._styles, self._unseen = styles, unseen
        self._text, self._kinds = BlockBuilder(), [PARAGRAPH]
        self._blocks: list[Block] = []
        self._waiting: list[LexborNode | Callable[[], None]] = []

    def read(self, root: LexborNode) -> list[Block]:
        self._waiting = [self._leave_block, *reversed(list(root.iter(include_text=True)))]
        while self._waiting:
            step = self._waiting.pop()
            if not isinstance(step, LexborNode):
                step()
            elif step.is_text_node:
                self._text.add(step.text_content)
            elif step.is_element_node and step.mem_id not in self._unseen:
                self._enter(step, step.tag or "")
        return self._blocks

    def _enter(self, node: LexborNode, tag: str) -> None:
        attributes = {name: value or "" for name, value in node.attributes.items()}
        if self._styles.is_hidden(tag, attributes):
            return
        listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
        opening, closing = f"<{tag}{listed}>", "" if tag in _VOID else f"</{tag}>"
        if tag == "br":
            self._text.add(_LINE_BREAK)
        elif equation := _equation(node, tag, attributes):
            self._text.add_marked(EQUATION, equation, opening, closing)
        elif tag == "svg":
            self._text.add_marked(IMAGE, "", opening, closing)
            self._waiting += reversed(node.css("text"))
        else:
            if tag in _KINDS or tag in _BREAKS:
                self._end_text()
                self._kinds.append(_KINDS.get(tag, self._kinds[-1]))
                self._waiting.append(self._leave_block)
            else:
                self._text.open(self._styles.mark_kind(node, tag, attributes), opening, closing)
                self._waiting.append(self._text.close)
            self._waiting += reversed(list(node.iter(include_text=True)))

    def _leave_block(self) -> None:
        self._end_text()
        self._kinds.pop()

    def _end_text(self) -> None:
        if (block := self._text.finish(self._kinds[-1])).text.strip():
            self._blocks.append(block)


def _equation(node: LexborNode, tag: str, attributes: dict[str, str]) -> str:
    """Return the text of an equation in MathML, in TeX or as a picture; "" for anything else."""
    if tag == "math" or tag.endswith(":math"):
        return equation_text(etree.fromstring(node.html, etree.HTMLParser()).find("body")[0])
    if tag == "script":
        return node.text()
    if tag == "img" and _PICTURE_OF_EQUATION.search(attributes.get("class", "")):
        return attributes.get("alt") or UNREADABLE
    return ""
