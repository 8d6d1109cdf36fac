"""Compiles kernels on first use and caches the machine code."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs

from isogloss.core.messages import log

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
}


@functools.cache
def _cache_folder(package: Path) -> str:
    """Name a cache folder after the digest of the package's source.

    Numba watches only a kernel's own file, and would keep stale copies of those that it calls.
    """
    digest, here = hashlib.sha256(), Path(__file__)
    for source in (here, here.with_name("simd.py"), *sorted(package.glob("*.py"))):
        digest.update(source.read_bytes())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_path("isogloss") / "kernels"
    return str(Path(root) / digest.hexdigest()[:16])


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


def kernel(function: Function) -> Function:
    """Compile `function` when first called. It may call kernels of its own package only."""
    configured = numba.config.CACHE_DIR
    # Numba fixes a function's cache folder while decorating it.
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        return _recompile_if_damaged(numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        _warn_uncached()
        return numba.njit(**_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = configured


def leaf_kernel(function: Function) -> Function:
    """Compile without reference counting. The kernel may neither make an array nor return one."""
    compiled = kernel(function)
    # With NUMBA_DISABLE_JIT this is still the plain function.
    getattr(compiled, "targetoptions", {})["_nrt"] = False
    return compiled
