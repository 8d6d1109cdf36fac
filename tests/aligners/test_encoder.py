"""With a tiny BERT of random weights, for which only a word itself looks like that word."""

import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

import isogloss
from isogloss.aligners.encoder import Encoder
from tests.toy import as_tsv, toy_pairs

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *(f"w{n}" for n in range(300))]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("encoder")
    sizes = {"hidden_size": 64, "num_hidden_layers": 6, "num_attention_heads": 2}
    torch.manual_seed(0)
    model = transformers.BertModel(
        transformers.BertConfig(
            vocab_size=len(PIECES), intermediate_size=32, max_position_embeddings=40, **sizes
        )
    )
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(path)
    (path / "vocab.txt").write_text("\n".join(PIECES))
    return path


def test_a_words_vector_is_the_mean_of_its_pieces_in_the_middle_layers(folder):
    ids = transformers.AutoTokenizer.from_pretrained(folder)("w1 w2s w3", return_tensors="pt")
    layers = transformers.AutoModel.from_pretrained(folder)(**ids, output_hidden_states=True)
    states = sum(layers.hidden_states[3:5])[0].detach().numpy()
    expected = np.array([states[1], states[2] + states[3], states[4]])
    _, found = Encoder(str(folder)).vectors([["w9"] * 20, ["w1", "w2s", "w3"]])
    assert found == pytest.approx(expected / np.linalg.norm(expected, axis=1)[:, None], abs=1e-4)


def test_a_pair_longer_than_the_encoders_limit_is_linked_to_its_end(folder):
    words = [f"w{n}" for n in range(100, 300)]
    aligner = isogloss.Aligner.train(toy_pairs(100), langs="en,de")
    turned, nothing = aligner.align([(words, words[::-1]), ("", "w1")], encoder=folder)
    assert len({(n, 199 - n) for n in range(200)} & set(turned.links)) > 190
    assert nothing.links == []


def test_a_saved_aligner_records_its_encoder_and_can_do_without(cli, folder, write, tmp_path):
    corpus, saved = write("pairs.tsv", as_tsv(toy_pairs(100))), tmp_path / "aligner"
    flags = "--probabilities", "--langs", "en,de"
    plain = cli("align", corpus, *flags).stdout
    helped = cli("align", corpus, *flags, "--encoder", folder, "--save", saved)
    assert isogloss.Aligner.load(saved).encoder == str(folder)
    assert cli("align", corpus, *flags, "--load", saved).stdout == helped.stdout != plain
    assert cli("align", corpus, *flags, "--load", saved, "--encoder", "none").stdout == plain
    assert "Loading" not in helped.stderr


def test_a_folder_without_an_encoder_is_named(cli, write, tmp_path):
    result = cli("align", write("pairs.tsv", "a\tb\n"), "--encoder", tmp_path, status=2)
    assert f"cannot load the encoder {tmp_path}" in result.stderr
    assert result.stderr.count("\n") == 1


def test_the_default_imports_no_pytorch():
    program = "import sys, isogloss; isogloss.align([('a', 'b')]); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
