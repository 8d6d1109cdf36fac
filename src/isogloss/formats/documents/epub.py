"""EPUB: a zip archive of XHTML pages, in the order of its spine."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from defusedxml.ElementTree import fromstring

from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.web import page_blocks
from isogloss.formats.documents.whole_files import encrypted, zipped
from isogloss.formats.files import InputFile

_LOCKS = "META-INF/encryption.xml"


def epub_blocks(file: InputFile) -> Iterator[Block]:
    with zipped(file) as (_, archive):
        container = fromstring(archive.read("META-INF/container.xml"))
        name = container.find(".//{*}rootfile").attrib["full-path"]
        package = fromstring(archive.read(name))
        items = {own.get("id"): own for own in package.iterfind("{*}manifest/{*}item")}
        # Fonts are often listed here too, in books that anyone can read.
        locks = fromstring(archive.read(_LOCKS) if _LOCKS in archive.namelist() else "<none/>")
        locked = {unquote(own.get("URI", "")) for own in locks.iterfind(".//{*}CipherReference")}
        for key in dict.fromkeys(own.get("idref") for own in package.iterfind(".//{*}itemref")):
            item = items[key]
            if (
                "html" not in item.get("media-type", "")
                or "nav" in item.get("properties", "").split()
            ):
                continue
            path = posixpath.join(posixpath.dirname(name), unquote(item.attrib["href"]))
            if (path := posixpath.normpath(path)) in locked:
                raise encrypted(file)
            for block in page_blocks(archive.read(path), has_own_title=False):
                yield block._replace(place=posixpath.basename(path))
