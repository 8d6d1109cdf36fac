import pytest

from isogloss import IsoglossError
from isogloss.corpus.word_list import read_word_list
from isogloss.formats.files import InputFile

PAIRS = [("dog", "Hund"), ("dog", "Köter"), ("cat", "Katze")]

CEDICT = (
    "# CC-CEDICT\r\n"
    "電腦 电脑 [dian4 nao3] /computer/CL:臺|台[tai2]/\r\n"
    "殺 杀 [sha1] /to kill; to murder/to weaken or reduce/to smart (dialect)/\r\n"
    "巴黎 巴黎 [Ba1 li2] /Paris, capital of France/\r\n"
    "殸 殸 [qing4] /variant of 磬[qing4]/\r\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "dog Hund\ndog Köter\ncat Katze\n",
        "dog\tHund\ndog\t\tKöter \n\ncat\tKatze\t",
        "\ufeffdog,Hund\r\ndog, Köter\r\n,\r\ncat,Katze\r\n",
        'sep=;\n"dog";"Hund";\n"dog";"Köter";\n"cat";"Katze";\n',
        '"dog"\t"Hund"\n"dog"\t"Köter"\n"cat"\t"Katze"\n',
        "dog\u3000Hund\ndog\u00a0Köter\ncat Katze\n",
        "dog ||| Hund\ndog ||| Köter\ncat ||| Katze\n",
        "# animals\ndog Hund\ndog Köter\ncat Katze\n",
        "My animals\n\ndog\tHund\ndog\tKöter\ncat\tKatze\n",
        "Word,Translation\ndog,Hund\ndog,Köter\ncat,Katze\n",
        "Lesson 1;;\nNote;Deutsch;English\n;Hund;dog\nrude;Köter;dog\n;Katze;cat\n",
        "note\tde\ten\n\tHund\tdog\nrude\tKöter\tdog\n\tKatze\tcat\n",
        "dog\tHund; Köter\ncat\tKatze\n",
        'dog,"Hund, Köter"\ncat,Katze\n',
        "dog\tHund\t0.91\ndog\tKöter\t0.5\ncat\tKatze\t0.8\n",
    ],
)
def test_lists_as_users_save_them(write, text):
    assert read_word_list(InputFile(write("words.txt", text)), ("en", "de")) == PAIRS


def test_a_note_in_csv_may_have_tabs_and_several_lines(write):
    text = '# animals\nen,de,note\ndog,Hund,a\tb\ndog,Köter,"rude\nword"\ncat,Katze,\n'
    assert read_word_list(write("words.csv", text), ("en", "de")) == PAIRS


def test_the_name_gives_the_order_of_the_columns(write):
    path = write("de-en.test.txt", "Hund dog\nKöter dog\nKatze cat\n")
    assert read_word_list(InputFile(path), ("en", "de")) == PAIRS


def test_phrases_and_numbers_stay_whole(write):
    path = write("words.tsv", "ice cream\tEis\nthousand\t1,000\n")
    expected = [("ice cream", "Eis"), ("thousand", "1,000")]
    assert read_word_list(InputFile(path), ("en", "de")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dog Hund\ncat\n", "line 2: expected a word and its translation"),
        ("dog Hund\nice cream Eis\n", "line 2: 3 columns, not 2"),
        ("dog,Hund\n,Katze\n", "line 2: expected a word"),
        ("# nothing\n\n", "holds no word pairs"),
        (CEDICT, "is a Chinese dictionary"),
    ],
)
def test_broken_lists_are_refused(write, text, message):
    with pytest.raises(IsoglossError, match=message):
        read_word_list(InputFile(write("words.txt", text)), ("en", "de"))


def test_cedict_gives_its_one_word_glosses_either_way_round(write):
    file = InputFile(write("cedict.u8", CEDICT))
    glosses = [
        ("电脑", "computer"),
        ("杀", "kill"),
        ("杀", "murder"),
        ("杀", "smart"),
        ("巴黎", "Paris"),
    ]
    assert read_word_list(file, ("zh", "en")) == glosses
    assert read_word_list(file, ("en", "zh-TW")) == [pair[::-1] for pair in glosses]


def test_a_cut_cedict_is_refused(write):
    with pytest.raises(IsoglossError, match="line 6: expected `traditional"):
        read_word_list(InputFile(write("cedict.u8", CEDICT + "狗 狗 [go")), ("zh", "en"))


@pytest.mark.parametrize(
    ("name", "langs", "size"),
    [("en-sv.5000-6500.txt", ("en", "sv"), 2649), ("fr-en.0-5000.txt", ("fr", "en"), 8270)],
)
def test_muse_is_read_whole(data, name, langs, size):
    assert len(read_word_list(InputFile(data / "dictionaries" / name), langs)) == size


def test_published_cedict(data):
    file = InputFile(data / "dictionaries/cedict_1_0_ts_utf-8_mdbg.txt.gz")
    assert {("computer", "电脑"), ("eat", "吃")} <= set(read_word_list(file, ("en", "zh")))
