"""Boards and rules that the page opens: by one of our names, or from a file's content."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import BUNDLED, Board, load_board
from totem_sim.game.generated import generated_name, read_name

Content = TypeVar("Content")


def named_board(name: str) -> Board:
    """A bundled or generated board. Any other name would be taken for a path, and is refused."""
    seed = read_name(name)
    return load_board(generated_name(*seed) if seed else values.choice("board", name, BUNDLED))


def uploaded(content: bytes, load: Callable[[Path], Content]) -> Content:
    """Read content as the command line reads a file, so that limits and messages are the same."""
    with tempfile.TemporaryDirectory(prefix="totem-sim-") as folder:
        path = Path(folder, "upload.toml")
        path.write_bytes(content)
        try:
            return load(path)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{path}: ")) from None
