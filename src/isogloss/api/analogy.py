"""Asking one analogy question."""

from typing import Unpack

from isogloss.api.options import AnalogyOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.settings import StrPath
from isogloss.search.analogies import complete
from isogloss.search.settings import AnalogySettings
from isogloss.space.space import Space, opened
from isogloss.terms.translation import Translation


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
    """`a` is to `a_star` as `b` is to what? The best answers in the language `target`.

    Each word is taken in the language where it is commonest, unless `source` or a label such as
    `de=Gift` names one.
    """
    words, settings = (a, a_star, b), AnalogySettings.pick(options)
    return Results(complete(opened(model), words, settings, source=source, target=target))
