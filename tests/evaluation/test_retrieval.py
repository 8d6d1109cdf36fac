import json

import numpy as np
import pytest

import isogloss
from isogloss.formats.collections import Document, read_documents
from isogloss.formats.files import InputFile
from isogloss.formats.trec import read_judgements, read_topics

TREC_NAMES = {"MAP": "map", "MRR": "recip_rank", "R-precision": "Rprec", "P@10": "P_10"}

NTCIR_TOPICS = """<TOPIC>
<NUM>001</NUM><SLANG>CH</SLANG><TLANG>EN</TLANG>
<TITLE>dog</TITLE>
<DESC>Find a cat.</DESC>
<NARR><BACK>fish</BACK></NARR>
</TOPIC>
<TOPIC><NUM>002</NUM><TITLE>unheard</TITLE><DESC>fish</DESC></TOPIC>
"""
NTCIR_DOCUMENTS = "".join(
    f"<DOC>\n<DOCNO>{name}</DOCNO>\n<LANG>CH</LANG>\n<HEADLINE>{headline}</HEADLINE>\n"
    f"<TEXT><P>{text}</P></TEXT>\n</DOC>\n"
    for name, headline, text in [("d1", "狗", ""), ("d2", "狗", "貓 & 貓"), ("d3", "", "魚")]
)
NTCIR_JUDGEMENTS = "0001 B d1 1\n0001 S d2 1\n0001 C d3 0\n0002 A d3 1\n"


@pytest.fixture
def animals(space_of):
    return space_of(
        en=dict(zip(["dog", "cat", "fish"], np.eye(3), strict=True)),
        zh=dict(zip(["狗", "猫", "鱼"], np.eye(3), strict=True)),
    )


@pytest.fixture
def ntcir(write):
    return [
        write("topics", NTCIR_TOPICS.encode("big5")),
        write("qrels", NTCIR_JUDGEMENTS),
        write("documents.sgml", NTCIR_DOCUMENTS.encode("big5")),
    ]


@pytest.mark.parametrize(
    ("expected", "run", "qrels", "flags"),
    [
        ("out.test.aq", "results.test", "qrels.test", []),
        ("out.test.aqc", "results.trunc", "qrels.test", ["--complete"]),
        ("out.test.aql", "results.test", "qrels.rel_level", ["--relevance", "rigid"]),
    ],
)
def test_scores_equal_trec_evals(data, cli_json, expected, run, qrels, flags):
    folder = data / "retrieval/trec_eval"
    rows = map(str.split, (folder / expected).read_text().splitlines())
    printed = {(name, topic): value for name, topic, value in rows}
    result = cli_json("eval", "run", folder / run, folder / qrels, *flags)
    figures = {"MAP": result["score"], **result["figures"]}
    for name, theirs in (TREC_NAMES | {"recall@10": "recall_10"}).items():
        assert f"{figures[name]:.4f}" == printed[theirs, "all"]
    for topic in ("301", "302", "303"):
        assert f"{result['outcomes'][topic]:.4f}" == printed["map", topic]


def test_squad_questions_rank_paragraphs_by_the_cosine_of_their_sums(noisy_space, write):
    paragraphs = np.random.default_rng(0).integers(1500, size=(60, 12))

    def squad(lang, mark):
        def text(rows):
            return " ".join(f"{mark}{row}" for row in rows)

        entries = [
            {"context": text(rows), "qas": [{"id": number, "question": text(rows[:3]) + " what?"}]}
            for number, rows in enumerate(paragraphs)
        ]
        return write(f"squad.{lang}.json", json.dumps({"data": [{"paragraphs": entries}]}))

    queries = noisy_space["en"].vectors[paragraphs[:, :3]].sum(axis=1)
    documents = noisy_space["de"].vectors[paragraphs].sum(axis=1)
    cosines = queries @ documents.T / np.linalg.norm(documents, axis=1)
    ranks = np.sum(cosines >= cosines.diagonal()[:, None], axis=1)
    score = isogloss.evaluate("retrieval", noisy_space, [squad("en", "e"), squad("de", "d")])
    assert 0.2 < score.score < 0.9
    assert score.outcomes.values == pytest.approx(1 / ranks)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"0001": 1, "0002": 0}),
        ({"relevance": "rigid"}, {"0001": 1 / 2, "0002": 0}),
        ({"relevance": "rigid", "field": "description"}, {"0001": 1, "0002": 1}),
        ({"relevance": "relaxed", "depth": 1, "min_relevant": 2}, {"0001": 1 / 2}),
    ],
)
def test_ntcir_runs(animals, ntcir, options, expected):
    score = isogloss.evaluate("retrieval", animals, ntcir, encoding="big5", **options)
    assert score.as_dict()["outcomes"] == expected


def test_a_written_run_scores_the_same_with_ties(animals, ntcir, space_of, tmp_path, cli_json):
    path, rival = tmp_path / "run.txt", space_of(en=["cat"], zh=["狗", "猫", "鱼"])
    options = {"encoding": "big5", "field": "description", "write_run": path, "against": rival}
    score = isogloss.evaluate("retrieval", animals, ntcir, **options)
    assert [line.split()[2] for line in path.read_text().splitlines()[:3]] == ["d2", "d3", "d1"]
    assert cli_json("eval", "run", path, ntcir[1])["outcomes"] == score.as_dict()["outcomes"]


