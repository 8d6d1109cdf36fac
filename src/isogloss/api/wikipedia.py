"""Wikipedia's dumps as linked documents."""

from collections.abc import Sequence
from typing import Unpack

from isogloss.api.options import WikipediaOptions
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, StrPath
from isogloss.corpus.wikipedia.convert import convert_dumps
from isogloss.corpus.wikipedia.settings import WikipediaSettings
from isogloss.formats.paths import paths_in
from isogloss.run import start_run


@public(WikipediaSettings)
def wikipedia(
    dumps: StrPath | Sequence[StrPath],
    *,
    output: OutputPath,
    progress: Listener | None = None,
    **options: Unpack[WikipediaOptions],
) -> dict[str, int]:
    """Write the articles of files and folders as JSON Lines, and count those of each language.

    A dump's language comes from its name or content, unless it is given as LANG=PATH.
    """
    if not (paths := paths_in(dumps)):
        raise IsoglossError(f"dumps are a path or a list of paths, not {dumps!r:.80}")
    with start_run(settings := WikipediaSettings.pick(options), progress) as run:
        return convert_dumps(paths, output, settings, run)
