"""What is legal in a design, but can hardly have been meant."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from totem_sim.game.board import CENTRE, HOLE, Board
from totem_sim.game.cards import Route, routes_of
from totem_sim.game.layout import Layout
from totem_sim.game.squares import SIDE, Square


@dataclass(frozen=True)
class Flaw:
    text: str
    card: str | None = None  # that can never move

    def __str__(self) -> str:
        return self.text


def flaws(layout: Layout) -> list[Flaw]:
    """Judged on the bare board, so each holds however the pieces lie."""
    board, rules = layout.board, layout.rules
    overshoots, listed, every_route = rules.finish == "overshoot", list[Flaw](), list[Route]()
    for card, definition, copies in zip(rules.cards, rules.card, rules.deck, strict=True):
        routes = routes_of(definition, rules.ell_path) if copies else ()
        every_route += routes
        ends = (end for square in board.floor for end in _ends(board, square, routes, overshoots))
        if routes and next(ends, None) is None:
            text = f"The card {card} ({definition}) can never move a totem on this board."
            listed.append(Flaw(text, card))
    cut_off = tuple(
        seat.name
        for seat in layout.seats
        if not _reaches_centre(board, seat.start, every_route, overshoots)
    )
    cause = "holes are in the way, or the cards never land there"
    if len(cut_off) == len(layout.seats):
        listed.append(Flaw(f"No totem can reach the centre, so no game can finish: {cause}."))
    elif cut_off:
        listed.append(Flaw(f"The centre is out of reach for {' and '.join(cut_off)}: {cause}."))
    return listed


def _reaches_centre(board: Board, start: Square, routes: list[Route], overshoots: bool) -> bool:
    seen, frontier = {start}, [start]
    while frontier:
        for end in _ends(board, frontier.pop(), routes, overshoots):
            if board.cells[end] == CENTRE:
                return True
            if end not in seen:
                seen.add(end)
                frontier.append(end)
    return False


def _ends(
    board: Board, origin: Square, routes: Iterable[Route], overshoots: bool
) -> Iterator[Square]:
    row, column = divmod(origin, SIDE)
    for route in routes:
        for down, across in route:
            square = (row + down) * SIDE + column + across
            cell = board.cells.get(square, HOLE) if 0 <= column + across < SIDE else HOLE
            if cell == HOLE:
                break
            if (down, across) == route[-1] or (cell == CENTRE and overshoots):
                yield square
            if cell == CENTRE:
                break
