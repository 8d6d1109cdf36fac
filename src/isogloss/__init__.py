"""Words of several languages in one vector space. Only the names in `__all__` are public."""

import lazy_loader

# Names are imported on first use, so that `--help` loads neither NumPy nor Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
