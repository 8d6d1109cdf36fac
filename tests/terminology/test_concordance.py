"""A term's segments, with the term and its translation marked."""

import isogloss
from tests.terminology.memory import MEMORY, count_of


def test_lines_are_grouped_by_translation_and_marked(cli, memory, model):
    lines = isogloss.concordance(model, "toolbar")
    assert len(lines) == count_of("toolbars?")
    assert list(dict.fromkeys(line.translation for line in lines))[:2] == [
        "Symbolleiste",
        "Werkzeugreihe",
    ]
    for line in lines:
        assert (line.source, line.target) == MEMORY[int(line.id) - 1]
        assert line.source[slice(*line.source_span)].startswith("toolbar")
        assert line.target[slice(*line.target_span)].startswith(line.translation)
    marked = "Öffne die [[Foliensortierung]].\tOpen the [[slide sorter]]."
    printed = cli("concordance", memory, "foliensortierung", "--langs", "en,de").stdout.splitlines()
    assert printed[0] == "slide sorter\t701\tmemory.tsv\t" + marked
    assert "does not occur" in cli("concordance", model, "zebra", status=2).stderr


def test_text_with_decomposed_accents_is_marked_in_the_right_place():
    pairs = [
        (f"A {letter} cafe\u0301 here", f"Ein {letter}\u00ad Cafe\u0301 hier")
        for letter in "abcdef"
    ]
    line = isogloss.concordance(pairs, "café", langs="en,de", source="en")[0]
    assert line.marked() == ("A a [[café]] here", "Ein a [[Café]] hier")
