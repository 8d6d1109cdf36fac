"""Dumps in, linked documents out: read every shard, join, and write."""

import io
import logging
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import IO

from xopen import xopen

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import listed, log, option
from isogloss.core.processes import in_processes
from isogloss.core.settings import StrPath
from isogloss.corpus.wikipedia.dumps import Dump, open_dumps
from isogloss.corpus.wikipedia.join import Join, open_join
from isogloss.corpus.wikipedia.records import Format, Omission, Record, Shard
from isogloss.corpus.wikipedia.settings import WikipediaSettings
from isogloss.corpus.wikipedia.shards import SHARD_BYTES, blocks, shards
from isogloss.formats.files import COMPRESSIONS
from isogloss.run import Run
from isogloss.store.atomic import replacing

# At its usual level, xz alone would take several times as long as all the rest.
_COMPRESSION_LEVEL = 1


def convert_dumps(
    paths: Iterable[str], output: StrPath, settings: WikipediaSettings, run: Run
) -> dict[str, int]:
    """Write the articles of `[LANG=]PATH` dumps as JSON Lines, compressed as `output` is named."""
    dumps, target = open_dumps(paths), Path(output)
    langs = sorted({dump.lang for dump in dumps})
    if settings.min_languages > len(langs):
        raise IsoglossError(
            f"{option('min_languages')} is {settings.min_languages}, but the dumps are in "
            f"{listed(langs)}"
        )
    with (
        replacing(target) as draft,
        draft.open("wb") as file,
        open_join(run.scratch) as join,
    ):
        _read(dumps, join, run.executor.local.threads, run)
        _write(join, settings.min_languages, file, target.suffix.lower(), run)
        _report(join, langs)
    return {lang: join.written[lang] for lang in langs}


def _read(dumps: list[Dump], join: Join, threads: int, run: Run) -> None:
    total = sum(dump.file.size or 0 for dump in dumps)
    # A process takes longer to start than a small dump takes to read.
    processes = threads if total > SHARD_BYTES else 1
    with run.stage("reading", total) as stage, in_processes(_read_shard, processes) as read:
        jobs = (
            (dump.format, shard)
            for dump in dumps
            for shard in shards(dump, blocks(dump.file, threads, stage))
        )
        with closing(jobs):
            for lang, records in run.executor.map(read, jobs):
                join.add(lang, records)


def _read_shard(job: tuple[Format, Shard]) -> tuple[str, list[Record]]:
    form, shard = job
    return shard.lang, list(form.read(shard))


def _write(join: Join, min_languages: int, file: IO[bytes], ending: str, run: Run) -> None:
    with run.stage("writing", join.size) as stage:
        lines = batches(join.documents(min_languages, stage), SHARD_BYTES, len)
        file.writelines(run.executor.map(_compress, map(b"".join, lines), ending))


def _compress(batch: bytes, ending: str) -> bytes:
    """Compress a batch as a whole stream. Each of the formats reads joined streams as one."""
    if ending not in COMPRESSIONS:
        return batch
    buffer = io.BytesIO()
    with xopen(buffer, "wb", _COMPRESSION_LEVEL, threads=0, format=ending[1:]) as stream:
        stream.write(batch)
    return buffer.getvalue()


def _report(join: Join, langs: list[str]) -> None:
    for lang in langs:
        omitted = join.omitted[lang]
        reasons = ", ".join(f"{omitted[why]:,} {why}" for why in Omission if omitted[why])
        level = logging.INFO if join.written[lang] else logging.WARNING
        written = f"{join.written[lang]:,}"
        log.log(level, "%s: %s articles written; left out: %s", lang, written, reasons or "none")
    if not join.concepts:
        raise IsoglossError("no article is left to write")
    common = f", {join.concepts[len(langs)]:,} of them in all languages" if len(langs) > 1 else ""
    log.info("%s concepts%s", f"{join.concepts.total():,}", common)
