"""The sheets to cut up: the board, the cards and the pieces. Lengths are in millimetres."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from totem_sim.game.board import COLOURS
from totem_sim.game.layout import placed_pieces
from totem_sim.kit import pictures
from totem_sim.kit.design import Face, KitDesign
from totem_sim.kit.pen import BOLD, FAINT, GREY, INK, WASH, WHITE, Draw, Pen, Point
from totem_sim.output.numbers import capital
from totem_sim.output.teller.language import Words
from totem_sim.output.teller.rulebook import can_be_safe, hit_limits

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "a3": (297.0, 420.0)}
CARD = (63.0, 88.0)
MARGIN = 8  # that a home printer may leave blank
FOOTER = 12
_OVERLAP, _GUTTER, _TICK = 10, 2, 3
_LARGEST_TOKEN = 32


class Sheet(NamedTuple):
    paper: Point  # upright or on its side
    draw: Draw  # around the middle of its `room`
    hint: str  # what to do with it


def room(paper: Point) -> Point:
    return paper[0] - 2 * MARGIN, paper[1] - 2 * MARGIN - FOOTER


def board_sheets(design: KitDesign, paper: Point, square: float) -> list[Sheet]:
    """Equal tiles, as few as can be. Each has a strip more at its right and bottom, to glue on."""
    board, words = design.setup.board, design.words
    size = board.columns * square, board.rows * square

    def tiles_on(paper: Point) -> list[int]:
        sides = zip(size, room(paper), strict=True)
        return [
            math.ceil((side - _OVERLAP) / (most - 2 * _TICK - _OVERLAP)) for side, most in sides
        ]

    paper = min(paper, paper[::-1], key=lambda paper: math.prod(tiles_on(paper)))
    across, down = tiles_on(paper)
    step = (size[0] - _OVERLAP) / across, (size[1] - _OVERLAP) / down
    x, y = (step[0] + _OVERLAP) / 2, (step[1] + _OVERLAP) / 2

    def tile(pen: Pen, row: int, column: int) -> None:
        middle = size[0] / 2 - x - column * step[0], y + row * step[1] - size[1] / 2
        with pen.at(0, 0):
            pen.clip((2 * x + 1, 2 * y + 1))
            with pen.at(*middle, square):
                pictures.draw_board(pen, board, words.say("kit.start"))
        if column:
            pen.line([(-x, -y - _TICK), (-x, y + _TICK)], INK, 0.2, 1.5)
        if row:
            pen.line([(-x - _TICK, y), (x + _TICK, y)], INK, 0.2, 1.5)
        number = row * across + column + 1
        if column + 1 < across:
            with pen.at(x - _OVERLAP, 0, degrees=90):
                _strip(pen, y, words.say("kit.under", number + 1))
        if row + 1 < down:
            with pen.at(0, _OVERLAP - y):
                _strip(pen, x, words.say("kit.under", number + across))

    hint = words.say("kit.hint.board", across * down, across=across, down=down)
    places = product(range(down), range(across))
    return [Sheet(paper, partial(tile, row=row, column=column), hint) for row, column in places]


def _strip(pen: Pen, reach: float, label: str) -> None:
    """Below the origin lies what the next sheet covers."""
    pen.line([(-reach - _TICK, 0), (reach + _TICK, 0)], FAINT, 0.15)
    with pen.at(0, -_OVERLAP / 2):
        pen.box((32, 5), "", WHITE)
        pen.text((0, 0), label, 3, GREY, room=30)


def card_sheets(design: KitDesign, paper: Point) -> list[Sheet]:
    cards = [
        partial(_card, words=design.words, face=face, only=only) for face, only in design.cards()
    ]
    return _cut_outs(cards, CARD, paper, design.words.say("kit.hint.cards"))


def _card(pen: Pen, words: Words, face: Face, only: Sequence[int]) -> None:
    has_effect = face.effect != "none"
    _cut_line(pen, CARD)
    pen.text((0, 37), capital(words.title(face.card)), 5, INK, BOLD, room=53)
    with pen.at(0, 7 if has_effect else 2, 47 if has_effect else 51):
        pen.stamp(" ".join(face), partial(pictures.draw_face, face=face))
    moves = capital(words.moves(face.definition, face.ell_path))
    pen.caption((0, -21.5 if has_effect else -30), moves, 3, (55, 8))
    if has_effect:
        with pen.at(0, -30.5, 8.5):
            pictures.effect_sign(pen, face.effect)
        pen.text((0, -37), words.say("kit.effect", face.effect), 2.7, room=55)
    if only:
        pen.text((0, -40.6), words.say("kit.only", words.counts(only)), 2.5, INK, BOLD)


def piece_sheets(design: KitDesign, paper: Point, square: float) -> list[Sheet]:
    side = min(0.9 * square, _LARGEST_TOKEN)

    def token(pen: Pen, draw: Draw, label: str, share: float) -> None:
        _cut_line(pen, (share * side, share * side))
        with pen.at(0, 0, share * side):
            with pen.at(0, 0.1, 0.68) if label else pen.at(0, 0, 0.95):
                draw(pen)
            pen.text((0, -0.35), label, 0.13, INK, BOLD, room=0.88)

    tokens = [partial(token, draw=d, label=label, share=s) for d, label, s in _tokens(design)]
    return _cut_outs(tokens, (side, side), paper, design.words.say("kit.hint.pieces"))


def _tokens(design: KitDesign) -> Iterator[tuple[Draw, str, float]]:
    """Each one's picture, its label, and its size beside a base."""
    tables = design.tables.values()
    heads, feet = placed_pieces(max(own.pieces for table in tables for own in table.handicaps))
    for colour, name in enumerate(COLOURS):
        if any(name in table.layout.colours for table in tables):
            yield partial(pictures.base, colour=colour), "", 1
            yield from [(partial(pictures.foot, colour=colour), "", 0.8)] * feet
            yield from [(partial(pictures.head, colour=colour), "", 0.8)] * (heads + 1)
    drawings: dict[str, Draw] = {
        "starter": lambda pen: pen.text((0, 0), "①", 1),
        "safe": pictures.shield,
        "hit": lambda pen: pen.text((0, 0), "✸", 1),
        "skip": pictures.sleeper,
    }
    for marker, copies in markers(design).items():
        yield from [(drawings[marker], design.words.say("kit.marker", marker), 1)] * copies


