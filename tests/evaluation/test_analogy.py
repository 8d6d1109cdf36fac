from itertools import permutations

import numpy as np
import pytest

import isogloss
from isogloss.core.arrays import unit_rows
from isogloss.corpus.word_list import read_word_list
from isogloss.evaluation.analogy.questions import read_sections
from isogloss.evaluation.analogy.task import CHINESE_TABLE
from isogloss.evaluation.settings import PATTERNS
from isogloss.formats.files import InputFile
from isogloss.vectors.analogy_solver import best_answers

GOOGLE = "analogy/questions-words.txt.xz"
ENGLISH = ["man", "woman", "king", "queen", "boy", "girl"]
CHINESE = ["男人", "女人", "国王", "王后", "男孩", "女孩"]


@pytest.fixture(scope="module")
def google(data):
    return read_sections(InputFile(data / GOOGLE))


@pytest.fixture
def family(space_of):
    """Three roles in two sexes. The Chinese queen is astray, so the king comes before her."""
    vectors = np.hstack([np.repeat(np.eye(3), 2, axis=0), np.tile([[0.1], [-0.1]], (3, 1))])
    english = dict(zip(ENGLISH, np.pad(vectors, ((0, 0), (0, 1))), strict=True))
    chinese = dict(zip(CHINESE, english.values(), strict=True))
    chinese["王后"] = np.add(chinese["王后"], [0, 0, 0, 0, 0.5])
    return space_of(en=english, zh=chinese)


def plain_scores(a, a_star, b, candidates, formula):
    cosines = [candidates.astype(float) @ word for word in (a, a_star, b)]
    if formula == "3cosadd":
        return cosines[1] + cosines[2] - cosines[0]
    to_a, to_a_star, to_b = ((cosine + 1) / 2 for cosine in cosines)
    return to_b * to_a_star / (to_a + 0.001)


@pytest.mark.parametrize("formula", ["3cosmul", "3cosadd"])
def test_the_solver_equals_brute_force(formula):
    random = np.random.default_rng(0)
    words = unit_rows(random.normal(size=(1300, 8)).astype(np.float32))
    questions = random.integers(1300, size=(40, 3))
    answers, scores = best_answers(words, questions, words, questions, k=5, formula=formula)
    for question, found, values in zip(questions, answers, scores, strict=True):
        expected = plain_scores(*words[question], words, formula)
        expected[question] = -np.inf
        assert found.tolist() == np.argsort(-expected)[:5].tolist()
        assert values == pytest.approx(expected[found], rel=1e-4)


def test_3cosadd_equals_gensim(space_of, write):
    pairs = [(f"city{number}", f"land{number}") for number in range(25)]
    questions = [pair + other for pair, other in permutations(pairs, 2)]
    random, vectors = np.random.default_rng(0), {}
    relation = random.normal(size=10)
    for a, a_star, _, _ in questions:
        vectors[a] = random.normal(size=10)
        vectors[a_star] = vectors[a] + relation + 0.7 * random.normal(size=10)
    del vectors["city7"]
    space = space_of(en=vectors)
    path = write("set.txt", ": all\n" + "".join(" ".join(four) + "\n" for four in questions))
    expected, (*_, total) = space.to_gensim("en").evaluate_word_analogies(str(path))
    score = isogloss.evaluate("analogy", space, path, formula="3cosadd")
    assert 0.1 < expected < 0.9
    assert score.score == pytest.approx(expected)
    assert score.scored == len(total["correct"]) + len(total["incorrect"]) < score.total


def test_every_pattern_equals_brute_force(space_of, write):
    sides = {"E": [f"e{n}" for n in range(12)], "C": [f"c{n}" for n in range(12)]}
    space = space_of(en=sides["E"], de=sides["C"], dim=4)
    matrices = {"E": space["en"].unit_vectors, "C": space["de"].unit_vectors}
    paths = [
        write(f"set.{lang}.txt", "".join(f"{words[n]} {words[n + 6]}\n" for n in range(6)))
        for lang, words in zip(("en", "de"), sides.values(), strict=True)
    ]
    score = isogloss.evaluate("analogy", space, paths)
    for pattern in PATTERNS:
        ranks, echoes = [], []
        for a, b in ((a, b) for a in range(6) for b in range(6) if a != b):
            given = list(zip(pattern[:3], (a, a + 6, b), strict=True))
            words = (matrices[letter][row] for letter, row in given)
            scores = plain_scores(*words, matrices[pattern[3]], "3cosmul")
            scores[[row for letter, row in given if letter == pattern[3]]] = -np.inf
            ranks.append(np.sum(scores >= scores[b + 6]))
            echoes.append(scores.argmax() == b)
        for top in (1, 5):
            assert score.figures[f"{pattern} acc@{top}"] == np.mean(np.array(ranks) <= top)
        assert score.figures.get(f"{pattern} b's translation", 0) == np.mean(echoes)
    across = [score.figures[f"{pattern} acc@1"] for pattern in PATTERNS[2:]]
    assert score.score == pytest.approx(np.mean(across))


