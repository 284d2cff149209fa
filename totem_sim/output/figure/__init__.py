"""Charts and pictures of boards as a PNG, SVG or PDF file."""

import os
import sys
from contextlib import suppress

# A notebook hands its MPLBACKEND to the commands that it starts, and matplotlib will not load if
# that backend is not installed with it. Figures that go to files need none.
if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
