"""A glossary as TBX: the form of 2008 (ISO 30042:2008), and TBX-Basic of 2019."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed
from isogloss.corpus.memories.xml_units import attribute, local_name
from isogloss.formats.documents.whole_files import MAX_MARKUP_BYTES, content_of
from isogloss.formats.files import InputFile
from isogloss.formats.xml_errors import xml_errors
from isogloss.formats.xml_output import add
from isogloss.terminology.glossaries.entries import (
    ADMITTED,
    DEPRECATED,
    PREFERRED,
    RIVAL,
    GlossaryEntry,
    Term,
)
from isogloss.terminology.glossaries.tables import cell_of, confidence_in, listed_terms
from isogloss.text.languages import normal_code, serving_codes

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_TAGS = {False: ("termEntry", "langSet", "tig"), True: ("conceptEntry", "langSec", "termSec")}
_STATUS_NAMES = "administrativeStatus", "normativeAuthorization", "status"
_OWN_NOTE = re.compile(r"(confidence|status|uses|variants|rivals): (.*)")
_OFFERED = "Offered: "


def tbx_root(
    lang: str, *, basic: bool = False, offered: Sequence[str] = ()
) -> tuple[Element, Element]:
    """And its body."""
    kind = {"type": "TBX-Basic", "style": "dca", "xmlns": _NAMESPACE} if basic else {"type": "TBX"}
    root = add(Element(""), "tbx" if basic else "martif", lang=lang, **kind)
    source = add(add(add(root, f"{root.tag}Header"), "fileDesc"), "sourceDesc")
    add(source, "p", "Induced by isogloss")
    if offered:
        add(source, "p", _OFFERED + " ".join(offered))
    return root, add(add(root, "text"), "body")


def as_tbx(
    entries: Sequence[GlossaryEntry], langs: tuple[str, str], offered: Sequence[str], *, basic: bool
) -> Element:
    """Rivals are a note, since other tools would offer any term to a translator."""
    (root, body), (concept_tag, language_tag, term_tag) = (
        tbx_root(langs[0], basic=basic, offered=offered),
        _TAGS[basic],
    )
    ids: set[str] = set()
    for number, entry in enumerate(entries, 1):
        is_usable = re.fullmatch(r"[A-Za-z][\w.-]*", entry.id) and entry.id not in ids
        ids.add(key := entry.id if is_usable else f"entry-{number}")
        concept = add(body, concept_tag, id=key)
        rivals = cell_of(own for own in entry.targets if own.status == RIVAL)
        facts = {
            "confidence": entry.confidence,
            "status": entry.status,
            "rivals": rivals,
            **entry.extra,
        }
        notes = [entry.note, *(f"{name}: {value}" for name, value in facts.items() if value)]
        if text := "\n".join(filter(None, notes)):
            add(concept, "note", text)
        for lang, terms, example in zip(
            langs, (entry.sources, entry.targets), entry.example, strict=True
        ):
            judged = [own for own in terms if own.status != RIVAL]
            section = add(concept, language_tag, lang=lang) if judged else concept
            for term in judged:
                group = add(section, term_tag)
                add(group, "term", term.text)
                add(group, "termNote", f"{term.status}Term-admn-sts", type="administrativeStatus")
                if example and term is judged[0]:
                    add(group, "descrip", example, type="context")
                counts = {"uses": term.count, "variants": "; ".join(term.variants)}
                if text := "\n".join(f"{name}: {value}" for name, value in counts.items() if value):
                    add(group, "note", text)
    return root


def tbx_entries(
    file: InputFile, langs: tuple[str, str]
) -> tuple[list[GlossaryEntry], list[str], bool]:
    """Its entries, the terms that were offered in it, and whether it is of 2019."""
    with xml_errors(file):
        content = content_of(file, MAX_MARKUP_BYTES)
        root = fromstring(content.decode(file.encoding) if file.named_encoding else content)
    if local_name(root.tag) not in ("martif", "tbx"):
        raise IsoglossError(f"{file} begins with <{local_name(root.tag)}>, not <martif> or <tbx>")
    concepts = _all(root, "termEntry", "conceptEntry")
    codes = {attribute(own, "lang") or "" for own in _all(root, "langSet", "langSec")}
    wanted = [set(map(normal_code, serving_codes(codes, lang))) for lang in langs]
    if concepts and not all(wanted):
        raise IsoglossError(
            f"{file} has terms in {listed(sorted(codes))}, not in both {langs[0]} and {langs[1]}"
        )
    offered = [
        own[len(_OFFERED) :] for own in map(_text, _all(root, "p")) if own.startswith(_OFFERED)
    ]
    entries = [_entry(own, wanted) for own in concepts]
    return entries, " ".join(offered).split(), local_name(root.tag) == "tbx"


def _all(parent: Element, *names: str) -> list[Element]:
    return [own for own in parent.iter() if local_name(own.tag) in names]


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _values(group: Element, *names: str) -> list[str]:
    """TBX names a category by an attribute or, in its other style, by the tag."""
    return [_text(own) for own in group.iter() if own.get("type", local_name(own.tag)) in names]


def _notes(parent: Element) -> tuple[dict[str, str], str]:
    lines = [line for own in parent.iterfind("{*}note") for line in _text(own).split("\n")]
    facts = {found[1]: found[2] for line in lines if (found := _OWN_NOTE.fullmatch(line))}
    return facts, "\n".join(line for line in lines if not _OWN_NOTE.fullmatch(line))


def _entry(concept: Element, wanted: list[set[str]]) -> GlossaryEntry:
    (facts, note), sides, examples = _notes(concept), [], []
    sections = _all(concept, "langSet", "langSec")
    for codes in wanted:
        own = [each for each in sections if normal_code(attribute(each, "lang") or "") in codes]
        groups = [group for each in own for group in _all(each, "tig", "ntig", "termSec")]
        terms = sorted(
            _terms(groups), key=lambda term: (PREFERRED, ADMITTED, DEPRECATED).index(term.status)
        )
        sides.append(tuple(terms))
        examples.append(next((text for group in groups for text in _values(group, "context")), ""))
    rivals = tuple(listed_terms(facts.get("rivals", ""), RIVAL))
    confidence, status = confidence_in(facts.get("confidence", "")), facts.get("status", "")
    example = examples[0], examples[1]
    return GlossaryEntry(
        sides[0], sides[1] + rivals, confidence, example, status, note, concept.get("id", "")
    )


def _terms(groups: list[Element]) -> Iterator[Term]:
    for group in groups:
        stated, (facts, _) = " ".join(_values(group, *_STATUS_NAMES)).lower(), _notes(group)
        is_barred = re.search("deprecated|superseded|forbidden|not ?recommended|obsolete", stated)
        status = DEPRECATED if is_barred else ADMITTED if "admitted" in stated else PREFERRED
        count = int(uses) if (uses := facts.get("uses", "")).isdecimal() else 0
        variants = tuple(own.text for own in listed_terms(facts.get("variants", ""), status))
        texts = (" ".join(_text(own).split()) for own in _all(group, "term"))
        yield from (Term(text, status, count, variants) for text in texts if text)
