import shutil

import conllu
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import isogloss
from isogloss.evaluation.settings import ParsingSettings
from isogloss.formats.files import InputFile
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.parsing.parser import ParseModel
from isogloss.transfer.treebanks.treebank import read_treebank


@pytest.fixture(scope="module")
def parser(cli, model, treebank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    cli("parse", "train", model, treebank("en.conllu", "en"), "-o", folder)
    return folder


def test_attachment_scores_count_wrong_heads_and_wrong_labels(space, treebank):
    train, test = treebank("en.conllu", "en"), treebank("de.conllu", "de", 10)
    text = test.read_text().replace("\tobj\t", "\tiobj\t", 3).replace("nsubj:pass", "nsubj")
    test.write_text(text.replace("\t3\tpunct", "\t1\tpunct", 2))
    score = isogloss.evaluate("parsing", space, [train, test])
    assert score.score == pytest.approx(1 - 2 / score.total)
    assert score.figures["LAS"] == pytest.approx(1 - 5 / score.total)
    assert score.figures["UAS without punctuation"] == 1
    assert score.figures["UAS without vectors"] == score.score
    assert score.settings["combine"] == "difference"


def test_several_sources_add_their_vectors(space, treebank):
    paths = [treebank("en.conllu", "en"), treebank("fr.conllu", "de"), treebank("de.conllu", "de")]
    assert isogloss.evaluate("parsing", space, paths).settings["combine"] == "sum"


def test_vectors_decide_what_tags_cannot(space, write):
    def pairs(name, heads, dependents):
        first, second = "1\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n", "2\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n\n"
        orders = [
            first.format(head, 0)
            + second.format(other, 1)
            + first.format(other, 2)
            + second.format(head, 0)
            for head in heads
            for other in dependents
        ]
        return write(name, "".join(orders) * 5)

    paths = [pairs("en.conllu", ["saw", "bit"], ["cat"]), pairs("de.conllu", ["gab"], ["kuh"])]
    score = isogloss.evaluate("parsing", space, paths, sigma=1, combine="apart")
    assert (score.score, score.figures["UAS without vectors"]) == (1, 0.5)


def test_an_unknown_word_gets_the_mean_vector_of_its_tag(space, treebank, write):
    train = read_treebank(Dataset("en", treebank("en.conllu", "en")))
    features = ParseModel.fit(space, [train], "ud", ParsingSettings(sigma=1)).features
    test = read_treebank(Dataset("de", write("a.conllu", "1\tyak\t_\tVERB" + "\t_" * 6)))
    table, (row,) = features.graphs([test]).vectors
    verbs = np.mean([space["en"][verb] for verb in ("saw", "bit", "fed")], axis=0)
    np.testing.assert_allclose(table[row], verbs @ features.vectors.projection, atol=1e-5)


def test_raw_text_is_tagged_and_parsed(cli, model, parser):
    output = cli("parse", "apply", model, parser, "de=-", stdin="kuh sah alt ziu.\n?\n").stdout
    first, second = conllu.parse(output)
    assert [word["head"] for word in first] == [2, 0, 4, 2, 2]
    assert [word["deprel"] for word in first] == ["nsubj", "root", "amod", "obj", "punct"]
    assert [(word["head"], word["deprel"]) for word in second] == [(0, "root")]


@pytest.mark.slow
def test_a_treebank_keeps_its_tags_and_tokens_and_gets_whole_trees(cli, model, parser, data):
    path = data / "treebanks/ud/en_ewt-ud-test.conllu.xz"
    parsed = conllu.parse(cli("parse", "apply", model, parser, path).stdout)
    originals = conllu.parse("\n".join(InputFile(path).lines()))

    def size(tree):
        return 1 + sum(map(size, tree.children))

    for sentence, original in zip(parsed, originals, strict=True):
        kept = [row for row in original if isinstance(row["id"], int) or row["id"][1] == "-"]
        for column in ("id", "form", "upos", "misc"):
            assert [row[column] for row in sentence] == [row[column] for row in kept]
        assert [row["head"] for row in sentence if row["deprel"] == "root"] == [0]
        assert size(sentence.to_tree()) == sum(isinstance(row["id"], int) for row in kept)


def test_an_overlong_sentence_is_refused(cli, model, parser):
    result = cli("parse", "apply", model, parser, "de=-", stdin="kuh\n" + "kuh " * 1001, status=2)
    assert "line 2: a sentence of 1,001 words" in result.stderr


def test_weights_of_the_wrong_shape_are_reported_as_damage(cli, model, parser, tmp_path):
    folder = shutil.copytree(parser, tmp_path / "copy")
    (path,) = folder.glob("parser-weights.*")
    arrays = {name: array.copy() for name, array in load_file(path).items()}
    save_file(arrays | {"sparse": arrays["sparse"][:5]}, path)
    assert "is damaged" in cli("parse", "apply", model, folder, "de=-", stdin="a", status=2).stderr
