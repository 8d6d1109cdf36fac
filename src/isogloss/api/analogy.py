"""Answering one analogy question."""

from typing import Unpack

from isogloss.api.options import AnalogyOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.settings import StrPath
from isogloss.lexicon.translation import Translation
from isogloss.search.analogies import answer_analogy
from isogloss.search.settings import AnalogySettings
from isogloss.space.space import Space, as_space


@public(AnalogySettings)
def analogy(
    model: Space | StrPath,
    a: str,
    a_star: str,
    b: str,
    *,
    source: str | None = None,
    target: str | None = None,
    **options: Unpack[AnalogyOptions],
) -> list[Translation]:
    """`a` is to `a_star` as `b` is to what? List the best answers in the language `target`.

    Each word is taken in the language where it is commonest, unless `source` or a label such as
    `de=Gift` names one.
    """
    settings = AnalogySettings.pick(options)
    space = as_space(model).guessing(settings.guess)
    return Results(answer_analogy(space, (a, a_star, b), source, target, settings))
