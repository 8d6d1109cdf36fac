import lzma

import conllu
import numpy as np
import pytest

from isogloss import IsoglossError
from isogloss.formats.files import InputFile
from isogloss.text.pipeline import TextPipeline
from isogloss.transfer.inputs import Dataset, with_language
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.treebanks import conll
from isogloss.transfer.treebanks.annotation import file_sentences, raw_sentences
from isogloss.transfer.treebanks.tagsets import TAGSETS
from isogloss.transfer.treebanks.training import read_sources
from isogloss.transfer.treebanks.treebank import read_treebank
from isogloss.transfer.treebanks.vectors import VectorFeatures


def rows(*lines):
    return "".join(line.replace(" ", "\t") + "\n" for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["en_ewt-ud-test", "zh_gsdsimp-ud-dev"])
def test_reading_agrees_with_the_conllu_package_and_writing_restores_the_file(data, name):
    path = data / "treebanks" / "ud" / f"{name}.conllu.xz"
    text, treebank = (
        lzma.decompress(path.read_bytes()).decode(),
        read_treebank(Dataset("x", path)),
    )
    words = [word for tree in conllu.parse(text) for word in tree if isinstance(word["id"], int)]
    assert treebank.column(conll.FORM) == [word["form"] for word in words]
    assert treebank.heads.tolist() == [word["head"] for word in words]
    assert [TAGSETS["ud"][tag] for tag in treebank.tags("ud")] == [word["upos"] for word in words]
    assert "".join(conll.conllu(sentence, 0) for sentence in treebank.sentences) == text


def test_conll_x_is_read_with_its_twelve_tags(data):
    treebank = read_treebank(Dataset("es", data / "treebanks/udt-v2/es-universal-test.conll"))
    assert (treebank.tagset, len(treebank.sentences)) == ("coarse", 300)
    assert treebank.labels().count("root") == np.sum(treebank.heads == 0)
    assert TAGSETS["ud"][treebank.tags("ud")[-1]] == "PUNCT"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2 b _ NOUN _ _ 1 obj _", "has 9"),
        ("1 b _ NOUN _ _ 1 obj _ _", "a blank line ends each sentence"),
        ("2 b _ NN _ _ 1 obj _ _", "'NN', not a UD tag"),
        ("2 b _ NOUN _ _ 3 obj _ _", "head '3'"),
        ("2 b _ NOUN _ _ 2 obj _ _", "head '2'"),
        ("2 b _ NOUN _ _ _ obj _ _", "head '_'"),
    ],
)
def test_a_bad_row_is_named_by_its_line(write, line, cause):
    path = write("bad.conllu", "\n# text = a b\n" + rows("1 a _ VERB _ _ 0 root _ _", line))
    with pytest.raises(IsoglossError, match=f"bad.conllu, line 4: .*{cause}"):
        treebank = read_treebank(Dataset("en", path))
        _ = treebank.tags("ud"), treebank.heads


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "I don't owe Ann's dog $3.50...", "I do n't owe Ann 's dog $ 3.50 ..."),
        ("en", "A well-known 'sea' view", "A well - known ' sea ' view"),
        ("fr", "L'eau, c’est\u00a0peut-être ça !", "L' eau , c’ est peut-être ça !"),
        ("hi", "हिन्दी भाषा।", "हिन्दी भाषा ।"),
        ("zh", "我喜欢Python电脑。", "我 喜欢 Python 电脑 。"),
    ],
)
def test_raw_text_is_split_as_in_treebanks(lang, text, expected):
    (sentence,) = raw_sentences([text], TextPipeline.for_language(lang), split=False)
    assert [word[conll.FORM] for word in sentence.words] == expected.split()
    assert [text[start:end] for start, end in sentence.spans] == expected.split()
    assert f"# text = {' '.join(text.split())}\n" in conll.conllu(sentence, 1)


def test_lines_are_split_into_sentences(write):
    file = InputFile(write("a.txt", "Dr. Roth kam am 3. Mai. „Wer?“ Er z. B. nicht\n\n好。对！\n"))
    sentences = file_sentences(file, TextPipeline.for_language("de"), pretokenized=False)
    assert [each.words[0][conll.FORM] for each in sentences] == ["Dr", "„", "Er", "好", "对"]


def test_several_sources_give_equal_amounts_and_keep_to_one_scheme(treebank):
    parts = [
        Dataset("en", treebank("a.conllu", "en", 90)),
        Dataset("de", treebank("b.conllu", "de", 20)),
    ]
    assert [len(each.sentences) for each in read_sources(parts, TreebankSettings())] == [20, 20]
    assert len(read_sources(parts, TreebankSettings(unbalanced=True))[0].sentences) == 90
    with pytest.raises(IsoglossError, match="cannot mix UD with UDT"):
        read_sources(
            [*parts, Dataset("fr", treebank("c.conll", "de", stop="."))], TreebankSettings()
        )


@pytest.mark.parametrize(
    "path",
    ["de=en.conll", "en/de_gsd-ud-dev.conllu", "a.de.csv", "deu_Latn/dev.tsv", "de/dvd/a.xz"],
)
def test_a_file_names_its_language(space, path):
    assert with_language(space, Dataset.parse(path)).lang == "de"


def test_vectors_are_reduced_and_scaled_and_unknown_words_get_the_mean(space, write):
    features = VectorFeatures.fit(space, TreebankSettings(sigma=0.1, delta=3, normalize=False))
    vectors = np.vstack([space[lang].vectors for lang in space.languages])
    reduced = vectors @ features.projection
    assert reduced.std() == pytest.approx(0.1, rel=1e-4)
    strengths = np.linalg.norm(reduced, axis=0) / np.linalg.svd(vectors)[1][:3]
    np.testing.assert_allclose(strengths, strengths[0], rtol=1e-4)

    path = write("a.conllu", rows("1 Cat _ X _ _ 0 root _ _", "2 yak _ X _ _ 1 dep _ _"))
    table, found = features.encode(read_treebank(Dataset("en", path)))
    np.testing.assert_allclose(table[found], [reduced[0], reduced[:8].mean(axis=0)], atol=1e-6)
