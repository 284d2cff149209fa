"""Changing a position: moving a totem and collecting a piece."""

from totem_sim.engine import geometry, vectors
from totem_sim.engine.jit import as_int, inlined, unsigned
from totem_sim.engine.lanes import REACH
from totem_sim.engine.machine import count_bits, lowest_bit
from totem_sim.engine.records import Array
from totem_sim.engine.state import CENTRE, LOOSE, NOWHERE, ROWS, SLOTS, Position, Slots, Tables
from totem_sim.game.squares import Square

_column_bit = inlined(geometry.column_bit)


@inlined
def occupy(occupied: Array, square: Square) -> None:
    occupied[unsigned((square >> 4) + REACH)] |= _column_bit(square)


@inlined
def vacate(occupied: Array, square: Square) -> None:
    occupied[unsigned((square >> 4) + REACH)] &= ~_column_bit(square)


@inlined
def is_occupied(occupied: Array, square: Square) -> bool:
    return bool(as_int(occupied[unsigned((square >> 4) + REACH)]) & _column_bit(square))


@inlined
def height(position: Position, seat: int) -> int:
    return as_int(position.complete_at[seat]) - count_bits(position.left[seat])


@inlined
def collectable(tables: Tables, position: Position, seat: int, left: Slots) -> Slots:
    """The slots that a seat's totem may take, with these left."""
    is_odd = position.complete_at[seat] & 1
    return as_int(tables.collectable[position.young[seat], is_odd, unsigned(left)])


@inlined
def aim(tables: Tables, position: Position, seat: int) -> None:
    """List the seat's targets anew."""
    slots = collectable(tables, position, seat, position.left[seat])
    for index in range(LOOSE):
        # Once the slots run out, the one after the centre's gives NOWHERE.
        slot = unsigned(lowest_bit(slots | (2 << LOOSE)))
        position.targets[seat, index] = position.pieces[seat, slot]
        slots &= slots - 1


@inlined
def settle(tables: Tables, position: Position) -> None:
    """Work out what is occupied, and the targets, from the totems and the pieces that are left."""
    for row in range(ROWS):
        position.occupied[row] = tables.walls[row]
    for seat in range(tables.seats):
        position.pieces[seat, LOOSE], position.pieces[seat, LOOSE + 1] = CENTRE, NOWHERE
        occupy(position.occupied, position.totem[seat])
        for slot in range(LOOSE):
            if (position.left[seat] >> slot) & 1:
                occupy(position.occupied, position.pieces[seat, slot])
        aim(tables, position, seat)


@inlined
def move(tables: Tables, position: Position, seat: int, to: Square) -> bool:
    """Make a legal move, or stay. True if the totem reaches the centre, and so leaves the board."""
    vacate(position.occupied, position.totem[seat])
    position.totem[seat] = to
    if not is_occupied(position.occupied, to):
        occupy(position.occupied, to)
        return False
    if not position.left[seat]:
        position.arrived |= 1 << seat
        return True
    position.left[seat] &= ~vectors.equal(vectors.load(position.pieces[seat], SLOTS), to)
    position.last_pickup[seat] = position.turn
    aim(tables, position, seat)
    return False
