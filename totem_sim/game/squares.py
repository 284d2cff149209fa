"""Squares, their names, and the ways to turn a board."""

import re
from collections.abc import Callable

from totem_sim.errors import InputError, quoted

SIDE = 16  # the largest board; every board numbers its squares as if it were this wide
SQUARES = SIDE * SIDE

Square = int  # row * SIDE + column
Symmetry = Callable[[Square], Square]


def square_name(square: Square) -> str:
    row, column = divmod(int(square), SIDE)
    return f"{chr(ord('a') + column)}{row + 1}"


def parse_square(what: str, name: object) -> Square:
    match = re.fullmatch(r"([a-p])([1-9]|1[0-6])", str(name).strip().lower())
    if not match:
        raise InputError(f"{what}: {quoted(name)} is not a square; squares are a1 to p16")
    return (int(match[2]) - 1) * SIDE + ord(match[1]) - ord("a")


def squared_distance(a: Square, b: Square) -> int:
    return (a // SIDE - b // SIDE) ** 2 + (a % SIDE - b % SIDE) ** 2


def symmetries(rows: int, columns: int, *, mirrors: bool) -> list[Symmetry]:
    """The rotations (and reflections) that carry a rectangle onto itself, the identity first."""

    def symmetry(swap: bool, flip_rows: bool, flip_columns: bool) -> Symmetry:
        def carry(square: Square) -> Square:
            row, column = divmod(square, SIDE)
            if swap:
                row, column = column, row
            row = rows - 1 - row if flip_rows else row
            return row * SIDE + (columns - 1 - column if flip_columns else column)

        return carry

    return [
        symmetry(swap, flip_rows, flip_columns)
        for swap in ((False, True) if rows == columns else (False,))
        for flip_rows in (False, True)
        for flip_columns in (False, True)
        if mirrors or (swap + flip_rows + flip_columns) % 2 == 0
    ]
