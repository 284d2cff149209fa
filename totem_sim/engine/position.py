"""Changing a position: moving a totem and collecting a piece."""

from typing import Any

from totem_sim.engine import vectors
from totem_sim.engine.jit import Record, as_int, inlined, unsigned
from totem_sim.engine.lanes import REACH
from totem_sim.engine.machine import count_bits, lowest_bit
from totem_sim.engine.state import FULL_HEIGHT, LOOSE


@inlined
def occupy(occupied: Any, square: int) -> None:
    occupied[unsigned((as_int(square) >> 4) + REACH)] |= 1 << (as_int(square) & 15) + REACH


@inlined
def vacate(occupied: Any, square: int) -> None:
    occupied[unsigned((as_int(square) >> 4) + REACH)] &= ~(1 << (as_int(square) & 15) + REACH)


@inlined
def is_occupied(occupied: Any, square: int) -> bool:
    row = as_int(occupied[unsigned((as_int(square) >> 4) + REACH)])
    return row >> (as_int(square) & 15) + REACH & 1 == 1


@inlined
def height(position: Record, seat: int) -> int:
    return FULL_HEIGHT - as_int(count_bits(position.left[seat]))


@inlined
def collectable(tables: Record, position: Record, seat: int) -> int:
    """The slots that a totem may take now."""
    return as_int(tables.collectable[position.young[seat], position.left[seat]])


@inlined
def aim(tables: Record, position: Record, seat: int) -> None:
    """List the seat's targets anew."""
    slots = collectable(tables, position, seat)
    for index in range(LOOSE):
        # Once the slots run out, the one after the centre's gives NOWHERE.
        position.targets[seat, index] = position.pieces[seat, lowest_bit(slots | 2 << LOOSE)]
        slots &= slots - 1


@inlined
def move(tables: Record, position: Record, seat: int, to: int) -> bool:
    """Make a legal move, or stay. True if the totem reaches the centre, and so leaves the board."""
    vacate(position.occupied, position.totem[seat])
    position.totem[seat] = to
    if not is_occupied(position.occupied, to):
        occupy(position.occupied, to)
        return False
    if not position.left[seat]:
        position.arrived |= 1 << seat
        return True
    position.left[seat] &= ~vectors.equal(vectors.load(position.pieces[seat], FULL_HEIGHT), to)
    position.last_pickup[seat] = position.turn
    aim(tables, position, seat)
    return False
