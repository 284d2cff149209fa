"""The board and the game viewer as a browser draws them, for the report and the lab."""

from pathlib import Path

FOLDER = Path(__file__).parent  # its .js and .css files are served or inlined as they are
