"""Reads and writes TBX: the form of 2008 (ISO 30042:2008), and TBX-Basic of 2019."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import (
    ADMITTED,
    DEPRECATED,
    PREFERRED,
    REJECTED,
    RIVAL,
    EntryList,
    GlossaryEntry,
    GlossaryFile,
    Term,
    append_field,
    is_untouched,
    join_terms,
    language_fields,
    language_named,
    meaning_of_status,
    pop_listed_terms,
    split_terms,
    squeezed,
    strictest,
    truth_of,
    with_verdict,
)
from isogloss.formats.output import Output
from isogloss.formats.xml_tree import (
    XML_LANG,
    Element,
    XmlDocument,
    add_child,
    insert_indented,
    local_name,
    read_xml,
    remove_element,
    xml_safe,
)
from isogloss.text.languages import normal_code, serving_codes


class _Tags(NamedTuple):
    root: str
    concept: str
    language: str
    term: str


_TAGS = {
    "tbx": _Tags("martif", "termEntry", "langSet", "tig"),
    "tbx-basic": _Tags("tbx", "conceptEntry", "langSec", "termSec"),
}
_NAMESPACE_OF_2019 = "urn:iso:std:iso:30042:ed-2"
_CONCEPT_DEPTH = 3
_CONCEPTS = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGES = ("{*}langSet", "{*}langSec")
_TERM_GROUPS = ("{*}tig", "{*}ntig", "{*}termSec")
_SECTIONS = frozenset(tag.removeprefix("{*}") for tag in _LANGUAGES + _TERM_GROUPS)

# The paragraphs that we keep in the header.
_PARAGRAPHS = "{*}*/{*}fileDesc/{*}sourceDesc/{*}p"
_CREDIT = "Written by isogloss"
_OLD_CREDIT = "Induced by isogloss"
"""In such a file every term was marked as preferred, whether anybody had reviewed it or not."""
_OFFERED = "Offered: "
_FIELD = "Field: "
"""Declares a field that TBX has no category for. Its values are notes that begin with its name."""

# Fields with the names of these data categories of TBX-Basic are written as such.
_OF_CONCEPT = ("subjectField", "definition")
_OF_TERM = ("partOfSpeech", "grammaticalGender", "termType", "geographicalUsage")

_FACT = re.compile(
    r"(confidence(?=: -?\d+(?:\.\d+)?$)|uses(?=: \d{1,18}$)|status|variants|rivals): (.*)"
)
"""A line of a note that holds one of our own fields."""
_RANKS = (PREFERRED, "", ADMITTED, DEPRECATED, REJECTED)
"""The order of a language's terms, by the status that the file states."""
_PREFERRED_MARK = "preferredTerm-admn-sts"


class _Metadata(NamedTuple):
    """What is said of a concept, a language or a term, apart from the sections within it."""

    status: str
    facts: dict[str, str]
    fields: dict[str, str]


class _ReadTerm(NamedTuple):
    term: Term
    stated_status: str
    fields: dict[str, str]


def is_tbx(file: InputFile) -> bool:
    """Tell TBX by its name or, if that ends with .xml, by its root."""
    if file.ending != ".xml" or file.size is None:
        return file.ending == ".tbx"
    with file.binary() as stream:
        # Without its zeros, ASCII in UTF-16 is ASCII.
        return bool(re.search(rb"<(martif|tbx)[\s>]", stream.read(4096).replace(b"\0", b"")))


