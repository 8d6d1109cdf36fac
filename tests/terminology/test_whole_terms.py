"""Whole translations, long terms and abbreviations, in texts whose links are given."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from isogloss.lexicon.occurrences.abbreviations import find_long_form
from isogloss.lexicon.occurrences.linked_text import NO_LINK
from isogloss.lexicon.occurrences.lookup import look_up
from isogloss.lexicon.occurrences.renderings import rank_all_renderings, rank_renderings
from isogloss.lexicon.occurrences.spans import find_spans
from isogloss.lexicon.settings import GlossarySettings, TranslateSettings
from isogloss.terminology.candidates import TermFinder
from isogloss.terminology.extraction import extract
from isogloss.terminology.glossaries.recounting import recounted
from tests.terminology.memory import MEMORY, NOUNS, by_term, linked_text

pytestmark = pytest.mark.slow

SECRETARY = "Secretary for Financial Services and the Treasury"
TERMS = {
    "fintech": "technologie financière",
    "due diligence": "examen de diligence raisonnable",
    SECRETARY: "secrétaire aux services financiers et au Trésor",
    "FPS": "système de paiement rapide",
    "Hong Kong Association of Banks": "HKAB",
    "budget": "budget",
}
SUBJECTS = {"Banks": "Les banques", "Firms": "Les sociétés", "Judges": "Les juges"}
VERBS = {"praise": "louent", "fear": "craignent", "ignore": "ignorent"}
DEFINITIONS = [
    ("Firms fear it.", "Les sociétés craignent la Hong Kong Association bancaire (HKAB)."),
    (
        "Judges fear the Faster Payment System (FPS).",
        "Les juges craignent le système de paiement rapide.",
    ),
    (
        "Firms praise the Faster Payment System.",
        "Les sociétés louent le système de paiement rapide.",
    ),
    *[
        (
            "Firms fear the Hong Kong Association of Banks.",
            "Les sociétés craignent la Hong Kong Association bancaire.",
        )
    ]
    * 3,
]
# Each translation has a word that is never linked.
LINKS = (
    "banks:banques firms:sociétés judges:juges praise:louent fear:craignent ignore:ignorent the:le "
    "fintech:technologie due:raisonnable diligence:diligence secretary:secrétaire budget:budget "
    "financial:financiers services:services fps:paiement faster:rapide payment:paiement "
    "system:système association:association association:hkab hong:hong kong:kong"
)


def with_links(text, links):
    """Replace a text's links by those of a list of words."""

    def relinked(side, other, pairs):
        partners = []
        for sentence in side.sentences(np.arange(len(side.arrays.starts) - 1)):
            facing = [other.keys[word] for word in other.sentence(sentence.segment).words]
            for word in sentence.words:
                places = (at for at, key in enumerate(facing) if (side.keys[word], key) in pairs)
                partners.append(next(places, NO_LINK))
        return replace(side, arrays=side.arrays._replace(partners=np.array(partners, np.int16)))

    pairs = {tuple(link.split(":")) for link in links.split()}
    return text._replace(
        source=relinked(*text.sides, pairs),
        target=relinked(*text.sides[::-1], {pair[::-1] for pair in pairs}),
    )


@pytest.fixture(scope="module")
def text():
    pairs = [
        (f"{subject} {verb} the {term}.", f"{SUBJECTS[subject]} {VERBS[verb]} le {TERMS[term]}.")
        for subject, verb, term in product(SUBJECTS, VERBS, TERMS)
    ]
    return with_links(linked_text(pairs + DEFINITIONS, ("en", "fr")), LINKS)


@pytest.mark.parametrize("term", TERMS)
def test_a_translation_is_the_whole_phrase_that_recurs_with_the_term(text, term):
    assert look_up(text, [term], TranslateSettings())[term][0].word == TERMS[term]


def test_a_glossary_has_long_terms_and_ties_abbreviations_to_their_long_forms(text):
    entries = {term.entry.term: term.entry for term in extract(text, GlossarySettings(), None)}
    assert entries[SECRETARY].translation == TERMS[SECRETARY]
    assert entries["FPS"].note == "Short for Faster Payment System"
    assert entries["Faster Payment System"].note == "Abbreviated as FPS"
    assert [
        (term.text, term.status) for term in entries["Hong Kong Association of Banks"].targets
    ] == [
        ("HKAB", "preferred"),
        ("Hong Kong Association bancaire", "admitted"),
    ]


