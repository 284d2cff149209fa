"""A totem's quickest order of collecting its pieces, and so the turns that it has to go."""

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.jit import as_int, inlined, outlined, unsigned
from totem_sim.engine.machine import count_bits, lowest_bit
from totem_sim.engine.position import collectable
from totem_sim.engine.records import Array, Record, dtype_of, field
from totem_sim.engine.state import ALL_SLOTS, HEAD_SLOTS, LOOSE, SLOTS, Position, Tables
from totem_sim.game.squares import SQUARES, Square
from totem_sim.solver.atlas import MOST, Atlas


class Route(Record):
    # By the slots left, and the slot just collected: the units of a turn from there to the centre.
    rest: Array = field(np.uint16, ALL_SLOTS + 1, SLOTS)
    leg: Array = field(np.uint16, SLOTS, SLOTS)  # to one slot from another
    # For the pieces left now: how many targets there are, and the route on from each, which is
    # split into the part that all share and a difference that fits a byte.
    left: int = field(np.int64)
    count: int = field(np.int64)
    base: int = field(np.int64)
    onward: Array = field(np.uint8, SLOTS)
    whole: Array = field(np.int64, SLOTS)


ROUTE = dtype_of(Route)


def _stages(young: bool, is_odd: bool) -> list[int]:
    """The sets of slots that can be left to a totem, filled up with 0."""
    masks = [
        mask
        for mask in range(1, ALL_SLOTS)
        if young or 2 * (mask & HEAD_SLOTS).bit_count() - mask.bit_count() + is_odd in (0, 1)
    ]
    return masks + [0] * (ALL_SLOTS - len(masks))


_STAGES = np.array([[_stages(y, odd) for odd in (False, True)] for y in (False, True)], np.uint8)


@outlined
def plan_routes(tables: Tables, position: Position, atlas: Atlas, seat: int, route: Route) -> None:
    pieces = position.pieces[seat]
    for to in range(SLOTS):
        for origin in range(LOOSE):
            # An unused slot is NOWHERE, and any figure will do for it.
            route.leg[to, origin] = atlas.leg[pieces[to], pieces[origin] & (SQUARES - 1)]
    to_centre = vectors.load(route.leg[LOOSE], SLOTS)
    vectors.store(route.rest[0], to_centre)
    route.left = -1
    for left in _STAGES[position.young[seat], position.complete_at[seat] & 1]:
        if not left:
            break
        slots, best = collectable(tables, position, seat, left), vectors.highest(to_centre)
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            onward = route.rest[unsigned(left ^ (1 << slot)), unsigned(slot)]
            via = vectors.plus(vectors.load(route.leg[unsigned(slot)], SLOTS), onward)
            best = vectors.minimum(best, via)
        vectors.store(route.rest[left], best)


@inlined
def look_onward(tables: Tables, position: Position, atlas: Atlas, seat: int, route: Route) -> None:
    """Note the rest of the route from each of the seat's present targets."""
    left = as_int(position.left[seat])
    if left == route.left:
        return
    slots = collectable(tables, position, seat, left)
    route.left, route.count, route.base, route.onward[0] = left, count_bits(slots), 0, 0
    if not left:
        return
    shortest = 0xFFFF
    for index in range(route.count):
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        route.whole[index] = route.rest[unsigned(left ^ (1 << slot)), unsigned(slot)]
        shortest = min(shortest, route.whole[index])
    for index in range(SLOTS):
        route.onward[index] = min(route.whole[index] - shortest, MOST)
    route.base = shortest - atlas.spare


@inlined
def units_to_go(position: Position, atlas: Atlas, seat: int, route: Route, square: Square) -> int:
    """From a square to the centre, with any cards. `look_onward` must be up to date."""
    units = 1 << 30
    for index in range(route.count):
        leg = as_int(atlas.leg[position.targets[seat, index], square])
        units = min(units, leg + route.onward[index])
    return units + route.base
