"""Damaged stored data is named, and a damaged cache is rebuilt."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import isogloss
from isogloss.store import parts
from tests.toy import toy_pairs

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"


def zero_after_header(path):
    data = path.read_bytes()
    body = 8 + int.from_bytes(data[:8], "little")
    path.write_bytes(data[:body].ljust(len(data), b"\0"))


def flip_last_byte(path):
    data = path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


def test_zeroed_vectors_give_no_answer_and_no_export(cli, tmp_path):
    model = shutil.copytree(FIXTURES / "model", tmp_path / "model")
    zero_after_header(next(model.glob("vectors.*")))
    assert "is damaged" in cli("translate", model, "tea", status=2).stderr
    assert "is damaged" in cli("export", model, "-o", tmp_path / "vectors", status=2).stderr


@pytest.mark.parametrize("kind", ["Aligner", "Index", "Classifier", "Tagger", "Parser"])
def test_every_part_of_every_kind_of_folder_is_checked(kind, tmp_path):
    folder = shutil.copytree(FIXTURES / kind.lower(), tmp_path / "copy")
    for part in folder.glob("*.*.*"):
        flip_last_byte(part)
        with pytest.raises(isogloss.IsoglossError, match=f"damaged.*{part.name}"):
            getattr(isogloss, kind).load(folder, *[FIXTURES / "model"] * (kind != "Aligner"))
        flip_last_byte(part)


def test_a_large_part_is_sampled_for_a_query_and_read_whole_for_a_copy(
    space_of, saved, monkeypatch, tmp_path
):
    monkeypatch.setattr(parts, "ALWAYS_CHECKED", 10_000)
    model = saved(space_of(en=list(map(str, range(500)))))
    flip_last_byte(vectors := next(model.glob("vectors.*")))
    space = isogloss.load(model)
    for copy in (space.export, space.save):
        with pytest.raises(isogloss.IsoglossError, match="damaged"):
            copy(tmp_path / "copy")
    zero_after_header(vectors)
    with pytest.raises(isogloss.IsoglossError, match="damaged"):
        isogloss.load(model)


def test_a_zeroed_stage_in_the_cache_is_made_again(tmp_path, monkeypatch, write):
    monkeypatch.setenv("ISOGLOSS_CACHE", str(tmp_path / "cache"))
    text = write("a.tsv", "".join(f"{a}\t{b}\n" for a, b in toy_pairs(200)))
    first = isogloss.train(text, langs="en,de", dim=4, threads=1)
    for array in (arrays := list(tmp_path.glob("cache/stages/*/*.bin"))):
        array.write_bytes(bytes(array.stat().st_size))
    again = isogloss.train(text, langs="en,de", dim=4, threads=1)
    assert arrays and np.array_equal(first["en"].vectors, again["en"].vectors)
