"""The memory as a file, its model and its glossary."""

import pytest

import isogloss
from tests.terminology.memory import MEMORY
from tests.toy import as_tsv


@pytest.fixture(scope="session")
def memory(tmp_path_factory):
    (path := tmp_path_factory.mktemp("terms") / "memory.tsv").write_text(as_tsv(MEMORY), "utf-8")
    return path


@pytest.fixture(scope="session")
def model(memory):
    isogloss.train(
        memory,
        langs="en,de",
        dim=24,
        epochs=3,
        min_count=4,
        threads=1,
        output=(path := memory.with_name("model")),
    )
    return path


@pytest.fixture(scope="session")
def extracted(model):
    return isogloss.glossary(model)
