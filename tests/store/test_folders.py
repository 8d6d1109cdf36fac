import json
import mmap
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from isogloss import IsoglossError
from isogloss.store.folders import MANIFEST, FolderFormat
from isogloss.store.parts import Arrays

THING = FolderFormat("thing", version=2)


def save(path, value=1):
    arrays = Arrays(a=np.full((2, 3), value, np.float32).T, none=np.zeros((0, 4), np.int64))
    THING.save(path, {"value": value}, {"numbers": arrays, "names": ["電腦", value]})


def value_in(path):
    manifest, parts = THING.open(path)
    assert parts["numbers"]["a"].tolist() == [[manifest["value"]] * 2] * 3
    assert parts["names"] == ["電腦", manifest["value"]]
    return manifest["value"]


def edit_manifest(path, **changes):
    (path / MANIFEST).write_text(json.dumps(json.loads((path / MANIFEST).read_text()) | changes))


def test_arrays_are_mapped_and_are_ordinary_safetensors(tmp_path):
    save(tmp_path / "new/deep", 5)
    manifest, parts = THING.open(tmp_path / "new/deep")
    peer = load_file(tmp_path / "new/deep" / manifest["parts"]["numbers"])
    for name, array in parts["numbers"].items():
        np.testing.assert_array_equal(array, peer[name], strict=True)
    assert isinstance(parts["numbers"]["a"].base.base.obj, mmap.mmap)


def test_saving_again_removes_old_parts_but_not_from_readers_or_users_files(tmp_path):
    save(tmp_path, 1)
    _, earlier = THING.open(tmp_path)
    (tmp_path / "notes.txt").touch()
    save(tmp_path, 2)
    assert value_in(tmp_path) == 2
    assert earlier["names"] == ["電腦", 1]
    assert len(list(tmp_path.iterdir())) == 4


def test_a_failed_save_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    save(tmp_path, 1)
    before = set(tmp_path.iterdir())

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(IsoglossError, match="No space left"):
        save(tmp_path, 2)
    assert value_in(tmp_path) == 1
    assert set(tmp_path.iterdir()) == before


def test_what_a_killed_first_save_left_is_no_obstacle(tmp_path):
    save(tmp_path, 1)
    (tmp_path / MANIFEST).unlink()
    save(tmp_path, 2)
    assert value_in(tmp_path) == 2


def test_other_folders_and_files_are_not_overwritten(tmp_path, write):
    thesis = write("thesis.txt", "years of work")
    with pytest.raises(IsoglossError, match="not empty and is not an isogloss thing"):
        save(tmp_path)
    for path in (thesis, thesis / "below"):
        with pytest.raises(IsoglossError, match="is a file, not a folder"):
            save(path)
    assert list(tmp_path.iterdir()) == [thesis]


@pytest.mark.parametrize("use", [THING.open, save])
@pytest.mark.parametrize(
    ("changes", "message"),
    [({"format": 3}, "upgrade isogloss"), ({"kind": "other"}, "holds an isogloss other")],
)
def test_newer_formats_and_other_kinds_are_refused(tmp_path, use, changes, message):
    save(tmp_path)
    edit_manifest(tmp_path, **changes)
    with pytest.raises(IsoglossError, match=message):
        use(tmp_path)


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path, write):
    outside = write("secret.0123456789ab.json", "[]")
    save(tmp_path / "thing")
    edit_manifest(tmp_path / "thing", parts={"names": f"../{outside.name}"})
    with pytest.raises(IsoglossError, match="not the name of a part"):
        THING.open(tmp_path / "thing")
    save(tmp_path / "thing")
    assert outside.exists()


@pytest.mark.parametrize("pattern", [MANIFEST, "numbers.*", "names.*"])
@pytest.mark.parametrize("kept", [0, -3])
def test_cut_files_are_reported_as_damage(tmp_path, pattern, kept):
    save(tmp_path)
    (path,) = tmp_path.glob(pattern)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(IsoglossError, match="is damaged"):
        value_in(tmp_path)
