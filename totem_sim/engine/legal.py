"""Which actions are legal. Each function answers for a whole group of lanes with one mask."""

from typing import Any

from totem_sim.engine import vectors
from totem_sim.engine.hands import kinds
from totem_sim.engine.jit import Record, as_int, inlined, unsigned
from totem_sim.engine.lanes import (
    ACTIONS,
    DIAGONAL,
    DISCARD_LANES,
    LANES,
    NEAR,
    OVERSHOOT,
    PASS_LANE,
    REACH,
    STILL_LANES,
    STRAIGHT,
    WINDOW,
)
from totem_sim.engine.machine import either, leading_zeros, lowest_bit, record_at
from totem_sim.engine.state import DISTANCES, LOOSE
from totem_sim.engine.vectors import Vector
from totem_sim.game.cards import Card
from totem_sim.game.squares import SIDE

Legal = tuple[int, int, int, int]  # a mask for each group

_LINE = (1 << SIDE) - 1
_GROUP = (1 << LANES) - 1
_MOVES = _GROUP & ~STILL_LANES
_MOST_ALTERNATING = 4  # four heads


@inlined
def nearness(tables: Record, position: Record, seat: int, group: int) -> Vector:
    """For each lane, how far its destination is from the nearest target; 0 on one."""
    rank = record_at(tables.distances, DISTANCES).rank
    square, targets = position.totem[seat], position.targets[seat]
    nearest = vectors.load(rank[group, targets[0], square], LANES)
    for slot in range(1, _MOST_ALTERNATING):
        nearest = vectors.minimum(nearest, vectors.load(rank[group, targets[slot], square], LANES))
    if position.young[seat]:
        for slot in range(_MOST_ALTERNATING, LOOSE):
            other = vectors.load(rank[group, targets[slot], square], LANES)
            nearest = vectors.minimum(nearest, other)
    return nearest


@inlined
def _steps(cut: Any, occupied: Any, square: int) -> tuple[int, int]:
    row, column = unsigned(square >> 4), square & 15
    routes_cut, window = 0, 0
    for line in range(WINDOW):
        bits = as_int(occupied[row + unsigned(line)]) >> column & (1 << WINDOW) - 1
        routes_cut |= cut[line, bits]
        window |= bits << WINDOW * line
    return ~(routes_cut & routes_cut >> LANES) & _GROUP, window


@inlined
def _slide(line: int, own: int) -> int:
    """The lanes of a line from `own` up to the first blocked one each way, that one included."""
    above = line >> own + 1
    up = (above ^ above - 1) << own + 1
    before = (1 << own) - 1
    nearest_below: int = 63 - leading_zeros(line & before | 1)
    return (up | before >> nearest_below << nearest_below) & _LINE


@inlined
def reach(tables: Record, occupied: Any, square: int, group: int) -> tuple[int, int]:
    """The lanes whose path is clear, and those whose destination is not empty."""
    if group == NEAR:
        clear, taken = _steps(tables.cut[0], occupied, square)
        return clear & _MOVES, taken
    if group == OVERSHOOT:
        return _steps(tables.cut[1], occupied, square)[0], _GROUP
    row, column = square >> 4, square & 15
    rows, bits = vectors.load(occupied[REACH:], SIDE), tables.line_bits[unsigned(square)]
    if group == STRAIGHT:
        first, own = as_int(occupied[unsigned(row + REACH)]) >> REACH & _LINE, column
        second = vectors.overlap(rows, vectors.load(bits[0], SIDE))
    else:
        first, own = vectors.overlap(rows, vectors.load(bits[1], SIDE)), row
        second = vectors.overlap(rows, vectors.load(bits[2], SIDE))
    return _slide(first, own) | _slide(second, row) << SIDE, first | second << SIDE


@inlined
def moves(tables: Record, position: Record, seat: int, group: int) -> int:
    """The lanes that a totem could move along, given the card."""
    clear, taken = reach(tables, position.occupied, as_int(position.totem[seat]), group)
    on_target: int = vectors.equal(nearness(tables, position, seat, group), 0)
    return clear & (~taken | on_target)


@inlined
def legal_actions(tables: Record, position: Record, seat: int, hand: int) -> Legal:
    held = kinds(hand, 1)
    own_lanes = as_int(tables.lanes_of_kinds[NEAR, held])
    if tables.forced_pass and own_lanes & 1 << PASS_LANE:
        return 1 << PASS_LANE, 0, 0, 0
    near = (moves(tables, position, seat, NEAR) | 1 << PASS_LANE) & own_lanes
    straight = moves(tables, position, seat, STRAIGHT) if held >> Card.STRAIGHT_ANY.value & 1 else 0
    diagonal = moves(tables, position, seat, DIAGONAL) if held >> Card.DIAGONAL_ANY.value & 1 else 0
    cut_short = 0
    if tables.overshoot and not position.left[seat]:
        cut_short = (
            moves(tables, position, seat, OVERSHOOT) & tables.lanes_of_kinds[OVERSHOOT, held]
        )
    if tables.free_discard or not near | straight | diagonal | cut_short:
        near |= own_lanes & DISCARD_LANES
    return near, straight, diagonal, cut_short


@inlined
def is_legal(legal: Any, action: int) -> bool:
    return 0 <= action < ACTIONS and legal[action >> 5] >> (action & 31) & 1 == 1


@inlined
def halves(masks: Any) -> tuple[int, int]:
    """Four masks as two words, with one bit an action."""
    return masks[0] | masks[1] << LANES, masks[2] | masks[3] << LANES


@inlined
def take_action(low: int, high: int) -> tuple[int, int, int]:
    """The first action in two words, and the words without it."""
    action = either(low != 0, lowest_bit(low), 2 * LANES + lowest_bit(high))
    return action & ACTIONS - 1, low & low - 1, high & high - (low == 0)


@inlined
def list_actions(legal: Any, actions: Any) -> int:
    """Write out the actions in four masks, and return how many they are."""
    (low, high), count = halves(legal), 0
    while low | high:
        actions[unsigned(count)], low, high = take_action(low, high)
        count += 1
    return count
