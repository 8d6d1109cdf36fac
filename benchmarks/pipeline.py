"""The whole `train` command beside a whole peer pipeline: eflomal, and then gensim on its links."""

import time
from collections.abc import Iterator
from pathlib import Path

from gensim.models import Word2Vec

import isogloss
from benchmarks import eflomal_peer, gensim_peer, harness
from benchmarks.corpora import corpus
from benchmarks.harness import WORK, first_lines, report
from benchmarks.word_translation import vector_scores
from isogloss.formats.links import pharaoh_links

FOLDER = WORK / "pipeline"
MIN_COUNT = 5


def interleaved(text: Path, forward: Path, reverse: Path) -> Iterator[list[str]]:
    """Put each Chinese word after the English one that both directions link it to.

    An unlinked word stays after the Chinese word before it.
    """
    files = (path.read_text("utf-8").splitlines() for path in (text, forward, reverse))
    for pair, one_way, other_way in zip(*files, strict=True):
        english, chinese = (side.split() for side in pair.split(" ||| "))
        partners = {j: i for i, j in {*pharaoh_links(one_way)} & {*pharaoh_links(other_way)}}
        words, place = [(i, f"en:{word}") for i, word in enumerate(english)], -1
        for j, word in enumerate(chinese):
            place = partners.get(j, place)
            words.append((place, f"zh:{word}"))
        yield [word for _, word in sorted(words, key=lambda placed: placed[0])]


def peer(text: Path) -> tuple[isogloss.Space, float]:
    """Run both programs at their default settings, but for skip-gram and one thread."""
    *links, aligning = eflomal_peer.align(text, reuse=False)
    sentences, started = list(interleaved(text, *links)), time.process_time()
    model = Word2Vec(sentences, sg=1, min_count=MIN_COUNT, workers=1)
    training = time.process_time() - started
    report("eflomal: CPU seconds", aligning)
    report("gensim: CPU seconds", training)
    return gensim_peer.as_space(model, FOLDER), aligning + training


def ours(text: Path) -> tuple[isogloss.Space, float]:
    flags = "--langs", "en,zh", "--pretokenized", "--min-count", MIN_COUNT, "--threads", 1
    # The first run compiles the kernels.
    for lines in (first_lines(text, 300), text):
        cost = harness.isogloss("train", lines, *flags, "-o", FOLDER / "model")
    return isogloss.load(FOLDER / "model"), cost.cpu_seconds


def main() -> None:
    (space, seconds), (peer_space, peer_seconds) = ours(corpus("zh")), peer(corpus("zh"))
    beside = f"{seconds:.0f} and {peer_seconds:.0f} CPU s"
    report("times as fast as the pipeline", peer_seconds / seconds, beside=beside)
    peer_scores = vector_scores(peer_space, "zh")
    for name, score in vector_scores(space, "zh").items():
        report(name, score, at_least=peer_scores[name], beside="the target is the pipeline's")
