"""What the players that count turns share.

Each lists its actions in `turn.actions` and rates them in `turn.ratings`: the turns that it
expects to need after this one, so 0 for a move that wins. `search` builds on those ratings.
"""

import numpy as np

from totem_sim.engine.choices import any_action, nearest_actions
from totem_sim.engine.jit import Record, inlined, outlined, unsigned
from totem_sim.engine.lanes import STILL_LANES
from totem_sim.engine.streams import below

UNRATED = np.float32(np.inf)


@inlined
def lowest_rating(turn: Record) -> float:
    lowest = turn.ratings[0]
    for index in range(1, turn.count):
        lowest = min(lowest, turn.ratings[unsigned(index)])
    return lowest  # type: ignore[no-any-return]


@inlined
def best_index(turn: Record) -> int:
    """The place in the list of a lowest-rated action.

    Ties are drawn: taking the first would favour some directions, and so some colours.
    """
    lowest, ties = lowest_rating(turn), 0
    for index in range(turn.count):
        turn.ties[unsigned(ties)] = index
        ties += turn.ratings[index] == lowest
    return turn.ties[unsigned(below(turn.stream, 0, ties))]  # type: ignore[no-any-return]


@inlined
def is_stalled(tables: Record, position: Record, seat: int, patience: int) -> bool:
    """Whether a totem has gone more than `patience` rounds without a pickup."""
    return bool(position.turn - position.last_pickup[seat] > patience * tables.seats)


@outlined
def restless(tables: Record, position: Record, turn: Record, planned: int) -> int:
    """A stalled player's action: half the time, something other than its plan.

    Ratings assume that the way will clear. It may not, if a rival is waiting for this very totem.
    """
    whim = below(turn.stream, 0, 8)
    if whim < 4:
        return planned
    if whim == 4:
        return any_action(nearest_actions(tables, position, turn.seat, turn.legal), turn.stream, 0)
    moves = (turn.legal[0] & ~STILL_LANES, turn.legal[1], turn.legal[2], turn.legal[3])
    if not moves[0] | moves[1] | moves[2] | moves[3]:
        return any_action(turn.legal, turn.stream, 0)
    return any_action(moves, turn.stream, 0)


def patience_for(turns_a_piece: float) -> int:
    """Rounds without a pickup that bad cards alone would seldom explain."""
    return 4 + int(3 * min(turns_a_piece, 1000))
