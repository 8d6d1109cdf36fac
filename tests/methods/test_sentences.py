from functools import partial

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from scipy.special import log_softmax
from sklearn.linear_model import Ridge

import isogloss
from isogloss.aligners.links import listed_links
from isogloss.core.arrays import unit_rows
from isogloss.corpus.encoded import Bitext
from isogloss.methods.sentences import schedule
from isogloss.methods.sentences.overlap import PRIOR_COPY_RATE, UNSEEN_WEIGHT, learn_overlap
from isogloss.methods.sentences.pieces import batches_by_step, cut_pairs
from isogloss.methods.sentences.products import descend, product
from isogloss.methods.sentences.ridge import PENALTY, solve_ridge
from isogloss.methods.sentences.training import contrastive_gradients
from tests.toy import rewrite_part, sentences, toy_pairs


def test_the_slopes_are_those_of_the_loss():
    def loss(sums):
        first, second = map(unit_rows, sums)
        logits = 16 * (first @ second.T - 0.2 * np.eye(4))
        return -sum(np.trace(log_softmax(logits, axis)) for axis in (0, 1)) / 16

    sums = 10 * np.random.default_rng(0).normal(size=(2, 4, 5))
    steps = 1e-5 * np.eye(sums.size).reshape(-1, *sums.shape)
    numeric = [(loss(sums + step) - loss(sums - step)) / 2e-5 for step in steps]
    assert contrastive_gradients(sums, 16, 0.2).ravel() == pytest.approx(numeric, abs=1e-4)


@pytest.mark.parametrize(("count", "density"), [(9, 0.4), (1500, 0.1), (20, 0.9)])
def test_the_kernel_equals_scipy_and_plain_adagrad(count, density):
    random = np.random.default_rng(0)
    weights = random_array((count, 12), density=density, format="csr", dtype=np.float32, rng=random)
    slopes, table = (random.normal(size=(rows, 19)).astype(np.float32) for rows in (12, count))
    gradient, rates = weights @ slopes, random.random(count, np.float32)
    assert product(weights, slopes) == pytest.approx(gradient, abs=1e-5)
    expected = table - (rates / np.sqrt(1 + (gradient**2).sum(axis=1)))[:, None] * gradient
    descend(weights, slopes, table, rates, np.ones(count, np.float32))
    assert table == pytest.approx(expected, abs=1e-5)


def test_the_ridge_equals_scikit_learns():
    random = np.random.default_rng(0)
    left, right = (
        random_array(shape, density=0.4, format="csr", dtype=np.float32, rng=random)
        for shape in ((9, 7), (7, 12))
    )
    targets = random.normal(size=(9, 3)).astype(np.float32)
    peer = Ridge(PENALTY, fit_intercept=False).fit((left @ right).toarray(), targets)
    assert solve_ridge(left, right, targets) == pytest.approx(peer.coef_.T, abs=1e-3)


def test_a_long_pair_is_cut_along_its_links():
    words = list(range(48))
    bitext = Bitext(("en", "de"), sentences([7], [], words), sentences([7, 8], [], words[::-1]))
    links = listed_links([[], [], [(at, 47 - at) for at in words]])
    count, sides = cut_pairs(bitext, links, 12, np.random.default_rng(0))
    first, second = ([sorted(ids[at == piece]) for piece in range(count)] for at, ids in sides)
    assert (first[:2], second[:2]) == ([[7], []], [[7, 8], []])
    assert first[2:] == second[2:]
    assert len(first[2:]) == 4


def test_every_whole_piece_is_in_one_batch_with_those_on_its_subject():
    subjects = np.arange(2000) % 4
    first = csr_array(np.eye(4, dtype=np.float32)[subjects])
    second = csr_array(first.multiply(np.arange(2000)[:, None] >= 8))
    second.eliminate_zeros()
    plan = schedule.LARGE._replace(batch_pieces=100, batches_in_step=8)
    steps = list(batches_by_step(first, second, np.eye(4), plan, np.random.default_rng(0)))
    assert list(map(len, steps)) == [8, 8, 4]
    batches = [batch for step in steps for batch in step]
    assert sorted(np.concatenate(batches)) == list(range(8, 2000))
    assert sum(len(set(subjects[batch])) > 1 for batch in batches) <= 3


