"""Verbs whose particle may stand apart from them: `Laden Sie die Datei herunter`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isogloss.text.word_sets import word_set

REFLEXIVES = word_set("sich zich")
"""A dictionary lists these before a verb, but a sentence has the pronoun of its subject."""
_SHORTEST_VERB = 3


class SeparableVerbs(NamedTuple):
    """How one language separates them. All words are keys."""

    particles: frozenset[str]
    after_particle: frozenset[str]
    """Conjunctions and prepositions. Before one, a word such as `an` is no preposition itself."""
    auxiliaries: frozenset[str] = frozenset()
    """These may stand between a particle and its verb: `op te slaan`."""
    infixes: tuple[str, ...] = ()
    """These may stand between them within one word: `herunterzuladen`."""
    adverbs: frozenset[str] = frozenset()
    """Particles that are never prepositions. They always make another verb: `låsa upp`."""

    def splits(self, keys: Sequence[str]) -> Iterator[tuple[str, str]]:
        """List each verb and particle that a term such as `aufrufen` may consist of."""
        if len(keys) == 2 and keys[1] in self.particles:
            yield keys[0], keys[1]
        elif len(keys) == 2 and self.infixes and keys[1].endswith("n"):
            # The first word of `neu starten` moves as a particle does.
            yield keys[1], keys[0]
        elif len(keys) == 1 and self.infixes:
            for particle in sorted(self.particles):
                verb = keys[0].removeprefix(particle)
                if verb != keys[0] and len(verb) >= _SHORTEST_VERB and verb.endswith("n"):
                    yield verb, particle


_SCANDINAVIAN = SeparableVerbs(
    particles=word_set("af av bort fram frem in ind inn ned ner om op opp på til till ud upp ut"),
    after_particle=word_set(
        "och og eller men när når innan før i på från fra med till til för for som igen igjen"
    ),
    adverbs=word_set("bort ned ner op opp ud upp ut"),
)
SEPARABLE_VERBS = {
    "de": SeparableVerbs(
        particles=word_set(
            "ab an auf aus bei bereit dar durch ein fern fest fort frei her herab heran herauf "
            "heraus herein herunter hervor hin hinauf hinaus hinein hinunter hinzu hoch los mit "
            "nach nieder statt teil um vor voraus weg weiter wieder zu zurecht zurück zusammen"
        ),
        after_particle=word_set(
            "und oder bzw sowie aber als wie am auf aus bei für im in mit nach ohne von zum zur"
        ),
        infixes=("ge", "zu"),
    ),
    "nl": SeparableVerbs(
        particles=word_set(
            "aan achter af bij binnen buiten deel door in los mee na neer om onder op open over "
            "samen tegen terug toe uit vast voor voort vrij weer weg"
        ),
        after_particle=word_set(
            "en of maar voordat nadat zodat wanneer zodra terwijl omdat aan als bij door in met "
            "na naar om onder op over per tijdens tot tussen uit van vanaf vanuit via voor zonder"
        ),
        auxiliaries=word_set(
            "te kan kunt kunnen wil wilt willen moet moeten mag mogen zal zult zullen laten worden"
        ),
        infixes=("ge",),
    ),
    "en": SeparableVerbs(
        particles=word_set("away back down in off on out over up"),
        after_particle=word_set(
            "and or but if when while before after again as at by for from in on to with"
        ),
    ),
    **dict.fromkeys(("sv", "da", "no", "nb", "nn"), _SCANDINAVIAN),
}
