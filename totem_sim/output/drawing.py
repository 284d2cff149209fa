"""Boards drawn in the terminal. Letters carry the meaning, and colour only helps."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from totem_sim.game import picture
from totem_sim.game.board import COLOURS, MARKS, STARTS, Board
from totem_sim.game.squares import parse_square, square_name
from totem_sim.output.exhibits import Picture

Marks = Mapping[str, tuple[str, str]]  # by square's name: up to two characters, and a style
PIECES_KEY = "R3 is red's totem, 3 pieces tall; rh is a red head, rf a red foot; # is the centre."
_STYLES = dict(
    zip(STARTS + MARKS, [*(f"bold reverse {c}" for c in COLOURS), *COLOURS], strict=True)
)


def board_of(shown: Picture) -> Text:
    return drawn(shown.board, marks_of(shown.shown)) if shown.shown else grid_of(shown.board)


def key_of(shown: Picture) -> str:
    signs = ""
    if not shown.shown:
        signs = "Capitals are starts, small letters are marks, and # is the centre."
    elif "heat" in shown.shown:
        signs = "The busiest square has 99."
    elif "totems" in shown.shown:
        signs = PIECES_KEY
    return f"{shown.key} {signs}".strip()


def bare_board(board: Board) -> Text:
    """The grid as its file has it."""
    marks = {square_name(s): (c, _STYLES[c]) for s, c in board.cells.items() if c in _STYLES}
    return drawn(board, marks)


def grid_of(board: Board) -> Text:
    """The same without the squares' names, so that three of any size fit side by side."""
    rows = (Text(" ").join(Text(c, _STYLES.get(c, "dim")) for c in row) for row in board.grid)
    return Text("\n", no_wrap=True).join(rows)


def piece(colour: str, kind: str) -> tuple[str, str]:
    return colour[0] + kind[0], colour


def totem(colour: str, height: int) -> tuple[str, str]:
    return f"{colour[0].upper()}{height}", f"bold reverse {colour}"


def marks_of(scene: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    """Of a scene as `drawBoard` in web/board.js takes it."""
    marks = {square: (f"{99 * heat:.0f}", "") for square, heat in scene.get("heat", {}).items()}
    marks |= {square: piece(*held) for square, held in scene.get("loose", {}).items()}
    marks |= {square: (label, "bold") for square, label in scene.get("labels", {}).items()}
    return marks | {t["square"]: totem(t["colour"], t["height"]) for t in scene.get("totems", ())}


def drawn(board: Board, marks: Marks) -> Text:
    placed = {parse_square("a mark", name): mark for name, mark in marks.items()}
    text = Text(no_wrap=True)
    for part, square in picture.drawn(board, {square: m[0] for square, m in placed.items()}):
        text.append(part, "dim" if square is None else placed[square][1])
    return text
