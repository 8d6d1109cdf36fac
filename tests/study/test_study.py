import json
import re
import tomllib
from pathlib import Path

import pytest

import isogloss
from tests.study.conftest import CLAIM
from tests.toy import HOSTILE

pytestmark = pytest.mark.slow

STUDIES = Path(__file__).parents[2] / "studies"
FITS = "box => box.scrollWidth <= box.clientWidth"


def run(file, **options):
    stages = []
    options = {"output": file.parent / "out", "threads": 1, "progress": stages.append} | options
    cells = isogloss.run_study(file, **options)
    return cells, sum(event.stage == "Training" and not event.done for event in stages)


def stop_at_training(event):
    if event.stage == "Training":
        raise KeyboardInterrupt


def test_cells_equal_separate_runs_with_the_window_that_won_on_dev(study, tmp_path):
    cells, _ = run(study())
    assert cells == json.loads((tmp_path / "out/results.json").read_text())
    options = {"langs": "en,de", "pretokenized": True, "dim": 4, "epochs": 1, "sample": 0}
    options |= {"method": "bicin", "aligner": "fast-align", "threads": 1}

    def score(part, **more):
        space = isogloss.train(tmp_path / "pairs.tsv", **options, **more)
        return isogloss.evaluate("dictionary", space, tmp_path / f"{part}.en-de.txt").score

    window = max((1, 3), key=lambda size: score("dev", window=size, direction="forward"))
    assert [(cell["method"], cell["aligner"], cell["task"]) for cell in cells] == [
        ("shuffle", None, "dictionary"),
        *[("bicin", "fast-align", "dictionary")] * 2,
    ]
    assert cells[2]["score"] == score("test", window=window, direction="reverse")
    assert cells[2]["against"]["row"] == "shuffle"


def test_a_stopped_study_goes_on_and_a_finished_one_trains_nothing(study, write):
    starts = []

    def stop_in_the_third(event):
        starts.extend([1] * (event.stage == "Training" and not event.done))
        if len(starts) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(study(), progress=stop_in_the_third)
    cells, trainings = run(study())
    assert trainings == 2
    assert run(study()) == (cells, 0)
    write("test.en-de.txt", "e30 d30\ne31 d31\n")
    changed, trainings = run(study())
    assert (changed[0]["total"], trainings) == (2, 0)


def test_a_stopped_study_leaves_the_last_results_whole(study, tmp_path):
    cells, _ = run(study())
    with pytest.raises(KeyboardInterrupt):
        run(study(more='[[methods]]\nmethod = "concat"\n'), progress=stop_at_training)
    assert json.loads((tmp_path / "out/results.json").read_text()) == cells


def test_a_model_left_unfinished_by_another_release_is_trained_again(study, monkeypatch):
    with monkeypatch.context() as earlier, pytest.raises(KeyboardInterrupt):
        earlier.setattr("isogloss.store.checkpoint.code_digest", lambda: "older")
        run(study(), progress=stop_at_training)
    cells, _ = run(study())
    assert [cell.get("error") for cell in cells] == [None] * 3


def test_failed_cells_do_not_stop_the_rest(study, tmp_path):
    more = """
    [[tasks]]
    task = "relatedness"
    data = "absent.txt"
    [[tasks]]
    task = "parsing"
    not_run = "licensed"
    [[methods]]
    method = "concat"
    min_count = 100000
    """
    cells, _ = run(study(more=more))
    errors = {(cell["method"], cell["task"]): cell.get("error") for cell in cells}
    assert errors["bicin", "dictionary"] is None
    assert "absent.txt" in errors["bicin", "relatedness"]
    assert errors["bicin", "parsing"] == "not run: licensed"
    assert "lower min_count" in errors["concat", "dictionary"]
    assert all(("score" in cell) != ("error" in cell) for cell in cells)
    assert "| concat | failed | failed | not run |" in (tmp_path / "out/tables.md").read_text()


def test_methods_are_compared_on_the_words_that_all_know_also_when_read_back(study, tmp_path):
    more = f"""
    [[methods]]
    method = "concat"
    min_count = 95
    [[tables]]
    title = "First answers"
    columns = {{ "P@1" = ["words_&_{HOSTILE}", "P@1"] }}
    """
    cells, _ = run(study(more=more))
    fewest, table = cells[-1]["scored"], (tmp_path / "out/tables.md").read_text()
    assert 0 < fewest < cells[0]["scored"]
    assert {cell["shared"]["items"] for cell in cells} == {fewest}
    assert f"Items scored: P@1 ({fewest})." in table
    assert f"({cells[-1]['coverage']:.0%})" in table
    assert run(study(more=more)) == (cells, 0)


def test_tables_show_the_mean_of_the_seeds_and_escape_names(study, tmp_path):
    cells, _ = run(study("baselines", "seeds = [1, 2]\nbaselines"))
    first, second = (cell["score"] for cell in cells if cell["method"] == "shuffle")
    assert first != second
    markdown, latex = ((tmp_path / f"out/tables.{end}").read_text() for end in ("md", "tex"))
    assert re.search(rf"shuffle \| \**{(first + second) / 2:.3f}", markdown)
    assert r"words\_\&\_\<script\>" in markdown
    assert r"words\_\&\_\textless{}script" in latex


