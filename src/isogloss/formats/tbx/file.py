"""A termbase's file: its header, and which of its concepts are kept, changed or added."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import (
    PREFERRED,
    EntryList,
    GlossaryEntry,
    GlossaryFile,
    meaning_of_status,
    with_verdict,
)
from isogloss.formats.output import Output
from isogloss.formats.tbx.editing import apply_changes, outline, set_fact
from isogloss.formats.tbx.reading import (
    LANGUAGES,
    TERM_GROUPS,
    descendants,
    language_of,
    read_concept,
    text_of,
)
from isogloss.formats.tbx.writing import Tags, facts_of, fill_concept, is_exported
from isogloss.formats.xml_tree import (
    XML_LANG,
    Element,
    XmlDocument,
    add_child,
    insert_indented,
    local_name,
    parse_xml,
    read_xml,
    remove_element,
    xml_safe,
)
from isogloss.text.languages import normal_code, serving_codes

_TAGS = {
    "tbx": Tags("martif", "termEntry", "langSet", "tig"),
    "tbx-basic": Tags("tbx", "conceptEntry", "langSec", "termSec"),
}
_NAMESPACE_OF_2019 = "urn:iso:std:iso:30042:ed-2"
_CONCEPT_DEPTH = 3

# The paragraphs that we keep in the header.
_PARAGRAPHS = "{*}*/{*}fileDesc/{*}sourceDesc/{*}p"
_CREDIT = "Written by isogloss"
_OLD_CREDIT = "Induced by isogloss"
"""In such a file every term was marked as preferred, whether anybody had reviewed it or not."""
_PREFERRED_MARKS = ".//*[local-name()='termNote'][.='preferredTerm-admn-sts']"
_OFFERED = "Offered: "
_FIELD = "Field: "
"""Declares a field that TBX has no category for. Its values are notes that begin with its name."""
_REJECTED = " Rejected, and so hidden from other programs:\n"
"""Begins a comment that holds a concept. TBX has no status that keeps tools from offering one."""


def is_tbx(file: InputFile) -> bool:
    """Tell TBX by its name or, if that ends with .xml, by its root."""
    if file.ending != ".xml" or file.size is None:
        return file.ending == ".tbx"
    with file.binary() as stream:
        # Without its zeros, ASCII in UTF-16 is ASCII.
        return bool(re.search(rb"<(martif|tbx)[\s>]", stream.read(4096).replace(b"\0", b"")))


class TbxFile(GlossaryFile):
    def __init__(self, document: XmlDocument, form: str, langs: tuple[str, str]) -> None:
        super().__init__(form, langs)
        self._document, self._tags, root = document, _TAGS[form], document.root
        self._concepts = descendants(root, (tags.concept for tags in _TAGS.values()))
        self._ids = {element.get("id") for element in root.iterfind(".//*[@id]")}
        self._link_targets = {element.get("target") for element in root.iterfind(".//*[@target]")}
        codes = _languages_in(root)
        serving = {lang: serving_codes(codes, lang) or [lang] for lang in langs}
        self._codes = {lang: serving[lang][0] for lang in langs}
        self._lang_by_code = {normal_code(code): lang for lang in langs for code in serving[lang]}
        paragraphs = list(map(text_of, root.iterfind(_PARAGRAPHS)))
        if _OLD_CREDIT in paragraphs:
            _remove_false_marks(self._concepts)
        self._declared = _after(_FIELD, paragraphs)
        self.offered = " ".join(_after(_OFFERED, paragraphs)).split()
        self.terms = EntryList(list(map(self._read, self._concepts)), self._is_annotated)

    @classmethod
    def new(cls, form: str, langs: tuple[str, str]) -> "TbxFile":
        if form == "tbx":
            root = etree.Element("martif", type="TBX")
        else:
            tag, namespaces = f"{{{_NAMESPACE_OF_2019}}}tbx", {None: _NAMESPACE_OF_2019}
            root = etree.Element(tag, type="TBX-Basic", style="dca", nsmap=namespaces)
        root.set(XML_LANG, langs[0].replace("_", "-"))
        add_child(
            _descend(root, f"{_TAGS[form].root}Header", "fileDesc", "sourceDesc"), "p", _CREDIT
        )
        _descend(root, "text", "body")
        etree.indent(root)
        return cls(XmlDocument(root), form, langs)

    @classmethod
    def read(cls, file: InputFile, langs: tuple[str, str] | None) -> "TbxFile":
        """Read a file. Without `langs`, its main language and the next one are the pair."""
        document = read_xml(file)
        _uncomment_rejected(document.root)
        name, codes = local_name(document.root), _languages_in(document.root)
        form = next((form for form, tags in _TAGS.items() if tags.root == name), None)
        if form is None:
            raise IsoglossError(f"{file} begins with <{name}>, not <martif> or <tbx>")
        if langs is None:
            if len(codes) < 2:
                raise IsoglossError(f"{file} does not have terms in two languages")
            main = serving_codes(codes, document.root.get(XML_LANG) or codes[0])
            first, second, *_ = sorted(codes, key=lambda code: code not in main)
            langs = first, second
        if codes and not all(serving_codes(codes, lang) for lang in langs):
            raise IsoglossError(
                f"{file} has terms in {listed(sorted(codes))}, "
                f"not in both {langs[0]} and {langs[1]}"
            )
        return cls(document, form, langs)

    def unread(self) -> dict[str, int]:
        root, counts = self._document.root, Counter[str]()
        for concept in self._concepts:
            for node in concept.iter(etree.Element):
                known = {"type", "lang", XML_LANG, *(["id"] if node is concept else [])}
                counts["XML attributes"] += len(set(node.attrib) - known)
                counts["marked-up words"] += local_name(node) in ("hi", "foreign")
        counts["XML comments"] = len(root.xpath("//comment()"))
        for text in root.xpath("//text()[not(ancestor::*[local-name()='body'])]"):
            is_ours = text.strip().startswith((_CREDIT, _OLD_CREDIT, _OFFERED, _FIELD))
            counts["texts in the header or the back matter"] += not (is_ours or text.isspace())
        return +counts

    def write(self, output: Output) -> None:
        for index, entry in self.terms.replaced.items():
            if entry != self.terms.entries[index]:
                self._replace(index, entry)
        for index, entry in self.terms.recounted.items():
            self._recount(index, entry)
        for index, concept in enumerate(self._concepts):
            if (
                entry := self.terms.replaced.get(index, self.terms.entries[index])
            ) and entry.is_rejected:
                _comment_out(concept)
        concepts = [self._build_concept(entry) for entry in self.terms.added if is_exported(entry)]
        if rejected := sum(entry.is_rejected for entry in self.terms.added):
            log.info("rejected entries left out of TBX: %s", f"{rejected:,}")
        if not concepts and not self._concepts:
            raise IsoglossError("no entry is left, and a TBX file needs one; nothing was written")
        _append_indented(_descend(self._document.root, "text", "body"), concepts)
        self._update_header()
        self._document.write(output)

    def _read(self, concept: Element) -> GlossaryEntry:
        return read_concept(concept, self.langs, self._lang_by_code, self._declared)

    def _replace(self, index: int, entry: GlossaryEntry | None) -> None:
        concept = self._concepts[index]
        self._ids.discard(concept.get("id"))
        if entry and self._is_annotated(index):
            self._change(concept, self.terms.entries[index], entry)
        elif entry and (entry.is_rejected or is_exported(entry)):
            new = self._concepts[index] = self._build_concept(entry)
            new.tail = concept.tail
            concept.getparent().replace(concept, new)
        else:
            remove_element(concept)

    def _change(self, concept: Element, old: GlossaryEntry, entry: GlossaryEntry) -> None:
        """Change a concept in place, and refuse if it does not then read as it should."""
        new = self._build_concept(entry)
        expected = [replace(version, id="") for version in (with_verdict(entry), self._read(new))]
        apply_changes(concept, self._rebuilt(old), new)
        is_kept = entry.is_rejected or is_exported(entry)
        if not is_kept or replace(self._read(concept), id="") not in expected:
            raise IsoglossError(
                f"cannot change the entry {old.term!r} without losing some of its XML; edit it in "
                "the file itself, or save the glossary in another format"
            )
        if entry.id != old.id and old.id not in self._link_targets:
            concept.set("id", new.get("id"))

    def _recount(self, index: int, entry: GlossaryEntry) -> None:
        """Change only the lines of a concept's notes that hold our figures."""
        concept, old = self._concepts[index], self.terms.entries[index]
        for name, value in facts_of(entry).items():
            if value != facts_of(old)[name]:
                set_fact(concept, name, value)
        sides = zip(
            self.langs, (old.sources, old.targets), (entry.sources, entry.targets), strict=True
        )
        counts = {
            (lang, term.text): term.count
            for lang, before, after in sides
            for term in after
            if term not in before
        }
        for group in descendants(concept, TERM_GROUPS):
            lang = self._lang_by_code.get(normal_code(language_of(group.getparent())), "")
            text = " ".join("".join(map(text_of, group.iter("{*}term"))).split())
            if (lang, text) in counts:
                set_fact(group, "uses", counts[lang, text] or "")
        if entry.id != old.id and old.id not in self._link_targets and entry.id not in self._ids:
            concept.set("id", entry.id)

    def _rebuilt(self, entry: GlossaryEntry) -> Element:
        concept = self._new_element(self._tags.concept)
        concept.set("id", entry.id)
        fill_concept(concept, entry, self._tags, self._codes)
        return concept

    def _is_annotated(self, index: int) -> bool:
        """Tell whether a concept differs from what we would write for it, or is linked to."""
        concept, entry = self._concepts[index], self.terms.entries[index]
        return entry.id in self._link_targets or outline(concept) != outline(self._rebuilt(entry))

    def _update_header(self) -> None:
        root, offered = self._document.root, _OFFERED + " ".join(self.offered)
        missing = [_FIELD + name for name in self._declared] + ([offered] if self.offered else [])
        for paragraph in root.findall(_PARAGRAPHS):
            if text_of(paragraph) == _OLD_CREDIT:
                paragraph.text = _CREDIT
            elif text_of(paragraph).startswith(_OFFERED):
                paragraph.text = offered
            missing = [text for text in missing if text != text_of(paragraph)]
        if missing:
            header = f"{self._tags.root}Header"
            if root.find("{*}" + header) is None:
                insert_indented(root, 0, self._new_element(header))
            paragraphs = [self._new_element("p", text) for text in missing]
            _append_indented(_descend(root, header, "fileDesc", "sourceDesc"), paragraphs)

    def _new_element(self, tag: str, text: str = "") -> Element:
        namespace = etree.QName(self._document.root).namespace
        element = etree.Element(etree.QName(namespace, tag))
        element.text = xml_safe(text) or None
        return element

    def _build_concept(self, entry: GlossaryEntry) -> Element:
        concept = self._new_element(self._tags.concept)
        # An XML id is unique, and is a name that does not begin with a digit.
        key = re.sub(r"[^\w.-]", "_", entry.id, flags=re.ASCII) or str(len(self._ids) + 1)
        stem = key = key if key[0].isalpha() or key[0] == "_" else f"entry-{key}"
        suffixes = itertools.count(2)
        while key in self._ids:
            key = f"{stem}-{next(suffixes)}"
        self._ids.add(key)
        concept.set("id", key)
        names = fill_concept(concept, entry, self._tags, self._codes)
        self._declared += [name for name in names if name not in self._declared]
        etree.indent(concept, level=_CONCEPT_DEPTH)
        return concept


