"""The package as pip installs it, outside the checkout and with only its declared dependencies."""

import bz2
import os
import re
import shlex
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from benchmarks.harness import ROOT
from tests.documents import pdf
from tests.installed import need

pytestmark = pytest.mark.slow

JOBS = {
    "demo": "from isogloss.api.demo import demo_pairs; print(len(demo_pairs()) > 50_000)",
    "documents": "print(len(isogloss.pair('a.pdf', 'a.txt', langs='en,de')) == 1)",
    "ja": "print(isogloss.import_vectors({'ja': 'a.vec'}).encode(['猫が寝る'], 'ja').any())",
    "th": "print(isogloss.import_vectors({'th': 'a.vec'}).encode(['แมวนอน'], 'th').any())",
    "gensim": "print(len(isogloss.import_vectors({'en': 'a.vec'}).to_gensim('en')) == 2)",
    "export": "space = isogloss.import_vectors({'en': 'a.vec'})\n"
    "print(len(space.export('out', format='sentence-transformers')) == 4)",
    "plot": "print(bool(isogloss.plot_links('a', 'b', '0-0', output='a.png')))",
    "serve": "import io; sys.stdin = io.TextIOWrapper(io.BytesIO())\n"
    "isogloss.serve(isogloss.import_vectors({'en': 'a.vec', 'de': 'a.vec'}), mcp=True)\n"
    "from isogloss.server.web import web_app; print(True)",
    "cluster": "from isogloss import run; from isogloss.core import settings\n"
    "with run.start_run(settings.ScaleSettings(cluster='local', threads=1)) as running:\n"
    "    print(list(running.executor.map(abs, [-1])) == [1])",
    "encoder": "from isogloss.aligners.encoder import Encoder\n"
    "print(Encoder(sys.argv[1]).vectors([['w1']])[0].shape == (1, 64))",
    "wikipedia": "from isogloss.corpus.wikipedia import shards; shards._PARALLEL_BZIP2_BYTES = 0\n"
    "found = isogloss.wikipedia('svwiki.json.bz2', output='a.jsonl', threads=2)\n"
    "print(found == {'sv': 1})",
}
ARTICLE = b'{"index": {}}\n{"namespace": 0, "title": "A", "text": "B c", "wikibase_item": "Q1"}\n'


def installed(folder, *arguments):
    quietly = "--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", folder
    subprocess.run([sys.executable, "-m", *arguments, *quietly], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """By the README's own command, which builds a wheel."""
    (command,) = re.findall("^pip install .*", (ROOT / "README.md").read_text("utf-8"), re.M)
    return installed(tmp_path_factory.mktemp("package"), *shlex.split(command))


def needed(distribution, extras, found):
    for requirement in map(Requirement, distribution.requires or ()):
        wanted = not requirement.marker or any(
            requirement.marker.evaluate({"extra": e}) for e in ("", *extras)
        )
        if wanted and (key := (requirement.name, frozenset(requirement.extras))) not in found:
            found[key] = metadata.distribution(requirement.name)
            needed(found[key], requirement.extras, found)
    return found.values()


@pytest.fixture
def python(tmp_path, write):
    """Runs a program that sees a package, and those of this environment that its extras name."""
    write("a.vec", "猫 1 0\nแมว 0 1\n")
    write("a.pdf", pdf("BT /F 12 Tf 72 700 Td (The dog sleeps.) Tj ET"))
    write("a.txt", "Der Hund schläft.")
    write("svwiki.json.bz2", bz2.compress(ARTICLE))

    def run(package, extras, *arguments):
        (links := tmp_path / "-".join(["site", *extras])).mkdir()
        (distribution,) = metadata.distributions(path=[str(package)])
        owners = needed(distribution, extras, {})
        for name, owner in {file.parts[0]: each for each in owners for file in each.files}.items():
            if name != "..":
                (links / name).symlink_to(owner.locate_file(name))
        path = {"PYTHONPATH": f"{package}{os.pathsep}{links}"}
        options = {"cwd": tmp_path, "env": os.environ | path, "encoding": "utf-8"}
        return subprocess.run([sys.executable, "-S", *arguments], capture_output=True, **options)

    return run


@pytest.mark.parametrize("extra", JOBS)
def test_an_extra_does_its_job_and_is_named_where_it_is_missing(python, package, extra, tiny_bert):
    program = "-c", f"import sys, isogloss\n{JOBS[extra]}", tiny_bert
    advice = f"pip install 'isogloss[{extra}]'"
    assert advice in python(package, [], *program).stderr
    done = python(package, [extra], *program)
    assert (done.stdout, advice in done.stderr) == ("True\n", False), done.stderr


def test_every_extra_for_users_is_tested(package):
    (distribution,) = metadata.distributions(path=[str(package)])
    extras = set(distribution.metadata.get_all("Provides-Extra"))
    assert extras - {"all", "bench", "dev", "docs", "quick", "test"} == JOBS.keys()


def test_a_git_url_gives_the_command_and_its_data_files(python, tmp_path):
    need("a git repository", (ROOT / ".git").exists())
    package = installed(tmp_path / "git", "pip", "install", f"git+{ROOT.as_uri()}")
    assert "Work with terms" in python(package, [], package / "bin/isogloss", "--help").stdout
    for name in ("aligners/joint/groups-1.safetensors", "pictures/pages/map.js", "py.typed"):
        assert (package / "isogloss" / name).exists()
