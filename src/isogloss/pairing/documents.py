"""From two documents or folders to their sentence pairs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex

from isogloss.core.arrays import Floats, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.progress import Listener, Stage
from isogloss.core.settings import StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.files import STANDARD_INPUT, InputFile
from isogloss.pairing.folders import DocumentFile, documents_in, matched_by_name
from isogloss.pairing.hints import Knowledge
from isogloss.pairing.lattice import Beads
from isogloss.pairing.matching import matched_by_content
from isogloss.pairing.results import SentencePair
from isogloss.pairing.rounds import pair_sentences
from isogloss.pairing.sentences import Sentence, read_sentences, split_paragraphs
from isogloss.pairing.settings import PairSettings
from isogloss.text.identifier import are_swapped

Documents = StrPath | Mapping[Any, Any] | Iterable[str]
"""A file, a folder, a list of paragraphs, or a mapping from name to text or paragraphs."""

_LEAST_RELATED = 0.25
"""Of the shorter document, the share that must seem to be translated."""
_IDENTIFIED_SENTENCES = 60
_IDENTIFIED_CHARACTERS = 200
"""Of each of those."""
_AFTER_WIDE_STOP = regex.compile(r"(?<=[。！？；：，][”’」』）]*)\n")


class _Text(NamedTuple):
    name: str
    numbers: list[int]
    """Those of its sentences, among which blank lines were counted."""
    sentences: list[Sentence]

    @classmethod
    def of(cls, name: str, sentences: list[Sentence]) -> "_Text":
        numbers = [number for number, sentence in enumerate(sentences) if sentence.text]
        return cls(name, numbers, [sentences[number] for number in numbers])


_Match = tuple[_Text, _Text]
_Collection = dict[Any, _Text]


class Paired(NamedTuple):
    rows: list[SentencePair]
    unmatched: tuple[list[str], list[str]]


def paired_documents(
    sides: tuple[Documents, Documents],
    langs: tuple[str, str],
    settings: PairSettings,
    known: Knowledge | None,
    listener: Listener | None,
) -> Paired:
    """Match the documents of two sides, by name or else by content, and pair their sentences."""
    names = [_name_of(side, lang) for side, lang in zip(sides, langs, strict=True)]
    named, others = _read(sides, langs, settings, listener)
    if not (matches := named + _match_by_content(others, known)):
        raise IsoglossError(f"no document of {names[0]} has a partner with text in {names[1]}")
    first, second = ([text.sentences for text in side] for side in zip(*matches, strict=True))
    if are_swapped((_sample(first), _sample(second)), langs):
        raise IsoglossError(
            f"{names[0]} seems to be in {langs[1]}, and {names[1]} in {langs[0]}; swap the two, "
            f"or give {option('langs', ','.join(langs[::-1]))}"
        )
    beads, related = pair_sentences(first, second, known, listener)

    rows: list[SentencePair] = []
    unrelated, taken = [], set()
    sizes = [len(ones) + len(others) for ones, others in zip(first, second, strict=True)]
    bounds = np.searchsorted(beads.first + beads.second, starts_of(sizes))
    for number, match in enumerate(matches):
        span = slice(*bounds[number : number + 2])
        if not _is_translation(match, beads, related, span):
            if number >= len(named):
                continue
            unrelated.append(f"{match[0].name} and {match[1].name}")
        taken |= set(map(id, match))
        rows += _rows(match, beads, related, span, settings.min_confidence)
    if unrelated:
        log.warning("documents that do not seem to translate each other: %s", listed(unrelated))
    left = [[text.name for text in side if id(text) not in taken] for side in others]
    return Paired(rows, (left[0], left[1]))


def _name_of(side: Documents, lang: str) -> str:
    return os.fspath(side) if isinstance(side, str | os.PathLike) else f"the {lang} text"


def _read(
    sides: tuple[Any, Any],
    langs: tuple[str, str],
    settings: PairSettings,
    listener: Listener | None,
) -> tuple[list[_Match], list[list[_Text]]]:
    """Give the documents that belong together by name, and each side's others."""
    paths = [Path(side) for side in sides if isinstance(side, str | os.PathLike)]
    folders = [path for path in paths if path.is_dir()]
    mappings = [side for side in sides if isinstance(side, Mapping)]
    names: list[tuple[Any, Any]]
    if len(folders) == 2:
        texts = _read_folders((folders[0], folders[1]), langs, settings, listener)
        names = sorted(matched_by_name(list(texts[0]), list(texts[1])))
    elif len(mappings) == 2:
        texts = [_read_mapping(*side, settings) for side in zip(mappings, langs, strict=True)]
        names = [(name, name) for name in texts[0] if name in texts[1]]
    elif folders or mappings:
        raise IsoglossError(
            "only one side has several documents; give two folders or two files"
            if len(paths) == 2
            else "give both sides as mappings of documents, or neither"
        )
    else:
        first, second = (_read_one(*side, settings) for side in zip(sides, langs, strict=True))
        if len(paths) == 2 and STANDARD_INPUT not in sides and paths[0].samefile(paths[1]):
            raise IsoglossError(f"{paths[0]} is given for both languages")
        return [(first, second)], [[], []]
    named = [
        (texts[0].pop(one), texts[1].pop(other))
        for one, other in names
        if texts[0][one].sentences and texts[1][other].sentences
    ]
    return named, [list(side.values()) for side in texts]


