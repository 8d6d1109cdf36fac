import gzip

import pytest

from isogloss import IsoglossError
from isogloss.corpus.pairs import Skipped
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources

PAIRS = [('"Hello', "Hallo"), ("a dog", 'ein "Hund"')]
TSV = '"Hello\tHallo\na dog\tein "Hund"\n'


def read(corpus, langs="en,de", **options):
    sources = open_sources(corpus, langs, CorpusSettings(**options))
    return [row for source in sources for row in source.rows]


def pairs(*arguments, **options):
    rows = read(*arguments, **options)
    return [tuple(map(str.strip, row)) for row in rows if not isinstance(row, Skipped)]


@pytest.mark.parametrize(
    "text",
    [
        TSV,
        TSV.replace("\t", " ||| "),
        TSV.replace("\n", "\t\t\n"),
        "\n" + TSV + "\t\n\n",
        "en\tde\n" + TSV,
        "Source\tTarget\n" + TSV,
        "My sentences\n\nEnglish (US)\tDeutsch\n" + TSV,
        "My sentences\t\nen-GB\tGerman\n" + TSV,
        'id\tde\ten\n1\tHallo\t"Hello\n2\tein "Hund"\ta dog\n',
    ],
)
def test_one_file_as_people_save_it(write, text):
    path = write("pairs.txt", text)
    assert pairs(path) == PAIRS
    assert len(read(path)) == text.count("\n")


def test_columns_by_number_or_name(write):
    rows = '1\tHallo\t7\t"Hello\tCC\n2\tein "Hund"\t8\ta dog\n'
    assert pairs(write("a.tsv", rows), columns="4,2") == PAIRS
    assert pairs(write("b.tsv", "n\tout\tm\tin\tnote\n" + rows), columns="In, out") == PAIRS


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TSV + "alone\n", {}, "line 3: no tab or"),
        ("a,b\nc,d\n", {}, r"line 1: no tab or \|\|\|"),
        (TSV + "a\tb\tc\n", {}, "line 3: 3 columns where 2 were expected; pick two with columns="),
        ("id\tde\n7\tHund\n", {}, "line 1: the header must name a column for each of en and de"),
        (TSV, {"columns": "1,3"}, "line 1: 2 columns, but column 3 is needed"),
        (TSV, {"columns": "0,1"}, "counted from 1"),
        (TSV, {"columns": "x,y"}, "no header row has the columns x,y"),
        (TSV, {"langs": None}, "langs"),
        (TSV, {"langs": "en,EN"}, "two different codes"),
        (TSV, {"langs": "en,../de"}, "not a language code"),
    ],
)
def test_broken_files_name_the_line_and_cause(write, text, options, message):
    with pytest.raises(IsoglossError, match=message):
        read(write("pairs.tsv", text), **options)


def test_two_files(write):
    english = write("corpus.en", '"Hello\na dog\n\n')
    german = write("corpus.de.gz", gzip.compress(b'Hallo\r\nein "Hund"'))
    assert open_sources([english, german], None, CorpusSettings())[0].langs == ("en", "de")
    assert pairs([english, german]) == pairs([german, english]) == PAIRS
    assert pairs([f"en={english}", f"de={german}"], langs=None) == PAIRS


def test_two_files_of_unequal_length_give_both_counts(write):
    short, long = write("a.txt", "1\n2\n"), write("b.txt", "1\n2\n\n4\n5\n")
    with pytest.raises(IsoglossError, match=r"a\.txt has 2 lines but .*b\.txt has 5"):
        read([short, long])
    with pytest.raises(IsoglossError, match=r"b\.txt has 5 lines but .*a\.txt has 2"):
        read([long, short])


def test_several_tables(write):
    one, two = write("a.tsv", TSV), write("b=c.tsv", TSV)
    assert pairs([one, two]) == PAIRS * 2
    sources = open_sources([f"en,de={one}", f"en,fr={two}"], None, CorpusSettings())
    assert [source.langs for source in sources] == [("en", "de"), ("en", "fr")]


def test_pairs_from_python():
    assert pairs(iter(PAIRS)) == pairs([{"de": de, "en": en} for en, de in PAIRS]) == PAIRS
