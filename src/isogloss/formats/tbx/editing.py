"""Changes a concept that holds more than we would write, so that the rest of it stays."""

from isogloss.formats.tbx.reading import (
    FACT,
    LANGUAGES,
    TERM_GROUPS,
    children_of,
    language_of,
    text_of,
)
from isogloss.formats.xml_tree import (
    Element,
    add_child,
    insert_indented,
    local_name,
    remove_element,
    xml_safe,
)
from isogloss.text.languages import normal_code

_Key = tuple[str, str]
"""What kind of child an element is, and the text that tells it from others of that kind."""


def apply_changes(stored: Element, old: Element, new: Element) -> None:
    """Change in `stored` just what differs between two versions of it that we wrote."""
    present, before, after = map(_keyed_children, (stored, old, new))

    def stored_child(key: _Key) -> Element | None:
        # Another program may have worded the same thing differently.
        alike = [child for other, child in present.items() if other[0] == key[0]]
        return present.get(key, alike[0] if len(alike) == 1 else None)

    gone, previous = [key for key in before if key not in after], None
    for key, child in after.items():
        # A new child takes the place of one of its kind that is gone.
        origin = key if key in before else next((k for k in gone if k[0] == key[0]), None)
        gone = [other for other in gone if other != origin]
        target = origin and stored_child(origin)
        if origin and outline(before[origin]) == outline(child):
            pass
        elif origin is None or target is None:
            _insert_after(stored, previous, target := child)
        elif len(child):
            apply_changes(target, before[origin], child)
        else:
            target.text = child.text
        previous = previous if target is None else target
    for key in gone:
        if key in present:
            remove_element(present[key])


def set_fact(section: Element, name: str, value: object) -> None:
    """Rewrite the line of a note that holds one of our fields, or remove it if it has no value."""
    new_lines = [xml_safe(f"{name}: {value}")] if value != "" else []
    for note in (child for child in children_of(section) if local_name(child) == "note"):
        lines = text_of(note).split("\n")
        facts = [fact and fact[1] for fact in map(FACT.fullmatch, map(str.strip, lines))]
        # A note with markup is the reviewer's, so it is left alone.
        if len(note) and any(line.strip().startswith(f"{name}:") for line in lines):
            return
        if name in facts:
            last = len(facts) - 1 - facts[::-1].index(name)
            note.text = "\n".join([*lines[:last], *new_lines, *lines[last + 1 :]])
            if not note.text and not note.attrib and note.getparent() is section:
                remove_element(note)
            return
    if new_lines:
        ends = (at for at, child in enumerate(section) if local_name(child) in LANGUAGES)
        place, note = next(ends, len(section)), add_child(section, "note", new_lines[0])
        section.remove(note)
        insert_indented(section, place, note)


def _keyed_children(section: Element) -> dict[_Key, Element]:
    children = {}
    for child in children_of(section):
        name, text = local_name(child), text_of(child)
        if name in LANGUAGES:
            name, text = normal_code(language_of(child)), ""
        elif name in TERM_GROUPS:
            name, text = TERM_GROUPS[0], "".join(map(text_of, child.iter("{*}term")))
        children[f"{name} {child.get('type')}", " ".join(text.split())] = child
    return children


def _insert_after(section: Element, previous: Element | None, child: Element) -> None:
    # Of the groups, only that of a term takes more members, and only notes on the term.
    while previous is not None and previous.getparent() is not section:
        if local_name(child) == "termNote":
            section = previous.getparent()
        else:
            previous = previous.getparent()
    insert_indented(section, 0 if previous is None else section.index(previous) + 1, child)


def outline(element: Element) -> tuple[object, ...]:
    """Describe an element without its indentation, for comparing it with another."""
    children = [(outline(child), (child.tail or "").strip()) for child in element]
    return element.tag, dict(element.attrib), (element.text or "").strip(), children
