import hashlib
import lzma
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.data import data_sets, provide
from benchmarks.harness import ROOT
from tests.toy import files_in

FILES = {"a.txt": b"small\r\n", "b.txt": b"large" * 100_000}
LISTING = f"""
[open]
about = "Two files."
source = "a server"
licence = "CC0"
path = "set/{{name}}/text.txt"
each.name = ["a", "b"]
url = "ADDRESS/{{name}}.txt"
sha256 = "{hashlib.sha256(b"".join(FILES.values())).hexdigest()}"

[closed]
about = "One file."
source = "a library"
licence = "none stated"
path = "closed.txt"
how = "Ask for it."
sha256 = "{hashlib.sha256(b"mine").hexdigest()}"
"""


@pytest.fixture
def sets(write, tmp_path):
    for name, content in FILES.items():
        write(name, content)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield data_sets(write("data.toml", LISTING.replace("ADDRESS", address)))
        server.shutdown()


def test_sets_are_laid_out_once_and_the_others_are_explained(sets, tmp_path, capsys):
    folder = tmp_path / "data"
    assert provide(sets, folder)
    assert (folder / "set/a/text.txt").read_bytes() == FILES["a.txt"]
    assert lzma.decompress((folder / "set/b/text.txt.xz").read_bytes()) == FILES["b.txt"]
    assert re.search("closed: missing.*Ask for it.*closed.txt", capsys.readouterr().out, re.S)
    (tmp_path / "a.txt").unlink()
    (folder / "closed.txt").write_text("mine")
    assert provide(sets, folder)
    assert capsys.readouterr().out == "open: there already\nclosed: there already\n"


def test_a_damaged_file_is_fetched_again(sets, tmp_path):
    provide(sets, folder := tmp_path / "data")
    whole = files_in(folder)
    (folder / "set/b/text.txt.xz").write_bytes(whole["set/b/text.txt.xz"][:50])
    assert provide(sets, folder)
    assert files_in(folder) == whole


@pytest.mark.parametrize(("content", "cause"), [(b"other", "checksum"), (None, "404")])
def test_a_changed_or_lost_source_writes_nothing(sets, tmp_path, capsys, content, cause):
    (tmp_path / "b.txt").write_bytes(content) if content else (tmp_path / "b.txt").unlink()
    assert not provide(sets, tmp_path / "data")
    assert re.search(f"open: FAILED.*{cause}.*closed:", capsys.readouterr().out, re.S)
    assert not (tmp_path / "data").exists()


def test_the_list_has_every_file_that_the_studies_name():
    paths = [path for data_set in data_sets().values() for path in data_set.filled(data_set.path)]
    for study in ROOT.glob("studies/*.toml"):
        for name in re.findall(r"ISOGLOSS_DATA}/([^\"]*)", study.read_text("utf-8")):
            pattern = re.sub(r"\$\{\w+\}", ".+", name.removesuffix(".xz"))
            assert any(re.match(pattern, path) for path in paths), name


def test_the_checksums_are_those_of_the_data(data):
    assert [name for name, data_set in data_sets().items() if not data_set.is_whole(data)] == []
