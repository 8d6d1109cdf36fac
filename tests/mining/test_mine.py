import numpy as np
import pytest

import isogloss
from isogloss.core.arrays import unit_rows
from isogloss.mining import margins


@pytest.fixture(scope="module")
def piles(demo_model):
    """A third of each is translated in the other."""
    pairs = demo_model[1]
    first = sorted(text for at, (text, _) in enumerate(pairs) if at % 5 in (0, 1, 2))
    second = sorted(text for at, (_, text) in enumerate(pairs) if at % 5 in (0, 3, 4))
    return first, second, set(pairs[::5])


def f1(found, gold):
    return 2 * len(set(found) & gold) / (len(found) + len(gold))


def test_the_command_finds_the_hidden_pairs_at_its_own_threshold(demo_model, piles, cli, write):
    files = [
        write(name, "\r\n".join([*pile, "", *pile]))
        for name, pile in zip("ab", piles, strict=False)
    ]
    result = cli("mine", demo_model[0], *files, "--from", "en", "--to", "zh")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert f1([tuple(row[:2]) for row in rows], piles[2]) > 0.75
    assert [row[2] for row in rows] == sorted((row[2] for row in rows), reverse=True)
    assert f"repeated texts left out: {len(piles[0]) + 1}" in result.stderr


def test_either_order_and_a_model_without_links_serve(demo_model, piles):
    space = isogloss.load(demo_model[0])
    found = isogloss.mine(space, piles[1], piles[0], source="zh")
    assert f1([(pair.second, pair.first) for pair in found], piles[2]) > 0.75
    found = isogloss.mine(isogloss.Space([space["en"], space["zh"]]), *piles[:2])
    assert f1([(pair.first, pair.second) for pair in found], piles[2]) > 0.6


def test_unrelated_piles_give_few_pairs_and_a_copy_is_no_translation(demo_model):
    first, second = map(list, zip(*demo_model[1], strict=True))
    # Some of these short sentences are near paraphrases of others.
    assert len(isogloss.mine(demo_model[0], first[::2], second[1::2])) < 0.12 * len(first) / 2
    assert not isogloss.mine(demo_model[0], ["Tom Boston 1999"], ["Tom Boston 1999"])
    assert len(isogloss.mine(demo_model[0], ["My dog is old."], ["我的狗老了。"])) == 1


def test_documents_are_paired_by_name_and_the_result_is_a_corpus(demo_model, cli, tmp_path):
    for side, lang in enumerate(("en", "zh")):
        (tmp_path / lang).mkdir()
        for number in range(side, 12 + side):
            text = " ".join(pair[side] for pair in demo_model[1][number::30]) * (
                1 + 10 * (number == 5)
            )
            (tmp_path / lang / f"{lang}{number}.txt").write_text(text, encoding="utf-8")
    folders = tmp_path / "en", tmp_path / "zh"
    rows = {
        tuple(line.split("\t")[:2])
        for line in cli("mine", demo_model[0], *folders).stdout.splitlines()
    }
    assert rows == {(f"en{number}.txt", f"zh{number}.txt") for number in range(1, 12)}
    found = isogloss.mine(demo_model[0], *folders, output=tmp_path / "found.tmx")
    assert len(isogloss.clean(tmp_path / "found.tmx", model=demo_model[0])) == 11
    assert len(found.as_corpus().rows) == 11


@pytest.mark.parametrize(("exact_up_to", "tolerance"), [(10_000, 1e-4), (300, 0.05)])
def test_margins_equal_the_papers_formula(run, monkeypatch, exact_up_to, tolerance):
    monkeypatch.setattr(margins, "EXACT_UP_TO", exact_up_to)
    random = np.random.default_rng(0)
    first = unit_rows(random.normal(size=(1200, 32)))
    second = unit_rows(first + 0.1 * random.normal(size=first.shape))
    cosines = first @ second.T
    crowding = [np.sort(side)[:, -4:].mean(axis=1) for side in (cosines, cosines.T)]
    expected = 2 * cosines / np.add.outer(*crowding)
    found = margins.find_candidates(first, second, run)
    assert np.sum(found.firsts == found.seconds) == len(first)
    assert found.margins == pytest.approx(expected[found.firsts, found.seconds], rel=tolerance)


def test_a_pile_that_the_model_cannot_read_is_named(demo_model, cli, write):
    files = write("a.txt", "My dog.\n"), write("b.txt", "\n")
    assert "b.txt: no text has a word" in cli("mine", demo_model[0], *files, status=2).stderr