def test_aligned_lines_with_and_without_document_ids(animals, write):
    paths = [write("a.txt", "dog\ncat\ncat\ndog\n"), write("b.txt", "狗\n狗\n鱼\n猫\n")]
    by_line = isogloss.evaluate("retrieval", animals, paths)
    by_document = isogloss.evaluate("retrieval", animals, [*paths, write("ids", "x\nx\ny\ny\n")])
    assert by_line.outcomes.values.tolist() == [1 / 2, 1 / 3, 1 / 2, 1 / 3]
    assert by_document.as_dict()["outcomes"] == {"x": 1, "y": 1}


def test_published_topics_and_judgements(data):
    folder = data / "retrieval"
    trec = InputFile(folder / "trec/topics.adhoc.301-350.txt")
    titles, descriptions = read_topics(trec, "title"), read_topics(trec, "description")
    assert list(titles) == list(map(str, range(301, 351)))
    assert titles["302"] == "Poliomyelitis and Post-Polio"
    assert descriptions["302"].startswith("Is the") and descriptions["302"].endswith("the world?")
    clef = read_topics(InputFile(folder / "clef06fr/topics.clef06fr.x2fr.zh.txt"), "title")
    judged = read_judgements(InputFile(folder / "clef06fr/qrels.clef06fr.txt.xz"), None)
    assert len(clef) == 49 and clef.keys() == judged.keys()


def test_clef_tags_carry_a_language(write):
    path = write("topics", "<top><num> C041 </num><FR-title> Th&#233; </FR-title></top>")
    assert read_topics(InputFile(path), "title") == {"C041": "Thé"}


@pytest.mark.parametrize(
    "text", ["7\tdog food\tpets\n", 'qid\tlang\tQuery\n7\ten\t"dog food"\n', "7\tdog food\t\t\n"]
)
def test_further_columns_do_not_join_a_query(write, warnings_of, text):
    assert read_topics(InputFile(write("topics.tsv", text)), "title") == {"7": "dog food"}
    assert len(warnings_of()) == (0 if text.endswith("\t\n") else 1)


def test_a_header_below_a_title_orders_the_columns_of_topics(write):
    path = write("topics.txt", 'Our topics\t\nquery\tid\n"dog" food, dry\t7\ntopic\t8\n')
    assert read_topics(InputFile(path), "title") == {"7": '"dog" food, dry', "8": "topic"}


def test_a_folder_of_mixed_files(tmp_path, write, caplog):
    (tmp_path / "sub").mkdir()
    write("sub/a note.txt", "one\r\ntwo")
    write("page.html", "<style>p {}</style><p>R&amp;D</p><script>x()</script>")
    write("lines.jsonl", '{"_id": 7, "title": "T", "text": "x"}\n\n{"contents": "\\ud800"}\n')
    write("table.tsv", "id\ttext\nt1\tsome text\n")
    write("fr940104.0", "<DOC>\n<DOCNO> FR1 </DOCNO>\n<!-- PJG -->a < b</DOC>")
    write("picture.png", b"\x89PNG\xff")
    write(".hidden", b"\xff")
    assert list(read_documents([str(tmp_path)], "utf-8")) == [
        Document("FR1", "a < b"),
        Document("7", "T\nx"),
        Document("lines.jsonl:3", "?"),
        Document("page.html", "R&D"),
        Document("sub/a note.txt", "one\ntwo"),
        Document("t1", "some text"),
    ]
    assert "1 hidden, 1 .png" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not one JSON object"),
        ("a.jsonl", '{"words": "a"}\n', 'line 1: expected an object with a "text"'),
        ("a.tsv", "1\ta\n1\tb\n", "line 2: the id '1' is used twice"),
        ("a", "<DOC><DOCNO>1</DOCNO>\n<DOC>", "line 2: the record of line 1 is not closed"),
        ("a", "\n<DOC><DOCNO>1</DOCNO>text", "line 2: this record is not closed"),
        ("a", "<DOC>text</DOC>", "line 1: this document has no DOCNO"),
    ],
)
def test_broken_documents_are_refused(write, name, text, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        list(read_documents([str(write(name, text))], "utf-8"))


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([json.dumps({"data": [{"title": "x"}]})], "'paragraphs' is missing"),
        (["1\tdog\n", "2 0 d 1\n", "狗"], "none of its topics has judgements"),
        (["1\tdog\n", "1 0 d\n", "狗"], "line 1: expected `topic 0 document grade`"),
        (["1\tbird\n", "1 0 d 1\n", "狗"], "no query has a word in the model"),
        (["1\tdog\n", "1 0 d 1\n", "dog"], "no document has a word that the model knows in zh"),
        (["dog\n", "狗\n猫\n"], "differ in their number of lines"),
        (["1\tdog\n"], "takes TOPICS QRELS DOCUMENTS"),
    ],
)
def test_unusable_collections_are_refused(animals, write, texts, message):
    paths = [write(f"file{number}", text) for number, text in enumerate(texts)]
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.evaluate("retrieval", animals, paths)
