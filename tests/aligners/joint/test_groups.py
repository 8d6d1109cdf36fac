import numpy as np
import pytest

import isogloss
from benchmarks.scoring import group_recall
from isogloss.aligners.joint import groups, model, network
from isogloss.core.arrays import starts_of
from isogloss.formats.files import InputFile
from tests.toy import in_any_order, toy_pairs


def test_features_equal_slices_of_the_padded_grid():
    random, shapes = np.random.default_rng(0), [(3, 5), (0, 2), (6, 4), (1, 1)]
    rows, columns = np.transpose(shapes)
    channels = tuple(random.random((4, rows @ columns), np.float32) ** 6)
    words = [random.random((lengths.sum(), 5), np.float32) for lengths in (rows, columns)]
    grid = groups.CellInputs(*map(starts_of, (rows, columns, rows * columns)), channels, *words)
    thresholds = network.packaged_networks().thresholds
    candidates = groups.Candidates(grid, thresholds)
    _, pairs, *places, _, _ = candidates.places
    for pair, i, j, row in zip(
        pairs, *places, candidates.features(candidates.places).T, strict=True
    ):
        cells = np.array(channels)[:, slice(*grid.cell_starts[pair : pair + 2])]
        forward, reverse, *ratios = cells.reshape(4, *shapes[pair])
        means = (forward + reverse) / 2
        means *= means > 1e-3
        products = np.pad(np.multiply(*ratios), 1, constant_values=1)[i : i + 3, j : j + 3]
        assert row[:9] == pytest.approx(np.log(products.ravel() + 0.01) / 6, abs=1e-5)
        assert row[15:40] == pytest.approx(np.pad(means, 2)[i : i + 5, j : j + 5].ravel())
        word = words[0][grid.first_starts[pair] + i]
        assert row[47:54] == pytest.approx([means[i].sum(), means[i].max(), *word], abs=1e-5)
    assert 1 not in pairs and 2 in pairs


def test_the_network_equals_plain_products_in_any_batch():
    networks, random = network.packaged_networks(), np.random.default_rng(0)
    features = random.uniform(-1, 1, (groups.feature_count(4), 37)).astype(np.float32)
    values = features.T.astype(float)
    for number in range(3):
        layer = networks.arrays[f"4.{number}"].astype(float)
        values = (values.clip(0) if number else values) @ layer[1:] + layer[0]
    found = networks.probabilities(4, features)
    assert found == pytest.approx(1 / (1 + np.exp(-values[:, 0])), abs=1e-5)
    assert (networks.probabilities(4, features[:, 30:33]) == found[30:33]).all()


@pytest.mark.parametrize("lang", ["es", "bg"])
def test_groups_lower_the_error_rate_of_gold_links(data, lang):
    folder = data / "alignment/xl-wa"
    lines = (folder / f"en-{lang}.test.tsv").read_text("utf-8").splitlines()
    gold = [{tuple(map(int, n.split("-"))) for n in line.split("\t")[2].split()} for line in lines]
    lines += InputFile(folder / f"en-{lang}.train.tsv.xz").lines()
    pairs = [line.split("\t")[:2] for line in lines]
    grouped, picked = (
        [set(pair.links) for pair in isogloss.align(pairs, pretokenized=True, direction=direction)]
        for direction in (None, "grow-diag-final-and")
    )
    errors = [isogloss.score_links(links, gold).aer for links in (grouped, picked)]
    assert errors[0] < errors[1] - 0.02
    assert group_recall(grouped, gold) > group_recall(picked, gold) + 0.08


@pytest.mark.parametrize(
    ("lang", "names"), [("ru", ["Маргарет", "Стокгольм"]), ("el", ["Μάργκαρετ", "Στοκχόλμη"])]
)
def test_unknown_names_are_matched_across_scripts(lang, names):
    aligner = isogloss.Aligner.train(in_any_order(toy_pairs(300, marks="eд")), langs=f"en,{lang}")
    new = [(["Margaret", "Stockholm"], order) for order in (names, names[::-1])]
    found = aligner.align(new, direction="intersect")
    assert [pair.links for pair in found] == [[(0, 0), (1, 1)], [(0, 1), (1, 0)]]


def test_possible_links_hold_the_groups():
    aligner = isogloss.Aligner.train(pairs := toy_pairs(100), langs="en,de")
    found = (aligner.align(pairs, direction=direction) for direction in ("possible", "groups"))
    for possible, sure in zip(*found, strict=True):
        chances = dict(zip(possible.links, possible.probabilities, strict=True))
        assert [chances[link] for link in sure.links] == pytest.approx(sure.probabilities, abs=1e-3)
        assert min(chances.values()) >= 0.03


def test_a_saved_aligner_keeps_its_links_when_the_packaged_network_is_fitted_again(
    tmp_path, monkeypatch
):
    pairs = in_any_order(toy_pairs(100))
    before = list(isogloss.align(pairs, langs="en,de", save=tmp_path / "aligner"))
    arrays = network.packaged_networks().arrays
    refitted = network.GroupNetworks({name: array * 0.9 for name, array in arrays.items()})
    monkeypatch.setattr(model, "packaged_networks", lambda *_: refitted)
    assert list(isogloss.align(pairs, langs="en,de")) != before
    assert list(isogloss.align(pairs, langs="en,de", load=tmp_path / "aligner")) == before


def test_only_joint_has_groups():
    with pytest.raises(isogloss.IsoglossError, match="needs the aligner joint, not hmm"):
        isogloss.align(toy_pairs(10), aligner="hmm", direction="groups")
