"""A board: its grid, the checks that make it playable, and its file."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import tomli_w

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, read_text
from totem_sim.game.squares import SIDE, Square, parse_square, square_name, squared_distance
from totem_sim.game.values import plain, toml_keys

Colour = int  # an index into COLOURS
COLOURS = ("red", "green", "blue", "yellow")
STARTS, MARKS = "RGBY", "rgby"
PLAIN, CENTRE, HOLE = ".", "#", "x"
MIN_MARKS = 7
MAX_NAME = 80

BUNDLED = ("standard", "quarters", "large", "small")
RECONSTRUCTION = "This board is a reconstruction: the published board is not known."
RECONSTRUCTIONS = "The bundled boards are reconstructions: the published board is not known."
_KEYS = ("name", "description", "grid", *(f"first_head.{colour}" for colour in COLOURS))


@dataclass(frozen=True)
class Board:
    """A valid board. Build one with `load_board` or `board_from_keys`."""

    name: str
    description: str
    grid: tuple[str, ...]
    first_heads: tuple[Square, ...]

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def columns(self) -> int:
        return len(self.grid[0])

    @cached_property
    def cells(self) -> dict[Square, str]:
        return _cells(self.grid)

    @property
    def centre(self) -> tuple[Square, ...]:
        return self.squares(CENTRE)

    @property
    def floor(self) -> tuple[Square, ...]:
        """The squares on which a piece can lie."""
        return self.squares(PLAIN + STARTS + MARKS)

    @property
    def is_reconstruction(self) -> bool:
        return self.name in BUNDLED and self.grid == load_board(self.name).grid

    @property
    def is_bundled(self) -> bool:
        return self.name in BUNDLED and self == load_board(self.name)

    @property
    def label(self) -> str:
        return f"{self.name} (reconstruction)" if self.is_reconstruction else self.name

    def squares(self, characters: str) -> tuple[Square, ...]:
        return tuple(square for square, cell in self.cells.items() if cell in characters)

    def start(self, colour: Colour) -> Square:
        return self.squares(STARTS[colour])[0]

    def marks(self, colour: Colour) -> tuple[Square, ...]:
        return self.squares(MARKS[colour])

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": self.description,
            "grid": "\n".join(self.grid),
            "first_head": dict(zip(COLOURS, map(square_name, self.first_heads), strict=True)),
        }

    def to_toml(self) -> str:
        text = tomli_w.dumps({"name": self.name, "description": self.description})
        text += 'grid = """\n' + "".join(" ".join(row) + "\n" for row in self.grid) + '"""\n'
        for colour, head in enumerate(self.first_heads):
            if len(_nearest_marks(self.cells, colour)) > 1:
                text += f'first_head.{COLOURS[colour]} = "{square_name(head)}"\n'
        return text


def load_board(source: StrPath) -> Board:
    """A bundled board by its name, or a board file."""
    if isinstance(source, str) and plain(source) in BUNDLED:
        return _bundled(plain(source))
    path = Path(source)
    if str(path) == path.stem and not path.exists():
        raise unknown("board", source, BUNDLED)
    return _read(path)


def board_from_keys(keys: Mapping[str, object]) -> Board:
    """Check the dotted keys of a board file."""
    for key, value in keys.items():
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
        if not isinstance(value, str):
            raise InputError(f"{key} must be text in quotes, not {quoted(value)}")
    for key in ("name", "grid"):
        if not str(keys.get(key, "")).strip():
            raise InputError(f"a board needs a {key}")
    name, description = (_line(key, str(keys.get(key, ""))) for key in ("name", "description"))
    if len(name) > MAX_NAME:
        raise InputError(f"name is longer than {MAX_NAME} characters")
    grid = _parse_grid(str(keys["grid"]))
    cells = _cells(grid)
    if CENTRE not in cells.values():
        raise InputError(f"the grid has no centre square ({CENTRE})")
    heads = [_first_head(cells, c, keys.get(f"first_head.{n}")) for c, n in enumerate(COLOURS)]
    return Board(name, description, grid, tuple(heads))


@cache
def _bundled(name: str) -> Board:
    return _read(Path(__file__).parent / "boards" / f"{name}.toml")


def _read(path: Path) -> Board:
    text = read_text(path)
    try:
        return board_from_keys(toml_keys(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _line(key: str, text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(character) == "Cc" for character in line):
        raise InputError(f"{key} holds a control character")
    return line


def _cells(grid: tuple[str, ...]) -> dict[Square, str]:
    return {r * SIDE + c: cell for r, row in enumerate(grid) for c, cell in enumerate(row)}


def _parse_grid(text: str) -> tuple[str, ...]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    grid = tuple("".join(line.split()) for line in lines)
    if len(grid) > SIDE:
        raise InputError(f"the grid has {len(grid)} rows; the limit is {SIDE}")
    widths = [len(row) for row in grid]
    usual = max(widths, key=widths.count)
    for index, row in enumerate(grid):
        place = f"row {index + 1} of the grid"
        # Dropping a spreadsheet's empty cell would silently shift the rest of its row.
        if re.search(r"\t *\t", lines[index]):
            raise InputError(f"{place} has an empty cell; write {PLAIN} for a plain square")
        for column, cell in enumerate(row[:SIDE]):
            if cell not in PLAIN + CENTRE + HOLE + STARTS + MARKS:
                raise InputError(
                    f"{place} has {cell!r} at {square_name(index * SIDE + column)}; "
                    f"squares are {' '.join(PLAIN + CENTRE + HOLE + STARTS + MARKS)}"
                )
        if len(row) > SIDE:
            raise InputError(f"{place} has {len(row)} squares; the limit is {SIDE}")
        if len(row) != usual:
            raise InputError(f"{place} has {len(row)} squares where others have {usual}")
    return grid


def _nearest_marks(cells: dict[Square, str], colour: Colour) -> list[Square]:
    name = COLOURS[colour]
    starts = [square for square, cell in cells.items() if cell == STARTS[colour]]
    marks = [square for square, cell in cells.items() if cell == MARKS[colour]]
    if len(starts) != 1:
        found = ", ".join(map(square_name, starts)) or "none"
        raise InputError(f"{name} needs exactly one start ({STARTS[colour]}); found {found}")
    if len(marks) < MIN_MARKS:
        raise InputError(
            f"{name} needs at least {MIN_MARKS} marked squares ({MARKS[colour]}); "
            f"found {len(marks)}: {' '.join(map(square_name, marks))}".rstrip(": ")
        )
    least = min(squared_distance(starts[0], mark) for mark in marks)
    return [mark for mark in marks if squared_distance(starts[0], mark) == least]


def _first_head(cells: dict[Square, str], colour: Colour, chosen: object) -> Square:
    key = f"first_head.{COLOURS[colour]}"
    nearest = _nearest_marks(cells, colour)
    names = " and ".join(map(square_name, nearest))
    if chosen is None:
        if len(nearest) > 1:
            raise InputError(
                f"{names} tie for {COLOURS[colour]}'s first head; "
                f'choose one with {key} = "{square_name(nearest[0])}"'
            )
        return nearest[0]
    if parse_square(key, chosen) not in nearest:
        raise InputError(f"{key} must be a mark nearest to the start ({names}), not {chosen}")
    return parse_square(key, chosen)
