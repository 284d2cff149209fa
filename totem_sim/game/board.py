"""A board: its grid, the checks that make it playable, and its file."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import tomli_w

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import MAX_FILE_BYTES, StrPath, read_text, user_path
from totem_sim.game.generated import draw_board, generated_name, read_name
from totem_sim.game.squares import SIDE, Square, parse_square, square_name, squared_distance
from totem_sim.game.values import plain, toml_keys

Colour = int  # an index into COLOURS
COLOURS = ("red", "green", "blue", "yellow")
STARTS, MARKS = "RGBY", "rgby"
PLAIN, CENTRE, HOLE = ".", "#", "x"
MIN_MARKS = 7
MAX_NAME = 80

RECONSTRUCTED = ("standard", "quarters", "large", "small")
EDITION, FAMILY = "edition", "family"
OWN_DESIGNS = (EDITION, FAMILY)  # which are no guesses at the published board
BUNDLED = (*RECONSTRUCTED, *OWN_DESIGNS)
RECONSTRUCTION = "This board is a reconstruction: the published board is not known."
RECONSTRUCTIONS = (
    "The bundled and generated boards are reconstructions: the published board is not known."
)
_CHARACTERS = PLAIN + CENTRE + HOLE + STARTS + MARKS
_HEAD_KEYS = tuple(f"first_head.{colour}" for colour in COLOURS)
_TEXT_KEYS = ("name", "description", "grid", *_HEAD_KEYS)
_KEYS = (*_TEXT_KEYS, "reconstruction")


@dataclass(frozen=True)
class Board:
    """A valid board. Build one with `load_board` or `board_from_keys`."""

    name: str
    description: str
    grid: tuple[str, ...]
    first_heads: tuple[Square, ...]
    is_derived: bool = False  # from a reconstruction, as the key `reconstruction` says

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def columns(self) -> int:
        return len(self.grid[0])

    @cached_property
    def cells(self) -> dict[Square, str]:
        return _cells(self.grid)

    @cached_property
    def centre(self) -> tuple[Square, ...]:
        return self.squares(CENTRE)

    @cached_property
    def floor(self) -> tuple[Square, ...]:
        """The squares on which a piece can lie."""
        return self.squares(PLAIN + STARTS + MARKS)

    @property
    def is_reconstruction(self) -> bool:
        """One of our guesses, a copy with its name and description, or one that says so."""
        ours = None if self.name in OWN_DESIGNS else self._namesake
        is_copy = ours and (self.grid == ours.grid or self.description == ours.description)
        return self.is_derived or bool(is_copy)

    @property
    def is_named(self) -> bool:
        """Whether `load_board` gives this very board for its name, so that it needs no file."""
        return self == self._namesake

    @property
    def _namesake(self) -> "Board | None":
        try:
            ours = _named(self.name)
        except InputError:  # a board of the user's may be called "random:x"
            return None
        return ours if ours and ours.name == self.name else None

    @property
    def is_bundled(self) -> bool:
        return self.name in BUNDLED and self.is_named

    @property
    def label(self) -> str:
        return f"{self.name} (reconstruction)" if self.is_reconstruction else self.name

    @property
    def chosen_heads(self) -> dict[str, str]:
        """By colour, the first heads that settle a tie."""
        return {
            COLOURS[colour]: square_name(head)
            for colour, head in enumerate(self.first_heads)
            if len(_nearest_marks(self.cells, colour)) > 1
        }

    def squares(self, characters: str) -> tuple[Square, ...]:
        return tuple(square for square, cell in self.cells.items() if cell in characters)

    def start(self, colour: Colour) -> Square:
        return self._squares_of[STARTS[colour]][0]

    def marks(self, colour: Colour) -> tuple[Square, ...]:
        return self._squares_of[MARKS[colour]]

    @cached_property
    def _squares_of(self) -> dict[str, tuple[Square, ...]]:
        return {character: self.squares(character) for character in STARTS + MARKS}

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": self.description,
            "grid": "\n".join(self.grid),
            "first_head": dict(zip(COLOURS, map(square_name, self.first_heads), strict=True)),
        }

    def to_toml(self) -> str:
        heads = self.chosen_heads
        return board_toml(self.name, self.description, self.grid, heads, self.is_derived)


@dataclass(frozen=True)
class Problem:
    """Why some keys are not a board, in words, with the colour and the squares concerned."""

    text: str
    colour: str | None = None
    squares: tuple[str, ...] = ()
    lacks: Literal["centre", "start", "marks", "first_head"] | None = None  # if only unfinished


def load_board(source: StrPath) -> Board:
    """A bundled or generated board by its name, or a board file."""
    named = _named(source) if isinstance(source, str) else None
    if named:
        return named
    path = user_path(source)
    if str(path) == path.stem and not path.exists():
        raise unknown("board", source, [*BUNDLED, "random:N", "random:N:lopsided"])
    return _read(path)


def notice_for(boards: Collection[Board]) -> str:
    """Which of these boards are reconstructions, if any is."""
    if not any(board.is_reconstruction for board in boards):
        return ""
    own = sorted(board.name for board in boards if board.name in OWN_DESIGNS and board.is_bundled)
    if not own:
        return RECONSTRUCTION if len(boards) == 1 else RECONSTRUCTIONS
    return "".join(f"The board {name} is our own design. " for name in own) + (
        "The other bundled boards and the generated ones are reconstructions: the published board "
        "is not known."
    )


def board_toml(
    name: str, description: str, grid: Iterable[str], heads: Mapping[str, str], is_derived: bool
) -> str:
    """A board file, also of a board that is unfinished. `heads` settles ties for a first head."""
    text = tomli_w.dumps({"name": name, "description": description})
    if is_derived:
        text += "reconstruction = true  # made from one; delete this line for a real board\n"
    text += 'grid = """\n' + "".join(" ".join(row) + "\n" for row in grid) + '"""\n'
    return text + "".join(f'first_head.{colour} = "{head}"\n' for colour, head in heads.items())


def board_from_keys(keys: Mapping[str, object]) -> Board:
    """The board of a file's dotted keys. A faulty one is refused with all its problems."""
    problems = [problem.text for problem in board_problems(keys)]
    if len(problems) > 1:
        listed = " ".join(f"({number}) {text}." for number, text in enumerate(problems, 1))
        raise InputError(f"{len(problems)} problems: {listed}")
    if problems:
        raise InputError(problems[0])
    name, description = (_line(keys.get(key, "")) for key in ("name", "description"))
    grid = _grid(keys["grid"])
    cells = _cells(grid)
    heads = [
        parse_square(key, keys[key]) if key in keys else _nearest_marks(cells, colour)[0]
        for colour, key in enumerate(_HEAD_KEYS)
    ]
    board = Board(name, description, grid, tuple(heads))
    if keys.get("reconstruction") and not board.is_reconstruction:
        return replace(board, is_derived=True)
    return board


