"""What every stage of one run shares: the executor, scratch space, the cache and its limits."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Executor, Result, ThreadExecutor, available_cores
from isogloss.core.mapped import IN_MEMORY
from isogloss.core.messages import log
from isogloss.core.progress import Listener, Stage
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
    """The user's tokenisers, by language. With any, nothing is cached: code has no digest."""
    learnt: dict[Hashable, Any] | None = None
    """If set, keeps the task models of one Space, for further test sets."""

    def stage(self, name: str, total: float | None = None) -> Stage:
        self.executor.name_stage(name)
        return Stage(name, total, self.listener)

    def require_scratch(self, size: int, purpose: str) -> None:
        """Refuse work whose files would fill the disk."""
        if self.scratch != IN_MEMORY:
            self.executor.require_disk(self.scratch, size, purpose)

    def learn_once(self, key: Hashable, learn: Callable[[], Result]) -> Result:
        """Return the task model that `learnt` keeps under `key`, or learn it now."""
        learnt = {} if self.learnt is None else self.learnt
        if key not in learnt:
            learnt[key] = learn()
        return learnt[key]

    def cached(self, stage: str, key: Any, build: Callable[["Run"], Result]) -> Result:
        """Return `build(run)`, or its result from an earlier run. A key of None keeps nothing."""
        if self.cache is None or key is None or self.tokenizers:
            return build(self)
        # A repeatable run may take the result from the cache later.
        with _serial_blas():
            return self.cache.result(
                stage, [key, self.memory], lambda folder: build(replace(self, scratch=folder))
            )


@contextmanager
def start_run(
    settings: RunSettings,
    listener: Listener | None = None,
    *,
    caching: bool = False,
    repeatable: bool = False,
    tokenizers: Mapping[str, Callable[[str], Iterable[str]]] | None = None,
) -> Iterator[Run]:
    """Set up a run, and remove its working files afterwards.

    A `repeatable` run gives the same bytes on any number of threads.
    """
    scale = settings if isinstance(settings, ScaleSettings) else ScaleSettings()
    local = ThreadExecutor(settings.threads or available_cores())
    executor: Executor = local
    remove_abandoned()
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(local.threads))
        if repeatable:
            stack.enter_context(_serial_blas())
        cache, scratch = _cache_and_scratch(stack) if caching else (None, temporary_folder(stack))
        if scale.cluster:
            from isogloss.cluster.connection import connect

            executor = stack.enter_context(connect(scale.cluster, local, scratch))
            # Its results stay on its workers, out of the cache's reach.
            cache = None
        yield Run(
            executor, scratch, listener, scale.memory_bytes, cache, tokenizers=tokenizers or {}
        )


def run_in_memory(settings: RunSettings, listener: Listener | None = None) -> Run:
    """Set up a run that writes no file, for text that the caller already holds."""
    return Run(ThreadExecutor(settings.threads or available_cores()), IN_MEMORY, listener)


def _serial_blas() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread, since its rounding depends on how it shares out a product.

    This reaches only the libraries that are loaded, so code that imports `scipy.linalg` later sets
    the limit again.
    """
    return threadpool_limits(1, user_api="blas")


def _cache_and_scratch(stack: ExitStack) -> "tuple[Cache | None, Path]":
    from isogloss.store.cache import configured_cache

    cache = configured_cache()
    stack.callback(cache.close)
    try:
        return cache, cache.new_folder()
    except IsoglossError as error:
        log.warning(
            "%s; nothing is cached unless ISOGLOSS_CACHE names another folder", error.message
        )
        return None, temporary_folder(stack)
