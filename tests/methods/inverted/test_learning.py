import json
from collections import Counter

import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError, concepts, fold_in

LANGS = ("en", "de", "fr")


@pytest.fixture(scope="module")
def records():
    """Word n of each language means the same. A third of the concepts lack French."""
    random, found = np.random.default_rng(0), []
    for concept in range(90):
        topic = random.choice(60, 8, replace=False)
        for lang in LANGS[: 3 if concept % 3 else 2]:
            text = " ".join(f"{lang}{word}" for word in random.choice(topic, 40))
            found.append({"concept": f"Q{concept}", "lang": lang, "text": f"the {text}"})
    return found


def in_languages(records, *langs):
    return [record for record in records if record["lang"] in langs]


def accuracy(space, source, target):
    best = [space.translate(f"{source}{n}", source=source, target=target)[0] for n in range(60)]
    return np.mean([found.word == f"{target}{n}" for n, found in enumerate(best)])


def test_inverted_is_the_svd_of_raw_counts_over_the_common_concepts(records):
    space = isogloss.train(records, method="inverted", dim=50, max_df=59)
    common = [record["concept"] for record in in_languages(records, "fr")]
    bags = {(r["concept"], r["lang"]): Counter(r["text"].split()) for r in records}
    counts = np.array(
        [[bags[c, lang][word] for c in common] for lang in LANGS for word in space[lang].keys]
    )
    left = np.linalg.svd(counts, full_matrices=False)[0][:, :50]
    vectors = np.concatenate([space[lang].vectors for lang in LANGS])
    np.testing.assert_allclose(vectors @ vectors.T, left @ left.T, atol=2e-3)
    assert list(space["en"].counts) == sorted(counts[:60].sum(axis=1), reverse=True)


@pytest.mark.parametrize(("max_df", "kept"), [(59, False), (60, True), (0, True)])
def test_max_df_leaves_out_words_in_more_documents(records, max_df, kept):
    assert ("the" in isogloss.train(records, method="inverted", dim=5, max_df=max_df)["en"]) == kept


def test_the_default_for_documents_uses_concepts_that_some_languages_lack(records):
    extra = [{"concept": "Q-", "lang": lang, "text": f"only{lang} " * 5} for lang in ("en", "de")]
    space = isogloss.train(records + extra, dim=91)
    assert space.origin["method"] == "inverted-weighted"
    assert space.translate("onlyen", source="en", target="de")[0].word == "onlyde"
    assert accuracy(space, "de", "fr") > 0.9
    assert "onlyen" not in isogloss.train(records + extra, method="inverted", dim=5)["en"]


def test_parallel_text_has_a_concept_for_each_pair(records):
    texts = {lang: [r["text"] for r in in_languages(records, lang)] for lang in ("en", "de")}
    pairs = zip(*texts.values(), strict=True)
    parallel = isogloss.train(pairs, langs="en,de", method="inverted", dim=20)
    linked = isogloss.train(records, langs="en,de", method="inverted", dim=20)
    assert parallel.fingerprint == linked.fingerprint
    with pytest.raises(IsoglossError, match="has no concepts"):
        concepts(parallel, "en1")


def test_several_language_pairs_meet_in_the_shared_language(records):
    text = {(r["concept"], r["lang"]): r["text"] for r in records}
    corpus = {
        f"en,{other}": [(text[c, "en"], text[c, lang]) for c, lang in text if lang == other]
        for other in ("de", "fr")
    }
    space = isogloss.train(corpus, method="inverted-weighted", dim=60)
    assert min(accuracy(space, "en", "de"), accuracy(space, "fr", "en")) > 0.9


def test_shuffle_learns_from_linked_documents(records):
    options = {"dim": 32, "epochs": 30, "sample": 0, "negative": 5}
    spaces = (isogloss.train(records, method="shuffle", seed=seed, **options) for seed in range(6))
    assert np.mean([accuracy(space, "de", "fr") for space in spaces]) > 0.87


