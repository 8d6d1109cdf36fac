"""A workbook as a zip file of parts, and the relationships that lead from one to another."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.formats.documents.whole_files import zipped
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import Element, XmlDocument, add_child, parse_xml, xml_encoding
from isogloss.store.atomic import replacing

_SCHEMAS = "http://schemas.openxmlformats.org"
_CONTENT_TYPES = "[Content_Types].xml"
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_EMPTY_WORKBOOK = {
    _CONTENT_TYPES: f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_MEDIA_TYPE.format("sheet.main")}"/>
</Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Target="xl/workbook.xml"
 Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument"/>
</Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_SCHEMAS}/spreadsheetml/2006/main">
<bookViews><workbookView/></bookViews><sheets/>
</workbook>""",
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"/>',
}


class Relationship(NamedTuple):
    id: str
    kind: str
    """The last word of its type, which is the same in Strict and Transitional files."""
    part: str
    element: Element


class Worksheet(NamedTuple):
    title: str
    part: str
    is_hidden: bool


class Package:
    """The parts of a workbook. Those whose trees were not changed are saved byte for byte."""

    def __init__(self, name: object, parts: dict[str, bytes]) -> None:
        self.name, self.parts = name, parts
        # The names of parts ignore case.
        self._names = {part.lower(): part for part in parts}
        self._parsed: dict[str, tuple[XmlDocument, int]] = {}
        """Each part's tree, and a hash of it as it was read."""
        if not (main := next(self.related("", "officeDocument"), None)):
            raise ValueError("it holds no workbook")
        self.workbook = main.part
        self.namespace = etree.QName(self.tree(main.part)).namespace
        self._relationship_namespace = main.element.get("Type").rpartition("/")[0]
        if self.tree(main.part).find("{*}sheets") is None:
            raise ValueError("it has no list of sheets")

    @classmethod
    def read(cls, file: InputFile) -> "Package":
        with zipped(file) as archive:
            return cls(file, {name: archive.read(name) for name in archive.namelist()})

    @classmethod
    def empty(cls, name: object) -> "Package":
        return cls(name, {part: text.encode() for part, text in _EMPTY_WORKBOOK.items()})

    def tree(self, part: str) -> Element:
        """Return the root of a part. Changes to it are saved."""
        if part not in self._parsed:
            encoding = xml_encoding(self.parts[part])
            text = self.parts[part].decode(encoding)
            if part.endswith(".vml"):
                # Excel leaves this tag open in the caption of a button.
                text = text.replace("<br>", "<br/>")
            document = parse_xml(text, f"{self.name}, part {part}", encoding)
            self._parsed[part] = document, hash(document.serialise())
        return self._parsed[part][0].root

    def stream(self, part: str, tag: str) -> Iterator[Element]:
        """Yield the elements of one name in a part as it was read, without holding its tree."""
        content = io.BytesIO(self.parts[part])
        for _, element in etree.iterparse(content, tag=f"{{*}}{tag}", resolve_entities=False):
            if element.getprevious() is not None:
                del element.getparent()[0]
            elif element.getroottree().docinfo.doctype:
                raise IsoglossError(f"{self.name} has a DOCTYPE, which no workbook may have")
            yield element

    def related(self, source: str, kind: str | None = None) -> Iterator[Relationship]:
        """Yield the relationships from a part to others. The package itself is the part ""."""
        listing = _relationships_part(source)
        for element in self.tree(listing).findall("{*}*") if listing in self.parts else ():
            path = posixpath.join("/", posixpath.dirname(source), unquote(element.get("Target")))
            part = self._names.get(posixpath.normpath(path).lstrip("/").lower())
            last_word = element.get("Type").rpartition("/")[2]
            if part and kind in (None, last_word) and element.get("TargetMode") != "External":
                yield Relationship(element.get("Id"), last_word, part, element)

    @property
    def id_attribute(self) -> str:
        """The attribute by which an element names a relationship of its part."""
        return f"{{{self._relationship_namespace}}}id"

    def worksheets(self) -> list[Worksheet]:
        """List the sheets of cells in their order, which leaves out those of one chart."""
        parts = {link.id: link.part for link in self.related(self.workbook)}
        charts = {link.id for link in self.related(self.workbook, "chartsheet")}
        return [
            Worksheet(sheet.get("name"), parts[key], sheet.get("state", "visible") != "visible")
            for sheet in self.tree(self.workbook).iterfind("{*}sheets/{*}sheet")
            if (key := sheet.get(self.id_attribute)) and key not in charts
        ]

    def has_foreign_parts(self) -> bool:
        """Tell whether it has more than sheets and styles, as after a spreadsheet saved it."""
        added = [self.related(self.workbook, kind) for kind in ("worksheet", "styles")]
        return len(self.parts) > len(_EMPTY_WORKBOOK) + sum(1 for links in added for _ in links)

    def add(self, kind: str, content: bytes) -> Relationship:
        """Add a "worksheet" to the workbook, or the "styles" if it has none."""
        folder = posixpath.dirname(self.workbook)
        # Some readers know the styles by their usual name alone.
        part = posixpath.join(folder, f"{kind}.xml")
        if kind == "worksheet":
            part = _first_free(posixpath.join(folder, "worksheets/sheet{}.xml"), self.parts)
        self.parts[part], self._names[part.lower()] = content, part
        media_type = _MEDIA_TYPE.format(kind)
        add_child(
            self.tree(_CONTENT_TYPES), "Override", PartName=f"/{part}", ContentType=media_type
        )
        listing = self.tree(_relationships_part(self.workbook))
        key = _first_free("rId{}", (element.get("Id", "") for element in listing))
        full_kind = f"{self._relationship_namespace}/{kind}"
        target = posixpath.relpath(f"/{part}", f"/{folder}")
        element = add_child(listing, "Relationship", Id=key, Type=full_kind, Target=target)
        return Relationship(key, kind, part, element)

    def remove(self, links: Sequence[Relationship]) -> None:
        """Remove relationships, and the parts that no other one leads to."""
        for link in links:
            link.element.getparent().remove(link.element)
        used = {link.part for source in ("", *self.parts) for link in self.related(source)}
        types = self.tree(_CONTENT_TYPES)
        for part in {link.part for link in links} - used:
            del self.parts[part], self._names[part.lower()]
            for element in types.xpath("*[@PartName = $name]", name=f"/{part}"):
                types.remove(element)

    @contextmanager
    def dropping_unused_links(self, part: str) -> Iterator[None]:
        """Remove the addresses and pictures that a part names before the block but not after it."""
        namespaces = {"r": self._relationship_namespace}
        before = set(self.tree(part).xpath("//@r:*", namespaces=namespaces))
        yield
        if unused := before - set(self.tree(part).xpath("//@r:*", namespaces=namespaces)):
            self.remove([link for link in self.related(part) if link.id in unused])
            listing = self.tree(_relationships_part(part))
            listing[:] = [element for element in listing if element.get("Id") not in unused]

    def save(self, path: StrPath) -> None:
        with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            for part in self.parts:
                # The entry has no time of its own, so that equal workbooks are equal files.
                archive.writestr(zipfile.ZipInfo(part), self._content(part), zipfile.ZIP_DEFLATED)

    def _content(self, part: str) -> bytes:
        if part in self._parsed:
            document, original = self._parsed[part]
            if hash(text := document.serialise()) != original:
                return text.encode(document.encoding, "xmlcharrefreplace")
        return self.parts[part]


def _relationships_part(source: str) -> str:
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _first_free(pattern: str, taken: Iterable[str]) -> str:
    """Fill the pattern with the first number that gives a new name."""
    names = {name.lower() for name in taken}
    return next(name for name in map(pattern.format, count(1)) if name.lower() not in names)
