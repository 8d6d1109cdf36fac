"""Reading CoNLL-X and CoNLL-U, and writing CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from isogloss.core.errors import line_error
from isogloss.formats.files import InputFile
from isogloss.text.offsets import Span
from isogloss.transfer.treebanks.tagsets import convert_tag

COLUMNS = 10
ID, FORM, LEMMA, TAG, XPOS, FEATURES, HEAD, LABEL, DEPS, MISC = range(COLUMNS)
NONE = "_"
NO_SPACE = "SpaceAfter=No"

_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")

ConllRow = list[str]


@dataclass
class ConllSentence:
    line: int
    """Where it starts in its file."""
    comments: list[str] = field(default_factory=list)
    rows: list[ConllRow] = field(default_factory=list)
    """With multiword tokens and empty nodes."""
    words: list[ConllRow] = field(default_factory=list)
    """The rows that bear a tag and a head."""
    spans: list[Span] = field(default_factory=list)
    """If it was raw text, where each word stood."""

    @classmethod
    def of_forms(cls, forms: Iterable[str], line: int) -> "ConllSentence":
        rows = [[str(at), form, *[NONE] * (COLUMNS - 2)] for at, form in enumerate(forms, 1)]
        return cls(line, rows=rows, words=list(rows))

    def drop_graph(self) -> None:
        """Remove the enhanced graph and its empty nodes, which belong to the old tree."""
        self.rows = [row for row in self.rows if "." not in row[ID]]
        for word in self.words:
            word[DEPS] = NONE

    def line_of(self, word: ConllRow) -> int:
        return self.line + len(self.comments) + self.rows.index(word)


def read_conll(lines: Iterable[str], file: InputFile) -> Iterator[ConllSentence]:
    """Yield the sentences of `lines`, which come from `file`."""
    sentence = ConllSentence(1)
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if sentence.words:
                yield sentence
            sentence = ConllSentence(number + 1)
        elif line.startswith("#"):
            sentence.comments.append(line.rstrip())
        else:
            row = line.strip().split("\t")
            if len(row) != COLUMNS:
                cause = f"CoNLL has {COLUMNS} columns separated by tabs, but this has {len(row)}"
                raise line_error(file, number, cause)
            if "" in row:
                row = [cell or NONE for cell in row]
            if row[DEPS].isdecimal():
                # CoNLL-X's projective head and relation, which CoNLL-U has no place for.
                row[DEPS] = row[MISC] = NONE
            due = str(len(sentence.words) + 1)
            if row[ID] == due:
                sentence.words.append(row)
            elif not _RANGE_OR_EMPTY_NODE.fullmatch(row[ID]):
                hint = "; a blank line ends each sentence" if row[ID] == "1" else ""
                raise line_error(file, number, f"word {due} is due, not {row[ID]!r:.40}{hint}")
            sentence.rows.append(row)


def conllu(sentence: ConllSentence, number: int) -> str:
    """Write a sentence and its closing blank line. The 12 tags become their UD counterparts."""
    named = {comment[1:].partition("=")[0].strip() for comment in sentence.comments}
    required = {"sent_id": number, "text": _text(sentence)}
    added = [f"# {name} = {value}" for name, value in required.items() if name not in named]
    rows = ([*row[:TAG], convert_tag(row[TAG], "ud"), *row[XPOS:]] for row in sentence.rows)
    return "\n".join([*sentence.comments, *added, *map("\t".join, rows), "", ""])


def _text(sentence: ConllSentence) -> str:
    """Join the forms. A multiword token stands for its words."""
    pieces, covered = [], 0
    for row in sentence.rows:
        last = row[ID].rpartition("-")[2]
        if last.isdecimal() and int(last) > covered:
            covered = int(last)
            pieces += [row[FORM], "" if NO_SPACE in row[MISC] else " "]
    return "".join(pieces[:-1])
