"""From two documents or folders to their sentence pairs."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.progress import Listener
from isogloss.formats.files import plain_name
from isogloss.pairing.hints import Knowledge
from isogloss.pairing.inline_tags import ParagraphTagger
from isogloss.pairing.lattice import Beads
from isogloss.pairing.matching import match_by_content
from isogloss.pairing.outlines import SideDocuments
from isogloss.pairing.results import SentencePair
from isogloss.pairing.rounds import pair_sentences
from isogloss.pairing.sentences import join_sentences
from isogloss.pairing.settings import PairSettings
from isogloss.pairing.sides import DocumentPair, Documents, SplitDocument, name_side, read_sides
from isogloss.pairing.untranslated import find_untranslated
from isogloss.text.identifier import are_swapped

_MIN_RELATED_SHARE = 0.25
"""Of the shorter document, the share that must seem to be translated."""
# How much of a side is looked at to tell its language.
_SAMPLED_SENTENCES = 60
_SAMPLED_CHARACTERS = 200

# In a PDF, a table may float before some paragraphs in one language and after them in the other.
_MIN_MOVED_CONFIDENCE = 0.9
_MAX_MOVED_ROWS = 400
"""How far a passage may have moved: past a table of a few pages."""
# So many pairs are aligned again beside the leftovers, which are too few to learn words from.
_MIN_LEXICON_PAIRS = 100
_MAX_LEXICON_PAIRS = 1000


class Paired(NamedTuple):
    rows: list[SentencePair]
    unmatched: tuple[list[str], list[str]]
    """The names of each side's documents that have no partner."""
    unmatched_with_text: tuple[list[str], list[str]]


def pair_documents(
    sides: tuple[Documents, Documents],
    langs: tuple[str, str],
    settings: PairSettings,
    known: Knowledge | None,
    listener: Listener | None,
) -> Paired:
    """Match the documents of two sides, by name or else by content, and pair their sentences."""
    names = list(map(name_side, sides, langs))
    named, others = read_sides(sides, langs, settings, listener)
    if not (matches := named + _match_others(others, known)):
        raise IsoglossError(f"no document of {names[0]} has a partner with text in {names[1]}")
    first, second = ([match[side].sentences for match in matches] for side in (0, 1))
    if are_swapped((_sample(first), _sample(second)), langs):
        raise IsoglossError(
            f"{names[0]} seems to be in {langs[1]}, and {names[1]} in {langs[0]}; swap the two, "
            f"or give {option('langs', ','.join(langs[::-1]))}"
        )
    aligned = _by_document(matches, *pair_sentences(first, second, known, listener))

    rows: list[SentencePair] = []
    unrelated, taken = [], set()
    for number, (match, beads, related) in enumerate(aligned):
        if not _is_translation(beads, related):
            if number >= len(named):
                continue
            unrelated.append(f"{match[0].name} and {match[1].name}")
        taken |= set(map(id, match))
        beads = _unpair_below(beads, related, settings.min_confidence)
        in_order = list(_make_rows(match, beads, langs, with_tags=settings.tags))
        if any(plain_name(document.name).suffix.lower() == ".pdf" for document in match):
            rows += _merge_moved(in_order, _pair_leftovers(match, in_order, langs, settings, known))
        else:
            rows += in_order
    if unrelated:
        log.warning("documents that do not seem to translate each other: %s", listed(unrelated))
    left = [[document for document in side if id(document) not in taken] for side in others]
    unmatched = [[document.name for document in side] for side in left]
    with_text = [[document.name for document in side if document.sentences] for side in left]
    return Paired(rows, (unmatched[0], unmatched[1]), (with_text[0], with_text[1]))


def _match_others(sides: list[list[SplitDocument]], known: Knowledge | None) -> list[DocumentPair]:
    first, second = ([document for document in side if document.sentences] for side in sides)
    if not (first and second):
        return []
    texts = [[document.sentences for document in side] for side in (first, second)]
    found = match_by_content(texts[0], texts[1], known)
    return [(first[row], second[column]) for row, column in found]


def _sample(documents: SideDocuments) -> str:
    """Join sentences from all over a side, to tell its language by."""
    sentences = list(chain(*documents))
    spread = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    return " ".join(sentence.text[:_SAMPLED_CHARACTERS] for sentence in spread)


def _by_document(
    matches: list[DocumentPair], beads: Beads, related: Floats
) -> Iterator[tuple[DocumentPair, Beads, Floats]]:
    """Cut the beads at the documents' ends, and number each document's sentences from 0."""
    sizes = [len(first.sentences) + len(second.sentences) for first, second in matches]
    bounds = np.searchsorted(beads.first + beads.second, starts_of(sizes))
    for match, (start, end) in zip(matches, pairwise(bounds), strict=True):
        first, second = (cuts[start : end + 1] - cuts[start] for cuts in beads.cuts)
        yield match, Beads(first, second, beads.chances[start:end]), related[start:end]


