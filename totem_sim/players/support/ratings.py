"""What the players that count turns share.

Each lists its actions in `turn.actions` and rates them in `turn.ratings`: the turns that it
expects to need after this one, so 0 for a move that wins, and never less.
`search` builds on those ratings.
"""

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.choices import any_action, nearest_actions
from totem_sim.engine.jit import Record, inlined, outlined
from totem_sim.engine.lanes import ACTIONS, LANES, STILL_LANES
from totem_sim.engine.legal import halves, take_action
from totem_sim.engine.streams import below
from totem_sim.engine.vectors import Vector

UNRATED = np.float32(np.inf)


@inlined
def _bits(turn: Record, start: int) -> Vector:
    """A register of ratings, as integers. None is negative, so they sort as their bits do."""
    listed = (1 << min(max(turn.count - start, 0), LANES)) - 1
    return vectors.only(vectors.load(turn.ratings[start:], LANES), listed)


@inlined
def best_indices(turn: Record) -> tuple[int, int, int, int]:
    """The masks of the lowest-rated places in the list."""
    first = _bits(turn, 0)
    if turn.count <= LANES:
        return vectors.equal(first, vectors.least(first)), 0, 0, 0
    a, b, c = _bits(turn, LANES), _bits(turn, 2 * LANES), _bits(turn, 3 * LANES)
    low = vectors.least(vectors.minimum(vectors.minimum(first, a), vectors.minimum(b, c)))
    return (
        vectors.equal(first, low),
        vectors.equal(a, low),
        vectors.equal(b, low),
        vectors.equal(c, low),
    )


@inlined
def best_index(turn: Record) -> int:
    """The place in the list of a lowest-rated action.

    Ties are drawn: taking the first would favour some directions, and so some colours.
    """
    return any_action(best_indices(turn), turn.stream, 0) & ACTIONS - 1


@inlined
def lowest_rating(turn: Record) -> float:
    index, _, _ = take_action(*halves(best_indices(turn)))
    return turn.ratings[index]  # type: ignore[no-any-return]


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
