"""`blocker` is a planner that also stands in the way of the rival who is nearest to winning.

For each action within a turn of its best, it works out how many turns that rival can expect to
need after its next move, over the hands that the rival may hold, and takes that off the action's
rating. So it blocks exactly when the rival loses more than it does itself. One that picks on
somebody stands in that player's way instead, and gives up several turns for each that it costs.
"""

import numpy as np

from totem_sim.engine.jit import as_int, callback, inlined, outlined
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import find_actions, list_actions
from totem_sim.engine.machine import record_at
from totem_sim.engine.position import is_occupied, occupy, vacate
from totem_sim.engine.records import Address, Array, Record, address, dtype_of, field, new
from totem_sim.engine.state import NOBODY, PLAYER, TURN, Public, Tables, Turn
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.layout import Layout
from totem_sim.players import planner
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.effects import GRUDGE, heedful, victim_of
from totem_sim.players.support.ratings import UNRATED, Judge, best_index, is_stalled, lowest_rating
from totem_sim.players.support.routes import route_of, units_to_go
from totem_sim.solver.atlas import ATLAS, Atlas, atlas_for

_MOST_LOSS = 1.0  # in turns; a totem seldom costs a rival more
_ROOM_BYTES = planner.ROOM.itemsize


class _Blocker(Record):
    atlas: Address = field(np.int64)
    victim: int = field(np.int64)  # a player, or NOBODY
    weight: float = field(np.float64)  # of a turn that the rival loses, in turns of its own


class _Guess(Record):
    """A rival's turn, with every card in hand. In memory, it lies after the planner's room."""

    turn: Turn = field(TURN)
    best: Array = field(np.int64, MAX_KINDS)


_BLOCKER, _GUESS = dtype_of(_Blocker), dtype_of(_Guess)


@outlined
def _outlook(tables: Tables, position: Public, own_turn: Turn, atlas: Atlas, rival: int) -> float:
    """The turns that a rival expects to need after its next move."""
    guess = record_at(own_turn.memory + _ROOM_BYTES, _GUESS)
    route = route_of(tables, position, own_turn, atlas, rival)
    origin, turn = position.totem[rival], guess.turn
    for card in range(tables.kinds):
        guess.best[card] = units_to_go(position, atlas, rival, route, origin)
    turn.seat, turn.hand = rival, tables.movers
    find_actions(tables, position, turn)
    list_actions(turn)
    for action in turn.actions[: turn.count]:
        units = units_to_go(position, atlas, rival, route, tables.destination[origin, action])
        guess.best[CARD_OF[action]] = min(guess.best[CARD_OF[action]], units)
    # The rival plays its best card, so a card counts when the hand has it and none better.
    expected, worse, none_better = 0.0, tables.deck_size, 1.0
    for _ in range(tables.kinds):
        card = as_int(np.argmin(guess.best[: tables.kinds]))
        worse -= tables.deck[card]
        none_as_good = 1.0
        for _ in range(position.hand_size[rival]):
            none_as_good *= worse / tables.deck_size
        expected += (none_better - none_as_good) * guess.best[card]
        none_better, guess.best[card] = none_as_good, 1 << 40
    return expected * atlas.turns_a_unit


@inlined
def _rival(tables: Tables, position: Public, turn: Turn, blocker: _Blocker) -> int:
    """The seat to stand in the way of: the victim's, or else the leading rival's."""
    atlas, leader, lowest = record_at(blocker.atlas, ATLAS), NOBODY, 1 << 40
    for ahead in range(1, tables.seats):
        rival = (turn.seat + ahead) % as_int(tables.seats)
        if blocker.victim != NOBODY and blocker.victim != position.seating[rival]:
            continue
        route = route_of(tables, position, turn, atlas, rival)
        units = units_to_go(position, atlas, rival, route, position.totem[rival])
        if units < lowest and not (position.arrived >> rival) & 1:
            leader, lowest = rival, units
    return leader


@callback(PLAYER)
def rate(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    blocker = record_at(own, _BLOCKER)
    atlas, seat = record_at(blocker.atlas, ATLAS), turn.seat
    route = route_of(tables, position, turn, atlas, seat)
    planner.rate_actions(tables, position, turn, atlas, route)
    for index in range(turn.count):
        turn.ratings[index] = planner.checked_rating(tables, position, turn, atlas, route, index)
    lowest = lowest_rating(turn)
    rival = _rival(tables, position, turn, blocker)
    stalled = is_stalled(tables, position, seat, atlas.patience)
    if rival != NOBODY and lowest > 0 and not stalled:
        origin = position.totem[seat]
        vacate(position.occupied, origin)
        unhindered = _outlook(tables, position, turn, atlas, rival)
        for index in range(turn.count):
            if turn.ratings[index] > lowest + blocker.weight * _MOST_LOSS:
                turn.ratings[index] = UNRATED
                continue
            to = tables.destination[origin, turn.actions[index]]
            was_empty = not is_occupied(position.occupied, to)
            occupy(position.occupied, to)
            loss = _outlook(tables, position, turn, atlas, rival) - unhindered
            turn.ratings[index] = max(turn.ratings[index] - blocker.weight * loss, 0)
            if was_empty:
                vacate(position.occupied, to)
        occupy(position.occupied, origin)
    return best_index(turn)


def prepare(layout: Layout, player: Player) -> Chooser:
    atlas = atlas_for(layout)
    weight = 1 if player.victim is None else GRUDGE
    blocker = new(_BLOCKER, atlas=address(atlas), victim=victim_of(player), weight=weight)
    return heedful(Judge(rate, blocker, atlas["patience"], atlas).chooser(), layout, player)
