"""EPUB: a zip archive of XHTML pages, in the order of its spine."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.web import as_html, page_blocks, parse_page
from isogloss.formats.documents.whole_files import (
    check_zipped_tags,
    encrypted,
    linked_path,
    zipped,
    zipped_tree,
)
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import xml_encoding

_ENCRYPTION = "META-INF/encryption.xml"


def epub_blocks(file: InputFile) -> Iterator[Block]:
    with zipped(file) as archive:
        check_zipped_tags(file, archive)
        # Fonts are often encrypted too, in books that anyone can read.
        encrypted_paths = _encrypted_paths(archive)
        sheets = {
            name: archive.read(name).decode(errors="replace")
            for name in archive.namelist()
            if name.endswith(".css")
        }
        for path in dict.fromkeys(_page_paths(archive)):
            if path in encrypted_paths:
                raise encrypted(file)
            tree = parse_page(as_html(_decoded(archive.read(path))).encode(), file)
            links = (
                link.attributes["href"] or "" for link in tree.css("link[rel=stylesheet][href]")
            )
            used = dict.fromkeys(linked_path(path, link) for link in links)
            styles = "".join(sheets.get(name, "") for name in used)
            for block in page_blocks(tree, is_site=False, sheets=styles):
                yield block._replace(place=posixpath.basename(path))


def _page_paths(archive: ZipFile) -> Iterator[str]:
    """Yield the paths of the pages in reading order, without the table of contents."""
    container = zipped_tree(archive, "META-INF/container.xml")
    name = container.find(".//{*}rootfile").attrib["full-path"]
    package = zipped_tree(archive, name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    for reference in package.iterfind(".//{*}itemref"):
        item = items[reference.get("idref")]
        is_text = item.get("media-type", "").endswith(("html", "xml"))
        if is_text and "nav" not in item.get("properties", "").split():
            yield linked_path(name, item.attrib["href"])


def _decoded(page: bytes) -> str:
    return page.decode(xml_encoding(page))


def _encrypted_paths(archive: ZipFile) -> set[str]:
    if _ENCRYPTION not in archive.namelist():
        return set()
    references = zipped_tree(archive, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
