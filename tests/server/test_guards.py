"""What the server refuses, and what it keeps to itself."""

import os
import socket
import sys

import pytest
import requests
from fastapi.testclient import TestClient

import isogloss
from isogloss.server.settings import LARGEST_BODY
from isogloss.server.web import web_app
from tests.server.running import TOKEN, served

PATHS = "/", "/openapi.json", "/api/languages", "/tmserver/en/de/unit/line"
SECRET = "Merger with Zebra Bank"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "LOCALHOST"}, 200),
        ({"Host": "example.invalid"}, 403),
        ({"Host": "localhost.example.invalid"}, 403),
        ({"Host": "127.0.0.1.example.invalid:8000"}, 403),
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "http://example.invalid"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
    ],
)
def test_other_names_and_other_origins_are_refused(client, headers, status):
    for path in PATHS:
        response = client.get(path, headers=headers)
        assert (response.status_code, response.headers["Cache-Control"]) == (status, "no-store")
        assert "Access-Control-Allow-Origin" not in response.headers


def test_another_site_may_link_only_to_the_page(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert [client.get(path, headers=link).status_code for path in PATHS] == [200, 403, 403, 403]


@pytest.mark.parametrize(
    ("given", "status"),
    [
        ({"headers": {"Authorization": f"Bearer {TOKEN}"}}, 200),
        ({"auth": ("anybody", TOKEN)}, 200),
        ({"auth": ("anybody", TOKEN), "headers": {"Origin": "http://example.invalid"}}, 403),
        ({}, 401),
        ({"auth": ("anybody", TOKEN[:-1])}, 401),
        ({"params": {"token": TOKEN}}, 401),
        ({"headers": {"Authorization": "Bearer"}}, 401),
        ({"headers": {"Authorization": b"Bearer \xff"}}, 401),
        ({"headers": {"Authorization": b"Basic \xff"}}, 401),
    ],
)
def test_with_a_token_every_path_needs_it_under_any_name(operations, given, status):
    client = TestClient(web_app(operations, TOKEN), "http://office.invalid")
    assert {client.get(path, **given).status_code for path in PATHS} == {status}


@pytest.mark.parametrize(
    ("host", "token", "cause"),
    [
        ("0.0.0.0", "", "--host 0.0.0.0, so it needs a token: set ISOGLOSS_TOKEN"),
        ("::", " ", "needs a token"),
        ("127.0.0.1", "short", "at least 16 characters"),
    ],
)
def test_no_port_is_opened_without_a_good_token(cli, model, monkeypatch, host, token, cause):
    monkeypatch.setenv("ISOGLOSS_TOKEN", token)
    monkeypatch.delattr(socket, "create_server")
    assert cause in cli("serve", model, "--host", host, status=2).stderr


def test_a_port_in_use_gets_one_line(cli, model):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (line,) = cli("serve", model, "--port", port, status=2).stderr.splitlines()
    assert f"cannot listen on 127.0.0.1, port {port}: Address already in use" in line


@pytest.mark.parametrize(("module", "flags"), [("fastapi", []), ("mcp", ["--mcp"])])
def test_a_missing_extra_gets_one_line(cli, model, monkeypatch, module, flags):
    monkeypatch.setitem(sys.modules, module, None)
    (line,) = cli("serve", model, *flags, status=2).stderr.splitlines()
    assert line.endswith("pip install 'isogloss[serve]'")


def test_the_longest_texts_fit_into_a_body_however_they_are_spelt(url):
    text = "😀" * 10_000
    response = requests.post(f"{url}/api/check", json={"source": text, "translation": text})
    assert len(response.request.body) > 240_000 and response.status_code != 413


def test_names_of_files_are_text_and_nothing_is_written(ask, url, write, monkeypatch):
    names = str(write("secret.txt", SECRET)), "-", f"{url}/api/languages"
    events, watched = [], {"open", "os.mkdir", "socket.connect"}

    def ask_all():
        for name in names:
            ask("translate_term", term=name)
            ask("concordance", 422, term=name)
            assert name in ask("suggest", text=f"{name} line")["sentences"][0]["source"]
            assert SECRET not in str(ask("suggest", text=name))
            assert SECRET not in str(ask("check", source=name, translation=name))

    def note(event, arguments):
        if event in watched:
            events.append((event, *arguments))

    ask("check", source="Open the table.", translation="Öffne die Tabelle.")
    sys.addaudithook(note)
    try:
        ask_all()
    finally:
        # A hook cannot be removed.
        watched.clear()
    writing = os.O_WRONLY | os.O_RDWR
    assert [event for event in events if event[0] != "open" or event[3] & writing] == []
    assert not {event[1] for event in events} & {*names, 0}


def test_an_unexpected_error_is_logged_without_its_message(ask, monkeypatch, caplog):
    monkeypatch.setattr(isogloss, "check", lambda source, *_, **__: {}[source[0]])
    answer = ask("check", 500, source=SECRET, translation=SECRET)
    assert "KeyError" in caplog.text and "operations.py" in caplog.text
    assert SECRET not in caplog.text + answer["detail"]


def first_line(url, request):
    """Send the start of a request, and wait for the answer without finishing it."""
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), 20) as connection:
        connection.sendall(request)
        return connection.recv(100).decode().splitlines()[0]


@pytest.mark.slow
def test_the_command_refuses_large_requests_and_logs_neither_text_nor_token(model, glossary):
    start = (
        "POST /api/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Authorization: Bearer {TOKEN}\r\n"
    )
    size, session = LARGEST_BODY + 1, requests.Session()
    session.auth = "anybody", TOKEN
    with served(model, "--glossary", glossary, token=TOKEN) as server:
        for request, status in {
            f"{start}Content-Length: {size}\r\n\r\n": "413",
            f"{start}Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n{' ' * size}\r\n": "413",
            f"GET /tmserver/en/de/unit/{'a' * size}"[:size]: "400",
        }.items():
            assert status in first_line(server.url, request.encode())
        assert requests.get(server.url).status_code == 401
        assert session.get(f"{server.url}/tmserver/en/de/unit/{SECRET}").json() == []
        assert session.post(f"{server.url}/api/concordance", json={"term": "table", "limit": 1}).ok
        assert not session.post(f"{server.url}/api/concordance", json={"term": SECRET}).ok
    assert server.url.startswith("http://127.0.0.1:") and server.status == 0
    assert server.printed.partition("serving on ")[2].splitlines() == [
        f"{server.url}/",
        "Invalid HTTP request received.",
    ]
