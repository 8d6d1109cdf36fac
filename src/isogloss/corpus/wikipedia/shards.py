"""Decompressing a dump and cutting it between records."""

import codecs
import functools
import importlib.util
from collections.abc import Iterable, Iterator

from isogloss.core.errors import IsoglossError, import_extra, line_error
from isogloss.core.messages import log
from isogloss.core.progress import Stage
from isogloss.corpus.wikipedia.dumps import Dump, head_of
from isogloss.corpus.wikipedia.records import Shard
from isogloss.formats.files import InputFile

SHARD_BYTES = 1 << 20
MAX_RECORD_BYTES = 32_000_000
"""MediaWiki limits a page to 2 MiB of wikitext."""
_PARALLEL_BZIP2_BYTES = 4_000_000


def blocks(file: InputFile, threads: int, stage: Stage) -> Iterator[bytes]:
    """Yield the decompressed content. The stage advances by the bytes on disk."""
    is_large_bzip2 = file.path.endswith(".bz2") and (file.size or 0) >= _PARALLEL_BZIP2_BYTES
    in_parallel = threads > 1 and is_large_bzip2 and _has_parallel_bzip2()
    done = 0
    for block, position in _bzip2_blocks(file, threads) if in_parallel else _plain_blocks(file):
        stage.advance(position - done)
        done = position
        yield block


def _plain_blocks(file: InputFile) -> Iterator[tuple[bytes, int]]:
    with file.binary() as stream:
        while block := stream.read(SHARD_BYTES):
            yield block, file.position()


@functools.cache
def _has_parallel_bzip2() -> bool:
    if importlib.util.find_spec("indexed_bzip2"):
        return True
    log.warning("bzip2 is read on one core; for all cores, pip install 'isogloss[wikipedia]'")
    return False


def _bzip2_blocks(file: InputFile, threads: int) -> Iterator[tuple[bytes, int]]:
    indexed_bzip2 = import_extra("indexed_bzip2", "wikipedia")
    try:
        with indexed_bzip2.open(file.path, parallelization=threads) as stream:
            while block := stream.read(SHARD_BYTES):
                yield block, stream.tell_compressed() // 8
    except (RuntimeError, ValueError, OSError) as error:
        raise IsoglossError(f"{file} is cut short or damaged") from error


def shards(dump: Dump, content: Iterable[bytes]) -> Iterator[Shard]:
    """Cut the content between records. The last shard holds the end, which shows a cut file."""
    shard = functools.partial(Shard, str(dump.file), dump.lang, head_of(dump.file))
    line, pending = 1, b""
    for block in content:
        if end := dump.format.boundary(pending):
            yield shard(line, pending[:end], is_last=False)
            line += pending.count(b"\n", 0, end)
        elif len(pending) > MAX_RECORD_BYTES:
            cause = f"a record is longer than the limit of {MAX_RECORD_BYTES:,} bytes"
            raise line_error(dump.file, line, cause)
        pending = pending[end:] + block if pending else block.removeprefix(codecs.BOM_UTF8)
    yield shard(line, pending, is_last=True)
