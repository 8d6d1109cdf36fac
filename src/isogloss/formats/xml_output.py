"""Writing XML in which users' words stay text."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from isogloss.formats.output import Output, writing

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def xml_safe(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def language_tag(lang: str) -> str:
    return lang.replace("_", "-")


def add(parent: Element, tag: str, text: str = "", *, lang: str = "", **attributes: str) -> Element:
    """An underscore in an attribute's name stands for a hyphen."""
    named = {name.replace("_", "-"): xml_safe(value) for name, value in attributes.items()}
    child = SubElement(parent, tag, named | ({_XML_LANG: language_tag(lang)} if lang else {}))
    child.text = xml_safe(text)
    return child


def write_xml(root: Element, output: Output) -> None:
    indent(root)
    with writing(output) as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n')
