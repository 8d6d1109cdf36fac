"""A small English and German model with a glossary, served in this process."""

import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient

import isogloss
from isogloss.server.glossaries import read_glossaries
from isogloss.server.operations import Operations
from isogloss.server.web import web_app
from tests.server.memory import GLOSSARY, PAIRS
from tests.server.running import TOKEN


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "model"
    isogloss.train(PAIRS, langs="en,de", dim=16, epochs=2, min_count=4, threads=1, output=path)
    return path


@pytest.fixture(scope="session")
def glossary(model):
    (path := model.with_name("glossary.csv")).write_text(GLOSSARY, "utf-8")
    return path


@pytest.fixture(scope="session")
def operations(model, glossary):
    space = isogloss.load(model)
    return Operations(space, read_glossaries(glossary, space.languages, None))


@pytest.fixture(scope="session")
def client(operations):
    return TestClient(web_app(operations), "http://localhost:8000")


@pytest.fixture(scope="session")
def ask(client):
    """Posts to an operation, checks the status, and gives the answer."""

    def post(operation, status=200, **values):
        response = client.post(f"/api/{operation}", json=values)
        assert response.status_code == status, response.text
        return response.json()

    return post


@contextmanager
def on_a_thread(app):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def url(operations):
    with on_a_thread(web_app(operations)) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def url_with_token(operations):
    with on_a_thread(web_app(operations, TOKEN)) as port:
        yield f"http://anybody:{TOKEN}@127.0.0.1:{port}"
