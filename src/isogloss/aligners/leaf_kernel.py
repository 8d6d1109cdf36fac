"""Kernels that are called so often that counting references would outweigh their work."""

from isogloss.core.jit import Function, kernel


def leaf_kernel(function: Function) -> Function:
    """Like `kernel`, for a function that neither makes an array nor returns one."""
    compiled = kernel(function)
    # With NUMBA_DISABLE_JIT this is still the plain function.
    getattr(compiled, "targetoptions", {})["_nrt"] = False
    return compiled
