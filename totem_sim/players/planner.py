"""`planner` counts turns, not distance.

At the deal it works out, for every set of pieces that it may have left, the quickest order in
which to collect them. On a turn it rates each action by the turns to the next piece with the cards
that it would keep (see atlas.py), plus the rest of the route. Before it commits to an action it
checks that the move it would line up is not blocked, and counts a detour if it is.
"""

from typing import Any

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.hands import kinds, one
from totem_sim.engine.jit import Record, as_int, callback, inlined, outlined, unsigned
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import halves, reach, take_action
from totem_sim.engine.machine import count_bits, lowest_bit, record_at
from totem_sim.engine.position import collectable, occupy, vacate
from totem_sim.engine.state import ALL_SLOTS, CENTRE, FULL_HEIGHT, LOOSE, PLAYER, record
from totem_sim.engine.vectors import Vector
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain
from totem_sim.players.support.crowds import wary
from totem_sim.players.support.ratings import best_index, is_stalled, restless
from totem_sim.solver.atlas import ATLAS, KEPT_LANES, MOST, NO_SHOT, atlas_for

PLAN = record(
    # By the slots left, and the slot just collected: the units of a turn from there to the centre.
    route=(np.uint16, (ALL_SLOTS + 1, FULL_HEIGHT)),
    leg=(np.uint16, (FULL_HEIGHT, FULL_HEIGHT)),  # to one slot from another
    # For the pieces left now: how many targets there are, and the route on from each, which is
    # split into the part that all share and a difference that fits a byte.
    left=np.int64,
    count=np.int64,
    base=np.int64,
    onward=(np.int64, FULL_HEIGHT),
)

# The sets of slots that can be left to a totem that alternates, and to one that need not.
_ALTERNATING = [
    m for m in range(1, ALL_SLOTS) if (m & 15).bit_count() - (m >> 4).bit_count() in (0, 1)
]
_STAGES = np.array(
    [_ALTERNATING + [0] * (ALL_SLOTS - len(_ALTERNATING)), [*range(1, ALL_SLOTS), 0]], np.uint8
)


@outlined
def plan_routes(tables: Record, position: Record, atlas: Record, seat: int, plan: Record) -> None:
    pieces, young = position.pieces[seat], position.young[seat]
    for to in range(FULL_HEIGHT):
        for origin in range(LOOSE):
            plan.leg[to, origin] = atlas.leg[pieces[to], pieces[origin]]
    to_centre = vectors.load(plan.leg[LOOSE], FULL_HEIGHT)
    vectors.store(plan.route[0], to_centre)
    plan.left = -1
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
def look_onward(tables: Record, position: Record, atlas: Record, seat: int, plan: Record) -> None:
    """Note the rest of the route from each of the seat's present targets."""
    slots, left = collectable(tables, position, seat), as_int(position.left[seat])
    if left == plan.left:
        return
    plan.left, plan.count, plan.base, plan.onward[0] = left, count_bits(slots), 0, 0
    if not left:
        return
    shortest, index = 0xFFFF, 0
    while slots:
        slot = lowest_bit(slots)
        plan.onward[index] = plan.route[unsigned(left ^ 1 << slot), unsigned(slot)]
        shortest = min(shortest, plan.onward[index])
        slots, index = slots & slots - 1, index + 1
    for index in range(FULL_HEIGHT):
        plan.onward[index] = min(plan.onward[index] - shortest, MOST)
    plan.base = shortest - atlas.spare


@inlined
def _via(atlas: Record, plan: Record, targets: Any, index: int, square: int) -> Vector:
    turns = vectors.load(atlas.turns[targets[index], square], KEPT_LANES)
    return vectors.plus(turns, plan.onward[index])


@inlined
def _rating(atlas: Record, plan: Record, by_kept: Vector, hand: int, action: int) -> float:
    rest = hand - one(as_int(CARD_OF[action]))
    lacking = vectors.minimum(
        vectors.load(atlas.lacking[0, unsigned(kinds(rest, 1))], KEPT_LANES),
        vectors.load(atlas.lacking[1, unsigned(kinds(rest, 2))], KEPT_LANES),
    )
    units = vectors.least(vectors.maximum(by_kept, lacking)) + plan.base
    return np.float32(max(units, 0)) * atlas.turns_a_unit  # type: ignore[no-any-return]


@inlined
def rate_actions(
    tables: Record, position: Record, turn: Record, atlas: Record, plan: Record
) -> None:
    """Rate every action as if no piece could be in the way of the next."""
    seat = turn.seat & 3
    targets, destinations = position.targets[seat], tables.destination[position.totem[seat]]
    look_onward(tables, position, atlas, seat, plan)
    (low, high), index = halves(turn.legal), unsigned(0)
    while low | high:
        action, low, high = take_action(low, high)
        to = destinations[action]
        best = _via(atlas, plan, targets, 0, to)
        # Four targets at a time, so that the CPU need not guess their number: NOWHERE is far.
        for other in range(1, 4):
            best = vectors.minimum(best, _via(atlas, plan, targets, other, to))
        for other in range(4, plan.count):
            best = vectors.minimum(best, _via(atlas, plan, targets, other, to))
        turn.actions[index] = action
        turn.ratings[index] = _rating(atlas, plan, best, turn.hand, action)
        index += unsigned(1)
    turn.count = index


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
    return _rating(atlas, plan, best, turn.hand, action)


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
    return wary(layout, judge(layout))


def judge(layout: Layout) -> Brain:
    return Brain.of(choose, atlas_for(layout))
