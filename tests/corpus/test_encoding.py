from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.core.executor import ThreadExecutor
from isogloss.core.mapped import file_of
from isogloss.core.processes import in_processes
from isogloss.corpus import batching, encoding
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.run import Run
from isogloss.text.offsets import serialised
from tests.toy import toy_pairs


def encode(corpus, run, langs="en,de", **options):
    settings = CorpusSettings(**options)
    return encoding.encode(open_sources(corpus, langs, settings), settings, run)


def test_shards_join_into_the_text_that_was_read(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "SHARD_CHARACTERS", 300)
    pairs = toy_pairs(200)
    corpus = encode(pairs, Run(ThreadExecutor(3), tmp_path))
    (bitext,), german = corpus.bitexts, corpus.vocabularies["de"]
    decoded = [" ".join(german.keys[t] for t in bitext.second.sentence(n)) for n in range(200)]
    assert decoded == [pair[1] for pair in pairs]
    assert dict(zip(german.keys, german.counts, strict=True)) == Counter(" ".join(decoded).split())
    assert (np.diff(german.counts) <= 0).all()
    assert file_of(bitext.second.tokens)


@pytest.fixture
def process_counts(monkeypatch):
    """Treat any text as large, and list the numbers of processes that were asked for."""
    counts = []

    def counted(function, count):
        counts.append(count)
        return in_processes(function, count)

    monkeypatch.setattr(encoding, "LEAST_BYTES_FOR_PROCESSES", 0)
    monkeypatch.setattr(batching, "SHARD_CHARACTERS", 300)
    monkeypatch.setattr(encoding, "in_processes", counted)
    return counts


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["tsv", "tmx", "po"])
def test_processes_encode_what_one_thread_does(tmp_path, write, process_counts, ending):
    lines = (f"<b>{english}</b> %s\t<b>{german}</b> %s\n" for english, german in toy_pairs(60))
    path, settings = write("pairs.tsv", "".join(lines) + "...\tleer\n"), CorpusSettings()
    if ending != "tsv":
        isogloss.convert(path, output=(path := path.with_suffix(f".{ending}")), langs="en,de")

    def encoded(threads):
        run = Run(ThreadExecutor(threads), tmp_path)
        corpus = encoding.encode(
            open_sources(path, "en,de", settings), settings, run, keep=serialised
        )
        texts = corpus.raw[0].first, corpus.raw[0].second, corpus.places[0].ids
        return corpus.fingerprint, corpus.skipped, [list(text.texts()) for text in texts]

    assert encoded(2) == encoded(1)
    assert process_counts[-2:] == [2, 1]


def test_a_user_s_tokeniser_stays_in_the_user_s_process(tmp_path, process_counts):
    seen = []
    tokenizers = {"de": lambda text: seen.append(text) or text.split()}
    encode(toy_pairs(60), Run(ThreadExecutor(2), tmp_path, tokenizers=tokenizers))
    assert len(seen) == 60


def test_words_are_matched_by_key_and_shown_in_their_commonest_form(run):
    corpus = encode([("FILE File File", "电脑"), ("file a", "電腦，電腦")], run, "en,zh")
    english, chinese = corpus.vocabularies.values()
    assert (english.keys, english.words) == (["file", "a"], ["File", "a"])
    assert (chinese.keys, chinese.words, chinese.counts.tolist()) == (["电脑"], ["電腦"], [3])
    written = [corpus.forms["en"][token] for token in corpus.written[0].first.tokens]
    assert written == ["FILE", "File", "File", "file", "a"]


def test_skipped_lines_keep_their_place_and_are_counted(run, write, caplog):
    corpus = encode(write("a.tsv", "en\tde\nyes\tja\n\nlost\t...\nno\tnein\n"), run)
    assert corpus.bitexts[0].first.lengths().tolist() == [0, 1, 0, 0, 1]
    assert corpus.skipped == {"title or header": 1, "blank": 1, "no words on one side": 1}
    assert "lines skipped (no words on one side): 1" in caplog.text
    assert corpus.fingerprint == encode([("yes", "ja"), ("no", "nein")], run).fingerprint
    assert corpus.fingerprint != encode([("yes no", "ja nein")], run).fingerprint


def test_pretokenized_text_loses_no_token(run):
    corpus = encode([("Wait ... what ?", "我们喜欢 ！")], run, "en,zh", pretokenized=True)
    assert corpus.forms == {"en": ["Wait", "...", "what", "?"], "zh": ["我们喜欢", "！"]}


PAIRS = toy_pairs(600)
SHIFTED = PAIRS[:400] + [(a[0], b[1]) for a, b in pairwise(PAIRS[400:])]
CHINESE = [("we all like this computer", "我们都很喜欢这台电脑")] * 5


@pytest.mark.parametrize(
    ("pairs", "langs", "warning"),
    [
        (CHINESE, "zh,en", "look swapped: the zh side has almost no Han characters"),
        (PAIRS, "en,ru", "the ru side has almost no Cyrl characters"),
        ([(a, a) for a, _ in PAIRS], "en,de", "identical"),
        ([*SHIFTED, PAIRS[0]], "en,de", "out of step from about line 401"),
    ],
)
def test_suspicious_corpora_get_a_warning(run, caplog, pairs, langs, warning):
    encode(pairs, run, langs)
    assert warning in caplog.text


def test_unsplit_text_under_an_unknown_code_is_refused(run):
    with pytest.raises(IsoglossError, match="name its language in langs"):
        encode(CHINESE, run, "en,cn")


def test_a_sound_corpus_gets_no_warning(demo_pairs, run, caplog):
    corpus = encode(demo_pairs[:6000], run, "en,zh")
    assert corpus.pair_count > 5000
    assert not [record for record in caplog.records if record.name.endswith("checks")]
