import re
import subprocess
import sys

import pytest

import isogloss
from benchmarks.harness import ROOT
from isogloss.cli.main import commands
from isogloss.study.plan_file import read_plan


def test_the_readmes_links_lead_somewhere():
    for name in re.findall(r"\]\((?!http)([^)#]*)", (ROOT / "README.md").read_text("utf-8")):
        assert (ROOT / name).exists()


def test_the_study_in_the_manual_is_valid(write):
    page = (ROOT / "docs/reference/studies.md").read_text("utf-8")
    plan = read_plan(write("study.toml", "\n".join(re.findall("```toml\n(.*?)```", page, re.S))))
    assert (len(plan.rows), len(plan.claims), len(plan.published)) == (4, 1, 1)
    assert [test.name for test in plan.tests][1:] == ["MUSE de", "MUSE fr"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder
    subprocess.run(build, cwd=ROOT, check=True)
    return folder


@pytest.mark.slow
def test_the_site_has_every_command_and_public_name(site):
    page = (site / "reference/commands.html").read_text("utf-8")
    assert [name for name in commands.commands if f'id="isogloss-{name}"' not in page] == []
    assert "--min-confidence" in page
    page = (site / "reference/api.html").read_text("utf-8")
    assert [name for name in isogloss.__all__ if f">{name}<a" not in page] == ["__version__"]
    assert ">Space.translate<a" in page