def _read_one(side: Any, lang: str, settings: PairSettings) -> _Text:
    if isinstance(side, str | os.PathLike):
        file = InputFile(side, settings.encoding)
        text = _Text.of(Path(side).name, read_sentences(file, lang, presplit=settings.presplit))
    else:
        text = _Text.of(lang, split_paragraphs(strings(side, lang), lang, settings.presplit))
    if not text.sentences:
        raise IsoglossError(f"{_name_of(side, lang)} has no text")
    return text


def _read_mapping(documents: Mapping[Any, Any], lang: str, settings: PairSettings) -> _Collection:
    texts = {}
    for name, text in documents.items():
        paragraphs = text.split("\n") if isinstance(text, str) else strings(text, lang)
        texts[name] = _Text.of(str(name), split_paragraphs(paragraphs, lang, settings.presplit))
    return texts


def _read_folders(
    folders: tuple[Path, Path],
    langs: tuple[str, str],
    settings: PairSettings,
    listener: Listener | None,
) -> list[_Collection]:
    files = documents_in(folders, langs)
    texts: list[dict[DocumentFile, _Text]] = [{}, {}]
    with Stage("Reading", sum(map(len, files)), listener) as stage:
        for side, lang, read in zip(files, langs, texts, strict=True):
            for document in side:
                file = InputFile(document.path, settings.encoding)
                sentences = read_sentences(file, lang, presplit=settings.presplit)
                read[document] = _Text.of(document.name, sentences)
                stage.advance()
    return texts


def _match_by_content(sides: list[list[_Text]], known: Knowledge | None) -> list[_Match]:
    ones, others = ([text for text in side if text.sentences] for side in sides)
    if not (ones and others):
        return []
    first, second = ([text.sentences for text in side] for side in (ones, others))
    return [(ones[row], others[column]) for row, column in matched_by_content(first, second, known)]


def _sample(documents: list[list[Sentence]]) -> str:
    """Join sentences from all over a side, to tell its language by."""
    sentences = [sentence for document in documents for sentence in document]
    spread = sentences[:: len(sentences) // _IDENTIFIED_SENTENCES + 1]
    return " ".join(sentence.text[:_IDENTIFIED_CHARACTERS] for sentence in spread)


def _is_translation(match: _Match, beads: Beads, related: Floats, span: slice) -> bool:
    """Whether enough of the shorter document lies in beads whose two sides are related."""
    shorter = beads.second if len(match[1].sentences) < len(match[0].sentences) else beads.first
    sizes = np.diff(shorter[span.start : span.stop + 1])
    return bool(sizes @ (related[span] * beads.is_paired[span]) >= _LEAST_RELATED * sizes.sum())


def _rows(
    match: _Match, beads: Beads, related: Floats, span: slice, min_confidence: float
) -> Iterator[SentencePair]:
    """Give a row for each bead, or two unpaired rows for one under `min_confidence`."""

    def row(first: slice, second: slice, confidence: float) -> SentencePair:
        ones, others = match[0].sentences[first], match[1].sentences[second]
        return SentencePair(
            _join(ones),
            _join(others),
            round(confidence, 4),
            (match[0].name, match[1].name),
            (ones[0].place if ones else "", others[0].place if others else ""),
            (tuple(match[0].numbers[first]), tuple(match[1].numbers[second])),
        )

    cuts = [(side[span.start : span.stop + 1] - side[span.start]).tolist() for side in beads[:2]]
    chances = zip(beads.chances[span].tolist(), related[span].tolist(), strict=True)
    for number, (chance, is_related) in enumerate(chances):
        first, second = (slice(*side[number : number + 2]) for side in cuts)
        if first.start == first.stop or second.start == second.stop:
            yield row(first, second, chance)
        elif (confidence := chance * is_related) >= min_confidence:
            yield row(first, second, confidence)
        else:
            yield row(first, slice(0), 1 - confidence)
            yield row(slice(0), second, 1 - confidence)


def _join(sentences: list[Sentence]) -> str:
    lines = "\n".join(sentence.text for sentence in sentences)
    return _AFTER_WIDE_STOP.sub("", lines).replace("\n", " ")