def markers(design: KitDesign) -> dict[str, int]:
    """What the rules ask people to remember, and how many markers of each kind that takes."""
    tables, players = design.tables.values(), max(design.tables)
    most_hits = max((limit for table in tables for limit in hit_limits(table)), default=0)
    needed = {
        "starter": int(
            any(t.rules.turn_order == "rotating" or t.rules.equal_turns for t in tables)
        ),
        "safe": players * any(map(can_be_safe, tables)),
        "hit": players * (most_hits - 1),
        "skip": players * any("skip" in table.rules.effects.values() for table in tables),
    }
    return {marker: copies for marker, copies in needed.items() if copies > 0}


def _cut_line(pen: Pen, size: Point) -> None:
    """Each thing has its own, just outside it: no cut takes another's away, or leaves a trace."""
    pen.box((size[0] + 0.6, size[1] + 0.6), GREY, "", 0.15)


def _cut_outs(things: Sequence[Draw], size: Point, paper: Point, hint: str) -> list[Sheet]:
    step = size[0] + _GUTTER, size[1] + _GUTTER

    def grid_on(paper: Point) -> list[int]:
        return [int((most + 1) // side) for most, side in zip(room(paper), step, strict=True)]

    def sheets_on(paper: Point) -> int:
        return math.ceil(len(things) / math.prod(grid_on(paper)))

    paper = min(paper, paper[::-1], key=sheets_on)
    across, down = grid_on(paper)

    def sheet(pen: Pen, first: int) -> None:
        for place, draw in enumerate(things[first : first + across * down]):
            row, column = divmod(place, across)
            with pen.at((column - (across - 1) / 2) * step[0], ((down - 1) / 2 - row) * step[1]):
                draw(pen)

    firsts = range(0, len(things), across * down)
    return [Sheet(paper, partial(sheet, first=first), hint) for first in firsts]


def log_sheets(design: KitDesign, paper: Point) -> list[Sheet]:
    """Its headings are those that `calibrate` reads."""
    words, paper = design.words, paper[::-1]
    width, height = room(paper)
    shares = {words.say("kit.log.player", place + 1): 2 for place in range(max(design.tables))}
    for column, share in (("winner", 2), ("turns", 6), ("minutes", 2)):
        shares[words.say(f"kit.log.{column}")] = share
    unit, top, bottom = width / sum(shares.values()), height / 2 - 22, 3 - height / 2
    rows = int((top - 9 - bottom) // 13)

    def draw(pen: Pen) -> None:
        pen.text((-width / 2, height / 2 - 5), words.say("kit.part.log"), 7, INK, BOLD, anchor=0)
        pen.text((-width / 2, top + 7), words.say("kit.log.how"), 3.3, anchor=0, room=width)
        left = 0.2 - width / 2
        for heading, share in shares.items():
            across = share * unit - 0.05
            with pen.at(left + across / 2, top - 4.5):
                pen.box((across, 9), GREY, WASH, 0.2)
                pen.text((0, 0), heading, 3.6, INK, BOLD)
            for row in range(rows):
                with pen.at(left + across / 2, top - 9 - 13 * (row + 0.5)):
                    pen.box((across, 13), GREY, "", 0.2)
            left += across

    return [Sheet(paper, draw, words.say("kit.hint.log"))]
