"""From two documents or folders to their sentence pairs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from isogloss.core.arrays import Floats, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.core.progress import Listener, Stage
from isogloss.core.settings import StrPath
from isogloss.formats.files import STANDARD_INPUT, InputFile
from isogloss.pairing.folders import DocumentFile, documents_in, matched_by_name
from isogloss.pairing.hints import Knowledge
from isogloss.pairing.lattice import Beads
from isogloss.pairing.matching import matched_by_content
from isogloss.pairing.results import SentencePair
from isogloss.pairing.rounds import pair_sentences
from isogloss.pairing.sentences import Sentence, read_sentences
from isogloss.pairing.settings import PairSettings

_LEAST_RELATED = 0.25
"""Of the shorter document, the share that must seem to be translated."""
_AFTER_WIDE_STOP = regex.compile(r"(?<=[。！？；：，][”’」』）]*)\n")


class _Text(NamedTuple):
    name: str
    numbers: list[int]
    sentences: list[Sentence]


class Paired(NamedTuple):
    rows: list[SentencePair]
    unmatched: tuple[list[str], list[str]]


def paired_documents(
    paths: tuple[str, str],
    langs: tuple[str, str],
    settings: PairSettings,
    known: Knowledge | None,
    listener: Listener | None,
) -> Paired:
    named, others = _read(paths, langs, settings, listener)
    guessed = []
    if all(texts := [[own for own in side if own.sentences] for side in others]):
        first, second = ([own.sentences for own in side] for side in texts)
        found = matched_by_content(first, second, known)
        guessed = [(texts[0][row], texts[1][column]) for row, column in found]
    if not (matches := named + guessed):
        raise IsoglossError("no document of {} has a partner with text in {}".format(*paths))
    first, second = ([own.sentences for own in side] for side in zip(*matches, strict=True))
    beads, related = pair_sentences(first, second, known, listener)

    rows: list[SentencePair] = []
    unrelated, taken = [], set()
    bounds = np.searchsorted(
        beads.first + beads.second,
        starts_of([len(a) + len(b) for a, b in zip(first, second, strict=True)]),
    )
    for number, match in enumerate(matches):
        own = slice(*bounds[number : number + 2])
        shorter = int(len(second[number]) < len(first[number]))
        sizes = np.diff(beads[shorter][own.start : own.stop + 1])
        if sizes @ (related[own] * beads.is_paired[own]) < _LEAST_RELATED * sizes.sum():
            if number >= len(named):
                continue
            unrelated.append(f"{match[0].name} and {match[1].name}")
        taken |= set(map(id, match))
        rows += _rows(match, beads, related, own, settings.min_confidence)
    if unrelated:
        log.warning("documents that do not seem to translate each other: %s", listed(unrelated))
    left = [[own.name for own in side if id(own) not in taken] for side in others]
    return Paired(rows, (left[0], left[1]))


def _read(
    paths: tuple[str, str],
    langs: tuple[str, str],
    settings: PairSettings,
    listener: Listener | None,
) -> tuple[list[tuple[_Text, _Text]], list[list[_Text]]]:
    """The documents that belong together by name, and each side's others."""

    def text_of(path: StrPath, name: str, lang: str) -> _Text:
        file = InputFile(path, settings.encoding)
        found = read_sentences(file, lang, presplit=settings.presplit)
        numbers = [number for number, own in enumerate(found) if own.text]
        return _Text(name, numbers, [found[number] for number in numbers])

    folders = Path(paths[0]), Path(paths[1])
    if not any(map(Path.is_dir, folders)):
        first, second = map(text_of, paths, (own.name for own in folders), langs)
        for path, text in zip(paths, (first, second), strict=True):
            if not text.sentences:
                raise IsoglossError(f"{path} has no text")
        if STANDARD_INPUT not in paths and folders[0].samefile(folders[1]):
            raise IsoglossError(f"{paths[0]} is given for both languages")
        return [(first, second)], [[], []]
    for folder in folders:
        if not folder.is_dir():
            raise IsoglossError(f"{folder} is not a folder; give two folders or two files")

    files = documents_in(folders, langs)
    texts: list[dict[DocumentFile, _Text]] = [{}, {}]
    with Stage("Reading", sum(map(len, files)), listener) as stage:
        for side, lang, read in zip(files, langs, texts, strict=True):
            for file in side:
                read[file] = text_of(file.path, file.name, lang)
                stage.advance()
    named = [
        (texts[0].pop(one), texts[1].pop(other))
        for one, other in sorted(matched_by_name(*files))
        if texts[0][one].sentences and texts[1][other].sentences
    ]
    return named, [list(own.values()) for own in texts]


def _rows(
    match: tuple[_Text, _Text], beads: Beads, related: Floats, own: slice, least: float
) -> Iterator[SentencePair]:
    def row(first: slice, second: slice, confidence: float) -> SentencePair:
        ones, others = match[0].sentences[first], match[1].sentences[second]
        return SentencePair(
            _joined(ones),
            _joined(others),
            round(confidence, 4),
            (match[0].name, match[1].name),
            (ones[0].place if ones else "", others[0].place if others else ""),
            (tuple(match[0].numbers[first]), tuple(match[1].numbers[second])),
        )

    cuts = [(side[own.start : own.stop + 1] - side[own.start]).tolist() for side in beads[:2]]
    chances = zip(beads.chances[own].tolist(), related[own].tolist(), strict=True)
    for number, (chance, is_related) in enumerate(chances):
        first, second = (slice(*side[number : number + 2]) for side in cuts)
        if first.start == first.stop or second.start == second.stop:
            yield row(first, second, chance)
        elif (confidence := chance * is_related) >= least:
            yield row(first, second, confidence)
        else:
            yield row(first, slice(0), 1 - confidence)
            yield row(slice(0), second, 1 - confidence)


def _joined(sentences: list[Sentence]) -> str:
    return _AFTER_WIDE_STOP.sub("", "\n".join(own.text for own in sentences)).replace("\n", " ")
