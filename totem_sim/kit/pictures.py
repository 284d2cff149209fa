"""Pieces, boards and moves. A square is one unit wide, and each picture is around the origin."""

import math

from totem_sim.game.board import CENTRE, HOLE, MARKS, STARTS, Board, Colour
from totem_sim.game.cards import MAX_DISTANCE, Move, Route, moves_of
from totem_sim.game.squares import SIDE, Square, square_name
from totem_sim.kit.design import Face
from totem_sim.kit.pen import BOLD, FAINT, GREY, INK, WASH, WHITE, Pen, Point

# By colour. Each has a sign too, for a printer or a reader that cannot tell them apart.
SIGNS = "♥♣♦★"
PAINTS = ("#c94a12", "#00805e", "#0b69ad", "#d99a00")
_HOUSE = [(-0.36, -0.36), (0.36, -0.36), (0.36, 0.1), (0, 0.42), (-0.36, 0.1)]
_SHIELD = [(0, 0.42), (0.34, 0.32), (0.33, -0.05), (0.2, -0.28), (0, -0.44)]


def head(pen: Pen, colour: Colour) -> None:
    paint = PAINTS[colour]
    pen.disc((0, 0), 0.42, paint, WHITE, 0.06)
    for x in (-0.15, 0.15):
        pen.disc((x, 0.16), 0.05, "", INK)
    pen.text((0, -0.13), SIGNS[colour], 0.42, paint)


def foot(pen: Pen, colour: Colour) -> None:
    pen.shape([(0, 0.42), (0.44, -0.38), (-0.44, -0.38)], PAINTS[colour], WHITE, 0.06)
    pen.text((0, -0.13), SIGNS[colour], 0.42, PAINTS[colour])


def base(pen: Pen, colour: Colour) -> None:
    """The foot that a totem stands on. Its frame shows from under the stack."""
    pen.box((0.92, 0.92), PAINTS[colour], WHITE, 0.08, 0.1)
    with pen.at(0, 0, 0.75):
        foot(pen, colour)


def totem(pen: Pen, is_rival: bool = False) -> None:
    fill = WHITE if is_rival else INK
    pen.shape([(0, 0.15), (0.3, -0.38), (-0.3, -0.38)], INK, fill, 0.05)
    pen.disc((0, 0.2), 0.19, INK, fill, 0.05)


def house(pen: Pen, ink: str = INK) -> None:
    pen.shape(_HOUSE, ink, "", 0.04)


def shield(pen: Pen) -> None:
    pen.shape([*_SHIELD, *((-x, y) for x, y in reversed(_SHIELD))], INK, WASH, 0.05)
    pen.text((0, 0.02), "✓", 0.5, INK, BOLD)


def sleeper(pen: Pen, is_rival: bool = True) -> None:
    totem(pen, is_rival)
    pen.text((0.36, 0.22), "z", 0.26, INK, BOLD)
    pen.text((0.54, 0.38), "Z", 0.3, INK, BOLD)


def effect_sign(pen: Pen, effect: str) -> None:
    """The player's totem is black, and a rival's is white."""
    if effect == "skip":
        sleeper(pen)
        return
    with pen.at(-1, 0):
        totem(pen, is_rival=effect == "bump")
    pen.text((0, 0), {"again": "↻", "swap": "⇄", "bump": "→"}[effect], 0.9, INK, BOLD)
    with pen.at(1, 0):
        if effect == "bump":
            house(pen)
        else:
            totem(pen, is_rival=effect == "swap")


def place_of(board: Board, square: Square) -> Point:
    row, column = divmod(square, SIDE)
    return column - (board.columns - 1) / 2, (board.rows - 1) / 2 - row


def draw_board(pen: Pen, board: Board, start: str = "") -> None:
    """With a word for `start`, it is the board to play on, and names its squares."""
    for square, cell in board.cells.items():
        with pen.at(*place_of(board, square)):
            pen.box((1, 1), GREY, WASH if cell in (CENTRE, HOLE) else "", 0.012)
            if cell == HOLE:
                pen.line([(-0.5, -0.5), (0.5, 0.5)], GREY, 0.02)
                pen.line([(-0.5, 0.5), (0.5, -0.5)], GREY, 0.02)
            elif cell == CENTRE:
                pen.disc((0, 0), 0.34, INK, WHITE, 0.03)
                pen.text((0.02, 0), "⚑", 0.5)
            elif cell in STARTS:
                colour = STARTS.index(cell)
                house(pen, PAINTS[colour])
                pen.text((0, 0.06), SIGNS[colour], 0.36, PAINTS[colour])
                pen.text((0, -0.23), start, 0.13, INK, BOLD)
            elif cell in MARKS:
                colour = MARKS.index(cell)
                pen.text((0, 0), SIGNS[colour], 0.4, PAINTS[colour])
                if square == board.first_heads[colour]:
                    pen.disc((0, 0), 0.32, PAINTS[colour], "", 0.025)
            if start:
                pen.text((-0.46, 0.42), square_name(square), 0.09, GREY, anchor=0)
    pen.box((board.columns, board.rows), INK, "", 0.025)


def lattice(pen: Pen, columns: int, rows: int) -> None:
    x, y = columns / 2, rows / 2
    for column in range(columns + 1):
        pen.line([(column - x, -y), (column - x, y)], FAINT, 0.025)
    for row in range(rows + 1):
        pen.line([(-x, row - y), (x, row - y)], FAINT, 0.025)


def draw_route(pen: Pen, route: Route, goes_on: bool = False) -> None:
    """A walk ends in a dot, a jump in a ring, and a move of any length in an arrow."""
    points = [(0, 0), *((across, -down) for down, across in route)]
    is_jump = len(route) == 1 and max(map(abs, route[0])) > 1
    pen.line(points, GREY, 0.07, 0.12 if is_jump else 0)
    if goes_on:
        (x0, y0), (x, y) = points[-2:]
        with pen.at(x, y, degrees=math.degrees(math.atan2(y - y0, x - x0))):
            pen.shape([(0.36, 0), (-0.2, 0.3), (-0.2, -0.3)], INK, WHITE if is_jump else INK, 0.06)
    else:
        pen.disc(points[-1], 0.2, INK, WHITE if is_jump else INK, 0.08)


def is_endless(move: Move) -> bool:
    return move.short < move.long == MAX_DISTANCE


def draw_face(pen: Pen, face: Face) -> None:
    """Where a card goes, in a square of one unit."""
    moves = moves_of(face.definition)
    if not moves:
        with pen.at(-0.04, 0, 0.45):
            sleeper(pen, is_rival=False)
        return
    span = max(2, *(max(move.short + 1, 3) if is_endless(move) else move.long for move in moves))
    routes = {}
    for move in moves:
        for route in move.routes(face.ell_path):
            distance = max(map(abs, route[-1]))
            # One route to each square keeps an L readable. A jump there beats any walk.
            if distance <= span and (route[-1] not in routes or len(route) == 1):
                routes[route[-1]] = route, is_endless(move) and distance == span
    with pen.at(0, 0, 1 / (2 * span + 1)):
        lattice(pen, 2 * span + 1, 2 * span + 1)
        for route, goes_on in reversed(routes.values()):
            draw_route(pen, route, goes_on)
        pen.disc((0, 0), 0.45, "", WHITE)
        totem(pen)
