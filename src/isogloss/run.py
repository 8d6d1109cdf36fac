"""What every stage of one run shares: the executor, scratch space, the cache and its limits."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Executor, Result, ThreadExecutor, available_cores
from isogloss.core.messages import log
from isogloss.core.progress import Listener, Stage
from isogloss.core.resources import MOVE_THE_CACHE, require_disk
from isogloss.core.settings import RunSettings, ScaleSettings
from isogloss.store.scratch import remove_abandoned, temporary_folder

if TYPE_CHECKING:
    from isogloss.store.cache import Cache
    from isogloss.store.checkpoint import Checkpoint


@dataclass(frozen=True)
class Run:
    executor: Executor
    scratch: Path
    listener: Listener | None = None
    memory: int | None = None
    """In bytes, if the user set a limit."""
    cache: "Cache | None" = None
    checkpoint: "Checkpoint | None" = None
    tokenizers: Mapping[str, Callable[[str], Iterable[str]]] = field(default_factory=dict)
    """A user's own, by language. With any, nothing is cached, since code has no digest."""
    learnt: dict[Hashable, Any] | None = None
    """If set, keeps the task models of one Space, for further test sets."""

    def stage(self, name: str, total: float | None = None) -> Stage:
        return Stage(name, total, self.listener)

    def require_scratch(self, size: int, purpose: str) -> None:
        """For text or links, which a cluster keeps on its workers' disks instead."""
        if self.executor is self.executor.local:
            require_disk(self.scratch, size, purpose, MOVE_THE_CACHE)

    def learn_once(self, key: Hashable, learn: Callable[[], Result]) -> Result:
        kept = {} if self.learnt is None else self.learnt
        if key not in kept:
            kept[key] = learn()
        return kept[key]

    def cached(self, what: str, key: Any, build: Callable[["Run"], Result]) -> Result:
        """`build(run)`, or its result from an earlier run. With None for a key, nothing is kept."""
        if self.cache is None or key is None or self.tokenizers:
            return build(self)
        return self.cache.result(
            what, [key, self.memory], lambda folder: build(replace(self, scratch=folder))
        )


@contextmanager
def start_run(
    settings: RunSettings,
    listener: Listener | None = None,
    *,
    caching: bool = False,
    tokenizers: Mapping[str, Callable[[str], Iterable[str]]] | None = None,
) -> Iterator[Run]:
    scale = settings if isinstance(settings, ScaleSettings) else ScaleSettings()
    executor: Executor
    executor = local = ThreadExecutor(settings.threads or available_cores())
    remove_abandoned()
    with ExitStack() as stack:
        if scale.cluster:
            from isogloss.cluster.connection import connected

            executor = stack.enter_context(connected(scale.cluster, local))
        stack.enter_context(threadpool_limits(local.threads))
        cache, scratch = _cache_and_scratch(stack) if caching else (None, temporary_folder(stack))
        # A cluster's results stay on its workers, out of the cache's reach.
        cache = None if scale.cluster else cache
        yield Run(
            executor, scratch, listener, scale.memory_bytes, cache, tokenizers=tokenizers or {}
        )


def _cache_and_scratch(stack: ExitStack) -> "tuple[Cache | None, Path]":
    from isogloss.store.cache import configured_cache

    cache = configured_cache()
    # A run that failed keeps its stages, whatever their size, for --resume.
    stack.push(lambda failure, *_: cache.close(trim=failure is None))
    try:
        return cache, cache.new_folder()
    except IsoglossError as error:
        log.warning("%s; nothing is cached unless ISOGLOSS_CACHE names another folder", error)
        return None, temporary_folder(stack)
