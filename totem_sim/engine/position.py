"""Changing a position: moving a totem and collecting a piece."""

from totem_sim.engine import geometry, vectors
from totem_sim.engine.jit import as_int, inlined, unsigned
from totem_sim.engine.lanes import LANES, NEAR, OVERSHOOT, REACH
from totem_sim.engine.machine import count_bits, lowest_bit, record_at
from totem_sim.engine.records import Array
from totem_sim.engine.state import (
    CENTRE,
    DISTANCES,
    LOOSE,
    MOST_ALTERNATING,
    NOWHERE,
    ROWS,
    SLOTS,
    Distances,
    Public,
    Slots,
    Tables,
)
from totem_sim.engine.vectors import Vector
from totem_sim.game.squares import SIDE, Square

_column_bit, _spaced = inlined(geometry.column_bit), inlined(geometry.spaced)
offset, _lines_through = inlined(geometry.offset), inlined(geometry.lines_through)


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
def next_seat(tables: Tables, seat: int) -> int:
    # The mask changes nothing, but tells the compiler that the seat is a safe index.
    return 0 if seat + 1 == tables.seats else (seat + 1) & 3


@inlined
def height(position: Public, seat: int) -> int:
    return as_int(position.complete_at[seat]) - count_bits(position.left[seat])


@inlined
def is_safe(tables: Tables, position: Public, seat: int) -> bool:
    """Whether no move may end on a seat's totem."""
    is_spared = not tables.hit_complete and not position.left[seat]
    return bool(is_spared or 0 <= position.hit_limit[seat] <= position.hits[seat])


@inlined
def collectable(tables: Tables, position: Public, seat: int, left: Slots) -> Slots:
    """The slots that a seat's totem may take, with these left."""
    is_odd = position.complete_at[seat] & 1
    return as_int(tables.collectable[position.young[seat], is_odd, unsigned(left)])


@inlined
def list_targets(tables: Tables, position: Public, seat: int) -> None:
    """List the seat's targets anew."""
    slots = collectable(tables, position, seat, position.left[seat])
    for index in range(LOOSE):
        if index == MOST_ALTERNATING and not position.young[seat]:
            break
        # Once the slots run out, the one after the centre's gives NOWHERE.
        slot = unsigned(lowest_bit(slots | (2 << LOOSE)))
        position.targets[seat, index] = position.pieces[seat, slot]
        slots &= slots - 1


@inlined
def ranks(distances: Distances, frame: int, target: int, square: Square) -> Vector:
    if frame == NEAR:
        alike = as_int(distances.place[target]) - _spaced(as_int(square))
        return vectors.load(distances.near_rank[unsigned(alike)], LANES)
    if frame < OVERSHOOT:
        first, second = _lines_through(as_int(square), frame)
        lines = distances.line_rank[target]
        return vectors.joined(
            vectors.load(lines[unsigned(first)], SIDE), vectors.load(lines[unsigned(second)], SIDE)
        )
    return vectors.load(distances.rank[frame - OVERSHOOT, target, square], LANES)


@inlined
def measure(tables: Tables, position: Public, seat: int, frame: int) -> Vector:
    """For each lane, how far its destination is from the nearest target; 0 on one."""
    distances, square = record_at(tables.distances, DISTANCES), position.totem[seat]
    nearest = ranks(distances, frame, position.targets[seat, 0], square)
    for slot in range(1, MOST_ALTERNATING):
        other = ranks(distances, frame, position.targets[seat, slot], square)
        nearest = vectors.minimum(nearest, other)
    if position.young[seat]:
        for slot in range(MOST_ALTERNATING, LOOSE):
            other = ranks(distances, frame, position.targets[seat, slot], square)
            nearest = vectors.minimum(nearest, other)
    return nearest


@inlined
def note_nearness(tables: Tables, position: Public, seat: int) -> None:
    """Note a seat's `nearness` anew. Done as it moves, the look-ups overlap its rivals' turns."""
    vectors.store(position.nearness[seat], measure(tables, position, seat, NEAR))


@inlined
def settle(tables: Tables, position: Public) -> None:
    """Work out what is occupied, and the targets, from the totems and the pieces that are left."""
    for row in range(ROWS):
        position.occupied[row] = tables.walls[row]
    for seat in range(tables.seats):
        position.pieces[seat, LOOSE], position.pieces[seat, LOOSE + 1] = CENTRE, NOWHERE
        occupy(position.occupied, position.totem[seat])
        for slot in range(LOOSE):
            if (position.left[seat] >> slot) & 1:
                occupy(position.occupied, position.pieces[seat, slot])
        for index in range(MOST_ALTERNATING, SLOTS):
            position.targets[seat, index] = NOWHERE
        list_targets(tables, position, seat)
        note_nearness(tables, position, seat)


@inlined
def move(tables: Tables, position: Public, seat: int, to: Square) -> bool:
    """Make a legal move, or stay. True if the totem reaches the centre, and so leaves the board."""
    vacate(position.occupied, position.totem[seat])
    position.totem[seat] = to
    if not is_occupied(position.occupied, to):
        occupy(position.occupied, to)
    elif position.left[seat]:
        position.left[seat] &= ~vectors.equal(vectors.load(position.pieces[seat], SLOTS), to)
        position.last_pickup[seat] = position.turn
        list_targets(tables, position, seat)
    else:
        position.arrived |= 1 << seat
        return True
    note_nearness(tables, position, seat)
    return False
