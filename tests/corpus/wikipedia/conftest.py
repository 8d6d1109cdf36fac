import json

import pytest
from xopen import xopen

import isogloss


@pytest.fixture(scope="session")
def samples(data):
    return data / "wikipedia-formats"


@pytest.fixture
def converted(tmp_path, caplog):
    """Converts dumps and gives the documents; the summary is in `caplog`."""
    caplog.set_level("INFO", "isogloss")

    def documents(*dumps, output="concepts.jsonl", threads=1, **options):
        isogloss.wikipedia(dumps, output=tmp_path / output, threads=threads, **options)
        with xopen(tmp_path / output, "rb", threads=0) as lines:
            return list(map(json.loads, lines))

    return documents


@pytest.fixture
def page_props(write):
    """Writes a wiki's table from {page: item}."""

    def write_table(wiki, items, disambiguations=()):
        rows = [f"({page},'wikibase_item','{item}',NULL)" for page, item in items.items()]
        rows += [f"({page},'disambiguation','',NULL)" for page in disambiguations]
        statement = f"INSERT INTO `page_props` VALUES {','.join(rows)};\n"
        return write(f"{wiki}-latest-page_props.sql", statement)

    return write_table
