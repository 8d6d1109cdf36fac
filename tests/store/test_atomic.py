"""Files are replaced whole, together, and never over somebody's edit."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from isogloss import IsoglossError
from isogloss.store.atomic import editing, replacing, replacing_together
from isogloss.store.guard import check_distinct


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replace(name, text):
    with replacing(name) as draft:
        draft.write_text(text)


def files():
    return {path.name: path.read_text() for path in Path().iterdir()}


def test_an_edited_file_can_be_replaced_again_and_again():
    with editing("terms.csv"):
        replace("terms.csv", "first")
        replace("terms.csv", "second")
    assert files() == {"terms.csv": "second"}


@pytest.mark.parametrize(("before", "meanwhile"), [("old", "new"), (None, "new"), ("old", None)])
def test_a_file_that_was_saved_made_or_removed_meanwhile_is_left_alone(before, meanwhile):
    path = Path("terms.csv")
    if before:
        path.write_text(before)
    with pytest.raises(IsoglossError, match="was changed during this run"), editing(path):
        if meanwhile:
            path.write_text(meanwhile)
        else:
            path.unlink()
        with replacing_together():
            replace("names.csv", "ours")
            replace(path, "ours")
    assert files() == ({"terms.csv": meanwhile} if meanwhile else {})


def test_a_second_run_is_refused_under_any_name():
    def second_run():
        with editing("link.csv"):
            replace("link.csv", "second")

    Path("link.csv").symlink_to("terms.csv")
    with ThreadPoolExecutor() as pool:
        with editing("terms.csv"), pytest.raises(IsoglossError, match="another run is writing"):
            pool.submit(second_run).result()
        pool.submit(second_run).result()
    assert Path("terms.csv").read_text() == "second"


@pytest.mark.parametrize("has_hard_links", [True, False])
@pytest.mark.parametrize("renames_done", [0, 1, 2, 3])
def test_an_interrupt_among_the_renames_leaves_the_old_files(
    monkeypatch, renames_done, has_hard_links
):
    replace("kept.en", "old")
    replace("kept.es", "viejo")
    rename, calls = Path.replace, []

    def interrupted_rename(draft, path):
        calls.append(path)
        if renames_done or len(calls) > 1:
            rename(draft, path)
        if len(calls) == max(renames_done, 1):
            raise KeyboardInterrupt

    def no_link(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", interrupted_rename)
    if not has_hard_links:
        monkeypatch.setattr(Path, "hardlink_to", no_link)
    with pytest.raises(KeyboardInterrupt), replacing_together():
        for name in ("kept.en", "scores", "kept.es"):
            replace(name, "new")
    assert files() == {"kept.en": "old", "kept.es": "viejo"}


def test_files_appear_together_when_the_block_ends():
    replace("kept.en", "old")
    with replacing_together():
        replace("kept.en", "new")
        with replacing_together():
            replace("kept.es", "nuevo")
        assert Path("kept.en").read_text() == "old" and not Path("kept.es").exists()
    assert files() == {"kept.en": "new", "kept.es": "nuevo"}


def test_one_file_cannot_be_written_twice_together():
    with pytest.raises(IsoglossError, match="a file each"), replacing_together():
        replace("a.tsv", "first")
        replace("./a.tsv", "second")
    assert not files()


@pytest.mark.parametrize(
    "other", ["é.tsv", "É.TSV", "e\u0301.tsv", "sub/../é.tsv", "here/é.tsv", "link", "é.tsv/inner"]
)
def test_two_names_of_a_new_file_are_refused(other):
    Path("sub").mkdir()
    Path("here").symlink_to(".")
    Path("link").symlink_to("é.tsv")
    check_distinct(["é.tsv", "sub/é.tsv", "sub"])
    with pytest.raises(IsoglossError, match=r"a file each|lies within"):
        check_distinct(["é.tsv", "sub/é.tsv", other])


def test_hard_links_are_one_file():
    replace("a.tsv", "")
    os.link("a.tsv", "b.tsv")
    with pytest.raises(IsoglossError, match="a file each"):
        check_distinct(["a.tsv", "b.tsv"])
