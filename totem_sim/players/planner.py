"""`planner` counts turns, not distance.

At the deal it works out, for every set of pieces that it may have left, the quickest order in
which to collect them. On a turn it rates each action by the turns to the next piece with the cards
that it would keep (see atlas.py), plus the rest of the route. Before it commits to an action it
checks that the move it would line up is not blocked, and counts a detour if it is.
"""

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.hands import kinds, one
from totem_sim.engine.jit import Record, as_int, callback, inlined, outlined, unsigned
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import list_actions, reach
from totem_sim.engine.machine import count_bits, lowest_bit, record_at
from totem_sim.engine.position import collectable, occupy, vacate
from totem_sim.engine.state import ALL_SLOTS, CENTRE, FULL_HEIGHT, LOOSE, PLAYER, record
from totem_sim.engine.vectors import Vector
from totem_sim.game.layout import Layout
from totem_sim.players.atlas import ATLAS, KEPT_LANES, NO_SHOT, atlas_for
from totem_sim.players.brain import Brain
from totem_sim.players.ratings import best_index, is_stalled, restless
from totem_sim.players.registry import Player

PLAN = record(
    # By the slots left, and the slot just collected: the units of a turn from there to the centre.
    route=(np.uint16, (ALL_SLOTS + 1, FULL_HEIGHT)),
    leg=(np.uint16, (FULL_HEIGHT, FULL_HEIGHT)),  # to one slot from another
    # For the pieces left now: how many targets there are, and the route on from each.
    count=np.int64,
    onward=(np.int64, FULL_HEIGHT),
)

# The sets of slots that can be left to a totem that alternates, and to one that need not.
_ALTERNATING = [m for m in range(1, ALL_SLOTS) if (m & 15).bit_count() - (m >> 4).bit_count() in (0, 1)]
_STAGES = np.array([_ALTERNATING + [0] * (ALL_SLOTS - len(_ALTERNATING)), [*range(1, ALL_SLOTS), 0]], np.uint8)


@outlined
def plan_routes(tables: Record, position: Record, atlas: Record, seat: int, plan: Record) -> None:
    pieces, young = position.pieces[seat], position.young[seat]
    for to in range(FULL_HEIGHT):
        for origin in range(LOOSE):
            plan.leg[to, origin] = atlas.leg[pieces[to], pieces[origin]]
    to_centre = vectors.load(plan.leg[LOOSE], FULL_HEIGHT)
    vectors.store(plan.route[0], to_centre)
    for left in _STAGES[young]:
        if not left:
            break
        slots, best = as_int(tables.collectable[young, left]), vectors.highest(to_centre)
        while slots:
            slot = unsigned(lowest_bit(slots))
            slots &= slots - 1
            onward = plan.route[unsigned(left ^ 1 << as_int(slot)), slot]
            via = vectors.plus(vectors.load(plan.leg[slot], FULL_HEIGHT), onward)
            best = vectors.minimum(best, via)
        vectors.store(plan.route[left], best)


@inlined
def look_onward(tables: Record, position: Record, seat: int, plan: Record) -> None:
    """Note the rest of the route from each of the seat's present targets."""
    slots, left = collectable(tables, position, seat), as_int(position.left[seat])
    plan.count, plan.onward[0] = count_bits(slots), 0
    for index in range(plan.count if left else 0):
        slot = lowest_bit(slots)
        slots &= slots - 1
        plan.onward[index] = plan.route[unsigned(left ^ 1 << slot), unsigned(slot)]


@inlined
def _rating(atlas: Record, by_kept: Vector, hand: int, action: int, spare: int) -> float:
    rest = hand - one(as_int(CARD_OF[action]))
    lacking = vectors.minimum(
        vectors.load(atlas.lacking[0, unsigned(kinds(rest, 1))], KEPT_LANES),
        vectors.load(atlas.lacking[1, unsigned(kinds(rest, 2))], KEPT_LANES),
    )
    units = vectors.least(vectors.maximum(by_kept, lacking)) - spare
    return np.float32(units) / atlas.unit  # type: ignore[no-any-return]


@inlined
def rate_actions(tables: Record, position: Record, turn: Record, atlas: Record, plan: Record) -> None:
    """Rate every action as if no piece could be in the way of the next."""
    seat = turn.seat & 3
    targets, destinations = position.targets[seat], tables.destination[position.totem[seat]]
    look_onward(tables, position, seat, plan)
    spare = 0 if targets[0] == CENTRE else atlas.spare
    turn.count = list_actions(turn.legal, turn.actions)
    for index in range(turn.count):
        action = turn.actions[index]
        to = destinations[action]
        best = vectors.plus(vectors.load(atlas.turns[targets[0], to], KEPT_LANES), plan.onward[0])
        for other in range(1, plan.count):
            turns = vectors.load(atlas.turns[targets[unsigned(other)], to], KEPT_LANES)
            best = vectors.minimum(best, vectors.plus(turns, plan.onward[unsigned(other)]))
        turn.ratings[index] = _rating(atlas, best, turn.hand, action, spare)


@inlined
def checked_rating(
    tables: Record, position: Record, turn: Record, atlas: Record, plan: Record, index: int
) -> float:
    """An action's rating, with a detour to every target that it has no clear move to."""
    seat, action = turn.seat & 3, turn.actions[index]
    origin, targets = position.totem[seat], position.targets[seat]
    if targets[0] == CENTRE:
        return turn.ratings[index]  # type: ignore[no-any-return]
    to = tables.destination[origin, action]
    best = vectors.highest(vectors.load(atlas.detour[0], KEPT_LANES))
    vacate(position.occupied, origin)
    for other in range(plan.count):
        target = targets[other]
        turns = vectors.load(atlas.turns[target, to], KEPT_LANES)
        shot = as_int(atlas.shot[to, target])
        if shot != NO_SHOT:
            clear, _ = reach(tables, position.occupied, as_int(to), shot >> 5)
            if not clear >> (shot & 31) & 1:
                turns = vectors.maximum(turns, vectors.load(atlas.detour[target], KEPT_LANES))
        best = vectors.minimum(best, vectors.plus(turns, plan.onward[other]))
    occupy(position.occupied, origin)
    return _rating(atlas, best, turn.hand, action, atlas.spare)


@callback(PLAYER)
def choose(tables: Record, position: Record, turn: Record, own: int) -> int:
    atlas, plan = record_at(own, ATLAS), record_at(turn.memory, PLAN)
    if turn.fresh:
        plan_routes(tables, position, atlas, turn.seat, plan)
    rate_actions(tables, position, turn, atlas, plan)
    # A check can only raise a rating, so only the favourite needs one.
    while True:
        index = best_index(turn)
        checked = checked_rating(tables, position, turn, atlas, plan, index)
        if checked <= turn.ratings[index]:
            break
        turn.ratings[index] = checked
    planned = as_int(turn.actions[index])
    if is_stalled(tables, position, turn.seat, atlas.patience):
        return restless(tables, position, turn, planned)
    return planned


def prepare(layout: Layout, player: Player) -> Brain:
    return Brain.of(choose, atlas_for(layout))
