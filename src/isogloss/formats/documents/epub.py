"""EPUB: a zip archive of XHTML pages, in the order of its spine."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.web import page_blocks
from isogloss.formats.documents.whole_files import check_zipped_tags, encrypted, zipped
from isogloss.formats.files import InputFile

_ENCRYPTION = "META-INF/encryption.xml"


def epub_blocks(file: InputFile) -> Iterator[Block]:
    with zipped(file) as (_, archive):
        check_zipped_tags(file, archive)
        # Fonts are often encrypted too, in books that anyone can read.
        encrypted_paths = _encrypted_paths(archive)
        for path in dict.fromkeys(_page_paths(archive)):
            if path in encrypted_paths:
                raise encrypted(file)
            for block in page_blocks(archive.read(path), file, uses_title=False):
                yield block._replace(place=posixpath.basename(path))


def _page_paths(archive: ZipFile) -> Iterator[str]:
    """Yield the paths of the pages in reading order, without the table of contents."""
    container = fromstring(archive.read("META-INF/container.xml"))
    name = container.find(".//{*}rootfile").attrib["full-path"]
    package = fromstring(archive.read(name))
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    for reference in package.iterfind(".//{*}itemref"):
        item = items[reference.get("idref")]
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
            path = posixpath.join(posixpath.dirname(name), unquote(item.attrib["href"]))
            yield posixpath.normpath(path)


def _encrypted_paths(archive: ZipFile) -> set[str]:
    if _ENCRYPTION not in archive.namelist():
        return set()
    references = fromstring(archive.read(_ENCRYPTION)).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
