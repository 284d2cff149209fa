"""The two choices that the rules define exactly: any legal action, and the nearest one."""

from totem_sim.engine import vectors
from totem_sim.engine.jit import as_int, inlined, unsigned
from totem_sim.engine.lanes import BENT, DIAGONAL, LANES, NEAR, STRAIGHT, Mask, Masks
from totem_sim.engine.legal import halves, list_actions, list_page, nearness, page_of
from totem_sim.engine.machine import count_bits, either, lowest_bit, nth_bit
from totem_sim.engine.records import Array
from totem_sim.engine.state import Public, Tables, Turn
from totem_sim.engine.streams import below
from totem_sim.engine.vectors import Vector


@inlined
def any_of(masks: Masks, streams: Array, slot: int) -> int:
    """One of the actions on page 0, each as likely as the next."""
    low, high = halves(masks)
    in_low = count_bits(low)
    pick = below(streams, slot, in_low + count_bits(high))
    beyond = pick >= in_low
    return nth_bit(either(beyond, high, low), pick - in_low * beyond) + 2 * LANES * beyond


@inlined
def any_listed(turn: Turn) -> int:
    return as_int(turn.actions[unsigned(below(turn.stream, 0, turn.count))])


@inlined
def any_action(turn: Turn) -> int:
    if not turn.own_kinds:
        return any_of(page_of(turn, 0), turn.stream, 0)
    list_actions(turn)
    return any_listed(turn)


@inlined
def lowest_of(near: Vector, straight: Vector, diagonal: Vector, overshoots: Mask) -> int:
    """The lowest score on a page. An overshoot ends in the centre, and so scores 0."""
    lines = vectors.minimum(straight, diagonal)
    cut_short = vectors.filled(near, 0 if overshoots else -1)
    return vectors.least(vectors.minimum(near, vectors.minimum(lines, cut_short)))


@inlined
def nearest_of(
    tables: Tables, position: Public, seat: int, legal: Masks, streams: Array, slot: int
) -> int:
    """One of the actions on page 0 that end nearest to a target."""
    near = vectors.only(nearness(tables, position, seat, NEAR), legal[NEAR])
    if not legal[1] | legal[2] | legal[3]:
        ties = vectors.equal(near, vectors.least(near))
        return nth_bit(ties, below(streams, slot, count_bits(ties)))
    straight = diagonal = vectors.highest(near)
    if legal[STRAIGHT]:
        straight = vectors.only(nearness(tables, position, seat, STRAIGHT), legal[STRAIGHT])
    if legal[DIAGONAL]:
        diagonal = vectors.only(nearness(tables, position, seat, DIAGONAL), legal[DIAGONAL])
    best = lowest_of(near, straight, diagonal, legal[3])
    on_lines = vectors.equal(straight, best), vectors.equal(diagonal, best)
    return any_of((vectors.equal(near, best), on_lines[0], on_lines[1], legal[3]), streams, slot)


@inlined
def nearest_action(tables: Tables, position: Public, turn: Turn) -> int:
    """One of the legal actions, on any page, that end nearest to a target."""
    seat, shared = turn.seat & 3, page_of(turn, 0)
    if not turn.own_kinds:
        return nearest_of(tables, position, seat, shared, turn.stream, 0)
    bent_lanes, straight_lanes, diagonal_lanes, left = 0, shared[1], shared[2], turn.own_kinds
    while left:
        own, left = page_of(turn, 1 + lowest_bit(left)), left & (left - 1)
        bent_lanes, straight_lanes = bent_lanes | own[0], straight_lanes | own[1]
        diagonal_lanes |= own[2]
    near = vectors.only(nearness(tables, position, seat, NEAR), shared[0])
    bent = vectors.only(nearness(tables, position, seat, BENT), bent_lanes)
    straight = vectors.only(nearness(tables, position, seat, STRAIGHT), straight_lanes)
    diagonal = vectors.only(nearness(tables, position, seat, DIAGONAL), diagonal_lanes)
    best = lowest_of(vectors.minimum(near, bent), straight, diagonal, shared[3])
    on_row, on_diagonal = vectors.equal(straight, best), vectors.equal(diagonal, best)
    turn.count, left = 0, turn.own_kinds
    ties = (vectors.equal(near, best), shared[1] & on_row, shared[2] & on_diagonal, shared[3])
    list_page(turn, 0, ties)
    while left:
        page, left = 1 + lowest_bit(left), left & (left - 1)
        own = page_of(turn, page)
        ties = (own[0] & vectors.equal(bent, best), own[1] & on_row, own[2] & on_diagonal, 0)
        list_page(turn, page, ties)
    return any_listed(turn)
