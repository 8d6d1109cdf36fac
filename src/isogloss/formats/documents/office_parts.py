"""The parts of a DOCX or PPTX file. Names match in any namespace, so Strict files read too."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

from isogloss.formats.documents.whole_files import linked_path, zipped_tree
from isogloss.formats.xml_tree import Element, local_name


class Link(NamedTuple):
    kind: str
    path: str


class Part:
    """An XML file in the archive, and its links by id. The archive itself has the path ""."""

    def __init__(self, archive: ZipFile, paths: dict[str, str], path: str = "") -> None:
        """`paths` has the archive's members by their names in lower case, which links may use."""
        self._archive, self._paths, self.path = archive, paths, path
        folder, name = posixpath.split(path)
        listing = self._paths.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        self._links = {
            link.get("Id"): Link(link.get("Type", "").rpartition("/")[2], target)
            for link in (zipped_tree(archive, listing) if listing else ())
            if (target := self._paths.get(linked_path(path, link.get("Target", "")).lower()))
        }

    def tree(self) -> Element:
        return zipped_tree(self._archive, self.path)

    def related(self, kind: str) -> Iterator["Part"]:
        paths = dict.fromkeys(link.path for link in self._links.values() if link.kind == kind)
        return (Part(self._archive, self._paths, path) for path in paths)

    def named_by(self, element: Element, *kinds: str) -> Iterator["Part"]:
        """Yield the parts of some kinds that an element's attributes name, and each only once."""
        for key in element.values():
            if key in self._links and self._links[key].kind in kinds:
                yield Part(self._archive, self._paths, self._links.pop(key).path)


def main_part(archive: ZipFile, root_name: str) -> tuple[Part, Element]:
    paths = {name.lower(): name for name in archive.namelist()}
    for part in Part(archive, paths).related("officeDocument"):
        if local_name(root := part.tree()) == root_name:
            return part, root
    raise ValueError(f"it holds no {root_name}")


def shown_children(element: Element) -> list[Element]:
    """List the children. Of content that is stored again for older programs, take one form."""
    children = list(element.iterchildren("{*}*"))
    if local_name(element) != "AlternateContent":
        return children
    return [child for child in children if child.find(".//{*}t") is not None][:1] or children[-1:]