def _comment_out(concept: Element) -> None:
    """Turn a concept into a comment, in which two hyphens may not stand together."""
    xml = etree.tostring(concept, encoding="unicode", with_tail=False)
    escaped = re.sub("%(?=[0-9A-Fa-f]{2})", "%25", xml).replace("--", "-%2D")
    comment = etree.Comment(f"{_REJECTED}{escaped}\n")
    comment.tail = concept.tail
    concept.getparent().replace(concept, comment)


def _uncomment_rejected(root: Element) -> None:
    for comment in list(root.iter(etree.Comment)):
        if comment.text.startswith(_REJECTED):
            # One that somebody has made ill-formed stays a comment.
            with suppress(IsoglossError):
                concept = parse_xml(unquote(comment.text.removeprefix(_REJECTED)), "").root
                concept.tail = comment.tail
                comment.getparent().replace(comment, concept)


def _remove_false_marks(concepts: Iterable[Element]) -> None:
    """Unmark what an old file marks as preferred, unless a reviewer's note approves it."""
    for concept in concepts:
        notes = "\n".join(map(text_of, concept.iterfind("{*}note")))
        is_approved = PREFERRED in map(meaning_of_status, re.findall("(?m)^status: (.*)", notes))
        # A reviewer who adds an entry is unlikely to mark its source term.
        sources = descendants(concept, LANGUAGES)[:1]
        if not is_approved and any(section.xpath(_PREFERRED_MARKS) for section in sources):
            for mark in concept.xpath(_PREFERRED_MARKS):
                remove_element(mark)


def _descend(parent: Element, *names: str) -> Element:
    """Follow a path of children, and make those that are missing."""
    for name in names:
        child = parent.find("{*}" + name)
        parent = add_child(parent, name) if child is None else child
    return parent


def _append_indented(parent: Element, children: list[Element]) -> None:
    if not children:
        return
    insert_indented(parent, len(parent), children[0])
    # lxml counts a parent's children one by one, so the rest are not inserted by their index.
    closing = children[0].tail
    for child in children:
        child.tail = parent.text if (parent.text or "").isspace() else None
    children[-1].tail = closing
    parent.extend(children[1:])


def _languages_in(root: Element) -> list[str]:
    """Return the file's language codes, those of the most concepts first."""
    counts = Counter(map(language_of, descendants(root, LANGUAGES)))
    return [code for code, _ in counts.most_common()]


def _after(prefix: str, texts: Iterable[str]) -> list[str]:
    return [text.removeprefix(prefix) for text in texts if text.startswith(prefix)]
