import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import isogloss

pytestmark = pytest.mark.slow

CALLEE = "from isogloss.core.jit import kernel\n@kernel\ndef answer():\n    return {}\n"
CALLER = """
from callee import answer
from isogloss.core.jit import kernel
from numba.core import event

@kernel
def ask():
    return answer()

with event.install_recorder("numba:compile") as compiling:
    print(ask(), "compiled" if compiling.buffer else "cached")
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "package"
    folder.mkdir()
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "caller.py").write_text(CALLER)
    # A file in this place stops even the superuser from writing, as in a read-only install.
    (folder / "__pycache__").touch()
    return folder


def run(package, home):
    places = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, package / "caller.py"]
    return subprocess.run(
        command, env=os.environ | places, capture_output=True, text=True, check=True
    )


def test_a_read_only_install_caches_in_the_home_and_notices_changed_callees(package, tmp_path):
    assert [run(package, tmp_path).stdout for _ in range(2)] == ["1 compiled\n", "1 cached\n"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert run(package, tmp_path).stdout == "2 compiled\n"


@pytest.mark.parametrize("names", ["ANSWER", "(\n    Total,\n    ANSWER,\n)"])
def test_a_changed_constant_of_another_package_is_noticed(package, tmp_path, names):
    library = Path(isogloss.__file__).parent
    shutil.copytree(library, package / "isogloss", ignore=shutil.ignore_patterns("__pycache__"))
    imported = f"from isogloss.core.answers import {names}\n"
    (package / "callee.py").write_text(imported + CALLEE.format("ANSWER"))
    for answer in (1, 22):
        (package / "isogloss/core/answers.py").write_text(f"Total = int\nANSWER = {answer}\n")
        assert run(package, tmp_path).stdout == f"{answer} compiled\n"


def test_with_nowhere_to_write_kernels_still_run(package):
    result = run(package, package / "__pycache__" / "home")
    assert result.stdout == "1 compiled\n"
    assert result.stderr.count("NUMBA_CACHE_DIR") == 1


@pytest.mark.parametrize("ending", ["nbc", "nbi"])
def test_an_unreadable_cache_file_is_compiled_again(package, tmp_path, ending):
    run(package, tmp_path)
    for file in (files := list(tmp_path.rglob(f"*.{ending}"))):
        file.write_bytes(file.read_bytes()[:100])
    assert files and [run(package, tmp_path).stdout for _ in range(2)] == [
        "1 compiled\n",
        "1 cached\n",
    ]
