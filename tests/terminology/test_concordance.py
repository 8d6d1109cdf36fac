"""A term's segments, with the term and its translation marked."""

import isogloss
from tests.terminology.memory import MEMORY, count_of


def test_concordance(cli, memory, model):
    lines = isogloss.concordance(model, "toolbar")
    assert len(lines) == count_of("toolbars?")
    assert list(dict.fromkeys(own.translation for own in lines))[:2] == [
        "Symbolleiste",
        "Werkzeugreihe",
    ]
    for own in lines:
        assert (own.source, own.target) == MEMORY[int(own.id) - 1]
        assert own.source[slice(*own.source_span)].startswith("toolbar")
        assert own.target[slice(*own.target_span)].startswith(own.translation)
    marked = "Öffne die [[Foliensortierung]].\tOpen the [[slide sorter]]."
    printed = cli("concordance", memory, "foliensortierung", "--langs", "en,de").stdout.splitlines()
    assert printed[0] == "slide sorter\t701\tmemory.tsv\t" + marked
    assert "does not occur" in cli("concordance", model, "zebra", status=2).stderr


def test_text_with_decomposed_accents_is_marked_in_the_right_place():
    pairs = [(f"A {own} cafe\u0301 here", f"Ein {own}\u00ad Cafe\u0301 hier") for own in "abcdef"]
    line = isogloss.concordance(pairs, "café", langs="en,de", source="en")[0]
    assert line.marked() == ("A a [[café]] here", "Ein a [[Café]] hier")
