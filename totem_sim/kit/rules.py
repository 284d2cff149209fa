"""The pages of rules: the teller's sentences, with pictures."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, KeepTogether, Paragraph, Spacer, Table

from totem_sim.game.board import COLOURS
from totem_sim.game.cards import Route, moves_of, reach, routes_of
from totem_sim.game.layout import Layout
from totem_sim.kit import pictures
from totem_sim.kit.design import Face, KitDesign
from totem_sim.kit.pen import BOLD, INK, PLAIN, WASH, WHITE, Figure, Pen
from totem_sim.kit.sheets import markers
from totem_sim.output import teller
from totem_sim.output.numbers import capital

_TEXT = ParagraphStyle(
    "text",
    fontName=PLAIN,
    bulletFontName=BOLD,
    fontSize=8.9,
    leading=11.3,
    allowWidows=0,
)
_ITEM = ParagraphStyle("item", _TEXT, leftIndent=13, spaceAfter=2.5, bulletFontSize=8.9)
_SMALL = ParagraphStyle("small", _TEXT, fontSize=7.8, leading=10, spaceBefore=4, spaceAfter=3)
_TITLE = ParagraphStyle("title", _TEXT, fontName=BOLD, fontSize=30, leading=36)
_HEADING = ParagraphStyle(
    "heading", _TEXT, fontName=BOLD, fontSize=12.5, leading=18, spaceBefore=9, keepWithNext=True
)
_ALL = (0, 0), (-1, -1)
_CELLS: list[Any] = [
    ("FONT", *_ALL, PLAIN),
    ("VALIGN", *_ALL, "MIDDLE"),
    ("TOPPADDING", *_ALL, 1.5),
    ("BOTTOMPADDING", *_ALL, 1.5),
]


def rules_pages(design: KitDesign, width: float) -> Iterator[Flowable]:
    """For columns so many points wide."""
    words, counts = design.words, list(design.tables)
    yield Paragraph("TOTEM", _TITLE)
    yield Paragraph(escape(words.say("kit.subtitle", words.counts(counts))), _TEXT)
    for notice in design.notices:
        yield Paragraph(escape(notice), _SMALL)
    for name, part in teller.how_to_play(design.setup, words.names, words.language, counts).items():
        yield Paragraph(escape(part.title), _HEADING)
        if name == "goal":
            yield Paragraph(escape(part.lines[0]), _TEXT)
        elif name == "cards":
            yield from _cards(design, width)
        elif name == "setup":
            yield from _items(part.lines, is_numbered=True)
            yield _set_up(design, width)
        else:
            yield from _items(part.lines)
        if name == "moving":
            yield _blocked_move(design, width)
    if needed := markers(design):
        yield Paragraph(escape(words.say("kit.markers")), _HEADING)
        yield from _items([words.say("kit.use", marker) for marker in needed])
    yield Spacer(0, 10)
    yield _differences(design, width)


def _items(lines: Sequence[str], is_numbered: bool = False) -> list[Flowable]:
    return [
        Paragraph(escape(line), _ITEM, bulletText=str(number) if is_numbered else "•")
        for number, line in enumerate(lines, 1)
    ]


def _differences(design: KitDesign, width: float) -> Flowable:
    words = design.words
    lines = teller.differences(design.setup, None, words.names, words.language, list(design.tables))
    if not lines:
        return Paragraph(escape(words.say("kit.no_difference")), _SMALL)
    title = Paragraph(f"<b>{escape(words.say('kit.differences'))}</b>", _TEXT)
    rows = [[title], *([Paragraph(escape(line), _SMALL)] for line in lines)]
    style = [*_CELLS, ("BOX", *_ALL, 0.8, INK), ("BACKGROUND", (0, 0), (0, 0), WASH)]
    return KeepTogether([Table(rows, [width], style=style, repeatRows=1)])


def _set_up(design: KitDesign, width: float) -> Flowable:
    words, layout = design.words, design.fullest.layout
    size = layout.board.columns + 0.1, layout.board.rows + 0.1
    figure = Figure(partial(_deal, layout=layout), size, min(width, 76 * mm) / max(*size, 8))
    signs = ", ".join(
        f"{pictures.SIGNS[colour]}\N{NO-BREAK SPACE}{words.say('colour', name)}"
        for colour, name in enumerate(COLOURS)
    )
    key = words.say("kit.set_up", len(layout.seats), signs=signs)
    return KeepTogether([Spacer(0, 3), figure, Paragraph(escape(key), _SMALL)])


def _deal(pen: Pen, layout: Layout) -> None:
    pictures.draw_board(pen, layout.board)
    taken: set[int] = set()
    for seat in layout.seats:
        # Every seat gets the same draws, which mirrored spots turn into the same arrangement.
        spots = random.Random(1).sample(seat.spots, len(seat.spots))
        free = (spot for spot in spots if spot not in taken)
        heads = seat.heads or [next(free) for _ in range(seat.placed[0])]
        feet = seat.feet or [next(free) for _ in range(seat.placed[1])]
        taken.update(heads, feet)
        pieces = {seat.start: pictures.base} | dict.fromkeys(feet, pictures.foot)
        for square, draw in (
            pieces | dict.fromkeys([seat.first_head, *heads], pictures.head)
        ).items():
            with pen.at(*pictures.place_of(layout.board, square), 0.92):
                pen.box((1, 1), "", WHITE)
                draw(pen, seat.colour)


def _cards(design: KitDesign, width: float) -> Iterator[Flowable]:
    words, cards = design.words, design.cards()
    effects = {face.effect for face, _ in cards if face.definition}
    for face, copies in Counter(face for face, _ in cards).items():
        lines = [
            f"<b>{escape(capital(words.title(face.card)))}</b> × {copies}",
            escape(capital(words.moves(face.definition, face.ell_path))),
        ]
        if face.effect != "none" and effects != {face.effect}:  # one that all have is told once
            lines.append(escape(words.say("kit.effect", face.effect)))
        picture = Figure(partial(pictures.draw_face, face=face), (1, 1), 14 * mm)
        row = [picture, Paragraph("<br/>".join(lines), _TEXT)]
        yield Table([row], [17 * mm, width - 17 * mm], style=_CELLS)
    faces = {face for face, _ in cards}
    shown = {
        "walk": True,
        "jump": any(any(reach(face.definition, face.ell_path).values()) for face in faces),
        "endless": any(pictures.is_endless(m) for face in faces for m in moves_of(face.definition)),
    }
    key = " ".join(words.say("kit.card_key", sign) for sign in shown if shown[sign])
    yield Paragraph(escape(key), _SMALL)
    if any(only for _, only in cards):
        yield Paragraph(escape(words.say("kit.some_cards")), _TEXT)


def _blocked_move(design: KitDesign, width: float) -> Flowable:
    """The deck's simplest move that passes over a square, if it has one: free, then blocked."""
    ways: dict[tuple[Face, tuple[int, int]], list[Route]] = {}
    for face in dict.fromkeys(face for face, _ in design.cards()):
        for route in routes_of(face.definition, face.ell_path):
            if 0 <= route[-1][0] <= route[-1][1]:
                ways.setdefault((face, route[-1]), []).append(route)
    face, (down, across) = min(ways, key=lambda way: (min(map(len, ways[way])) < 2, sum(way[1])))
    routes = ways[face, (down, across)]

    def draw(pen: Pen) -> None:
        for side, verdict in ((-1, "✓"), (1, "✗")):
            with pen.at(side * (across + 3) / 2, 0):
                pictures.lattice(pen, across + 1, down + 1)
                pen.text((-across / 2 - 1, 0), verdict, 0.8, INK, BOLD)
                with pen.at(-across / 2, down / 2):
                    pictures.draw_route(pen, routes[0])
                    pictures.totem(pen)
                    for row, column in {route[0] for route in routes} if side == 1 else ():
                        with pen.at(column, -row, 0.85):
                            pictures.head(pen, 2)

    size = 2 * across + 6, down + 1.4
    figure = Figure(draw, size, min(width / size[0], 8 * mm))
    key = design.words.say("kit.blocked", design.words.quoted_titles([face.card]))
    return KeepTogether([figure, Paragraph(escape(key), _SMALL)])