class TbxFile(GlossaryFile):
    """A termbase. Data categories that an entry has no attribute for go into its `extra`."""

    def __init__(self, document: XmlDocument, form: str, langs: tuple[str, str]) -> None:
        super().__init__(form, langs)
        self._document = document
        root = document.root
        self._concepts = list(root.iter(*_CONCEPTS))
        self._ids = {element.get("id") for element in root.iterfind(".//*[@id]")}
        self._link_targets = {element.get("target") for element in root.iterfind(".//*[@target]")}
        codes = _languages_in(root)
        serving = {lang: serving_codes(codes, lang) or [lang] for lang in langs}
        self._codes = [serving[lang][0] for lang in langs]
        self._lang_by_code = {normal_code(code): lang for lang in langs for code in serving[lang]}
        paragraphs = [_text(paragraph) for paragraph in root.iterfind(_PARAGRAPHS)]
        self._has_old_credit = _OLD_CREDIT in paragraphs
        self._declared = _after(_FIELD, paragraphs)
        self.offered = " ".join(_after(_OFFERED, paragraphs)).split()
        self.terms = EntryList(list(map(self._read_entry, self._concepts)), self._is_annotated)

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
        for index, old in enumerate(self.terms.entries):
            entry = self.terms.replaced.get(index, old)
            has_false_marks = self._has_old_credit and is_untouched(old)
            if entry != old or (has_false_marks and not self._is_annotated(index)):
                self._replace(index, entry)
        concepts = [self._build_concept(entry) for entry in self.terms.added if is_exported(entry)]
        if rejected := sum(entry.is_rejected for entry in self.terms.added):
            log.info("rejected entries left out of TBX: %s", f"{rejected:,}")
        if not concepts and not self._concepts:
            raise IsoglossError("no entry is left, and a TBX file needs one; nothing was written")
        _append_indented(_descend(self._document.root, "text", "body"), concepts)
        self._update_header()
        self._document.write(output)

    def _replace(self, index: int, entry: GlossaryEntry | None) -> None:
        concept = self._concepts[index]
        self._ids.discard(concept.get("id"))
        if entry and self._is_annotated(index):
            raise IsoglossError(
                f"cannot change the entry {self.terms.entries[index].term!r} without losing some "
                "of its XML; edit it in the file itself, or save the glossary in another format"
            )
        if entry is None or not is_exported(entry):
            remove_element(concept)
        else:
            new = self._build_concept(entry)
            new.tail = concept.tail
            concept.getparent().replace(concept, new)

    def _is_annotated(self, index: int) -> bool:
        """Tell whether a concept differs from what we would write for it, or is linked to."""
        concept, entry = self._concepts[index], self.terms.entries[index]
        rebuilt = self._new_element(_TAGS[self.format].concept)
        rebuilt.set("id", entry.id)
        self._fill_concept(rebuilt, entry)
        ignored = _PREFERRED_MARK if self._has_old_credit else None
        is_alike = _outline(concept, ignored) == _outline(rebuilt, ignored)
        return not is_alike or entry.id in self._link_targets

    def _update_header(self) -> None:
        root, offered = self._document.root, _OFFERED + " ".join(self.offered)
        missing = [_FIELD + name for name in self._declared] + ([offered] if self.offered else [])
        for paragraph in root.findall(_PARAGRAPHS):
            if _text(paragraph) == _OLD_CREDIT:
                paragraph.text = _CREDIT
            elif _text(paragraph).startswith(_OFFERED):
                paragraph.text = offered
            missing = [text for text in missing if text != _text(paragraph)]
        if missing:
            header = f"{_TAGS[self.format].root}Header"
            if root.find("{*}" + header) is None:
                insert_indented(root, 0, self._new_element(header))
            paragraphs = [self._new_element("p", text) for text in missing]
            _append_indented(_descend(root, header, "fileDesc", "sourceDesc"), paragraphs)

    def _read_entry(self, concept: Element) -> GlossaryEntry:
        status, facts, extra = _read_metadata(concept, self._declared)
        languages = self._read_languages(concept, extra)
        sources, targets = (languages.pop(lang, []) for lang in self.langs)
        examples = [
            _move_fields(terms, lang, extra)
            for lang, terms in zip(self.langs, (sources, targets), strict=True)
        ]
        for lang, terms in languages.items():
            append_field(extra, f"example in {lang}", _move_fields(terms, lang, extra))
            extra |= language_fields([read.term for read in terms], lang)
        key, mark = concept.get("id", ""), targets[0].stated_status if targets else ""
        if self._has_old_credit and sources and mark == sources[0].stated_status == PREFERRED:
            mark = ""
        entry = GlossaryEntry(
            tuple(read.term for read in sources),
            (*(read.term for read in targets), *split_terms(facts.get("rivals", ""), RIVAL)),
            float(facts["confidence"]) if "confidence" in facts else None,
            (examples[0], examples[1]),
            strictest([facts.get("status", ""), status]) or _status_implied_by(mark),
            extra.pop("note", ""),
            key,
            extra,
        )
        return with_verdict(entry)

    def _read_languages(
        self, concept: Element, extra: dict[str, str]
    ) -> dict[str, list[_ReadTerm]]:
        """Return each language's terms, best first, and put its other fields into `extra`."""
        languages = defaultdict(list)
        for section in concept.iter(*_LANGUAGES):
            code = _language_of(section)
            lang = self._lang_by_code.get(normal_code(code), code)
            status, _, fields = _read_metadata(section)
            for name, text in fields.items():
                append_field(extra, f"{name} in {lang}", text)
            for group in section.iter(*_TERM_GROUPS):
                for term in _read_terms(group, status):
                    languages[lang].append(term)
        return {
            lang: sorted(terms, key=lambda read: _RANKS.index(read.stated_status))
            for lang, terms in languages.items()
        }

    def _new_element(self, tag: str, text: str = "") -> Element:
        namespace = etree.QName(self._document.root).namespace
        element = etree.Element(etree.QName(namespace, tag))
        element.text = xml_safe(text) or None
        return element

    def _build_concept(self, entry: GlossaryEntry) -> Element:
        concept = self._new_element(_TAGS[self.format].concept)
        # An XML id is unique, and is a name that does not begin with a digit.
        key = re.sub(r"[^\w.-]", "_", entry.id, flags=re.ASCII) or str(len(self._ids) + 1)
        stem = key = key if key[0].isalpha() or key[0] == "_" else f"entry-{key}"
        suffixes = itertools.count(2)
        while key in self._ids:
            key = f"{stem}-{next(suffixes)}"
        self._ids.add(key)
        concept.set("id", key)
        names = self._fill_concept(concept, entry)
        self._declared += [name for name in names if name not in self._declared]
        etree.indent(concept, level=_CONCEPT_DEPTH)
        return concept

    def _fill_concept(self, concept: Element, entry: GlossaryEntry) -> list[str]:
        """Write an entry into an empty concept. Return the fields that became notes."""
        entry, extra = with_verdict(entry), dict(entry.extra)
        for category in _OF_CONCEPT:
            _add_category(concept, "descrip", category, extra)
        _add_note(concept, entry.note, _facts_of(entry))
        end_of_notes = len(concept)
        is_approved = meaning_of_status(entry.status) == PREFERRED
        for lang, code, terms, example in zip(
            self.langs, self._codes, (entry.sources, entry.targets), entry.example, strict=True
        ):
            self._add_language(concept, lang, code, terms, example, extra, is_approved)
        for lang in _further_languages(extra):
            terms = (Term(extra.pop(lang, "")), *pop_listed_terms(extra, lang))
            example, code = extra.pop(f"example in {lang}", ""), language_named(lang) or lang
            self._add_language(concept, lang, code, terms, example, extra, is_approved=False)
        for place, (name, text) in enumerate(extra.items(), end_of_notes):
            concept.insert(place, add_child(concept, "note", f"{name}: {text}"))
        return list(extra)

    def _add_language(
        self,
        concept: Element,
        lang: str,
        code: str,
        terms: Iterable[Term],
        example: str,
        extra: dict[str, str],
        is_approved: bool,
    ) -> None:
        """Add a language's terms, with those fields of `extra` that TBX has a place for."""
        tags, exported = _TAGS[self.format], list(filter(_is_exported_term, terms))
        if not exported:
            return
        section = add_child(concept, tags.language, lang=code)
        _add_category(section, "descrip", "definition", extra, lang)
        for term in exported:
            group = add_child(section, tags.term)
            add_child(group, "term", term.text)
            if term.status != PREFERRED or is_approved:
                mark = f"{term.status}Term-admn-sts"
                add_child(group, "termNote", mark, type="administrativeStatus")
            note = ""
            if term is exported[0]:
                for category in _OF_TERM:
                    _add_category(group, "termNote", category, extra, lang)
                if example:
                    add_child(group, "descrip", example, type="context")
                _add_category(group, "descrip", "context", extra, lang)
                note = extra.pop(f"note in {lang}", "")
            _add_note(group, note, {"uses": term.count or "", "variants": "; ".join(term.variants)})


