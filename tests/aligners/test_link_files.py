import numpy as np
import pytest

from isogloss.aligners.link_files import pharaoh, read_links
from isogloss.core.arrays import starts_of
from isogloss.core.errors import IsoglossError
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.formats.files import InputFile

SIZES = [(2, 3), (1, 1), (3, 2)]
LINKS = [[(0, 0), (0, 2), (1, 1)], [], [(2, 1)]]
A3 = """\
# Sentence pair (1) source length 2 target length 3 alignment score : 0.01
x y z
NULL ({ }) a ({ 1 3 }) { ({ 2 })
# Sentence pair (2) source length 1 target length 1 alignment score : 1e-05
#
NULL ({ 1 }) NULL ({ })
# Sentence pair (3) source length 3 target length 2 alignment score : 0.5
x y
NULL ({ 1 }) a ({ }) b ({ }) c ({ 2 })
"""
FORMATS = {
    "pharaoh": "1-1 0-0 0p2 0-0\n\n2?1\n",
    "bivec": "0 0 0 2 1 1\n\n2 1\n",
    "A3.final": A3,
    "marked.txt": "0003 3 2 P\n0001 1 1 S\n0001 1 3 S 0.5\n0001 2 2 S\n0002 0 1 S\n",
    "unmarked.txt": "1 1 1\n1 1 3\n1 2 2\n3 3 2\n3 1 0\n",
    "confident.wa": "1 1 1 1\n1 1 3 1\n1 2 2 1\n3 3 2 1\n",
    "rwth": "SENT: 0\nS 0 0\nP 0 2\nS 1 1\n\nSENT: 2\nS 2 1\n",
    "text.tsv": "a b\tx y z\t0-0 0-2 1-1\na\tx\t\na b c\tx y\t2-1\n",
}


def read(path, sizes=SIZES, base=None):
    sides = (
        Sentences(np.zeros(sum(side), int), starts_of(side)) for side in zip(*sizes, strict=True)
    )
    shards = read_links(InputFile(path), Bitext(("en", "fr"), *sides), base)
    return [shard.of_pair(pair) for shard in shards for pair in range(shard.pair_count)]


@pytest.mark.parametrize("ending", ["\n", " \r\n"])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_links(write, name, ending):
    assert read(write(name, (FORMATS[name] + "\n").replace("\n", ending))) == LINKS


def test_written_links_are_read_back(write):
    assert read(write("links", "".join(pharaoh(links) + "\n" for links in LINKS))) == LINKS


def test_one_based_links_need_the_flag(write):
    path = write("links", "1-1 1-3 2-2\n\n3-2\n")
    assert read(path, base=1) == LINKS
    with pytest.raises(IsoglossError, match=r"line 1: the links look 1-based.*links_base=1"):
        read(path)


def test_many_links_without_a_zero_look_one_based(write):
    path, sizes = write("links", "1-1\n" * 200), [(5, 5)] * 200
    assert read(path, sizes, base=0) == [[(1, 1)]] * 200
    with pytest.raises(IsoglossError, match="look 1-based"):
        read(path, sizes)


def test_a_skipped_line_loses_its_links(write):
    assert read(write("links", "0-0\n0-0\n"), [(0, 0), (1, 1)]) == [[], [(0, 0)]]


def test_a_numbered_file_that_ends_early_is_reported(write, caplog):
    assert read(write("links.wa", "1 1 1 S\n")) == [[(0, 0)], [], []]
    assert "ends at pair 1 of 3" in caplog.text


@pytest.mark.parametrize(
    ("text", "base", "message"),
    [
        ("0-0\n0-1\n\n", None, "line 2: the link 0-1 is outside its pair of 1 and 1 tokens"),
        ("0-0\n\n\n", 1, "line 1: the link 0-0 shows that tokens count from 0"),
        ("0-0\n0:0\n\n", None, "line 2: '0:0' is not a link"),
        ("0 0\n0 0 0\n\n", None, "line 2: '0' is not a link"),
        ("0-0\n", None, "has 1 lines but the corpus has 3"),
        ("", None, "has 0 lines but the corpus has 3"),
        ("0-0\n\n\n0-0\n", None, "has 4 lines but the corpus has 3"),
        ("1 1 1 S\n999999999 1 1 S\n", None, "has 999999999 pairs but the corpus has 3"),
        ("1 1 1 S\n2 1 2 S\n", None, "line 2: the link 1-2 is outside"),
        ("1 1 1 S\n1 1 X\n", None, "line 2: '1 1 X' is not a link"),
        ("0 1 1 S\n", None, "line 1: this format numbers pairs from 1"),
        ("SENT: 0\nS 0\n", None, "line 2: 'S 0' is not a link"),
        ("a\tx\t0-0\na\tx\n", None, "line 2: expected two sentences"),
        (A3.replace("(3)", "(2)"), None, "line 7: this pair is out of order"),
        (A3.replace("({ 1 3 })", "({ 1 4 })"), None, "line 3: the link 1-4 is outside"),
        (A3.replace("c ({ 2 })", "c ({ x })"), None, "line 9: the braces hold"),
        (A3[:-5], None, "line 9: expected links"),
    ],
)
def test_bad_links_name_their_line_and_cause(write, text, base, message):
    with pytest.raises(IsoglossError, match=message):
        read(write("links", text), base=base)