def board_problems(keys: Mapping[str, object]) -> list[Problem]:
    """All that keeps a file's dotted keys from being a board; nothing if they are one."""
    problems = [Problem(text) for text in _key_faults(keys)]
    text = keys.get("grid")
    if not isinstance(text, str) or not text.strip():
        return problems
    misshapen = list(_shape_problems(text))
    if misshapen:  # its squares cannot even be named yet
        return problems + misshapen
    cells = _cells(_grid(text))
    if CENTRE not in cells.values():
        problems.append(Problem(f"the grid has no centre square ({CENTRE})", lacks="centre"))
    for colour, key in enumerate(_HEAD_KEYS):
        problems += _colour_problems(cells, colour, keys.get(key))
    return problems


@lru_cache(maxsize=1024)  # a sweep of generated boards names each several times
def _named(name: str) -> Board | None:
    if plain(name) in BUNDLED:
        return _read(Path(__file__).parent / "boards" / f"{plain(name)}.toml")
    seed = read_name(name)
    return _generated(*seed) if seed else None


def _generated(seed: int, lopsided: bool) -> Board:
    drawing = draw_board(seed, lopsided)
    cells = dict.fromkeys(drawing.centre, CENTRE) | dict(zip(drawing.starts, STARTS, strict=True))
    for mark, squares in zip(MARKS, drawing.marks, strict=True):
        cells |= dict.fromkeys(squares, mark)
    lines = range(drawing.side)
    grid = "\n".join("".join(cells.get(r * SIDE + c, PLAIN) for c in lines) for r in lines)
    description = (
        f"Reconstruction, not the published board: {drawing.side}x{drawing.side}, generated"
        f"{' without symmetry' if lopsided else ''}; each colour has {len(drawing.marks[0])} "
        f"marks {drawing.reach}."
    )
    name = generated_name(seed, lopsided)
    return board_from_keys({"name": name, "description": description, "grid": grid})


