import csv
import io

import pytest
from translate.storage.tbx import tbxfile

import isogloss
from isogloss import IsoglossError
from tests.toy import SCATTERED, embedding, rewrite_part, toy_pairs

HOSTILE = ("=cmd()", "<b>&x")
FIXED = [("Climate Change", "Klimawandel"), ("the", "die"), HOSTILE]
RIVALS = [("folder", "Ordner"), ("folder", "Verzeichnis")]


def corpus():
    extras = FIXED + RIVALS
    for number, pair in enumerate(toy_pairs(offsets=SCATTERED)):
        extra = extras[number % 20] if number % 20 < len(extras) else ("", "")
        yield tuple(f"{side} {more}".strip() for side, more in zip(pair, extra, strict=True))


def train(**options):
    return isogloss.train(corpus(), langs="en,de", pretokenized=True, dim=24, threads=1, **options)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    train(output=(path := tmp_path_factory.mktemp("dictionary")))
    return path


def test_entries_carry_confidence_counts_and_examples(model):
    best, second = isogloss.dictionary(model, k=2, examples=True)["e7"]
    occurrences = sum(english.split().count("e7") for english, _ in corpus())
    assert (best.word, best.source_count) == ("d7", occurrences)
    assert 0.9 * occurrences <= best.links <= occurrences
    assert 1 > best.confidence > 0.5 > second.confidence > 0
    assert len(best.examples) == 2
    assert set(best.examples) <= set(corpus())


def test_a_term_of_several_words_is_found_both_ways(model):
    space = isogloss.load(model)
    assert space.translate("climate  change")[0].word == "Klimawandel"
    assert space.translate("Klimawandel")[0].word == "Climate Change"
    assert "Climate Change" in isogloss.dictionary(space)
    assert "Climate Change" not in isogloss.dictionary(space, phrases=False)


def test_filters(model):
    assert "the" in isogloss.dictionary(model)
    assert "the" not in isogloss.dictionary(model, stop_words=False)
    sure = isogloss.dictionary(model, min_confidence=0.5)
    assert [entry.word for entry in sure["e7"]] == ["d7"]


def test_the_corpus_own_terms_come_before_common_words(model):
    terms = list(isogloss.dictionary(model, k=1))
    assert max(terms.index("e7"), terms.index("folder")) < terms.index("the")


def test_inconsistent_terms_are_listed_with_their_rivals(model):
    found = isogloss.dictionary(model, inconsistent=True)
    assert {(term, entry.word) for term in found for entry in found[term]} == set(RIVALS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terms.txt", "\ufeffFolder \r\n\r\nclimate change\r\nqqq\r\n"),
        ("terms.csv", 'Note;English\n"a;b";Folder\n;climate change\n;qqq\n'),
    ],
)
def test_a_users_terms_keep_their_order_and_the_missing_are_named(cli, model, write, name, text):
    result = cli("dictionary", model, "--terms", write(name, text), "-k", 1)
    terms = [line.split("\t")[0] for line in result.stdout.splitlines()]
    assert terms == ["Folder", "climate change"]
    assert "left out (1): qqq" in result.stderr


def test_csv_is_for_spreadsheets_and_keeps_words_as_text(model, tmp_path):
    found = isogloss.dictionary(model, k=1, output=tmp_path / "out.csv")
    data = (tmp_path / "out.csv").read_bytes()
    assert data.startswith("\ufeffen,de,confidence".encode())
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    assert len(rows) == len(found)
    assert {row["en"]: row["de"] for row in rows}["'=cmd()"] == HOSTILE[1]


def test_translate_toolkit_reads_the_tbx(model, tmp_path):
    found = isogloss.dictionary(model, k=1, examples=True, output=tmp_path / "out.tbx")
    units = tbxfile.parsestring((tmp_path / "out.tbx").read_bytes()).units
    pairs = [(unit.source, unit.target) for unit in units]
    assert pairs == [(term, best.word) for term, (best,) in found.items()]
    assert HOSTILE in pairs


def test_no_examples_keeps_sentences_out_of_the_model(tmp_path):
    train(output=tmp_path, examples=False)
    assert not list(tmp_path.glob("examples*"))
    with pytest.raises(IsoglossError, match="no example sentences"):
        isogloss.dictionary(tmp_path, examples=True)


def test_a_model_without_links_is_ranked_by_vectors():
    best = isogloss.dictionary(train(method="interleave", sample=0, window=3))["e7"][0]
    assert (best.word, best.links) == ("d7", 0)


def test_damaged_link_counts_are_named(model, tmp_path):
    isogloss.load(model).save(tmp_path)
    rewrite_part(tmp_path, "links-0", lambda part: part | {"columns": part["columns"] + 10**6})
    with pytest.raises(IsoglossError, match="link evidence is damaged"):
        isogloss.dictionary(tmp_path)


def test_a_word_left_in_latin_letters_ranks_below_a_translation():
    english = embedding("en", {"Obama": [1, 0]})
    chinese = embedding("zh", {"Obama": [1, 0], "奥巴马": [1, 0.01], "河": [0, 1]})
    found = isogloss.dictionary(isogloss.Space([english, chinese]))["Obama"]
    assert [entry.word for entry in found[:2]] == ["奥巴马", "Obama"]
