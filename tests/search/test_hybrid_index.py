import json
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isogloss
from isogloss.formats.collections import Document
from isogloss.search import blocks, hybrid_index, queries, searcher
from isogloss.search.passages import PASSAGE_WORDS, SENTENCE_WORDS, cut
from isogloss.text.pipeline import TextPipeline
from isogloss.text.sounds import sound_of
from tests.toy import files_in, rewrite_part

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def space(demo_model):
    return isogloss.load(demo_model[0])


@pytest.fixture(scope="module")
def texts(demo_model):
    return {number: chinese for number, (_, chinese) in enumerate(demo_model[1])}


@pytest.fixture(scope="module")
def ask(demo_model):
    """Asks an index the English side of the first texts."""
    topics = {number: english for number, (english, _) in enumerate(demo_model[1][:60])}
    return lambda index, k: index.search_topics(topics, source="en", k=k)


@pytest.fixture
def animals(space_of):
    words = {"en": ["dog", "cat", "a"], "sv": ["hund", "katt", "en"]}
    return space_of(**{lang: dict(zip(words[lang], np.eye(3), strict=True)) for lang in words})


def test_it_finds_more_than_vectors_alone(space, texts, ask):
    def precision(weighting):
        rankings = ask(isogloss.Index.build(space, texts, weighting=weighting), 1)
        return np.mean([best.id == number for number, (best,) in rankings.items()])

    assert precision(None) > precision("sif") + 0.1


def test_many_compressed_blocks_give_the_best_hit_of_scoring_everything(
    space, texts, ask, tmp_path, monkeypatch
):
    whole = isogloss.Index.build(space, texts)
    everything = ask(whole, len(texts))
    assert {len(hits) for hits in everything.values()} == {len(texts)}
    monkeypatch.setattr(hybrid_index, "BLOCK_DOCUMENTS", 250)
    monkeypatch.setattr(blocks, "EXACT_UP_TO", 200)
    index = isogloss.Index.build(space, texts, output=tmp_path)
    assert ["cells" in block.arrays for block in index._index.blocks] == [True, True, False]
    for query, (best, *_) in ask(index, 3).items():
        assert best[1:] == everything[query][0][1:]
        assert best.score == pytest.approx(everything[query][0].score, abs=1e-5)


def test_what_earlier_queries_left_behind_changes_no_hit(space, texts, demo_model, monkeypatch):
    asked = dict(enumerate(english for english, _ in demo_model[1][:150]))
    together = isogloss.Index.build(space, texts).search_topics(asked, source="en")
    monkeypatch.setattr(searcher, "_PREPARED_BYTES", 0)
    monkeypatch.setattr(searcher, "_CACHED_PASSAGES", 0)
    monkeypatch.setattr(queries, "_CACHED_WORDS", 0)
    index = isogloss.Index.build(space, texts)
    for number, query in asked.items():
        alone, expected = index.search(query, source="en"), together[number]
        assert [hit.score for hit in alone] == pytest.approx([h.score for h in expected], abs=1e-5)
        assert alone[0][1:] == expected[0][1:]


def test_a_long_document_counts_by_its_best_passage_which_is_shown(space, texts):
    filler = "".join(text for text in texts.values() if not set(text) & set("狗猫貓"))
    documents = {"long": f"{filler}我的狗在追 Zbigniew 的猫。{filler}", "short": "我的狗。"}
    index = isogloss.Index.build(space, documents, lang="zh")
    best, other = index.search("Zbigniew, dog, cat", source="en")
    assert (best.id, other.marked()) == ("long", "我的[[狗]]。")
    assert "[[Zbigniew]] 的[[猫]]。" in best.marked()
    assert len(space["zh"].vocabulary.pipeline.tokenize(best.passage)) < 2 * PASSAGE_WORDS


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
    words = [passage.text[start:end] for passage in passages for start, end in passage.spans()]
    assert words == pipeline.tokenize(text)
    sentences = chain(*(passage.sentences for passage in passages))
    assert all(len(sentence) <= SENTENCE_WORDS for sentence in sentences)


def test_adding_and_removing_equals_indexing_afresh(space, texts, ask, tmp_path):
    numbers = list(texts)
    index = isogloss.Index.build(space, {"gone": "我的 Secret", 0: "Outdated"}, lang="zh")
    for some in np.array_split(numbers, 20):
        index.add({number: texts[number] for number in some})
    index.remove("gone")
    index.save(tmp_path)
    stored = b"".join(files_in(tmp_path).values())
    assert b"Secret" not in stored and b"Outdated" not in stored
    changed, fresh = isogloss.Index.load(tmp_path, space), isogloss.Index.build(space, texts)
    assert len(changed) == len(texts)
    assert len(changed._index.blocks) <= 4
    first, second = ask(changed, 1).values(), ask(fresh, 1).values()
    assert [hit[1:] for (hit,) in first] == [hit[1:] for (hit,) in second]


def test_the_commands_change_an_index_and_refuse_what_they_cannot_do(
    animals, saved, cli, write, tmp_path
):
    both = saved(animals), tmp_path / "index"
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


def test_a_save_does_not_undo_another(animals, tmp_path):
    isogloss.Index.build(animals, {"a": "En hund."}, lang="sv", output=tmp_path)
    first, second = (isogloss.Index.load(tmp_path, animals) for _ in range(2))
    first.add({"b": "En katt."})
    first.save(tmp_path)
    first.save(tmp_path)
    with pytest.raises(isogloss.IsoglossError, match="has changed since it was read"):
        second.save(tmp_path)


@pytest.mark.parametrize("name", ["documents", "tokens", "holders", "vectors"])
def test_damage_is_named(animals, tmp_path, name):
    isogloss.Index.build(animals, {"a": "En hund.", "b": "En katt."}, lang="sv", output=tmp_path)
    rewrite_part(tmp_path, "passages-0", lambda part: part | {name: part[name][:1]})
    with pytest.raises(isogloss.IsoglossError, match="is damaged"):
        isogloss.Index.load(tmp_path, animals).search("a cat", source="en")