def is_exported(entry: GlossaryEntry) -> bool:
    """Tell whether an entry goes into TBX, whose every term other tools offer to a translator."""
    return not entry.is_rejected and any(map(_is_exported_term, entry.sources + entry.targets))


def _is_exported_term(term: Term) -> bool:
    return bool(term.text) and term.status not in (RIVAL, REJECTED)


def _status_implied_by(mark: str) -> str:
    """Return the status of an entry whose best translation has this administrative status."""
    return "approved" if mark == PREFERRED else mark


def _facts_of(entry: GlossaryEntry) -> dict[str, object]:
    """Return what a concept's note says. Tools show that note beside a forbidden term too."""
    verdict = meaning_of_status(entry.status)
    has_forbidden = any(term.status == DEPRECATED for term in entry.sources + entry.targets)
    has_translation = any(map(_is_exported_term, entry.targets))
    is_marked = verdict in (ADMITTED, DEPRECATED) or entry.status == _status_implied_by(PREFERRED)
    is_misleading = has_forbidden and verdict == PREFERRED
    return {
        "confidence": "" if entry.confidence is None else entry.confidence,
        "status": "" if has_translation and (is_marked or is_misleading) else entry.status,
        "rivals": join_terms(term for term in entry.targets if term.status == RIVAL),
    }


def _add_note(parent: Element, note: str, facts: Mapping[str, object]) -> None:
    lines = [note, *(f"{name}: {value}" for name, value in facts.items() if value != "")]
    if text := "\n".join(filter(None, lines)):
        add_child(parent, "note", text)


