"""The concepts behind a word."""

from isogloss.core.display import Results
from isogloss.core.settings import StrPath
from isogloss.methods.inverted.settings import ConceptSettings
from isogloss.methods.inverted.stored import Concept, ConceptTable
from isogloss.space.space import Space, opened


def concepts(
    model: Space | StrPath, word: str, *, lang: str | None = None, k: int | None = None
) -> list[Concept]:
    """The `k` (10) concepts whose documents weigh most in a word's vector, strongest first.

    Without `lang`, the word is taken in the language where it is commonest.
    """
    settings = ConceptSettings.pick({"k": k})
    space = opened(model)
    table = ConceptTable.of(space)
    side = space[lang or space.language_of(word)]
    return Results(table.behind(side.lang, side.index(word))[: settings.k])
