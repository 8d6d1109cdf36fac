"""With a tiny BERT of random weights, for which only a word itself looks like that word."""

import subprocess
import sys

import numpy as np
import pytest

import isogloss
from isogloss.aligners.encoder import Encoder
from tests.toy import as_tsv, toy_pairs

pytestmark = pytest.mark.slow


def test_a_words_vector_is_the_mean_of_its_pieces_in_the_middle_layers(tiny_bert):
    import transformers

    ids = transformers.AutoTokenizer.from_pretrained(tiny_bert)("w1 w2s w3", return_tensors="pt")
    layers = transformers.AutoModel.from_pretrained(tiny_bert)(**ids, output_hidden_states=True)
    states = sum(layers.hidden_states[3:5])[0].detach().numpy()
    expected = np.array([states[1], states[2] + states[3], states[4]])
    _, found = Encoder(str(tiny_bert)).vectors([["w9"] * 20, ["w1", "w2s", "w3"]])
    assert found == pytest.approx(expected / np.linalg.norm(expected, axis=1)[:, None], abs=1e-4)


def test_a_pair_longer_than_the_encoders_limit_is_linked_to_its_end(tiny_bert):
    words = [f"w{n}" for n in range(100, 300)]
    aligner = isogloss.Aligner.train(toy_pairs(100), langs="en,de")
    turned, nothing = aligner.align([(words, words[::-1]), ("", "w1")], encoder=tiny_bert)
    assert len({(n, 199 - n) for n in range(200)} & set(turned.links)) > 190
    assert nothing.links == []


def test_a_saved_aligner_records_its_encoder_and_can_do_without(cli, tiny_bert, write, tmp_path):
    corpus, saved = write("pairs.tsv", as_tsv(toy_pairs(100))), tmp_path / "aligner"
    flags = "--probabilities", "--langs", "en,de"
    plain = cli("align", corpus, *flags).stdout
    helped = cli("align", corpus, *flags, "--encoder", tiny_bert, "--save", saved)
    assert isogloss.Aligner.load(saved).encoder == str(tiny_bert)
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


def test_projection_runs_the_encoder_only_on_pairs_with_a_span(tiny_bert, toy_aligner, monkeypatch):
    seen, cosines = [], Encoder.cosines
    monkeypatch.setattr(Encoder, "cosines", lambda *args: seen.extend(args[1]) or cosines(*args))
    sources, options = ["w1 w2", "<b>w105</b> w207"], {"load": toy_aligner, "encoder": tiny_bert}
    found = isogloss.project(sources, ["w1 w2", "w207 w105"], langs="en,de", **options)
    assert [line.text for line in found] == ["w1 w2", "w207 <b>w105</b>"]
    assert seen == [["w105", "w207"]]
