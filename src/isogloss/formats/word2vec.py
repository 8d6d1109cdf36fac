"""word2vec's text and binary formats. Only an ASCII space ends a word, and only LF a row."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import Sightings, log, option
from isogloss.formats.files import InputFile

# A binary file past these limits is taken to be of another format.
MAX_DIMENSION = 100_000
MAX_WORD_BYTES = 10_000

_UNDECODED = re.compile("[\udc80-\udcff]")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")

WordVector = tuple[str, Floats]


def write_vectors(words: Sequence[str], vectors: Floats, path: Path, *, binary: bool) -> None:
    size, dim = vectors.shape
    # Nine digits give back every float32 exactly.
    row_format = b" ".join([b"%.9g"] * dim)
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (size, dim))
        for word, vector in zip(words, vectors, strict=True):
            values = vector.astype("<f4").tobytes() if binary else row_format % (*vector.tolist(),)
            file.write(b"%s %s\n" % (word.encode(), values))


def read_rows(file: InputFile, *, binary: bool = False) -> Iterator[WordVector]:
    """Yield each word and its vector, and leave out the few words that cannot be decoded."""
    rows, beyond_ascii, broken = 0, 0, Sightings()
    for word, vector in _binary_rows(file) if binary or file.ending == ".bin" else _text_rows(file):
        rows += 1
        beyond_ascii += not word.isascii()
        if _UNDECODED.search(word):
            broken.add(f"word {rows}")
        else:
            yield word, vector
    # word2vec cuts a long word at any byte, but a wrong encoding spoils most words beyond ASCII.
    if broken and (broken.count == rows or broken.count > max(beyond_ascii / 2, rows / 100, 1)):
        raise _encoding_error(file, broken)
    if broken:
        log.warning("%s: rows left out (not valid %s): %s", file, file.encoding, broken)


def _parse_header(line: str) -> tuple[int, int] | None:
    """Read the word count and the dimension, which GloVe's files lack."""
    numbers = line.split()
    if len(numbers) == 2 and all(number.isdecimal() and len(number) < 19 for number in numbers):
        return int(numbers[0]), int(numbers[1])
    return None


def _count_error(file: InputFile, promised: int, found: object) -> IsoglossError:
    return IsoglossError(f"{file}: the header promises {promised} words, but there are {found}")


def _encoding_error(file: InputFile, words: object) -> IsoglossError:
    advice = f"name the file's encoding with {option('encoding', ...)}"
    return IsoglossError(f"{file}: words that are not valid {file.encoding}: {words}; {advice}")


def _fields(line: str) -> list[str]:
    return line.rstrip(" \t").split(" ")


def _text_rows(file: InputFile) -> Iterator[WordVector]:
    lines = (
        (number, line)
        for number, line in enumerate(file.lines("surrogateescape"), 1)
        if line.strip(" \t")
    )
    top = list(islice(lines, 1))
    if not top:
        return
    header = _parse_header(top[0][1])
    dim = header[1] if header else len(_fields(top[0][1])) - 1
    if not dim:
        raise line_error(file, top[0][0], "expected a word and its numbers, separated by spaces")
    rows = 0
    for number, line in lines if header else chain(top, lines):
        fields = _fields(line)
        word = " ".join(fields[:-dim])
        # A word may hold a space, but the first row must prove the header right.
        if not word or (len(fields) > dim + 1 and (not rows or _is_number(fields[-dim - 1]))):
            raise line_error(file, number, f"{len(fields) - 1} numbers where {dim} were expected")
        try:
            with np.errstate(over="ignore"):
                vector = np.array(fields[-dim:], np.float32)
        except ValueError as error:
            raise line_error(file, number, f"{error!s:.100}") from None
        rows += 1
        yield word, vector
    if header and rows != header[0]:
        raise _count_error(file, header[0], rows)


def _is_number(field: str) -> bool:
    return "." in field and field.lstrip("-").replace(".", "", 1)[:2].isdecimal()


def _binary_rows(file: InputFile) -> Iterator[WordVector]:
    with file.binary() as stream:
        top = stream.readline(100)
        if top.startswith(_FASTTEXT_MAGIC):
            raise IsoglossError(f"{file} is a fastText model; import its .vec file instead")
        header = _parse_header(top.decode("latin-1"))
        if not header or not 0 < header[1] <= MAX_DIMENSION:
            cause = f"expected a word count and a dimension of up to {MAX_DIMENSION:,}"
            raise line_error(file, 1, cause)
        size, dim = header
        for row in range(size):
            word, values = _binary_word(stream), stream.read(4 * dim)
            if not word or len(values) < 4 * dim:
                raise _count_error(file, size, f"{row}: it is cut short or not in binary format")
            try:
                text = word.decode(file.encoding, "surrogateescape")
            except (UnicodeError, LookupError):
                raise _encoding_error(file, f"word {row + 1}") from None
            yield text, np.frombuffer(values, "<f4").astype(np.float32)
        if stream.read(100).strip():
            raise _count_error(file, size, "more")


def _binary_word(stream: io.BufferedReader) -> bytes:
    word = b""
    while len(word) <= MAX_WORD_BYTES and (byte := stream.read(1)):
        if byte == b" ":
            # Only some writers end a row with LF.
            return word.removeprefix(b"\n")
        word += byte
    return b""
