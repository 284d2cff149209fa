"""A totem's quickest order of collecting its pieces, and so the turns that it has to go."""

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.jit import as_int, inlined, outlined, unsigned
from totem_sim.engine.machine import count_bits, lowest_bit, record_at
from totem_sim.engine.position import collectable
from totem_sim.engine.records import Array, Record, dtype_of, field, zeros
from totem_sim.engine.state import (
    ALL_SLOTS,
    COMMON,
    HEAD_SLOTS,
    LOOSE,
    MEMORY_BYTES,
    SLOTS,
    Common,
    Public,
    Tables,
    Turn,
)
from totem_sim.engine.tables import slots_due
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.squares import SQUARES, Square
from totem_sim.solver.atlas import MOST, Atlas

_ATLASES = 2 * MAX_PLAYERS  # a player may have one for its moves, and one for effects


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


class _Routes(Record):
    """In the players' common memory. A seat has a route for each atlas that has been asked."""

    common: Common = field(COMMON)
    atlas: Array = field(np.int64, _ATLASES, MAX_PLAYERS)
    route: Array = field(dtype_of(Route), _ATLASES, MAX_PLAYERS)


_ROUTES = dtype_of(_Routes)
assert _ROUTES.itemsize <= MEMORY_BYTES


class _Pickup(Record):
    left: int = field(np.uint8)  # the slots before it
    slot: int = field(np.uint8)
    after: int = field(np.uint8)
    reset: int = field(np.uint16)  # every bit, for the first pickup from these slots; or else 0


def _pickups(young: bool, is_odd: bool) -> list[tuple[int, int, int, int]]:
    """Every pickup but a game's first, each after those that it leads to; filled up with zeros."""
    pickups = []
    for left in sorted(range(1, ALL_SLOTS), key=int.bit_count):  # neighbours need not wait
        if young or 2 * (left & HEAD_SLOTS).bit_count() - left.bit_count() + is_odd in (0, 1):
            due = [slot for slot in range(LOOSE) if (slots_due(young, is_odd, left) >> slot) & 1]
            pickups += [(left, s, left ^ (1 << s), 0xFFFF * (s == due[0])) for s in due]
    return pickups + [(0, 0, 0, 0)] * (LOOSE * 2 ** (LOOSE - 1) - len(pickups))


_PICKUPS: Array = zeros(4 * LOOSE * 2 ** (LOOSE - 1), dtype_of(_Pickup)).reshape(2, 2, -1)
_PICKUPS[:] = [[_pickups(young, is_odd) for is_odd in (False, True)] for young in (False, True)]


@outlined
def _plan(position: Public, atlas: Atlas, seat: int, route: Route) -> None:
    pieces = position.pieces[seat]
    for to in range(SLOTS):
        for origin in range(LOOSE):
            # An unused slot is NOWHERE, and any figure will do for it.
            route.leg[to, origin] = atlas.leg[pieces[to], pieces[origin] & (SQUARES - 1)]
    to_centre = vectors.load(route.leg[LOOSE], SLOTS)
    vectors.store(route.rest[0], to_centre)
    route.left, best = -1, to_centre
    pickups = _PICKUPS[position.young[seat], position.complete_at[seat] & 1]
    for index in range(len(pickups)):
        pickup = pickups[index]
        if not pickup.left:
            break
        onward = route.rest[pickup.after, pickup.slot]
        via = vectors.plus(vectors.load(route.leg[pickup.slot], SLOTS), onward)
        best = vectors.minimum(vectors.maximum(best, vectors.filled(best, pickup.reset)), via)
        vectors.store(route.rest[pickup.left], best)


@inlined
def _look_onward(tables: Tables, position: Public, atlas: Atlas, seat: int, route: Route) -> None:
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
def route_of(tables: Tables, position: Public, turn: Turn, atlas: Atlas, seat: int) -> Route:
    """A seat's route from here on. Whoever first asks in a game plans it for all."""
    routes, index = record_at(turn.common, _ROUTES), unsigned(0)
    while index < routes.common.known[seat] and routes.atlas[index, seat] != atlas.address:
        index += unsigned(1)
    route: Route = routes.route[index, seat]
    if index == routes.common.known[seat]:
        routes.common.known[seat] += 1
        routes.atlas[index, seat] = atlas.address
        _plan(position, atlas, seat, route)
    _look_onward(tables, position, atlas, seat, route)
    return route


@inlined
def units_to_go(position: Public, atlas: Atlas, seat: int, route: Route, square: Square) -> int:
    """From a square to the centre, with any cards."""
    units = 1 << 30
    for index in range(route.count):
        leg = as_int(atlas.leg[position.targets[seat, index], square])
        units = min(units, leg + route.onward[index])
    return units + route.base
