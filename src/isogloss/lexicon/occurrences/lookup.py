"""A phrase's translations, from the links of its occurrences."""

from isogloss.lexicon.occurrences.citation import citation_form, is_plural
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.lexicon.occurrences.renderings import Rendering, rank_renderings
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY, TranslateSettings
from isogloss.lexicon.translation import Translation


def look_up(
    text: LinkedText, term: str, settings: TranslateSettings, runner_up_confidence: float = 0
) -> list[Translation]:
    """Translate a phrase as the text does. If it never occurs, its inflected forms stand for it.

    A translation after the first needs `runner_up_confidence`.
    """
    source, target = text.source, text.target
    runs = source.find(term, inflected=False)
    if not len(runs.starts):
        runs = source.find(term, inflected=True)
    words = [source.ids[key] for key in source.pipeline.term_words(term) if key in source.ids]

    def as_translation(rendering: Rendering) -> Translation:
        mentions = rendering.mentions
        examples = rendering.examples(text) if settings.examples else []
        return Translation(
            citation_form(target, mentions, singular=not is_plural(source, words)),
            rendering.confidence,
            target.pipeline.lang,
            confidence=rendering.confidence,
            links=rendering.uses,
            source_count=len(runs.starts),
            target_count=len(target.find_forms(mentions[0].words).starts),
            examples=tuple(examples[:EXAMPLES_PER_ENTRY]),
        )

    return [
        as_translation(rendering)
        for rank, rendering in enumerate(rank_renderings(text, runs)[: settings.k])
        if rank == 0 or rendering.confidence >= runner_up_confidence
    ]