def _is_translation(beads: Beads, related: Floats) -> bool:
    """Whether enough of the shorter document lies in beads whose two sides are related."""
    sizes = np.diff(beads.second if beads.second[-1] < beads.first[-1] else beads.first)
    return bool(sizes @ (related * beads.is_paired) >= _MIN_RELATED_SHARE * sizes.sum())


def _unpair_below(beads: Beads, related: Floats, min_confidence: float) -> Beads:
    """Turn the chances into confidences, and a pair under `min_confidence` into two gaps."""
    confidences = np.where(beads.is_paired, beads.chances * related, beads.chances)
    weak = np.flatnonzero(beads.is_paired & (confidences < min_confidence))
    confidences[weak] = 1 - confidences[weak]
    return Beads(
        np.insert(beads.first, weak + 1, beads.first[weak + 1]),
        np.insert(beads.second, weak + 1, beads.second[weak]),
        np.insert(confidences, weak, confidences[weak]),
    )


def _make_rows(
    match: DocumentPair, beads: Beads, langs: tuple[str, str], *, with_tags: bool
) -> Iterator[SentencePair]:
    source, target = match
    first_cuts, second_cuts = beads.first.tolist(), beads.second.tolist()
    firsts = join_sentences(source.sentences, first_cuts)
    seconds = join_sentences(target.sentences, second_cuts)
    is_untranslated, tagger = find_untranslated(firsts, seconds, langs), ParagraphTagger()
    for bead, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
        (top, bottom), (left, right) = first_cuts[bead : bead + 2], second_cuts[bead : bead + 2]
        tagged = None
        if opens_block := top < bottom and source.sentences[top].start == 0:
            tagger = ParagraphTagger()
        if with_tags and (first.marks or second.marks):
            is_whole = opens_block and bool(source.sentences[bottom - 1].ended_block)
            tagged = tagger.tag(first, second, is_whole=is_whole)
        yield SentencePair(
            first.plain,
            second.plain,
            round(float(beads.chances[bead]), 4),
            documents=(source.name, target.name),
            places=(first.place, second.place),
            numbers=(tuple(source.numbers[top:bottom]), tuple(target.numbers[left:right])),
            is_untranslated=is_untranslated[bead],
            tagged=tagged,
        )


def _pair_leftovers(
    match: DocumentPair,
    rows: list[SentencePair],
    langs: tuple[str, str],
    settings: PairSettings,
    known: Knowledge | None,
) -> list[SentencePair]:
    """Align the unpaired sentences with each other, and return the sure pairs."""
    leftovers = _documents_of(match, [row for row in rows if not row.is_paired])
    examples = [row for row in rows if row.is_paired][:_MAX_LEXICON_PAIRS]
    if len(examples) < _MIN_LEXICON_PAIRS or not all(side.sentences for side in leftovers):
        return []
    matches = [leftovers, _documents_of(match, examples)]
    first, second = ([part[side].sentences for part in matches] for side in (0, 1))
    _, beads, related = next(_by_document(matches, *pair_sentences(first, second, known, None)))
    beads = _unpair_below(beads, related, max(settings.min_confidence, _MIN_MOVED_CONFIDENCE))
    return [
        row
        for row in _make_rows(leftovers, beads, langs, with_tags=settings.tags)
        if row.is_paired and all(side[-1] - side[0] == len(side) - 1 for side in row.numbers)
    ]


def _documents_of(match: DocumentPair, rows: list[SentencePair]) -> DocumentPair:
    first, second = ({number for row in rows for number in row.numbers[side]} for side in (0, 1))
    return match[0].only(first), match[1].only(second)


def _merge_moved(rows: list[SentencePair], moved: list[SentencePair]) -> list[SentencePair]:
    """Put each moved pair where its first side stands, in place of its unpaired sentences."""
    first_rows, second_rows = (
        {number: index for index, row in enumerate(rows) for number in row.numbers[side]}
        for side in (0, 1)
    )
    merged = dict(enumerate(rows))
    for pair in moved:
        firsts = [first_rows[number] for number in pair.numbers[0]]
        seconds = [second_rows[number] for number in pair.numbers[1]]
        replaced = {*firsts, *seconds}
        # A row that `min_confidence` unpaired may hold more sentences than the pair takes.
        sizes = [len(side) for index in replaced for side in rows[index].numbers]
        is_near = abs(firsts[0] - seconds[0]) <= _MAX_MOVED_ROWS
        if is_near and sum(sizes) == len(firsts) + len(seconds):
            for index in replaced - {firsts[0]}:
                del merged[index]
            merged[firsts[0]] = pair
    return list(merged.values())
