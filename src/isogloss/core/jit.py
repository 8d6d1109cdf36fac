"""Compiles kernels on first use and caches the machine code."""

import functools
import gc
import hashlib
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import overload

from isogloss.core.messages import log
from isogloss.core.progress import show_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for use in kernels, whose results a type checker lets pass as plain numbers.
float32: Any = np.float32
int64: Any = np.int64
uint64: Any = np.uint64

# Sums may be reordered and fused so that loops vectorise; NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    # These two shorten compiling, and change no result.
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}

_IMPORT_OF_CONSTANT = re.compile(r"from isogloss\.(\S+) import (?:\([^)]*|.*)\b[A-Z][A-Z_\d]+\b")


@functools.cache
def _cache_folder(package: Path) -> str:
    """Name a cache folder after the package's source, and the modules that give it constants.

    Numba watches only a kernel's own file, and would keep stale copies of callees and constants.
    """
    source = b"".join(map(Path.read_bytes, sorted(package.glob("*.py"))))
    digest, library = hashlib.sha256(source), Path(__file__).parents[1]
    for module in ("core.jit", "core.simd", *_IMPORT_OF_CONSTANT.findall(source.decode())):
        digest.update((library / f"{module.replace('.', '/')}.py").read_bytes())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_path("isogloss") / "kernels"
    return str(Path(root) / digest.hexdigest()[:16])


def has_cached_kernels(package: ModuleType) -> bool:
    return any(Path(_cache_folder(Path(inspect.getfile(package)).parent)).rglob("*.nbc"))


@functools.cache
def _warn_uncached() -> None:
    log.warning("no writable cache folder, so each run compiles again; set NUMBA_CACHE_DIR")


def _recompile_if_damaged(compiled: Any) -> Any:
    """Have a kernel compiled again if its cached code is unreadable, where Numba would raise."""
    # With NUMBA_DISABLE_JIT this is still the plain function.
    if cache := getattr(compiled, "_cache", None):
        load = cache.load_overload

        def load_or_forget(*arguments: Any) -> Any:
            try:
                return load(*arguments)
            except Exception:
                return cache.flush()

        cache.load_overload = load_or_forget
    return compiled


def _dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    configured = numba.config.CACHE_DIR
    # Numba fixes a function's cache folder while decorating it.
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        return _recompile_if_damaged(numba.njit(cache=True, **options)(function))
    except RuntimeError:
        _warn_uncached()
        return numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = configured


def _compiled(function: Function, options: dict[str, Any]) -> Function:
    dispatcher = _dispatcher(function, options)

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return dispatcher(*arguments, **keywords)

    # Other kernels call an overload. Unlike a dispatcher, that has no entry point for Python and
    # no cache file, and is not compiled again for each constant that it is given.
    overload(call, jit_options=options, strict=False)(lambda *arguments, **keywords: function)
    return cast(Function, call)


def kernel(function: Function) -> Function:
    """Compile `function` when first called. It may call kernels of its own package only."""
    return _compiled(function, _OPTIONS)


def leaf_kernel(function: Function) -> Function:
    """Compile without reference counting. The kernel may neither make an array nor return one."""
    return _compiled(function, _OPTIONS | {"_nrt": False})


def inlined_kernel(function: Function) -> Function:
    """Compile a leaf kernel as a part of its caller.

    Otherwise it is optimised twice, alone and in its caller. This suits a long one with one caller.
    """
    return _dispatcher(function, _OPTIONS | {"_nrt": False, "inline": "always"})


class _Compiling(event.Listener):  # type: ignore[misc]
    """Shows that Numba is compiling, and meanwhile pauses the garbage collector.

    That would scan the compiler's many objects again and again.
    """

    def __init__(self) -> None:
        # Numba compiles under a lock, but it compiles a kernel's callees within the kernel.
        self._depth = 0
        self._was_collecting = False

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._was_collecting = gc.isenabled()
            gc.disable()
            show_compiling(True)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if not self._depth:
            if self._was_collecting:
                gc.enable()
            show_compiling(False)


event.register("numba:compile", _Compiling())
