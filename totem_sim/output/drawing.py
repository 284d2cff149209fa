"""Boards drawn in the terminal. Letters carry the meaning, and colour only helps."""

from rich.text import Text

from totem_sim.game.board import COLOURS, MARKS, STARTS
from totem_sim.game.picture import drawn
from totem_sim.game.squares import parse_square, square_name
from totem_sim.output.exhibits import Picture

PIECES_KEY = "R3 is red's totem, 3 pieces tall; rh is a red head, rf a red foot; # is the centre."
BOARD_KEY = "Capitals are starts, small letters are marks, and # is the centre."


def board_of(picture: Picture) -> Text:
    marks = {parse_square("a mark", name): mark for name, mark in _marks(picture).items()}
    text = Text(no_wrap=True)
    for part, square in drawn(picture.board, {square: m[0] for square, m in marks.items()}):
        text.append(part, "dim" if square is None else marks[square][1])
    return text


def key_of(picture: Picture) -> str:
    signs = PIECES_KEY if picture.shown else BOARD_KEY
    if "heat" in picture.shown:
        signs = "The busiest square has 99."
    return f"{picture.key} {signs}".strip()


def _marks(picture: Picture) -> dict[str, tuple[str, str]]:
    """By each square's name: up to two characters, and a style."""
    shown, marks = picture.shown, {}
    for square, cell in picture.board.cells.items():
        if not shown and cell in STARTS + MARKS:
            colour = COLOURS[MARKS.index(cell.lower())]
            style = f"bold reverse {colour}" if cell in STARTS else colour
            marks[square_name(square)] = cell, style
    for name, heat in shown.get("heat", {}).items():
        marks[name] = f"{99 * heat:.0f}", ""
    for name, (colour, kind) in shown.get("loose", {}).items():
        marks[name] = colour[0] + kind[0], colour
    for name, label in shown.get("labels", {}).items():
        marks[name] = label, "bold"
    for totem in shown.get("totems", ()):
        colour = totem["colour"]
        marks[totem["square"]] = f"{colour[0].upper()}{totem['height']}", f"bold reverse {colour}"
    return marks
