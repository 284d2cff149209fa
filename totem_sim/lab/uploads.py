"""What the page opens: by one of our names, or from a file's content."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import BUNDLED, Board, load_board
from totem_sim.game.generated import generated_name, read_name

MAX_UPLOAD_BYTES = 4 * 2**20  # of a log or a game, which must fit a request in base 64

Content = TypeVar("Content")


def check_size(content: bytes, command: str) -> None:
    if len(content) > MAX_UPLOAD_BYTES:
        raise InputError(
            f"the lab takes a file of at most {MAX_UPLOAD_BYTES >> 20} MiB; `{command}` takes "
            "a larger one"
        )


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
