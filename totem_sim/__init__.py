"""A Monte Carlo strategy analyser for the board game TOTEM.

The names in __init__.pyi, with the attributes that docs/python.md lists, are the public interface.
They are imported on first use, so that importing the package loads neither numba nor pandas.
"""

import lazy_loader

from totem_sim.version import VERSION

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = VERSION
