import conllu
import pytest

import isogloss
from isogloss.transfer.tagging.dictionary import allowed_tags
from isogloss.transfer.treebanks import conll
from isogloss.transfer.treebanks.tagsets import TAGSETS
from isogloss.transfer.treebanks.treebank import Treebank


@pytest.fixture(scope="module")
def files(treebank):
    return [treebank("en.conllu", "en"), treebank("de.conll", "de", 20, stop=".")]


@pytest.fixture(scope="module")
def tagger(cli, model, files, tmp_path_factory):
    cli("tag", "train", model, files[0], "-o", folder := tmp_path_factory.mktemp("tagger"))
    return folder


def tags_in(output):
    return [word["upos"] for sentence in conllu.parse(output) for word in sentence]


def test_vectors_carry_tags_to_another_language_and_tag_set(cli_json, model, files):
    score = cli_json("eval", "tagging", model, *files, "--sigma", 1)
    assert score["score"] == 1
    assert score["figures"]["accuracy without vectors"] < 0.9
    assert score["total"] - score["scored"] == 20
    assert len(score["outcomes"]) == score["total"]
    assert "tags:coarse" in score["signature"]


def test_a_dictionary_constrains_the_tags(space, files, clauses, write):
    entries = {f"{form}\t{tag}\r\n" for each in clauses("de", 20) for form, tag, *_ in each}
    path = write("de.dic", "".join(sorted(entries)))
    assert isogloss.evaluate("tagging", space, files, sigma=0, tag_dictionary=path).score == 1
    with pytest.raises(isogloss.IsoglossError, match=r"bad\.dic, line 2"):
        isogloss.evaluate("tagging", space, files, tag_dictionary=write("bad.dic", "a\tX\nb\tNN\n"))


def test_treebanks_and_dictionaries_may_be_given_as_data(space, clauses):
    english, german = (list(clauses(lang, 20)) for lang in ("en", "de"))
    tagged = [[word[:2] for word in sentence] for sentence in german]
    entries = {form: tag for sentence in tagged for form, tag in sentence}
    data = {"en": english, "de": tagged}
    assert isogloss.evaluate("tagging", space, data, sigma=0).score < 0.9
    for dictionary in (entries, iter(entries.items())):
        assert (
            isogloss.evaluate("tagging", space, data, sigma=0, tag_dictionary=dictionary).score == 1
        )
    tuned = isogloss.evaluate("tagging", space, data, sigma=1e-6, dev={"fr": german})
    assert tuned.settings["sigma"] == 1
    with pytest.raises(isogloss.IsoglossError, match="is the test set"):
        isogloss.evaluate("tagging", space, data, dev={"de": tagged})
    with pytest.raises(isogloss.IsoglossError, match=r"as in \{'en': data\}"):
        isogloss.evaluate("tagging", space, data, dev=german)


def test_a_coarse_entry_allows_its_ud_tags_and_a_first_capital_is_ambiguous():
    sentence = conll.ConllSentence.of_forms(["Essen", "Essen", "ESSEN", "neu"], 1)
    dictionary = {"Essen": ["NOUN"], "essen": ["VERB"]}
    allowed = allowed_tags(dictionary, Treebank("", "de", [sentence]), "ud")
    nouns, verbs = {"NOUN", "PROPN"}, {"VERB", "AUX"}
    found = [{tag for tag, fits in zip(TAGSETS["ud"], row, strict=True) if fits} for row in allowed]
    assert found == [nouns | verbs, nouns, verbs, set(TAGSETS["ud"])]


def test_tuning_uses_the_development_set_and_never_the_test_set(space, files, treebank):
    score = isogloss.evaluate("tagging", space, files, sigma=1e-6, dev=treebank("fr.conllu", "de"))
    assert (score.score, score.settings["sigma"], score.settings["delta"]) == (1, 1, space.dim)
    with pytest.raises(isogloss.IsoglossError, match="is the test set"):
        isogloss.evaluate("tagging", space, files, dev=files[1])


def test_the_target_is_left_out_of_several_sources(space, treebank):
    names = {"en.conllu": "en", "fr.conllu": "de", "de-dev.conllu": "de", "de-test.conllu": "de"}
    paths = [treebank(name, lang) for name, lang in names.items()]
    assert isogloss.evaluate("tagging", space, paths).source == "en,fr"


def test_raw_text_is_tagged(cli, model, tagger):
    result = cli("tag", "apply", model, tagger, "--to", "de", stdin="alt kuh sah ziu.\n")
    assert tags_in(result.stdout) == ["ADJ", "NOUN", "VERB", "NOUN", "PUNCT"]
    assert conllu.parse(result.stdout)[0].metadata == {"sent_id": "1", "text": "alt kuh sah ziu."}
    assert "4 of 5 tokens have a vector" in result.stderr


def test_a_tagger_refuses_other_vectors(cli, other_model, tagger):
    result = cli("tag", "apply", other_model, tagger, "--to", "de", stdin="kuh", status=2)
    assert "trained with other vectors" in result.stderr


@pytest.mark.slow
def test_projection_teaches_a_language_without_vectors(cli, model, files, clauses, write, tmp_path):
    sides = (
        [" ".join(row[0] for row in each) for each in clauses(lang, 200)] for lang in ["en", "de"]
    )
    parallel = write("a.tsv", "".join(f"{en}\t{de}\n" for en, de in zip(*sides, strict=True)))
    folder, options = tmp_path / "tagger", ["--parallel", parallel, "--to", "de", "--sigma", 0]
    cli("tag", "train", model, files[0], "-o", folder, *options)
    gold = [row[1] for each in clauses("de", 20) for row in each]
    assert tags_in(cli("tag", "apply", model, folder, files[1]).stdout) == gold
    refused = cli("tag", "apply", model, folder, "--to", "fr", stdin="kuh", status=2)
    assert "trained for de, not fr" in refused.stderr


@pytest.mark.slow
def test_parallel_text_may_be_given_as_token_lists(space, clauses):
    def tokens(lang):
        return [[f"{form} x" for form, *_ in sentence] for sentence in clauses(lang, 200)]

    english = [[(f"{form} x", tag) for form, tag, *_ in words] for words in clauses("en", 60)]
    parallel = zip(tokens("en"), tokens("de"), strict=True)
    tagger = isogloss.Tagger.train(
        space, english, lang="en", parallel=parallel, target="de", sigma=0
    )
    expected = [[word[1] for word in sentence] for sentence in clauses("de", 200)]
    assert tagger.predict(tokens("de"), lang="de") == expected
