import gzip
import json

import pytest

from isogloss import IsoglossError
from isogloss.corpus.document_sources import given_documents, stored_documents
from isogloss.corpus.documents import documents_as_pairs, encode_documents
from isogloss.text.settings import TextSettings

TEXTS = {
    ("pets/cat", "en"): "A cat.\nThe cat",
    ("pets/cat", "de"): "Eine Katze",
    ("pets/cat", "fr"): "Un chat",
    ("St. Paul", "de"): "Der Dom",
    ("St. Paul", "fr"): "La cathédrale",
    ("7", "en"): "Seven",
}
WORDS = {key: text.lower().replace(".", "").split() for key, text in TEXTS.items()}
RECORDS = [{"concept": c, "lang": lang, "text": text} for (c, lang), text in TEXTS.items()]
LINES = [json.dumps(record) for record in RECORDS]


@pytest.fixture
def read(run):
    def read_documents(corpus, langs=None):
        source = stored_documents(corpus, "utf-8") or given_documents(corpus)
        return encode_documents(source, langs, TextSettings(), run)

    return read_documents


def words(vocabulary, texts, number):
    return [vocabulary.keys[token] for token in texts.sentence(number)]


def decoded(documents):
    return {
        (documents.names[concept], s.lang): words(documents.vocabularies[s.lang], s.texts, number)
        for s in documents.groups
        for number, concept in enumerate(s.concepts)
    }


def test_json_lines_in_any_order_and_over_several_files(read, write):
    numbered = '{"title": "x", "concept": 7, "lang": "en", "text": "Seven"}'
    first = write("a.jsonl", "\ufeff\r\n" + "\r\n\r\n".join([numbered, *LINES[3:5]]))
    second = write("b.gz", gzip.compress("\n".join(LINES[2::-1]).encode()))
    assert decoded(read([first, second])) == decoded(read(RECORDS)) == WORDS


def test_folders_with_matching_file_names(read, tmp_path):
    for (concept, lang), text in TEXTS.items():
        path = tmp_path / lang / (f"{concept}.txt.gz" if lang == "fr" else f"{concept}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if lang == "fr" else text.encode())
    (tmp_path / "en" / ".DS_Store").write_bytes(b"\xff")
    folders = [tmp_path / lang for lang in ("en", "de", "fr")]
    for corpus in (tmp_path, folders, [f"{folder.name}={folder}" for folder in folders]):
        assert decoded(read(corpus)) == WORDS


def test_langs_choose_and_order_and_the_rest_is_counted(read):
    more = [{"concept": "7", "lang": "FR", "text": "!"}]
    documents = read(RECORDS + more, ["fr", "en"])
    assert list(documents.vocabularies) == ["fr", "en"]
    assert documents.skipped == {"in other languages": 2, "no words": 1}
    with pytest.raises(IsoglossError, match="no document is in sv; there are en, de, fr"):
        read(RECORDS, ["en", "sv"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[0], "a second en document for concept 'pets/cat'"),
        (LINES[1][:-5], "not one JSON object"),
        ("[" * 100_000, "not one JSON object"),
        ("[1]", "expected an object"),
        ('{"concept": "a", "text": ""}', "'lang' is missing"),
        ('{"concept": "a", "lang": "en", "text": null}', "'text' is not text"),
        ('{"concept": " ", "lang": "en", "text": ""}', "'concept' is empty"),
        ('{"concept": "a", "lang": "../x", "text": ""}', "'../x' is not a language code"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named(read, write, line, cause):
    with pytest.raises(IsoglossError, match=f"bad.jsonl, line 2: {cause}"):
        read(write("bad.jsonl", f"{LINES[0]}\n{line}\n"))


def test_an_indented_json_array_is_refused_as_documents(read, write):
    with pytest.raises(IsoglossError, match="line 1: not one JSON object"):
        read(write("array.json", json.dumps(RECORDS, indent=2)))


def test_parallel_text_is_not_taken_for_documents(write):
    for text in ('{"en": "concept", "de": "Begriff"}\n', '"concept"\tBegriff\n'):
        assert stored_documents(write("pairs", text), "utf-8") is None


def test_documents_pair_with_the_first_language_of_their_concept(read, run):
    corpus = documents_as_pairs(read(RECORDS), run)
    pairs = {
        bitext.langs: [
            words(corpus.vocabularies[lang], side, 0)
            for lang, side in zip(bitext.langs, (bitext.first, bitext.second), strict=True)
        ]
        for bitext in corpus.bitexts
    }
    expected = [("pets/cat", "en", "de"), ("pets/cat", "en", "fr"), ("St. Paul", "de", "fr")]
    assert pairs.pop(("en", "en")) == [["seven"], []]
    assert pairs == {(a, b): [WORDS[c, a], WORDS[c, b]] for c, a, b in expected}
    assert corpus.pair_count == 3
