import isogloss
from isogloss.formats.files import InputFile


def test_it_makes_far_fewer_errors_than_fast_align_on_spanish_gold(data):
    gold_text = (data / "alignment/xl-wa/en-es.test.tsv").read_text(encoding="utf-8")
    gold = [line.split("\t") for line in gold_text.splitlines()]
    more = InputFile(data / "alignment/xl-wa/en-es.train.tsv.xz").lines()
    pairs = [row[:2] for row in gold] + [line.split("\t")[:2] for line in more]
    sure = {(n, link) for n, row in enumerate(gold) for link in row[2].split()}

    def error_rate(aligner):
        alignment = isogloss.align(pairs, aligner=aligner, pretokenized=True)[: len(gold)]
        found = {(n, f"{i}-{j}") for n, pair in enumerate(alignment) for i, j in pair.links}
        return 1 - 2 * len(found & sure) / (len(found) + len(sure))

    assert error_rate("joint") < 0.7 * error_rate("fast-align")


def test_unknown_words_are_linked_by_stem_and_by_spelling(tmp_path):
    words = {"house": "Gebäude", "garden": "Hof", "river": "Strom", "forest": "Wald"}
    pairs = [(f"{a} {b}", f"{words[b]} {words[a]}") for a in words for b in words if a != b]
    pairs += [(f"{a} {b}", f"{words[a]} {words[b]}") for a in words for b in words if a != b]
    isogloss.align(pairs * 3, aligner="joint", save=tmp_path)
    new = [("houses Tokyo", "Gebäuden Tokio"), ("houses Tokyo", "Tokio Gebäuden")]
    assert [pair.links for pair in isogloss.align(new, load=tmp_path)] == [
        [(0, 0), (1, 1)],
        [(0, 1), (1, 0)],
    ]
