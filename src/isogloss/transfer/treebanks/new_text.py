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
_SNIFFED_LINES = 100


def raw_sentences(
    texts: Iterable[str], pipeline: TextPipeline, *, pretokenized: bool = False, split: bool = True
) -> Iterator[Sentence]:
    """Tokenise texts, and with `split`, cut the raw ones into sentences.

    Each sentence has the number of its text as its line. A text with no token gives none.
    """
    for number, text in enumerate(texts, 1):
        text = pipeline.unmarked(text, pretokenized)
        if not (pretokenized or isinstance(text, TokenList)):
            yield from _tokenize(text, number, pipeline, split)
        elif tokens := pipeline.split(text, pretokenized=True):
            # Every given token needs its answer, and CoNLL has no blank forms.
            sentence = Sentence.of_forms((tidy(token) or NONE for token in tokens), number)
            sentence.spans = offsets(tokens, text)
            yield sentence


def _tokenize(text: str, number: int, pipeline: TextPipeline, split: bool) -> Iterator[Sentence]:
    parts = split_sentences(tidy(text), pipeline.lang) if split else [text]
    token_lists = [treebank_tokens(part, pipeline) for part in parts]
    tokens = list(chain.from_iterable(token_lists))
    # Spans count in the text as it was given, but spaces are sought in it without its markup.
    spans = iter(offsets(tokens, text))
    is_spaced = (not tidy(text[end : end + 1]) for _, end in offsets(tokens, str(text)))
    for forms in filter(None, token_lists):
        sentence = Sentence.of_forms(forms, number)
        sentence.spans = list(islice(spans, len(forms)))
        for word in sentence.words:
            word[MISC] = NONE if next(is_spaced) or word is sentence.words[-1] else NO_SPACE
        yield sentence


def file_sentences(
    file: InputFile, pipeline: TextPipeline, pretokenized: bool
) -> Iterator[Sentence]:
    """Read a file as CoNLL if its name or its first lines say so, and otherwise as raw text."""
    lines = file.lines()
    head = list(islice(lines, _SNIFFED_LINES))
    has_columns = any(line.startswith("1\t") and line.count("\t") == COLUMNS - 1 for line in head)
    if has_columns or file.ending in _CONLL_ENDINGS:
        return read_conll(chain(head, lines), file)
    return raw_sentences(chain(head, lines), pipeline, pretokenized=pretokenized)
