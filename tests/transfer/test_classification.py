import json
from collections import Counter

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

import isogloss
from isogloss.evaluation.classification import language_folder, macro_f1
from isogloss.transfer.classification.documents import read_dataset
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.settings import ClassifierSettings
from tests.toy import embedding

TRAINING = 'Label;Text\nthing;"cat; ""dog""\ncow"\nact;saw bit\nthing;Dog\nact;fed\n'


def documents(path, split="test"):
    return list(read_dataset(Dataset("en", str(path)), ClassifierSettings(), split))


def test_macro_f1_equals_scikit_learns():
    pairs = np.random.default_rng(0).choice([0, 1, 3, 4], (50, 2))
    assert macro_f1(pairs) == pytest.approx(f1_score(*pairs.T, average="macro"))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_score_is_that_of_logistic_regression_on_mean_vectors(space, write, classes):
    random, paths, sets = np.random.default_rng(0), [], []
    for lang in ("en", "de"):
        rows = random.integers(8, size=(80, 3))
        texts = [" ".join(["yak", *np.array(space[lang].words)[row]]) for row in rows]
        labels = rows[:, 0] // 3 % classes
        lines = [f"{label}\t{text}" for label, text in zip(labels, texts, strict=True)]
        paths.append(write(f"{lang}.tsv", "\n".join(["class\ttext", *lines])))
        sets.append((space[lang].vectors[rows].mean(axis=1), labels))
    expected = f1_score(
        sets[1][1], LogisticRegression().fit(*sets[0]).predict(sets[1][0]), average="macro"
    )
    score = isogloss.evaluate("classification", space, paths)
    assert (score.score, score.coverage) == (pytest.approx(expected), 0.75)


def test_vectors_as_short_as_an_indexs_are_learnt_from(write):
    words = {"cat": [1e-5, 0], "saw": [0, 1e-5]}
    space = isogloss.Space([embedding("en", words), embedding("de", words)])
    paths = [write(f"{lang}.csv", "text,label\ncat,thing\nsaw,act\n") for lang in ("en", "de")]
    assert isogloss.evaluate("classification", space, paths).score == 1


@pytest.fixture(scope="module")
def captions(space_of):
    """Each language's three commonest words are an article, `dog` and `woman`."""
    common = {"en": "the dog woman", "de": "die Hund Frau", "xx": "ba inja umfazi"}
    rare = [f"w{number}" for number in range(60)]
    return space_of(
        **{
            lang: dict(zip(words.split() + rare, np.eye(63), strict=True))
            for lang, words in common.items()
        }
    )


def test_the_commonest_words_count_unless_they_are_function_words(captions, tmp_path):
    texts, labels = ["the dog w1", "the woman w1"], ["dog", "woman"]
    isogloss.Classifier.train(captions, texts, labels, lang="en", output=tmp_path / "kept")
    classifier = isogloss.Classifier.load(tmp_path / "kept", captions)
    assert classifier.predict(["die Hund", "die Frau", "die"], lang="de") == [*labels, None]
    assert classifier.predict(["ba inja", "ba umfazi"], lang="xx") == labels


def test_the_papers_task_ignores_all_the_commonest_words(captions, write):
    paths = [
        write("en.csv", "text,label\ndog w1,a\nwoman w1,b\n"),
        write("de.csv", "text,label\nHund w1,a\nFrau w1,b\n"),
    ]
    assert isogloss.evaluate("classification", captions, paths).figures["accuracy"] == 0.5
    assert isogloss.evaluate("classification", captions, paths, content_words=True).score == 1


def test_a_rare_class_weighs_as_much_as_a_common_one(captions):
    texts, labels = ["dog"] * 30 + ["woman"], ["dog"] * 30 + ["woman"]
    for balanced, expected in ((True, "woman"), (False, "dog")):
        classifier = isogloss.Classifier.train(
            captions, texts, labels, lang="en", balanced=balanced
        )
        assert classifier.predict(["Frau"], lang="de") == [expected]


def test_sentence_vectors_carry_unknown_names_to_the_other_language(demo_model, tmp_path):
    space, names = isogloss.load(demo_model[0]), ["Qwizzlefox", "Zbigniew", "Xu4711"]
    first, second = space.languages
    isogloss.Classifier.train(space, names, names, lang=first, output=tmp_path)
    assert isogloss.Classifier.load(tmp_path, space).predict(names, lang=second) == names
    with pytest.raises(isogloss.IsoglossError, match="a model that has sentence vectors"):
        isogloss.Classifier.load(tmp_path, isogloss.Space(space[lang] for lang in space))


def test_a_classifier_is_saved_and_applied_in_another_language(cli, model, write, tmp_path):
    folder = tmp_path / "classifier"
    cli("classify", "train", model, write("a.csv", TRAINING), "--from", "en", "-o", folder)
    result = cli("classify", "apply", model, folder, "de=-", "--json", stdin="Kuh\nyak\nsah gab\n")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(each["document"], each["label"]) for each in found] == [
        ("1", "thing"),
        ("2", None),
        ("3", "act"),
    ]
    assert "1 of 3" in result.stderr
    table = write("de.csv", "id,text\n7,mag\n")
    assert cli("classify", "apply", model, folder, table).stdout.startswith("2\tact\t0.")
    refused = cli("classify", "apply", model, folder, "fr=-", stdin="cat", status=2)
    assert "no document has a known fr word" in refused.stderr


def test_each_folder_is_a_class(tmp_path, write):
    for name in "CE":
        (tmp_path / name).mkdir()
    write("C/1.txt", "one\ntwo")
    write("C/.DS_Store", b"\xff")
    write("E/2.xml", "<n><headline>Up</headline><text><p>far</p></text><code>ECAT</code></n>")
    assert [document[:3] for document in documents(tmp_path)] == [
        ("C/1.txt", "one\ntwo", "C"),
        ("E/2.xml", "Up far", "E"),
    ]


@pytest.mark.slow
def test_published_sets_are_read_as_they_are(data):
    reviews = documents(data / "classification/webis-cls-10/fr/dvd/test.review.xz")
    assert Counter(review.label for review in reviews) == {"dvd": 2000}
    assert not any("&quot;" in review.text for review in reviews)
    folder = language_folder(data / "classification/sib-200", "zh-Hant")
    assert folder.endswith("zho_Hant")
    assert [len(documents(folder, split)) for split in ("train", "dev", "test")] == [701, 99, 204]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "body,label\nx,y\n", "text_column="),
        ("a.csv", "text,label\nx,y\nx,z,y\n", "line 3: 3 columns"),
        ("a.csv", 'text,label\n"a\nb",y\nx,\n', "line 4: the document has no class"),
        ("a.csv", 'text,label\n"x,y\nx,y\n', "line 2: badly quoted"),
        ("a.csv", "text,label\n", "holds no document"),
        ("a.review", "<items><item>", "not well-formed XML.*line 1"),
        ("a.review", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "declares XML entities"),
    ],
)
def test_bad_documents_are_refused(write, name, content, cause):
    with pytest.raises(isogloss.IsoglossError, match=cause):
        documents(write(name, content))
