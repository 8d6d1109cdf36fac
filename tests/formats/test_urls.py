import functools
import gzip
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import isogloss
from isogloss import IsoglossError
from tests.toy import as_tsv, toy_pairs

PAIRS = toy_pairs(200)


@pytest.fixture
def site(tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz", "a.tsv.gz?key=1"])
def test_a_corpus_is_read_from_a_web_server(site, tmp_path, name):
    text = as_tsv(PAIRS).encode()
    (tmp_path / name.partition("?")[0]).write_bytes(gzip.compress(text) if "gz" in name else text)
    assert list(isogloss.align(f"{site}/{name}")) == list(isogloss.align(PAIRS))


def test_the_name_before_a_query_tells_the_format(site, tmp_path):
    (tmp_path / "a.csv").write_text(as_tsv(PAIRS).replace("\t", ","))
    assert list(isogloss.align(f"{site}/a.csv?key=1")) == list(isogloss.align(PAIRS))


def test_an_archive_is_read_from_a_url(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.tsv", as_tsv(PAIRS))
    assert list(isogloss.align(f"file://{tmp_path}/a.zip")) == list(isogloss.align(PAIRS))


def test_a_missing_file_and_an_unknown_scheme_are_named(site):
    with pytest.raises(IsoglossError, match=r"cannot read http://.*/none\.tsv: 404"):
        isogloss.align(f"{site}/none.tsv")
    with pytest.raises(IsoglossError, match=r"cannot read nothing://a\.tsv: Protocol not known"):
        isogloss.align("nothing://a.tsv")
