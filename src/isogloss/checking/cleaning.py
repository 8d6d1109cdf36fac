"""Judges a corpus, and writes its good units, its bad units and its scores."""

from collections.abc import Sequence

from isogloss.checking.features import measure_corpus
from isogloss.checking.files import Sorter
from isogloss.checking.settings import CleanSettings
from isogloss.checking.verdicts import Judgement
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.output import Output
from isogloss.formats.table_output import Number, Sheet, write_table
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.store.atomic import replacing_together
from isogloss.text.identifier import identifier_codes


def clean_corpus(
    sources: Sequence[ParallelSource],
    space: Space | None,
    settings: CleanSettings,
    reading: CorpusSettings,
    run: Run,
    *,
    kept: Output | None,
    rejected: Output | None,
    scores: Output | None,
) -> Judgement:
    if len({frozenset(source.langs) for source in sources}) != 1:
        raise IsoglossError("clean takes one language pair at a time")
    sorter = Sorter(sources, kept, rejected, scores)
    unknown = [lang for lang in sources[0].langs if not identifier_codes(lang)]
    if unknown and "language" not in settings.allowed:
        log.warning(
            "the language identifier does not know %s, so a wrong language is not looked for there",
            listed(unknown),
        )
    judgement = Judgement(measure_corpus(sources, space, reading, run), settings)
    with replacing_together():
        sorter.write(
            judgement.units,
            judgement.are_kept,
            judgement.headers,
            judgement.sides,
            judgement.reasons,
        )
        if scores is not None:
            _write_scores(judgement, scores)
    log.info("%s", judgement.summary())
    return judgement


def _write_scores(judgement: Judgement, output: Output) -> None:
    verdicts = judgement.verdicts(0, len(judgement.chances))
    rows = (
        (Number(row.chance, ".4f"), ", ".join(row.reasons), row.id, row.first, row.second)
        for row in verdicts
    )
    sheet = Sheet(["chance", "reasons", "id", *judgement.langs], rows)
    write_table(sheet, "Scores", judgement.langs, output, has_header=False)
