import json
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isogloss
from isogloss.core.arrays import unit_rows
from isogloss.formats.collections import Document
from isogloss.search import blocks, hybrid_index
from isogloss.search.passages import PASSAGE_WORDS, SENTENCE_WORDS, cut
from isogloss.text.pipeline import TextPipeline
from isogloss.text.sounds import sound_of
from isogloss.vectors.large_sets import Cells
from tests.toy import files_in, rewrite_part


@pytest.fixture(scope="module")
def space(swedish):
    return isogloss.load(swedish[0])


@pytest.fixture(scope="module")
def texts(swedish):
    return {number: second for number, (_, second) in enumerate(swedish[1])}


def rankings(index, swedish, k=3):
    queries = {number: first for number, (first, _) in enumerate(swedish[1][:100])}
    return index.search_topics(queries, source="en", k=k)


def found(index, swedish):
    return np.mean([hits[0].id == own for own, hits in rankings(index, swedish).items()])


def test_it_finds_more_than_vectors_alone(space, texts, swedish):
    hybrid, plain = (isogloss.Index.build(space, texts, weighting=own) for own in (None, "sif"))
    assert found(hybrid, swedish) > max(found(plain, swedish), 0.85)


def test_many_compressed_blocks_give_the_best_hit_of_scoring_everything(
    space, texts, swedish, tmp_path, monkeypatch
):
    whole = isogloss.Index.build(space, texts)
    everything = rankings(whole, swedish, len(texts))
    assert {len(hits) for hits in everything.values()} == {len(texts)}
    monkeypatch.setattr(hybrid_index, "BLOCK_DOCUMENTS", 250)
    monkeypatch.setattr(blocks, "EXACT_UP_TO", 200)
    index = isogloss.Index.build(space, texts, output=tmp_path)
    assert ["cells" in own.arrays for own in index._index.blocks] == [True, True, False]
    for query, (best, *_) in rankings(index, swedish).items():
        assert best[1:] == everything[query][0][1:]
        assert best.score == pytest.approx(everything[query][0].score, abs=1e-5)


def test_cells_hold_the_true_neighbour_of_nearly_every_query():
    random = np.random.default_rng(0)
    vectors = unit_rows(random.normal(size=(3000, 33)))
    queries = unit_rows(vectors[:200] + 0.07 * random.normal(size=(200, 33)))
    cells = Cells.of_bytes(Cells.of(vectors, 1).as_bytes(), vectors.shape)
    rows, _ = cells.nearest(queries, 5, 0.2, 1)
    assert (rows == (queries @ vectors.T).argmax(axis=1)[:, None]).any(axis=1).mean() > 0.95


def test_a_long_document_counts_by_its_best_passage_which_is_shown(space, texts):
    filler = " ".join(own for own in texts.values() if "hund" not in own and "katt" not in own)
    documents = {"long": f"{filler} Min hund jagar Zbigniews katt. {filler}", "short": "Min hund."}
    index = isogloss.Index.build(space, documents, lang="sv")
    best, other = index.search("Zbigniew, dog, cat", source="en")
    assert (best.id, other.marked()) == ("long", "Min [[hund]].")
    assert "[[Zbigniews]] [[katt]]." in best.marked()
    assert len(best.passage.split()) < 2 * PASSAGE_WORDS


def test_an_unknown_name_is_found_by_its_spelling_or_its_sound(space_of):
    space = space_of(en=["said"], zh=["说"])
    index = isogloss.Index.build(space, {1: "克林顿说", 2: "特朗普说", 3: "Qwizzle 说"}, lang="zh")
    for name, expected in (("Clinton", "[[克林顿]]说"), ("qwizzle", "[[Qwizzle]] 说")):
        assert index.search(name, source="en")[0].marked() == expected
    assert sound_of("москва") == sound_of("moscow") != sound_of("minsk")


@given(st.lists(st.sampled_from(["Word", "a", "end.", "“so”", "\n", "x " * 200, "电脑。", "<b>"])))
def test_passages_hold_every_word_once_and_in_its_place(parts):
    pipeline, text = TextPipeline.for_language("zh"), " ".join(parts)
    passages = cut(Document("a", text), pipeline, False).passages
    words = [own.text[start:end] for own in passages for start, end in own.spans()]
    assert words == pipeline.tokenize(text)
    assert all(len(own) <= SENTENCE_WORDS for own in chain(*(own.sentences for own in passages)))


def test_adding_and_removing_equals_indexing_afresh(space, texts, swedish, tmp_path):
    numbers = list(texts)
    index = isogloss.Index.build(space, {"gone": "Hemligt lösenord", 0: "Gammal text"}, lang="sv")
    for some in np.array_split(numbers, 20):
        index.add({number: texts[number] for number in some})
    index.remove("gone")
    index.save(tmp_path)
    assert not any(
        b"Hemligt" in own or b"Gammal text" in own for own in files_in(tmp_path).values()
    )
    changed, fresh = isogloss.Index.load(tmp_path, space), isogloss.Index.build(space, texts)
    assert len(changed) == len(texts)
    assert len(changed._index.blocks) <= 4
    first, second = (rankings(own, swedish, 1).values() for own in (changed, fresh))
    assert [hit[1:] for (hit,) in first] == [hit[1:] for (hit,) in second]


def test_the_commands_change_an_index_and_refuse_what_they_cannot_do(swedish, cli, write, tmp_path):
    both = swedish[0], tmp_path / "index"
    cli("search", "index", both[0], write("a.tsv", "a\tEn hund.\n"), "-o", both[1], "--lang", "sv")
    assert "2 documents" in cli("search", "add", *both, write("b.tsv", "b\tEn katt.\n")).stderr
    query = "search", "query", *both, "cat", "--from", "en", "-k", 1
    assert cli(*query).stdout.split("\t")[::2] == ["b", "En [[katt]].\n"]
    (hit,) = json.loads(cli(*query, "--json").stdout)
    assert (hit["opening"], hit["passage"], hit["matches"]) == ("En katt.", "En katt.", [[3, 7]])
    assert "no document 'c'" in cli("search", "remove", *both, "b", "c", status=2).stderr
    cli("search", "remove", *both, "a", "b")
    assert cli(*query).stdout == ""
    cli("search", "index", both[0], tmp_path / "a.tsv", "-o", both[1], "--weighting", "sif")
    assert "cannot be changed" in cli("search", "remove", *both, "a", status=2).stderr


def test_a_save_does_not_undo_another(space, tmp_path):
    isogloss.Index.build(space, {"a": "En hund."}, lang="sv", output=tmp_path)
    first, second = (isogloss.Index.load(tmp_path, space) for _ in range(2))
    first.add({"b": "En katt."})
    first.save(tmp_path)
    first.save(tmp_path)
    with pytest.raises(isogloss.IsoglossError, match="has changed since it was read"):
        second.save(tmp_path)


@pytest.mark.parametrize("name", ["documents", "tokens", "holders", "vectors"])
def test_damage_is_named(space, tmp_path, name):
    isogloss.Index.build(space, {"a": "En hund.", "b": "En katt."}, lang="sv", output=tmp_path)
    rewrite_part(tmp_path, "passages-0", lambda own: own | {name: own[name][:1]})
    with pytest.raises(isogloss.IsoglossError, match="is damaged"):
        isogloss.Index.load(tmp_path, space).search("a cat", source="en")
