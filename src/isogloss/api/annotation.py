"""What a tagger and a parser return."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from isogloss.core.display import Results
from isogloss.transfer.treebanks.conll import FORM, HEAD, LABEL, NONE, TAG, ConllSentence, conllu


@dataclass(frozen=True)
class Word:
    """A token of a tagged or parsed sentence."""

    form: str
    tag: str
    head: int | None
    """Counted from 1, with 0 for the root; None if the sentence is not parsed."""
    relation: str | None
    start: int | None
    """Its place in its text or line; None if it came from a CoNLL file."""
    end: int | None


class AnnotatedSentence(Results[Word]):
    """A list of Words."""

    line: int
    """Where it starts in its file; or the number of its text, from 1."""
    conllu: str


def wrap_sentences(sentences: Iterable[ConllSentence]) -> Iterator[AnnotatedSentence]:
    for number, sentence in enumerate(sentences, 1):
        result = AnnotatedSentence()
        result.line, result.conllu = sentence.line, conllu(sentence, number)
        for row, span in zip_longest(sentence.words, sentence.spans):
            head = int(row[HEAD]) if re.fullmatch("[0-9]{1,9}", row[HEAD]) else None
            relation = None if row[LABEL] == NONE else row[LABEL]
            result.append(Word(row[FORM], row[TAG], head, relation, *(span or (None, None))))
        yield result
