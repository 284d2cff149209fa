"""Keeping clear of dead ends, for the players that count turns, on a crowded board.

Pieces can form walls. A pickup after which every next piece lies behind one leaves a totem waiting
for its rivals, and if all wait, the game never ends. So where one piece is such a dead end and
another is not, a player sets its plan aside and walks to the other.
"""

import numpy as np

from totem_sim.engine.jit import as_int, callback, inlined, outlined
from totem_sim.engine.legal import list_actions
from totem_sim.engine.machine import call, count_bits, record_at
from totem_sim.engine.position import collectable, is_occupied, occupy
from totem_sim.engine.records import Address, Array, Record, dtype_of, field, new
from totem_sim.engine.state import LOOSE, PLAYER, ROWS, Public, Tables, Turn
from totem_sim.game.layout import Layout
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.ratings import UNRATED, best_index, is_stalled

_PATIENCE = 40  # rounds, after which the walk is given up: the cards may not allow it
_FLOOR, _SEEN = range(2)  # rows of `turn.room`


class _Inner(Record):
    choose: Address = field(np.int64)
    own: Address = field(np.int64)


_INNER = dtype_of(_Inner)


@inlined
def _spread(room: Array) -> bool:
    """Add the squares that touch the floor seen so far. False if there are none."""
    grew, above = False, 0
    for row in range(1, ROWS - 1):
        here = as_int(room[_SEEN, row] & room[_FLOOR, row])
        near = above | here | as_int(room[_SEEN, row + 1] & room[_FLOOR, row + 1])
        touched = near | (near << 1) | (near >> 1)
        grew |= touched & ~as_int(room[_SEEN, row]) != 0
        room[_SEEN, row] |= touched
        above = here
    return grew


@outlined
def _start(tables: Tables, position: Public, room: Array, seat: int, slots: int) -> None:
    """Begin a flood at these pieces. Totems move on, so their squares count as floor."""
    for row in range(ROWS):
        room[_FLOOR, row], room[_SEEN, row] = ~position.occupied[row], 0
    for other in range(tables.seats):
        occupy(room[_FLOOR], position.totem[other])
    for slot in range(LOOSE):
        if (slots >> slot) & 1:
            occupy(room[_FLOOR], position.pieces[seat, slot])
            occupy(room[_SEEN], position.pieces[seat, slot])


@outlined
def _sorted_targets(tables: Tables, position: Public, room: Array, seat: int) -> tuple[int, int]:
    """The slots within reach that lead on to another piece, and those that do not."""
    onward, dead, left = 0, 0, as_int(position.left[seat])
    for slot in range(LOOSE):
        if not (collectable(tables, position, seat, left) >> slot) & 1:
            continue
        _start(tables, position, room, seat, 1 << slot)
        wanted = collectable(tables, position, seat, left ^ (1 << slot))
        in_reach = leads_on = False
        while not (in_reach and leads_on) and _spread(room):
            in_reach = is_occupied(room[_SEEN], position.totem[seat])
            for other in range(LOOSE):
                if (wanted >> other) & 1:
                    leads_on |= is_occupied(room[_SEEN], position.pieces[seat, other])
        onward |= (in_reach and leads_on) << slot
        dead |= (in_reach and not leads_on) << slot
    return onward, dead


@callback(PLAYER)
def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    inner, seat, room = record_at(own, _INNER), turn.seat, turn.room
    planned = call(inner.choose, tables, position, turn, inner.own)
    if count_bits(collectable(tables, position, seat, position.left[seat])) < 2:
        return planned
    onward, dead = _sorted_targets(tables, position, room, seat)
    if not onward or not dead or is_stalled(tables, position, seat, _PATIENCE):
        return planned
    _start(tables, position, room, seat, onward)
    destinations = tables.destination[position.totem[seat]]
    list_actions(turn)
    # Flood outwards until some action ends on the floor that has been reached.
    while True:
        any_near = False
        for index in range(turn.count):
            to = destinations[turn.actions[index]]
            is_near = is_occupied(room[_SEEN], to) and is_occupied(room[_FLOOR], to)
            turn.ratings[index] = 0 if is_near else UNRATED
            any_near |= is_near
        if any_near:
            return as_int(turn.actions[best_index(turn)])
        if not _spread(room):
            return planned


def wary(layout: Layout, chooser: Chooser) -> Chooser:
    """This player, kept clear of dead ends if the board is crowded enough to have any."""
    if not layout.is_crowded or layout.rules.ell_path == "jump":
        return chooser
    return Chooser.of(choose, new(_INNER, choose=chooser.choose, own=chooser.own_address), chooser)
