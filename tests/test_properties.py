"""Seeded properties of links and stored models, and fuzzing of the parsers written here."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import isogloss
from isogloss import IsoglossError, Space
from isogloss.aligners.gold import read_gold
from isogloss.aligners.link_files import pharaoh, read_links
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.term_list import read_terms
from isogloss.corpus.wikipedia.wikitext import plain_text
from isogloss.corpus.word_list import read_word_list
from isogloss.evaluation.analogy.questions import read_sections
from isogloss.formats.collections import read_documents
from isogloss.formats.files import InputFile
from isogloss.formats.trec import read_topics
from isogloss.text.pipeline import TextPipeline
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.treebanks.treebank import read_treebank
from isogloss.vectors.importing import read_languages
from tests.toy import embedding, sentences

LINKS = st.lists(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8))).map(sorted), min_size=1)
ENGLISH = TextPipeline.for_language("en")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(LINKS)
def test_written_links_are_read_back(folder, links):
    (path := folder / "links").write_text("".join(pharaoh(line) + "\n" for line in links))
    side = sentences(*[range(9)] * len(links))
    shards = read_links(InputFile(path), Bitext(("en", "de"), side, side), 0)
    assert [shard.of_pair(n) for shard in shards for n in range(shard.pair_count)] == links


@given(st.lists(st.text(min_size=1), min_size=1, max_size=6, unique_by=ENGLISH.fold), st.data())
def test_a_saved_model_comes_back_whole(folder, words, data):
    finite = st.floats(allow_nan=False, allow_infinity=False, width=32)
    vectors = data.draw(arrays(np.float32, (len(words), 3), elements=finite))
    Space([embedding("en", dict(zip(words, vectors, strict=True)))]).save(folder / "model")
    side = isogloss.load(folder / "model")["en"]
    assert (side.words, side.vectors.tobytes()) == (words, vectors.tobytes())


SAMPLES = {
    "pharaoh": ("0-0 1p2\n\n2?1\n", lambda file: read_gold(file, None)),
    "gold.wa": ("1 1 2 S\n2 0 1 P\n", lambda file: read_gold(file, None)),
    "rwth": ("SENT: 0\nS 0 2\nP 1 1\n", lambda file: read_gold(file, None)),
    "a3": (
        "# Sentence pair (1)\nx y\nNULL ({ }) a ({ 1 2 })\n",
        lambda file: read_gold(file, None),
    ),
    "a.vec": ("2 2\na 0.5 1\nb -1e3 2\n", lambda file: read_languages({"en": file.path}, None)),
    "a.bin": ("1 2\na AAAABBBB\n", lambda file: read_languages({"en": file.path}, None)),
    "words.txt": ('en;de\na;"b, c"\n', lambda file: read_word_list(file, ("en", "de"))),
    "cedict": ("河 河 [he2] /river/\n", lambda file: read_word_list(file, ("zh", "en"))),
    "terms.csv": ('term,note\n"a b",c\n', lambda file: read_terms(file, "en")),
    "questions": (": one\na b c d\n", read_sections),
    "topics": ("<top>\n<num> Number: 1\n<title> a\n</top>\n", lambda f: read_topics(f, "title")),
    "trec": (
        "<DOC>\n<DOCNO>1</DOCNO>\na\n</DOC>\n",
        lambda f: list(read_documents([f.path], "utf-8")),
    ),
    "a.conllu": (
        "# text\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\t_\tDET\t_\t_\t2\tdet\t_\t_\n"
        "2\tb\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n",
        lambda file: read_treebank(Dataset("en", str(file.path))).tags("ud"),
    ),
    "wikitext": (
        "{{a|[[b|c]]}} <ref>d</ref> -{zh-cn:e}- [[f]]\n{|\n|}\n",
        lambda file: plain_text("\n".join(file.lines())),
    ),
}
INSERTS = st.text(max_size=3) | st.sampled_from(["\n", "\t", " ", "-1", "9" * 30, "²", "nan", '"'])


@pytest.mark.parametrize("name", SAMPLES)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), INSERTS), min_size=1, max_size=3))
def test_a_mangled_file_raises_nothing_but_the_one_error(folder, name, edits):
    (text, read), path = SAMPLES[name], folder / name
    path.write_text(text, "utf-8")
    assert read(InputFile(path)) is not None
    for share, cut, inserted in edits:
        at = int(share * len(text))
        text = text[:at] + inserted + text[at + cut :]
    path.write_text(text, "utf-8")
    with suppress(IsoglossError):
        read(InputFile(path))
