"""How much memory and disk this machine has to give."""

import functools
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.sizes import shown_size

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_HALF_A_SHARD = 18 << 20
"""Half of the bytes that aligning a shard takes. More would add to the peaks of later stages."""

MOVE_THE_CACHE = "free some space, or point ISOGLOSS_CACHE (for align, TMPDIR) at a larger disk"


@functools.cache
def reuse_freed_memory() -> None:
    """Keep glibc from handing a shard's arrays back, only to fault their pages in for the next.

    It holds on to twice as much as the largest block that was freed, if that was under 32 MB.
    """
    bytes(_HALF_A_SHARD)


def machine_memory() -> int:
    """Return the bytes that this process may use, within any container's or shell's limit."""
    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    if sys.platform == "linux":
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


def require_disk(folder: Path, size: float, purpose: str, advice: str) -> None:
    with os_errors("write to", folder):
        free = shutil.disk_usage(folder).free
    if size > free:
        raise IsoglossError(
            f"{purpose} needs about {shown_size(size)} of disk, but {folder} has "
            f"{shown_size(free)} free; {advice}"
        )
