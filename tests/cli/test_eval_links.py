import json
import random
from itertools import product

import pytest
from click.testing import CliRunner
from nltk.translate.metrics import alignment_error_rate

from isogloss.aligners.gold import read_gold
from isogloss.cli.eval_links import eval_links
from isogloss.core.errors import IsoglossError
from isogloss.formats.files import InputFile


def evaluate(*arguments):
    result = CliRunner().invoke(eval_links, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def figures(*arguments):
    return json.loads(evaluate(*arguments, "--json"))


def test_a_worked_example(write):
    predicted = write("predicted", "0-0 1-1 2-2 2-2\n1-0\n5-5\n")
    gold = write("gold", "0-0 1p1 2-3\n0-1\n\n")
    assert evaluate(predicted, gold).split() == [
        *("aer", "0.5714", "precision", "0.5000", "recall", "0.3333"),
        *("pairs", "2", "predicted", "4", "sure", "3", "possible", "4"),
    ]


def test_no_predicted_links_are_all_errors(write):
    assert figures(write("predicted", "\n"), write("gold", "0-0\n"))["score"] == 1


def test_gold_without_a_zero_counts_from_one_unless_told(write):
    files = write("predicted", "0-0 1-1\n"), write("gold", "1-1 2-2\n")
    assert figures(*files)["aer"] == 0
    assert figures(*files, "--gold-base", 0)["aer"] == 0.5


def test_swapped_languages_are_pointed_out(write, caplog):
    files = write("predicted", "0-1 0-2\n"), write("gold", "1-0 2-0\n")
    assert figures(*files)["aer"] == 1
    assert "with swap=True, AER is 0.0000" in caplog.text
    assert figures(*files, "--swap")["aer"] == 0


@pytest.mark.parametrize(
    ("predicted", "gold", "message"),
    [
        ("0-0\n", "0-0\n0-0\n", "has 1 lines but the gold set has 2 pairs"),
        ("0-0\n", "0p0\n", "has no sure links"),
        ("1-1\n" * 200, "0-0\n" * 200, "look 1-based; pass links_base=1"),
        ("0-2\n", "a\tx y\t0-0\n", "predicted, line 1: the link 0-2 is outside its pair"),
    ],
)
def test_files_that_do_not_match_are_refused(write, predicted, gold, message):
    with pytest.raises(IsoglossError, match=message):
        evaluate(write("predicted", predicted), write("gold", gold))


@pytest.mark.parametrize(
    ("name", "pairs", "sure", "only_possible"),
    [
        ("awesome-align/zhen.gold", 450, 11_238, 178),
        ("awesome-align/enfr.gold", 447, 4_038, 13_400),
        ("rwth-de-en/alignmentDeEn.talp", 508, 9_613, 921),
        # Here one of the links is to null.
        ("rwth-de-en/alignmentDeEn", 508, 9_612, 921),
        ("graca/en-es_1-100.wa", 100, 835, 560),
        ("graca/en-fr_1-100.wa", 100, 1_009, 437),
        ("xl-wa/en-es.dev.tsv", 105, 1_961, 0),
        ("xl-wa/en-es.test.tsv", 245, 4_722, 0),
        ("en-sv/test.ensv.naacl", 192, 3_340, 1_237),
    ],
)
def test_published_sets_have_their_known_sizes(data, name, pairs, sure, only_possible):
    gold = read_gold(InputFile(data / "alignment" / name))
    assert max(gold) + 1 == pairs
    assert sum(len(pair.sure) for pair in gold.values()) == sure
    assert sum(len(pair.possible - pair.sure) for pair in gold.values()) == only_possible


def test_a_set_published_in_two_formats_reads_the_same(data):
    names = "awesome-align/enfr.gold", "hansards-naacl2003/test.wa.nonullalign"
    one, other = (read_gold(InputFile(data / "alignment" / name)) for name in names)
    assert one == other


def test_the_error_rate_is_nltks(write):
    draw, cells = random.Random(1), list(product(range(40), range(5), range(5)))
    possible = set(draw.sample(cells, 300))
    sure, found = set(draw.sample(sorted(possible), 150)), set(draw.sample(cells, 400))

    def file_of(name, links, marks):
        lines = [[f"{i}{marks((n, i, j))}{j}" for m, i, j in links if m == n] for n in range(40)]
        return write(name, "".join(" ".join(line) + "\n" for line in lines))

    gold = file_of("gold.txt", possible, lambda link: "-" if link in sure else "p")
    score = figures(file_of("found.txt", found, lambda _: "-"), gold)["score"]
    assert score == pytest.approx(alignment_error_rate(sure, found, possible))


@pytest.mark.parametrize(
    "flags", [["--probabilities"], ["--tokens"], ["--tokens", "--probabilities"]]
)
def test_whatever_align_prints_is_scored_alike(cli, write, flags):
    text, gold = (
        write("a.tsv", "1\t2\na b\tc d\n\na\tc\n"),
        write("gold.txt", "0-0\n0-0 1-1\n\n0-0\n"),
    )
    scores = [
        cli("eval", "links", write("p.txt", cli("align", text, *given).stdout), gold).stdout
        for given in ([], flags)
    ]
    assert scores[0] == scores[1]


def test_a_rare_position_0_may_be_null(cli, write):
    files = write("p.txt", "0-0 1-1 2-2\n"), write("gold.txt", "1-1 2-2 3-3 4-0\n")
    assert "--gold-base 1" in cli("eval", "links", *files).stderr
    result = cli("eval", "links", *files, "--gold-base", 1)
    assert (result.stdout.split()[:2], result.stderr) == (["aer", "0.0000"], "")