def test_sentence_vectors_find_unseen_translations_better_than_word_vectors(demo_model):
    space, ranks = isogloss.load(demo_model[0]), []
    for trained in (False, True):
        first, second = (
            unit_rows(space.encode(texts, lang, sentences=trained))
            for lang, texts in zip(space, zip(*demo_model[1], strict=True), strict=True)
        )
        cosines = first @ second.T
        ranks.append(np.mean(1 / (cosines >= np.diag(cosines)[:, None]).sum(axis=1)))
    assert ranks[1] > max(ranks[0], 0.8)


def test_an_unknown_name_finds_itself_in_the_other_language(demo_model):
    space, names = isogloss.load(demo_model[0]), ["Qwizzlefox", "Zbigniew", "Xu4711"]
    first, second = (space.encode(names, lang, sentences=True) for lang in space)
    assert first @ second.T == pytest.approx(np.eye(3), abs=0.5)
    assert np.diag(first @ second.T).min() > 0.95


def test_a_name_finds_itself_with_accents_a_prefix_or_another_script(demo_model):
    space = isogloss.load(demo_model[0])
    spelt = ["Qwizzlefox", "Zbigniev", "Kolwezi"], ["kuQwizzlefox", "Збигниев", "Kólwézi"]
    first, second = map(partial(space.encode, sentences=True), spelt, space)
    assert first @ second.T == pytest.approx(0.75 * np.eye(3), abs=0.35)


def test_an_ngram_weighs_by_its_rarity_and_by_how_often_it_is_copied():
    # A word of one letter has one n-gram. Of three pairs, `x` is copied once and `a` never.
    english = csr_array([[1, 1, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0]])
    german = csr_array([[0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 1]])
    langs = "en", "de"
    overlap = learn_overlap(["x", "a", "x", "b"], langs, [(langs, [english, german])], 8)

    def expected(seen, copied, most_seen):
        idf = np.log(5 / (most_seen + 1)) / np.log(5)
        return UNSEEN_WEIGHT * idf * np.sqrt((1 + copied / PRIOR_COPY_RATE) / (seen + 1))

    for lang, counts in (("en", [(2, 1, 2), (3, 0, 3)]), ("de", [(1, 1, 2), (0, 0, 3)])):
        rows = overlap.appended(np.zeros((3, 1), np.float32), lang, ["x", "a", "z"])
        weights = [expected(*count) for count in counts]
        assert np.abs(rows).sum(axis=1) == pytest.approx([*weights, UNSEEN_WEIGHT])


def test_a_large_corpus_gets_no_further_columns(monkeypatch):
    options = {"langs": "en,de", "dim": 16, "epochs": 1}
    small = isogloss.train(toy_pairs(), **options)
    monkeypatch.setattr(schedule, "SMALL_TOKENS", 10)
    monkeypatch.setattr(schedule, "LARGE_TOKENS", 100)
    large = isogloss.train(toy_pairs(), **options)
    for space, width in ((small, 16 + 512), (large, 16)):
        vectorizer = isogloss.TextVectorizer(space, lang="en", sentences=True)
        assert vectorizer.fit_transform(["e1 unknown"]).shape == (1, width)
        assert len(vectorizer.get_feature_names_out()) == width


def test_they_leave_the_word_vectors_alone_and_survive_an_update(tmp_path):
    options = {"langs": "en,de", "dim": 16, "epochs": 2, "deterministic": True}
    plain = isogloss.train(toy_pairs(), sentences=False, **options)
    space = isogloss.train(toy_pairs(), output=tmp_path, examples=False, **options)
    assert space.fingerprint == plain.fingerprint
    with pytest.raises(isogloss.IsoglossError, match=r"no sentence vectors.*sentences=True"):
        plain.encode(["e1"], "en", sentences=True)

    larger = isogloss.train([("e1 new", "d1 neu")] * 9, update=space)
    before, after = (model.encode(["e1 e59"], "en", sentences=True) for model in (space, larger))
    assert after == pytest.approx(before)
    rewrite_part(tmp_path, "sentences", lambda part: part | {"words_en": part["words_en"][1:]})
    with pytest.raises(isogloss.IsoglossError, match="sentence vectors is damaged"):
        isogloss.load(tmp_path).encode(["e1"], "en", sentences=True)