def test_the_translation_of_b_is_counted_and_can_be_excluded(family, write):
    path = write("set.txt", ": family\nman woman king queen\n")
    plain, strict = (
        isogloss.evaluate("analogy", family, path, pattern="EEEC", exclude_translation=on)
        for on in (False, True)
    )
    assert (plain.score, plain.figures["b's translation"], plain.figures["acc@5"]) == (0, 1, 1)
    assert (strict.score, strict.figures["b's translation"]) == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["man", "woman", "king"], "queen"),
        (["man", "woman", "男孩"], "女孩"),
        (["en=Man", "zh=女人", "king"], "国王"),
        (["man", "woman", "king", "--to", "zh", "--exclude-translation"], "王后"),
    ],
)
def test_the_command_answers_one_question(family, saved, cli_json, arguments, answer):
    assert cli_json("analogy", saved(family), *arguments, "-k", 100)[0]["word"] == answer


def test_sections_on_inflection_stay_in_one_language(space_of, write):
    space = space_of(
        en=["cat", "cats", "dog", "dogs", *ENGLISH], zh=["猫", "猫们", "狗", "狗们", *CHINESE]
    )
    path = write("set.txt", ": family\nman woman boy girl\n: gram8-plural\ncat cats dog dogs\n")
    pairs = zip(space["en"].words, space["zh"].words, strict=True)
    table = write("table.txt", "".join(f"{word} {other}\n" for word, other in pairs))
    figures = isogloss.evaluate("analogy", space, path, dictionary=table).figures
    assert (figures["EEEE questions"], figures["CCCC questions"]) == (2, 1)


def test_the_chinese_table_covers_the_semantic_sections(google):
    semantic = [four for name in google if not name.startswith("gram") for four in google[name]]
    table = read_word_list(InputFile(CHINESE_TABLE), ("en", "zh"))
    assert (len(semantic), sum(map(len, google.values()))) == (8869, 19_544)
    assert {word for word, _ in table} == {word for four in semantic for word in four}


def test_the_table_agrees_with_the_published_capitals(google, data):
    section = "capital-common-countries"
    published = read_sections(InputFile(data / "analogy/ca_translated.txt"))[section]
    words = [np.ravel(questions).tolist() for questions in (google[section], published)]
    table = set(read_word_list(InputFile(CHINESE_TABLE), ("en", "zh")))
    assert set(zip(*words, strict=True)) <= table


def test_only_sections_of_equal_size_are_matched(family, caplog):
    english, chinese = (
        {"royal": [words[:4]], "young": [words[2:]] * count}
        for words, count in ((ENGLISH, 1), (CHINESE, 2))
    )
    score = isogloss.evaluate("analogy", family, {"en": english, "zh": chinese}, pattern="EECC")
    assert (score.source, score.target, score.total) == ("en", "zh", 1)
    assert "without a match of their size: young" in caplog.text


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("CA8/morphological.txt.xz", 10_177),
        ("CA8/semantic.txt", 7636),
        ("xanlg/male-female.de.txt", 870),
    ],
)
def test_published_sets_are_read_whole(data, name, size):
    assert sum(map(len, read_sections(InputFile(data / "analogy" / name)).values())) == size


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (": a\nman woman king queen\nboy girl king\n", "line 3: expected 4 words, found 3"),
        (": a\n", "holds no analogy questions"),
        ("man woman uncle aunt\n", "no question has all its words"),
    ],
)
def test_unusable_sets_are_refused(family, write, text, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.evaluate("analogy", family, write("set.txt", text))
