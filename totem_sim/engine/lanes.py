"""How actions are numbered: pages of four groups of 32 lanes. A group fits one mask or vector.

A group's *frame* says where its lanes lie, seen from the totem:

NEAR       0-24 are the 5×5 squares around it, row by row. 25-31 stay, to discard.
STRAIGHT   0-15 run along its row, 16-31 down its column.
DIAGONAL   0-15 are the falling diagonal, 16-31 the rising one, each by row.
OVERSHOOT  the squares on the way of NEAR's moves, where the centre may cut them short.
BENT       0-23 are the squares of the 7×7 around it that lie on no line. 24 stays, to discard.

The built-in cards share page 0, which has the first four frames: their fixed moves happen to tile
the 5×5, with the pass card in the middle. A card with any other definition has page 1 + its kind to
itself, with BENT, STRAIGHT and DIAGONAL. No two actions have the same card and destination.
"""

from typing import NamedTuple

import numpy as np

from totem_sim.game.cards import DEFINITIONS, MAX_KINDS, MAX_LEG, Card, Offset, Route, routes_of
from totem_sim.game.squares import SIDE

Mask = int  # one bit a lane
Masks = tuple[Mask, Mask, Mask, Mask]  # a page of actions

NEAR, STRAIGHT, DIAGONAL, OVERSHOOT, BENT = range(5)
FRAMES, GROUPS, LANES = 5, 4, 32
PAGE, PAGES = GROUPS * LANES, 1 + MAX_KINDS
ACTIONS = PAGES * PAGE
NEAR_REACH, REACH = 2, MAX_LEG
PASS_LANE, DISCARD_LANES, OWN_DISCARD_LANE = 12, 0x7F << 25, 24

# The step (down, across) from one lane to the next, for each half of the two sliding frames.
LINES = {STRAIGHT: ((0, 1), (1, 0)), DIAGONAL: ((1, 1), (1, -1))}
_FIXED = (Card.STRAIGHT1, Card.STRAIGHT2, Card.ELL, Card.DIAGONAL1, Card.DIAGONAL2)


class FixedLane(NamedTuple):
    """A lane whose destination is a fixed offset from the totem."""

    card: int
    offset: Offset
    routes: list[Route]


def steps(frame: int, ell_path: str) -> list[FixedLane]:
    """The lanes of a frame that is no line. They do not depend on `ell_path`; their routes do."""
    allowed, every = (_routes_by_lane(frame, path) for path in (ell_path, "either"))
    moves = [FixedLane(*lane, sorted(allowed.get(lane, ()))) for lane in every]
    if frame == OVERSHOOT:
        return sorted(moves)
    if frame == BENT:
        return [*sorted(moves), FixedLane(0, (0, 0), [])]
    stays = [FixedLane(card, (0, 0), []) for card in Card]
    return sorted([*moves, stays.pop()], key=lambda step: step.offset) + stays


def line_offsets(frame: int, square: int) -> list[Offset]:
    """Where each lane of a sliding frame lies, seen from a square."""
    row, column = divmod(square, SIDE)
    offsets = []
    for down, across in LINES[frame]:
        own = row if down else column
        offsets += [((lane - own) * down, (lane - own) * across) for lane in range(SIDE)]
    return offsets


def _routes_by_lane(frame: int, ell_path: str) -> dict[tuple[int, Offset], set[Route]]:
    cards: dict[int, str] = {card: DEFINITIONS[card] for card in _FIXED}
    by_lane: dict[tuple[int, Offset], set[Route]] = {}
    for card, definition in ({0: "ell:2x1+ell:3x1+ell:3x2"} if frame == BENT else cards).items():
        for route in routes_of(definition, ell_path):
            for length in range(1, len(route)) if frame == OVERSHOOT else [len(route)]:
                by_lane.setdefault((card, route[length - 1]), set()).add(route[:length])
    return by_lane


def _cards() -> list[int]:
    near, cut_short = ([step.card for step in steps(f, "either")] for f in (NEAR, OVERSHOOT))
    shared = [*near, *[Card.STRAIGHT_ANY] * LANES, *[Card.DIAGONAL_ANY] * LANES, *cut_short]
    own = [kind for kind in range(MAX_KINDS) for _ in range(PAGE)]
    return [*shared, *[Card.PASS] * (PAGE - len(shared)), *own]


CARD_OF = np.array(_cards(), np.uint8)  # by action
# By action // LANES. The last group of a card's own page is never used.
FRAME_OF = np.array(
    [NEAR, STRAIGHT, DIAGONAL, OVERSHOOT, *[BENT, STRAIGHT, DIAGONAL, BENT] * MAX_KINDS], np.uint8
)