def _read(path: Path) -> Board:
    text = read_text(path, "board")
    try:
        return board_from_keys(toml_keys(text, "a board"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _line(text: object) -> str:
    return " ".join(str(text).split())


def _grid(text: object) -> tuple[str, ...]:
    return tuple("".join(line.split()) for line in str(text).splitlines() if line.strip())


def _cells(grid: tuple[str, ...]) -> dict[Square, str]:
    return {r * SIDE + c: cell for r, row in enumerate(grid) for c, cell in enumerate(row)}


def _nearest_marks(cells: dict[Square, str], colour: Colour) -> list[Square]:
    start = next(square for square, cell in cells.items() if cell == STARTS[colour])
    marks = [square for square, cell in cells.items() if cell == MARKS[colour]]
    least = min(squared_distance(start, mark) for mark in marks)
    return [mark for mark in marks if squared_distance(start, mark) == least]


def _key_faults(keys: Mapping[str, object]) -> Iterator[str]:
    strange = [key for key in keys if key not in _KEYS]
    if strange:  # one is enough, as a file of another kind has nothing else
        yield str(unknown("key", strange[0], _KEYS))
    if not isinstance(keys.get("reconstruction", False), bool):
        yield f"reconstruction must be true or false, not {quoted(keys['reconstruction'])}"
    for key in _TEXT_KEYS:
        value = keys.get(key, "")
        if not isinstance(value, str):
            yield f"{key} must be text in quotes, not {quoted(value)}"
        elif len(value) > MAX_FILE_BYTES:
            yield f"{key} is longer than a whole file may be"
        elif key in ("name", "grid") and not value.strip():
            yield f"a board needs a {key}"
        elif key == "name" and len(_line(value)) > MAX_NAME:
            yield f"name is longer than {MAX_NAME} characters"
        elif key in ("name", "description") and "Cc" in map(unicodedata.category, _line(value)):
            yield f"{key} holds a control character"


def _shape_problems(text: str) -> Iterator[Problem]:
    lines, grid = [line.strip() for line in text.splitlines() if line.strip()], _grid(text)
    if len(grid) > SIDE:
        yield Problem(f"the grid has {len(grid)} rows; the limit is {SIDE}")
        return
    widths = [len(row) for row in grid]
    usual = max(widths, key=widths.count)
    for index, row in enumerate(grid):
        place = f"row {index + 1} of the grid"
        # Dropping a spreadsheet's empty cell would silently shift the rest of its row.
        if re.search(r"\t *\t", lines[index]):
            yield Problem(f"{place} has an empty cell; write {PLAIN} for a plain square")
        elif len(row) > SIDE:
            yield Problem(f"{place} has {len(row)} squares; the limit is {SIDE}")
        elif len(row) != usual:
            yield Problem(f"{place} has {len(row)} squares where others have {usual}")
    cells = _cells(tuple(row[:SIDE] for row in grid))
    strange = [square for square, cell in cells.items() if cell not in _CHARACTERS]
    if strange:
        first, more = strange[0], f", and {len(strange) - 1} more" if strange[1:] else ""
        yield Problem(
            f"row {first // SIDE + 1} of the grid has {cells[first]!r} at {square_name(first)}"
            f"{more}; squares are {' '.join(_CHARACTERS)}",
            squares=tuple(map(square_name, strange)),
        )


def _colour_problems(cells: dict[Square, str], colour: Colour, chosen: object) -> Iterator[Problem]:
    name, key = COLOURS[colour], _HEAD_KEYS[colour]
    starts, marks = (
        tuple(square_name(square) for square, cell in cells.items() if cell == letter)
        for letter in (STARTS[colour], MARKS[colour])
    )
    if len(starts) != 1:
        present = ", ".join(starts) or "none"
        text = f"{name} needs exactly one start ({STARTS[colour]}); found {present}"
        yield Problem(text, name, starts, "start")
    if len(marks) < MIN_MARKS:
        present = f"{len(marks)}: {' '.join(marks)}" if marks else "0"
        text = (
            f"{name} needs at least {MIN_MARKS} marked squares ({MARKS[colour]}); found {present}"
        )
        yield Problem(text, name, marks, "marks")
    if len(starts) != 1 or not marks:
        return
    nearest = tuple(map(square_name, _nearest_marks(cells, colour)))
    names = " and ".join(nearest)
    if chosen is None and len(nearest) > 1:
        text = f'{names} tie for {name}\'s first head; choose one with {key} = "{nearest[0]}"'
        yield Problem(text, name, nearest, "first_head")
    elif isinstance(chosen, str) and chosen.strip().lower() not in nearest:
        text = f"{key} must be a mark nearest to the start ({names}), not {quoted(chosen)}"
        yield Problem(text, name, nearest)