@pytest.mark.parametrize(
    ("sentence", "short", "long"),
    [
        (
            "We met the Bank for International Settlements (BIS).",
            "BIS",
            "bank for international settlements",
        ),
        (
            "It licenses stored value facilities (SVFs) and an SVF.",
            "SVF",
            "stored value facilities",
        ),
        (
            "See the Exchange Fund Advisory Committee (the EFAC).",
            "EFAC",
            "exchange fund advisory committee",
        ),
        ("A memorandum of understanding (“MoU”) was signed.", "MoU", "memorandum of understanding"),
        ("Use the Extensible Markup Language (XML).", "XML", ""),
        ("The interbank offered rate (IBOR) rose.", "IBOR", "interbank offered rate"),
        ("Save the picture (PNG).", "PNG", ""),
        ("Red and green (rag) are mixed.", "rag", ""),
        ("(AB) opens the line.", "AB", ""),
    ],
)
def test_long_forms(sentence, short, long):
    side = linked_text([(sentence, "x")], ("en", "fr")).source
    words = find_long_form(side, side.find(short, inflected=False))
    assert " ".join(side.keys[word] for word in words) == long


@pytest.mark.parametrize(("amount", "is_listed"), [("HK$5", False), ("HK", True)])
def test_the_letters_of_a_currency_sign_end_no_term(amount, is_listed):
    pairs = [
        (f"{who} fear the budget of {amount}.", f"{qui} craignent le budget de {amount}.")
        for who, qui in SUBJECTS.items()
    ]
    terms = extract(linked_text(pairs * 2, ("en", "fr")), GlossarySettings(), None)
    assert any(term.entry.term.endswith("HK") for term in terms) == is_listed


def test_a_recount_in_the_same_text_changes_no_figure():
    owned = [(f"Open the slide's {en}.", f"Öffne die {de} der Folie.") for en, _, de, _ in NOUNS]
    text = linked_text([*MEMORY[:200], *owned], ("en", "de"))
    entries = [term.entry for term in extract(text, GlossarySettings(), None)]
    assert "slide" in by_term(entries)
    for entry in entries:
        new = recounted(text, entry)
        assert (new.sources, new.targets[0]) == (entry.sources, entry.targets[0])
        assert new.confidence == entry.confidence


def test_phrases_are_ranked_alike_together_and_alone(text):
    phrases = [text.source.find(term, inflected=True) for term in (*TERMS, "absent", "the")]

    def outline(ranked):
        return [(one.words, one.uses, pytest.approx(one.confidence, abs=1e-4)) for one in ranked]

    together = list(map(outline, rank_all_renderings(text, phrases)))
    alone = [rank_renderings(text, runs) for runs in phrases]
    assert together == [[(one.words, one.uses, one.confidence) for one in found] for found in alone]


def test_spans_share_a_number_just_if_they_have_the_same_words(text):
    runs = text.source.find("due diligence", inflected=True)
    spans = find_spans(text, [runs], [len(runs.starts)])
    families = [mention.families for mention in text.target.mentions(spans.runs)]
    pairs = set(zip(families, spans.wordings.tolist(), strict=True))
    assert len(pairs) == len(set(families)) == len(set(spans.wordings.tolist())) < len(families)


def test_a_phrase_scores_alike_in_the_list_and_alone(text):
    finder = TermFinder(text.source)
    for words, termhood in finder.candidates():
        assert finder.termhood(text.source.find_forms(words)) == pytest.approx(termhood, abs=0.1)


def test_a_field_s_word_ranks_above_a_chance_phrase_that_is_as_common():
    lines = [f"{kind} chroma" for kind in ("Foreground", "Background", "Shadow", "Output")] * 3 + [
        "Chroma"
    ]
    lines += [f"These are the significant results of week {week}." for week in range(12)]
    side = linked_text([(line, "x") for line in lines], ("en", "fr")).source
    order = [" ".join(side.keys[w] for w in words) for words, _ in TermFinder(side).candidates()]
    assert order.index("chroma") < order.index("significant results")
