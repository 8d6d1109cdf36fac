"""Marks stay on their text when a block is tidied or cut."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.formats.documents.blocks import (
    BOLD,
    CODE,
    IMAGE,
    LINK,
    LOWERED,
    NOTE,
    PARAGRAPH,
    RAISED,
    BlockBuilder,
    TextRun,
    block_of,
    single_spaced,
)

RUNS = st.lists(
    st.builds(
        TextRun,
        st.text("ab \n\xad\xa0", max_size=4),
        st.lists(st.sampled_from([BOLD, CODE, LINK]), unique=True).map(tuple),
    )
)


def letters_with_marks(blocks):
    found, around = [], []
    for piece in (piece for block in blocks for piece in block.pieces()):
        if isinstance(piece, str):
            found += [(letter, tuple(around)) for letter in piece if letter.isalpha()]
        elif piece.is_end:
            assert around.pop() == piece.mark.kind
        else:
            around.append(piece.mark.kind)
    assert not around
    return found


@given(RUNS, st.integers(1, 5))
def test_each_letter_keeps_its_marks(runs, step):
    expected = [(letter, run.marks) for run in runs for letter in run.text if letter.isalpha()]
    block = block_of(runs, PARAGRAPH).single_spaced()
    assert block.plain == single_spaced("".join(run.text for run in runs))
    assert letters_with_marks([block]) == expected
    spans = [(at, min(at + step, len(block.text))) for at in range(0, len(block.text), step)]
    assert letters_with_marks(block.cut(spans)) == expected


def test_the_spaces_on_both_sides_of_a_picture_stay():
    runs = TextRun(" or  "), TextRun("", (IMAGE,)), TextRun("\nto ")
    block = block_of(runs, PARAGRAPH).single_spaced()
    assert (block.text, block.marks[0].start, block.plain) == ("or  to", 3, "or to")


def test_a_mark_that_is_open_goes_on_in_the_next_block():
    builder = BlockBuilder()
    builder.open(BOLD, "<b>", "</b>")
    builder.finish(PARAGRAPH)
    builder.add("a")
    builder.close()
    builder.add("b")
    assert builder.finish(PARAGRAPH).marks == ((BOLD, 0, 1, 0, "<b>", "</b>"),)


@pytest.mark.parametrize(
    ("before", "text", "kind", "read"),
    [
        ("10", "−3", RAISED, "10⁻³"),
        ("10", "0.5", RAISED, "10^(0.5)"),
        ("x", "a", RAISED, "x^a"),
        ("V", "max", LOWERED, "V_max"),
        ("21", "st", RAISED, "21st"),
        ("XIX", "e", RAISED, "XIXe"),
        ("M", "me", RAISED, "Mme"),
        ("Pump", "®", RAISED, "Pump®"),
        ("", "Small print.", LOWERED, "Small print."),
        ("In 1990", "2", NOTE, "In 1990"),
    ],
)
def test_plain_text(before, text, kind, read):
    block = block_of([TextRun(before), TextRun(text, (kind,))], PARAGRAPH)
    assert (block.text, block.plain) == (before + text, read)