def test_a_table_is_repeated_for_each_entry_and_models_can_share_a_row(study, write, tmp_path):
    study()
    write("en-fr.tsv", (tmp_path / "pairs.tsv").read_text("utf-8").replace("d", "f"))
    write("en-de.tsv", (tmp_path / "pairs.tsv").read_text("utf-8"))
    write("test.en-fr.txt", "e1 f1\ne2 f2\n")
    text = """
    each.other = [{ L = "de", RANK = "" }, { L = "fr", RANK = "csls" }]
    corpora."to ${L}" = { each = "other", files = "en-${L}.tsv", langs = "en,${L}" }
    methods = [{ each = "other", method = "interleave", corpus = "to ${L}", tasks = "${L}" }]
    [[tasks]]
    each = "other"
    name = "${L}"
    task = "dictionary"
    data = "test.en-${L}.txt"
    rank = "${RANK}"
    [[tables]]
    title = "Scores"
    columns = { each = "other", "to ${L}" = ["${L}", "total"] }
    [[tables]]
    title = "Words"
    kind = "translations"
    words = ["de=d1", "fr=f1"]
    """
    cells, _ = run(write("each.toml", text))
    facts = [(cell["corpus"], cell["task_settings"]["rank"]) for cell in cells]
    assert facts == [("to de", "cosine"), ("to fr", "csls")]
    tables = (tmp_path / "out/tables.md").read_text("utf-8")
    assert "| Method | to de | to fr |" in tables
    assert "| interleave | 40 | 2 |" in tables
    assert len(re.findall(r"=[df]1 \| e\d+, ", tables)) == 2


def test_a_tuning_goes_by_the_figure_that_it_names(study, tmp_path):
    cells, _ = run(study("choose =", 'by = "P@10"\nchoose ='))
    trials = json.loads((tmp_path / "out/tuning.json").read_text())
    best = max(trials, key=lambda trial: trial["figures"]["P@10"])
    assert cells[1]["settings"]["window"] == best["settings"]["window"]
    cells, _ = run(study("choose =", 'by = "LAS"\nchoose ='))
    assert cells[1]["error"] == "tuning on window failed: its task has no figure 'LAS'"


def test_a_cluster_gives_the_scores_of_rounds_on_one_machine(study, tmp_path):
    there, _ = run(study(), cluster="local", output=tmp_path / "there")
    here, _ = run(study("dim = 4", "dim = 4\ndeterministic = true"))
    assert [cell["score"] for cell in there] == [cell["score"] for cell in here]


def test_a_study_may_be_given_as_its_tables(study, tmp_path, monkeypatch):
    cells, _ = run(study())
    monkeypatch.chdir(tmp_path)
    assert isogloss.run_study(tomllib.loads(study().read_text()), output="out") == cells


def test_the_report_is_offline_and_keeps_names_as_text(study, tmp_path, visit):
    figure = f'[[figures]]\ntitle = "Bars"\ncolumns = {{ MRR = "words_&_{HOSTILE}" }}\n'
    cells, _ = run(study(more=figure + CLAIM))
    page = visit(tmp_path / "out/report.html")
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator("script").count() == 0
    best = page.locator(".numeric .best").first.inner_text()
    assert f"{max(cell['score'] for cell in cells):.3f}" in best
    assert page.get_by_alt_text("Bars").evaluate("image => image.naturalWidth") > 0
    assert page.get_by_text("disagree most").is_visible()
    assert "(paper: 0.123)" in page.locator(".numeric").first.inner_text()
    assert page.locator("dt").all_inner_texts() == ["MRR"]
    assert page.evaluate("[...document.querySelectorAll('.scroll')].every(" + FITS + ")")
    while not page.locator("summary:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#claims").inner_text().startswith("Does not hold: Perfect.")
    assert page.get_by_text("beside 1. This disagrees.").is_visible()


@pytest.mark.parametrize("name", ["yen-2019", "sogaard-2015"])
def test_the_papers_studies_run_in_their_quick_form(cli, data, tmp_path, monkeypatch, name):
    monkeypatch.setenv("ISOGLOSS_DATA", str(data))
    result = cli("study", STUDIES / f"{name}.toml", "--quick", "-o", tmp_path)
    cells = json.loads((tmp_path / "results.json").read_text())
    assert [cell for cell in cells if not cell.get("error", "not run").startswith("not run")] == []
    assert len({cell["task"] for cell in cells if "score" in cell}) >= 4
    assert "not drawn" not in result.stderr
    report = (tmp_path / "report.html").read_text("utf-8")
    titles = re.findall("<(?:h1|caption|figcaption)>([^<]*)", report)
    assert re.search(r"paper: 0\.(480|530)", report)
    assert sum("(quick run)" in title for title in titles) > 10
    assert "Items scored: " in (tmp_path / "tables.md").read_text("utf-8")
    assert not re.search("Tsinghua|help pages|Dependency Treebank", " ".join(titles))
