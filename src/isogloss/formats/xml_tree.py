"""An XML file as a tree that can be changed and written back with nothing else lost."""

import codecs
import re
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.documents.whole_files import MAX_MARKUP_BYTES, content_of
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, writing

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_INDENT = "  "
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
# What may stand before the root: comments, instructions, and a DOCTYPE with its quoted literals.
_PROLOG_TOKEN = re.compile(r"""<!--.*?-->|<\?.*?\?>|"[^"]*"|'[^']*'|<![A-Z]+|[^<"']+""", re.DOTALL)


@dataclass
class XmlDocument:
    """A root element, and the text around it as it was written."""

    root: Element
    prolog: str = '<?xml version="1.0" encoding="UTF-8"?>\n'
    epilog: str = "\n"
    encoding: str = "utf-8"
    newline: str = "\n"

    def serialise(self) -> str:
        body = etree.tostring(self.root, encoding="unicode", with_tail=False)
        return self.prolog + body.replace("\n", self.newline) + self.epilog

    def write(self, output: Output) -> None:
        with writing(output, self.encoding, "xmlcharrefreplace") as file:
            file.write(self.serialise())


def xml_encoding(head: bytes, named: str | None = None) -> str:
    """Tell an XML file's encoding from its first bytes, as appendix F of the standard does.

    The one that the user `named` prevails over the declaration. The codec that is returned leaves
    a byte-order mark in the text, so that it is written back.
    """
    for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if head.startswith(("\ufeff".encode(codec), "<".encode(codec))):
            return codec
    if head.startswith(codecs.BOM_UTF8):
        return "utf-8"
    declared = _DECLARED_ENCODING.match(head)
    return named or (declared[1].decode() if declared else "utf-8")


def read_xml(file: InputFile) -> XmlDocument:
    """Parse a user's file. Entities are refused, and no DTD or other file is opened."""
    content = content_of(file, MAX_MARKUP_BYTES)
    encoding = xml_encoding(content, file.named_encoding)
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError):
        advice = f"name its encoding with {option(file.encoding_option, ...)}"
        raise IsoglossError(f"{file} is not valid {encoding}; {advice}") from None
    return parse_xml(text, file, encoding)


def parse_xml(text: str, name: object, encoding: str = "utf-8") -> XmlDocument:
    """Parse decoded XML, within libxml2's limits on nesting and on the size of one text."""
    start = 0
    while token := _PROLOG_TOKEN.match(text, start):
        if token[0] == "<!ENTITY":
            raise IsoglossError(f"{name} declares XML entities, which are refused")
        start = token.end()
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, strip_cdata=False
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.split())
        raise IsoglossError(f"{name} is not well-formed XML: {cause}") from None
    # An entity that an outside DTD might declare is no error, but its text would be lost.
    for fault in parser.error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]):
        raise IsoglossError(f"{name}, line {fault.line}: {fault.message}")
    newline = "\r\n" if "\r\n" in text else "\n"
    return XmlDocument(root, text[:start], text[_end_of_root(text, root) :], encoding, newline)


def _end_of_root(text: str, root: Element) -> int:
    end = len(text)
    for node in reversed(list(root.itersiblings())):
        end = text.rindex("<!--" if node.tag is etree.Comment else f"<?{node.target}", 0, end)
    return text.rindex(">", 0, end) + 1


def local_name(element: Element) -> str:
    """Return the tag without its namespace, or "" for a comment or an instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def xml_safe(text: str) -> str:
    """Replace the characters that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def add_child(
    parent: Element, tag: str, text: str = "", *, lang: str = "", **attributes: str
) -> Element:
    """Append an element in its parent's namespace. `_` in an attribute's name stands for `-`."""
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag))
    for name, value in attributes.items():
        child.set(name.replace("_", "-"), xml_safe(value))
    if lang:
        child.set(XML_LANG, lang.replace("_", "-"))
    child.text = xml_safe(text) or None
    return child


def insert_indented(parent: Element, index: int, child: Element) -> None:
    """Insert `child` on a line of its own, indented as its siblings are.

    `parent` must hold elements and no text. The layout inside `child` is left as it is.
    """
    if not len(parent):
        margin = "\n" + _INDENT * len(list(parent.iterancestors()))
        parent.text, child.tail = margin + _INDENT, margin
    elif index < len(parent):
        child.tail = _space_in(parent.text)
    else:
        child.tail, parent[-1].tail = parent[-1].tail, _space_in(parent.text)
    parent.insert(index, child)


def _space_in(text: str | None) -> str | None:
    return text if text and text.isspace() else None


def remove_element(element: Element) -> None:
    """Remove an element and its line. Text around it stays, which lxml's `remove` would drop."""
    parent, previous = element.getparent(), element.getprevious()
    before = (parent.text if previous is None else previous.tail) or ""
    joined = ("" if before.isspace() else before) + (element.tail or "")
    if previous is None:
        parent.text = joined
    else:
        previous.tail = joined
    parent.remove(element)
