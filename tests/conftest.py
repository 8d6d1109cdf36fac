import importlib.util
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from isogloss.cli.main import commands
from isogloss.core.executor import ThreadExecutor
from isogloss.core.run import Run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISOGLOSS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and test sets, which may not be redistributed."""
    folder = Path(os.environ.get("ISOGLOSS_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing(f"no data at {folder}; set ISOGLOSS_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def yardstick(data):
    """The independent scorer that comes with the data."""
    spec = importlib.util.spec_from_file_location("yardstick", data.parent / "tools/yardstick.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def run(tmp_path_factory):
    return Run(ThreadExecutor(1), tmp_path_factory.mktemp("scratch"))


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes, exactly as given, to a new file."""

    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def cli():
    """Runs the command in this process and checks its exit status."""

    def invoke(*arguments, status=0, stdin=None):
        arguments = list(map(str, arguments))
        result = CliRunner().invoke(commands, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return invoke
