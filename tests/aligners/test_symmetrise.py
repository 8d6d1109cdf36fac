from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.aligners.links import listed_links
from isogloss.aligners.settings import DIRECTIONS
from isogloss.aligners.symmetrise import symmetrise

link_sets = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)))


def plain(forward, reverse, direction):
    kept, union = forward & reverse, forward | reverse
    simple = {"forward": forward, "reverse": reverse, "intersect": kept, "union": union}
    if direction in simple:
        return simple[direction]

    def free_ends(link):
        return sum(all(link[side] != other[side] for other in kept) for side in (0, 1))

    for _, (i, j) in product(union, sorted(union)):
        if free_ends((i, j)) and kept & set(product(range(i - 1, i + 2), range(j - 1, j + 2))):
            kept.add((i, j))
    if "final" in direction:
        for link in sorted(forward) + sorted(reverse):
            if free_ends(link) >= (2 if direction.endswith("and") else 1):
                kept.add(link)
    return kept


@pytest.mark.parametrize("direction", DIRECTIONS)
@given(st.lists(st.tuples(link_sets, link_sets), min_size=1, max_size=3))
def test_matches_a_plain_version(direction, pairs):
    links = symmetrise(*map(listed_links, zip(*pairs, strict=True)), direction)
    for number, pair in enumerate(pairs):
        assert links.of_pair(number) == sorted(plain(*pair, direction))


def test_a_link_of_one_direction_has_half_its_probability():
    links = symmetrise(listed_links([[(0, 0), (0, 1)]]), listed_links([[(0, 0)]]), "union")
    assert links.probabilities.tolist() == [1, 0.5]
