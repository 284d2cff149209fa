"""Boards and cards as text. Letters carry the meaning, so that colour need only help."""

import itertools
from collections.abc import Iterator, Mapping

from totem_sim.game.board import HOLE, MARKS, PLAIN, STARTS, Board
from totem_sim.game.cards import MAX_LEG, reach
from totem_sim.game.squares import SIDE, Square, square_name

CARD_KEY = (
    'T is the totem. It may go to an o if the way is clear, and jump to a *; + means "and so on".'
)


EFFECT_LINES = {
    "again": "then go again",
    "skip": "next misses a turn",
    "swap": "on a rival: swap",
    "bump": "sends a rival home",
}


def drawn(board: Board, marks: Mapping[Square, str]) -> Iterator[tuple[str, Square | None]]:
    """A board in parts, each with its square if it is a mark, of up to two characters."""
    yield "  " + "".join(f"{square_name(column)[0]:>3}" for column in range(board.columns)), None
    for row in range(board.rows):
        yield f"\n{row + 1:>2}", None
        for square in range(row * SIDE, row * SIDE + board.columns):
            cell = board.cells[square]
            if square in marks:
                yield " " * (3 - len(marks[square])), None
                yield marks[square], square
            else:
                yield (
                    f"  {PLAIN if cell in STARTS + MARKS else ' ' if cell == HOLE else cell}",
                    None,
                )


def card_picture(definition: str, ell_path: str, effect: str = "none") -> str:
    """Where a card goes, above its effect. A line to the edge of every board ends in a +."""
    ends = reach(definition, ell_path)
    signs = {offset: "*" if jumps else "o" for offset, jumps in ends.items()}
    for down, across in itertools.product((-1, 0, 1), repeat=2):
        far = [(down * distance, across * distance) for distance in range(MAX_LEG, SIDE)]
        if all(ends.get(offset, "") == ends.get(far[0]) for offset in far):
            signs = {offset: sign for offset, sign in signs.items() if offset not in far[1:]}
            signs[far[1]] = "+"
    most = max(MAX_LEG + 1, *map(max, signs), 0)
    signs[0, 0], span = "T", range(-most, most + 1)
    rows = [" ".join(signs.get((down, across), ".") for across in span) for down in span]
    return "\n".join(rows if effect == "none" else [*rows, EFFECT_LINES[effect]])