@pytest.mark.parametrize("method", ["inverted", "inverted-weighted"])
def test_folding_in_a_copy_of_a_language_gives_its_vectors(records, method):
    space = isogloss.train(records, method=method, dim=30, max_df=55)
    copy = [record | {"lang": "nl"} for record in reversed(in_languages(records, "de"))]
    larger = fold_in(space, [*copy, {"concept": "new", "lang": "nl", "text": "de1 " * 99}])
    assert sorted(larger["nl"].keys) == sorted(space["de"].keys)
    for word in space["de"].keys:
        np.testing.assert_allclose(larger["nl"][word], space["de"][word], atol=1e-5)
    assert space.languages == LANGS
    assert "folded_in" not in space.origin


def test_folding_in_leaves_a_saved_model_s_other_vectors_unchanged(records, tmp_path):
    before = isogloss.train(records, langs="en,de", dim=60, output=tmp_path)
    fold_in(tmp_path, records, output=tmp_path)
    after = isogloss.load(tmp_path)
    assert after.languages == LANGS
    for lang in before.languages:
        assert after[lang].vectors.tobytes() == before[lang].vectors.tobytes()
    assert accuracy(after, "fr", "en") > 0.9
    assert concepts(after, "en3") == concepts(before, "en3")
    assert concepts(after, "fr3")


def test_what_cannot_be_folded_in_is_refused(records):
    space = isogloss.train(records, dim=5)
    for corpus, langs, cause in [
        (records, "de", "has de already"),
        (records, None, "no documents but in en, de, fr"),
        ([{"concept": "x", "lang": "sv", "text": "hej"}], None, "no sv document is on a concept"),
        ([("a", "b")], None, "needs linked documents"),
    ]:
        with pytest.raises(IsoglossError, match=cause):
            fold_in(space, corpus, langs=langs)


def test_a_word_s_concepts_are_its_largest_counts(records):
    space = isogloss.train(records, langs="en,de", method="inverted", dim=5)
    for word in ("de7", "the"):
        counts = {r["concept"]: r["text"].split().count(word) for r in in_languages(records, "de")}
        length = np.linalg.norm(list(counts.values()))
        found = concepts(space, word.upper(), lang="de", k=20)
        expected = sorted(filter(None, counts.values()), reverse=True)[:20]
        assert [counts[concept.name] for concept in found] == expected
        assert [concept.score * length for concept in found] == pytest.approx(expected, rel=1e-5)


def test_too_few_concepts_for_the_dimension_are_reported(records, caplog):
    assert isogloss.train(records, dim=100).dim == 100
    assert "fills only 90 of 100 dimensions" in caplog.text


def test_unlinked_languages_are_refused(records):
    stray = [{"concept": "x", "lang": "sv", "text": "hej " * 9}]
    for method, cause in [
        ("inverted", "no concept has documents in 4 languages"),
        ("inverted-weighted", "no sv document shares its concept"),
        ("shuffle", "no sv document shares its concept"),
        ("bicin", "cannot learn from linked documents"),
    ]:
        with pytest.raises(IsoglossError, match=cause):
            isogloss.train(records + stray, method=method)


def test_the_commands(records, write, cli, tmp_path):
    corpus, model = write("c.jsonl", "\n".join(map(json.dumps, records))), tmp_path / "model"
    cli("train", corpus, "--langs", "en,de", "--dim", 60, "-o", model)
    cli("fold-in", model, corpus, "-o", model)
    assert cli("translate", model, "fr5", "--from", "fr", "--to", "de").stdout.split()[1] == "de5"
    listed = json.loads(cli("concepts", model, "fr5", "-k", 3, "--json").stdout)
    lines = cli("concepts", model, "fr5", "-k", 3).stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == [concept["name"] for concept in listed]
    users = {r["concept"] for r in records if "fr5" in r["text"].split()}
    assert len({concept["name"] for concept in listed} & users) == 3
    assert "not among" in cli("concepts", model, "absent", status=2).stderr
