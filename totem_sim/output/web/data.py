"""What board.js draws. The rules are applied here, so that the script restates none."""

from collections.abc import Collection
from typing import Any

from totem_sim.game.board import CENTRE, HOLE, Board
from totem_sim.game.cards import MAX_DISTANCE, Route, reach, routes_of
from totem_sim.game.picture import EFFECT_LINES
from totem_sim.game.rules import Rules
from totem_sim.game.squares import SIDE, parse_square, square_name
from totem_sim.output.names import card_title


def cards_data(rules: Rules) -> dict[str, dict[str, Any]]:
    """By name, what `drawCard` takes."""
    return {
        name: {
            "title": card_title(name),
            "copies": copies,
            "effect": EFFECT_LINES.get(effect, ""),
            "longest": MAX_DISTANCE,
            "routes": routes_of(definition, rules.ell_path),
            "ends": [[*end, jumps] for end, jumps in reach(definition, rules.ell_path).items()],
        }
        for name, definition, copies, effect in zip(
            rules.cards, rules.card, rules.deck, rules.effect, strict=True
        )
    }


def hit_data(colour: str, origin: str, to: str) -> dict[str, Any]:
    """A totem's being swapped or bumped, as a move that `drawBoard` takes."""
    return {"squares": [origin, to], "jumps": True, "kind": f"hit {colour}"}


def move_data(
    board: Board, rules: Rules, card: str, origin: str, to: str, occupied: Collection[str]
) -> dict[str, Any]:
    """A legal move as `drawBoard` takes it: the squares of a route that was clear, ends included.

    `occupied` names the squares with a piece or a totem before the move.
    """
    row, column = divmod(parse_square("origin", origin), SIDE)

    def walked(route: Route) -> list[str]:
        """The squares up to `to`, where a move that overshoots the centre is cut short."""
        names = [origin]
        for down, across in route:
            square = (row + down) * SIDE + column + across
            if not 0 <= column + across < SIDE or board.cells.get(square, HOLE) == HOLE:
                break
            names.append(square_name(square))
            if names[-1] == to:
                return names
            if names[-1] in occupied or board.cells[square] == CENTRE:
                break
        return []

    routes = routes_of(rules.card[rules.cards.index(card)], rules.ell_path)
    # The most steps first: a card that could both walk and jump there is shown walking.
    squares = max(map(walked, routes), key=len)
    target = divmod(parse_square("to", to), SIDE)
    is_far = max(abs(target[0] - row), abs(target[1] - column)) > 1
    return {"squares": squares, "jumps": len(squares) == 2 and is_far}
