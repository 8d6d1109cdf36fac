"""New text to annotate: raw, split at spaces, or in CoNLL columns."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from isogloss.formats.files import InputFile
from isogloss.text.offsets import offsets
from isogloss.text.pipeline import TextPipeline, TokenList
from isogloss.text.sentences import split_sentences
from isogloss.text.treebank_tokens import tidy, treebank_tokens
from isogloss.transfer.treebanks.conll import COLUMNS, MISC, NO_SPACE, NONE, Sentence, read_conll

_CONLL_ENDINGS = (".conll", ".conllu", ".conllx")


def raw_sentences(
    texts: Iterable[str], pipeline: TextPipeline, *, pretokenized: bool = False, split: bool = True
) -> Iterator[Sentence]:
    """Each has the number of its text as its line. Only raw text is split into sentences."""
    for number, text in enumerate(texts, 1):
        text = pipeline.unmarked(text, pretokenized)
        if is_split := pretokenized or isinstance(text, TokenList):
            forms = [tidy(form) for form in pipeline.split(text, pretokenized=True)]
            # A list's every token needs its answer, and a blank one has no form in CoNLL.
            kept = (form or NONE * isinstance(text, TokenList) for form in forms)
            pieces = [list(filter(None, kept))]
        else:
            parts = split_sentences(tidy(text), pipeline.lang) if split else [text]
            pieces = [treebank_tokens(part, pipeline) for part in parts]
        tokens = [form for forms in pieces for form in forms]
        spans, ends = iter(offsets(tokens, text)), (end for _, end in offsets(tokens, str(text)))
        for forms in filter(None, pieces):
            sentence = Sentence.of_forms(forms, number)
            sentence.spans = list(islice(spans, len(forms)))
            for word, end in zip(sentence.words[:-1], list(islice(ends, len(forms))), strict=False):
                word[MISC] = NONE if is_split or not tidy(text[end : end + 1]) else NO_SPACE
            yield sentence


def file_sentences(
    file: InputFile, pipeline: TextPipeline, pretokenized: bool
) -> Iterator[Sentence]:
    lines = file.lines()
    head = list(islice(lines, 100))
    has_columns = any(line.startswith("1\t") and line.count("\t") == COLUMNS - 1 for line in head)
    if has_columns or file.ending in _CONLL_ENDINGS:
        return read_conll(chain(head, lines), file)
    return raw_sentences(chain(head, lines), pipeline, pretokenized=pretokenized)
