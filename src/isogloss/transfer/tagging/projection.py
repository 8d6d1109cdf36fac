"""Carrying tags over word links into a language with no annotation (Täckström et al. 2013).

A linked word gives its tag to its translation. The tags that a word is often given become its
entry in a tag dictionary. The tag that a token was given counts if the dictionary agrees with it;
otherwise any tag of its entry is right.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.aligners.link_model import train_and_link
from isogloss.aligners.links import Links
from isogloss.core.arrays import Ints, owners_of
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.corpus.encoding import encode
from isogloss.corpus.pairs import ParallelSource, Skipped
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.formats.paths import split_label
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline, TokenList
from isogloss.text.treebank_tokens import treebank_tokens
from isogloss.transfer.settings import TaggerSettings
from isogloss.transfer.tagging.dictionary import TagDictionary, allowed_tags
from isogloss.transfer.tagging.tagger import TaggedText, TagModel
from isogloss.transfer.treebanks.conll import FORM, ConllSentence
from isogloss.transfer.treebanks.tagsets import TAGSETS
from isogloss.transfer.treebanks.treebank import Treebank

UNLINKED = -1
_FEWEST_VOTES = 2
"""A tag that a word was given only once may come from a wrong link."""
_SHARE_OF_BEST = 0.3
"""A tag enters a word's entry with this share of the votes of the word's best tag."""


def project_tags(
    space: Space,
    sources: Sequence[Treebank],
    tagset: str,
    target: str,
    settings: TaggerSettings,
    run: Run,
) -> TaggedText:
    """Tag the source side of the parallel text, and carry its tags to the target side."""
    source = sources[0].lang
    if source == target or any(treebank.lang != source for treebank in sources):
        raise IsoglossError(
            f"{option('parallel')} needs treebanks of one language, and another as target"
        )
    first, second = _read_sides(space, source, target, settings)
    gold = replace(TaggedText.gold(sources, tagset), only_lang=source)
    source_tags = TagModel.fit(space, gold, replace(settings, sigma=0)).tags(first, {})

    links = _link_words(first, second, run)
    pairs = owners_of(links.starts)
    tags = np.full(len(second), UNLINKED)
    tags[second.starts[pairs] + links.second] = source_tags[first.starts[pairs] + links.first]
    dictionary = induce_dictionary(second, tags, tagset)
    log.info(
        "projected tags to %s of %s words; the tag dictionary has %s entries",
        *(f"{count:,}" for count in (len(links.first), len(second), len(dictionary))),
    )
    listed = allowed_tags(dictionary, second, tagset)
    agreed = listed & (tags[:, None] == np.arange(listed.shape[1]))
    right = np.where(agreed.any(axis=1, keepdims=True), agreed, listed)
    return TaggedText([second], tagset, right, target, dictionary)


def induce_dictionary(treebank: Treebank, tags: Ints, tagset: str) -> TagDictionary:
    forms, tokens = treebank.forms
    names, numbers, linked = TAGSETS[tagset], numbering(), tags != UNLINKED
    words = numbered(numbers, [form.lower() for form in forms])[tokens]
    votes = np.zeros((len(numbers), len(names)), int)
    np.add.at(votes, (words[linked], tags[linked]), 1)
    kept = votes >= np.maximum(_SHARE_OF_BEST * votes.max(axis=1, keepdims=True), _FEWEST_VOTES)
    return {
        word: [names[tag] for tag in np.flatnonzero(row)]
        for word, row in zip(numbers, kept, strict=True)
        if row.any()
    }


def _as_corpus(parallel: Any) -> Any:
    """Split `A,B` into two paths, unless a file has that name."""
    is_pair = isinstance(parallel, str) and parallel.count(",") == 1
    is_pair = is_pair and not Path(split_label(parallel)[1]).exists()
    return parallel.split(",") if is_pair else parallel


def _tokenize(text: str, pipeline: TextPipeline) -> list[str]:
    return text.tokens if isinstance(text, TokenList) else treebank_tokens(text, pipeline)


def _read_sides(
    space: Space, source: str, target: str, settings: TaggerSettings
) -> tuple[Treebank, Treebank]:
    reading = CorpusSettings(encoding=settings.encoding)
    (corpus, *more) = open_sources(_as_corpus(settings.parallel), (source, target), reading)
    if more:
        raise IsoglossError(
            f"{option('parallel')} takes one file of pairs, or a file for each language"
        )
    pipelines = [space[lang].vocabulary.pipeline for lang in corpus.langs]
    if {pipeline.lang for pipeline in pipelines} != {source, target}:
        raise IsoglossError(f"{option('parallel')} must hold {source} and {target} text")
    pairs, skipped = [], 0
    for line, row in enumerate(corpus.rows, 1):
        sides = [] if isinstance(row, Skipped) else list(map(_tokenize, row, pipelines))
        if sides and all(sides):
            pairs.append([ConllSentence.of_forms(forms, line) for forms in sides])
        else:
            skipped += 1
    if not pairs:
        raise IsoglossError(f"{corpus} holds no pair of sentences")
    if skipped:
        log.info("lines of %s that hold no pair: %s", corpus, f"{skipped:,}")
    treebanks = {
        pipeline.lang: Treebank(str(corpus), pipeline.lang, sentences)
        for pipeline, sentences in zip(pipelines, zip(*pairs, strict=True), strict=True)
    }
    return treebanks[source], treebanks[target]


def _link_words(first: Treebank, second: Treebank, run: Run) -> Links:
    """Train the default aligner, and keep the links on which both directions agree."""
    first_lines, second_lines = (
        (TokenList.of(word[FORM] for word in sentence.words) for sentence in side.sentences)
        for side in (first, second)
    )
    text = ParallelSource((first.lang, second.lang), zip(first_lines, second_lines, strict=True))
    corpus = encode([text], CorpusSettings(pretokenized=True), run)
    return train_and_link(corpus, corpus.bitexts[0], ["intersect"], run)[0]
