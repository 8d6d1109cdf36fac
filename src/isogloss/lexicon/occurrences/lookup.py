"""A phrase's translations, from the links of its own occurrences."""

import numpy as np

from isogloss.lexicon.occurrences.citation import citation_form, is_plural, target_use
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.lexicon.occurrences.projection import Occurrence
from isogloss.lexicon.occurrences.renderings import renderings
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY, TranslateSettings
from isogloss.lexicon.translation import Translation


def looked_up(text: LinkedText, term: str, settings: TranslateSettings) -> list[Translation]:
    """If the phrase itself never occurs, its inflected forms stand for it."""
    runs = text.source.find(term, inflected=False)
    if not len(runs.starts):
        runs = text.source.find(term, inflected=True)
    source, target = text.source, text.target
    words = [source.ids[key] for key in source.pipeline.term_words(term) if key in source.ids]
    translations = []
    for own in renderings(text, runs)[: settings.k]:
        form = citation_form(
            target, map(target_use, own.occurrences), wants_base=not is_plural(source, words)
        )
        pairs = (example(text, each) for each in best_examples(own.occurrences))
        translations.append(
            Translation(
                form,
                own.confidence,
                target.pipeline.lang,
                confidence=own.confidence,
                links=own.uses,
                source_count=len(runs.starts),
                target_count=len(
                    target.find_words(
                        np.array(target_use(own.occurrences[0]).words), inflected=True
                    ).starts
                ),
                examples=tuple(dict.fromkeys(pairs))[: EXAMPLES_PER_ENTRY * settings.examples],
            )
        )
    return translations


def best_examples(occurrences: list[Occurrence]) -> list[Occurrence]:
    """Whole sentences that are not long."""
    return sorted(occurrences, key=lambda own: (-own.weight, abs(len(own.source.words) - 11)))[:5]


def example(text: LinkedText, occurrence: Occurrence) -> tuple[str, str]:
    return text.source.text.text(occurrence.segment), text.target.text.text(occurrence.segment)
