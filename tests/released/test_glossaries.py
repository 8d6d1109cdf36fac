"""Glossaries and dictionaries that the releases wrote open whole, and can be extracted into."""

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

import isogloss
from tests.terminology.memory import MEMORY, by_term

FIXTURES = Path(__file__).parents[1] / "fixtures"
REVIEWED = FIXTURES / "format-2/glossaries"
RELEASED_ENTRIES = json.loads((REVIEWED / "entries.json").read_text("utf-8"))
"""What the release itself read from each file."""


def entries_of(path):
    glossary = isogloss.Glossary.load(path, langs="en,de")
    return json.loads(json.dumps([dataclasses.asdict(e) for e in (*glossary, *glossary.names)]))


@pytest.mark.parametrize("name", RELEASED_ENTRIES)
def test_a_reviewed_glossary_opens_as_it_did(name):
    assert entries_of(REVIEWED / name) == RELEASED_ENTRIES[name]


@pytest.mark.parametrize("name", RELEASED_ENTRIES)
def test_its_edits_stay_and_the_rest_is_renewed(tmp_path, name):
    path = shutil.copy(REVIEWED / name, tmp_path)
    result = isogloss.glossary(MEMORY[:300], langs="en,de", output=path, threads=1)
    assert [name.term for name in result.names] == ["PumpWriter"]
    entries = by_term(isogloss.Glossary.load(path, langs="en,de"))
    assert [term.text for term in entries["slide"].targets] == ["Dia", "Folie"]
    assert entries["line"].is_rejected
    assert entries["table"].note.startswith("Not furniture")
    assert entries["lid"].translation == "Deckel"
    # Only CSV and TSV do not remember that it was deleted.
    assert ("footnote" in entries) == name.endswith("sv")
    (old,) = (e for e in RELEASED_ENTRIES[name] if e["sources"][0]["text"] == "heading")
    assert entries["heading"].targets[0].count < old["targets"][0]["count"]
    assert entries["heading"].status == ""


@pytest.mark.parametrize("ending", ["csv", "tsv", "tbx"])
def test_a_dictionary_of_the_first_release_is_a_glossary(ending):
    path = FIXTURES / f"format-1/glossaries/dictionary.{ending}"
    entries = isogloss.Glossary.load(path, langs="en,zh")
    assert [(entry.term, entry.translation) for entry in entries] == [
        ("river", "唱歌"),
        ("green tea", "綠茶"),
    ]


@pytest.mark.parametrize("name", ["reviewed.tbx", "reviewed-basic.tbx"])
def test_only_what_a_reviewer_approved_stays_marked_as_preferred(tmp_path, name):
    path = Path(shutil.copy(REVIEWED / name, tmp_path))
    isogloss.glossary(MEMORY[:300], langs="en,de", output=path, threads=1)
    statuses = {e.term: e.status for e in isogloss.Glossary.load(path, langs="en,de") if e.status}
    assert statuses == {"slide": "approved", "line": "rejected"}
    assert path.read_text("utf-8").count("preferredTerm") == 2
