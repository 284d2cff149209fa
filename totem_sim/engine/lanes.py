"""How actions are numbered: four groups of 32 lanes, so that a group fits one mask or vector.

NEAR       0-24 are the 5×5 squares around the totem, row by row. Each belongs to exactly one card
           of fixed length, and the middle one to the pass card. 25-31 discard the other cards.
STRAIGHT   `straight_any`: 0-15 run along the totem's row, 16-31 down its column.
DIAGONAL   `diagonal_any`: 0-15 are the falling diagonal, 16-31 the rising one, each by row.
OVERSHOOT  moves cut short by the centre, under `finish = overshoot`.

An action is group * 32 + lane. No two actions have the same card and destination.
"""

from typing import NamedTuple

import numpy as np

from totem_sim.game.cards import Card, Offset, Route, fixed_card, routes
from totem_sim.game.squares import SIDE

NEAR, STRAIGHT, DIAGONAL, OVERSHOOT = range(4)
GROUPS, LANES = 4, 32
ACTIONS = GROUPS * LANES
REACH, WINDOW = 2, 5  # the fixed cards stay within a 5×5 window
PASS_LANE = WINDOW * WINDOW // 2
DISCARD_LANES = 0x7F << WINDOW * WINDOW
STILL_LANES = DISCARD_LANES | 1 << PASS_LANE

# The step (down, across) from one lane to the next, for each half of the two sliding groups.
LINES = {STRAIGHT: ((0, 1), (1, 0)), DIAGONAL: ((1, 1), (1, -1))}


class Step(NamedTuple):
    """A lane whose destination is a fixed offset from the totem."""

    card: Card
    offset: Offset
    routes: list[Route]


def near_steps(ell_path: str) -> list[Step]:
    window = [(d, a) for d in range(-REACH, REACH + 1) for a in range(-REACH, REACH + 1)]
    moves = [Step(fixed_card(*offset), offset, routes(*offset, ell_path)) for offset in window]
    return moves + [Step(card, (0, 0), []) for card in Card if card != Card.PASS]


def overshoot_steps(ell_path: str) -> list[Step]:
    """Every square on the way of a fixed move. Lanes do not depend on `ell_path`; routes do."""

    def stops(path: str) -> dict[tuple[Card, Offset], set[Route]]:
        found: dict[tuple[Card, Offset], set[Route]] = {}
        for step in near_steps(path):
            for route in step.routes:
                for length in range(1, len(route)):
                    found.setdefault((step.card, route[length - 1]), set()).add(route[:length])
        return found

    allowed = stops(ell_path)
    return [Step(*stop, sorted(allowed.get(stop, ()))) for stop in sorted(stops("either"))]


def line_offsets(group: int, square: int) -> list[Offset]:
    """Where each lane of a sliding group lies, seen from a square."""
    row, column = divmod(square, SIDE)
    offsets = []
    for down, across in LINES[group]:
        own = row if down else column
        offsets += [((lane - own) * down, (lane - own) * across) for lane in range(SIDE)]
    return offsets


def _cards() -> list[Card]:
    cut_short = [step.card for step in overshoot_steps("either")]
    return [
        *(step.card for step in near_steps("either")),
        *[Card.STRAIGHT_ANY] * LANES,
        *[Card.DIAGONAL_ANY] * LANES,
        *cut_short,
        *[Card.PASS] * (LANES - len(cut_short)),
    ]


CARD_OF = np.array(_cards(), np.uint8)