def _add_category(
    parent: Element, tag: str, category: str, extra: dict[str, str], lang: str = ""
) -> None:
    """Move the field that is named like a data category from `extra` into an element."""
    wanted = squeezed(f"{category} in {lang}" if lang else category) if extra else ""
    for name in [name for name in extra if squeezed(name) == wanted]:
        text = extra.pop(name)
        for value in filter(None, text.split("\n") if category == "context" else [text]):
            add_child(parent, tag, value, type=category)


def _further_languages(extra: Mapping[str, str]) -> list[str]:
    """Return the languages of such fields as `fr` and `deprecated in fr`."""
    names = (re.sub("^(synonyms|deprecated) in ", "", name) for name in extra)
    return [name for name in dict.fromkeys(names) if language_named(name)]


def _read_metadata(section: Element, declared: Iterable[str] = ()) -> _Metadata:
    statuses, facts, fields = [], dict[str, str](), dict[str, str]()
    for element in _data_categories(section):
        # TBX names a category by an attribute or, in its other style, by the tag.
        name, text = element.get("type") or local_name(element), _text(element)
        kind, flag = squeezed(name), truth_of(text)
        if local_name(element) == "note":
            _read_note(text, declared, facts, fields)
        elif meaning_of_status(name) and flag is not None:
            statuses.append(name if flag else "")
        elif re.search("status|^usage$|^normativeauthori", kind) and meaning_of_status(text):
            statuses.append(text)
        else:
            # Contexts are told apart by their lines.
            text = " ".join(text.split()) if name == "context" else text
            append_field(fields, "definition" if name == "descrip" else name, text)
    # Weblate keeps its flags in an attribute.
    if "forbidden" in re.split(r"[,\s]+", section.get("weblate-flags", "")):
        statuses.append("forbidden")
    return _Metadata(strictest(statuses), facts, fields)


def _data_categories(section: Element) -> Iterator[Element]:
    for child in section.iterchildren(etree.Element):
        name = local_name(child)
        if name.endswith("Grp"):
            yield from _data_categories(child)
        elif name != "term" and name not in _SECTIONS:
            yield child


def _read_note(
    text: str, declared: Iterable[str], facts: dict[str, str], fields: dict[str, str]
) -> None:
    for name in declared:
        if text.startswith(f"{name}: "):
            append_field(fields, name, text.removeprefix(f"{name}: "))
            return
    lines = []
    # Our facts follow the reviewer's note, which may have lines that look like them.
    for line in reversed(text.split("\n")):
        fact = _FACT.fullmatch(line.strip())
        if fact and fact[1] not in facts:
            facts[fact[1]] = fact[2]
        else:
            lines.append(line)
    append_field(fields, "note", "\n".join(reversed(lines)))


def _read_terms(group: Element, status_of_language: str) -> Iterator[_ReadTerm]:
    status, facts, fields = _read_metadata(group)
    stated = meaning_of_status(strictest([status, facts.get("status", "")]) or status_of_language)
    variants = tuple(term.text for term in split_terms(facts.get("variants", ""), ""))
    for element in group.iter("{*}term"):
        if text := " ".join(_text(element).split()):
            term = Term(text, stated or PREFERRED, int(facts.get("uses", 0)), variants)
            yield _ReadTerm(term, stated, fields)


def _move_fields(terms: list[_ReadTerm], lang: str, extra: dict[str, str]) -> str:
    """Put the fields of a language's terms into `extra`, but return the first context."""
    example = ""
    for number, (term, _, fields) in enumerate(terms):
        for name, text in fields.items():
            if name == "context" and not example:
                example, _, text = text.partition("\n")
            label = f"{term.text}: " if number and text else ""
            append_field(extra, f"{name} in {lang}", label + text)
    return example


def _outline(element: Element, ignored_text: str | None) -> tuple[object, ...]:
    """Describe an element without its indentation, and without children that have this text."""
    children = [
        (_outline(child, ignored_text), (child.tail or "").strip())
        for child in element
        if ignored_text is None or child.text != ignored_text
    ]
    return element.tag, dict(element.attrib), (element.text or "").strip(), children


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


def _text(element: Element) -> str:
    return str(element.xpath("string()") if len(element) else element.text or "").strip()


def _language_of(section: Element) -> str:
    return str(section.get(XML_LANG) or section.get("lang") or "")


def _languages_in(root: Element) -> list[str]:
    """Return the file's language codes, those of the most concepts first."""
    counts = Counter(map(_language_of, root.iter(*_LANGUAGES)))
    return [code for code, _ in counts.most_common()]


def _after(prefix: str, texts: Iterable[str]) -> list[str]:
    return [text.removeprefix(prefix) for text in texts if text.startswith(prefix)]
