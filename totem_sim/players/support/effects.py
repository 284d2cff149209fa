"""What the players that count turns make of effects, in turns gained and lost.

A rival whose totem is moved loses the change in its turns to go. Going again gains a turn, and a
rival who misses one loses one. But a card that is kept would do the same later, so playing it now
gains that turn only if the game might end first. A rival's loss counts by its share of the threat:
a sole rival's in full, and hardly at all that of one who is far behind another.

Under a limit, a hit is used up, so it gains only what it does beyond a later one. A player that
picks on somebody counts that one's loss several times over. Any other rival's loss would help the
victim, so it counts that as its own.
"""

import numpy as np

from totem_sim.engine.effects import AGAIN, NONE, SKIP, effect_of
from totem_sim.engine.hands import kinds
from totem_sim.engine.jit import as_int, callback, inlined, outlined
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import list_actions
from totem_sim.engine.machine import call, count_bits, record_at
from totem_sim.engine.position import is_occupied
from totem_sim.engine.records import Address, Array, Record, address, dtype_of, field, new
from totem_sim.engine.state import MEMORY_BYTES, NOBODY, PLAYER, UNLIMITED, Public, Tables, Turn
from totem_sim.game.layout import MAX_PLAYERS, Layout
from totem_sim.game.squares import Square
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.crowds import wary
from totem_sim.players.support.ratings import FORGONE, JUDGE_BYTES
from totem_sim.players.support.routes import route_of, units_to_go
from totem_sim.solver.atlas import ATLAS, atlas_for

# In turns, both chosen by trial: within which a card that is kept gets played, and by which a rival
# trails when it is half the threat that the leading one is.
_HELD, _HALF_THREAT = 5, 2
_LATE = 1  # with more pieces than this left to every totem, the end is further off than that
# Both chosen by trial, to hurt a victim most: the turns of its own that a bully gives for one of
# the victim's, and the share of a rival's turns to go that its last hit would cost it later on.
GRUDGE, _LATER_HIT = 4, 0.1


class _Heeding(Record):
    choose: Address = field(np.int64)
    own: Address = field(np.int64)
    atlas: Address = field(np.int64)
    victim: int = field(np.int64)  # a player, or NOBODY


class _Race(Record):
    """How the race stands, as one seat sees it."""

    is_sized_up: bool = field(np.uint8)  # in this turn
    turns: Array = field(np.float64, MAX_PLAYERS)  # to go
    threat: Array = field(np.float64, MAX_PLAYERS)  # what a turn that each rival loses is worth
    urgency: float = field(np.float64)  # the chance that a card which is kept is never played


_HEEDING, _RACE = dtype_of(_Heeding), dtype_of(_Race)
_RACE_AT = JUDGE_BYTES + FORGONE.itemsize  # both lie in a seat's memory, after its judge's
assert _RACE_AT + _RACE.itemsize <= MEMORY_BYTES


@inlined
def _turns_to_go(
    tables: Tables, position: Public, turn: Turn, heeding: _Heeding, seat: int, square: Square
) -> float:
    atlas = record_at(heeding.atlas, ATLAS)
    route = route_of(tables, position, turn, atlas, seat)
    return units_to_go(position, atlas, seat, route, square) * atlas.turns_a_unit


@outlined
def _size_up(tables: Tables, position: Public, turn: Turn, heeding: _Heeding, race: _Race) -> None:
    seat, seats, fewest, total = turn.seat, as_int(tables.seats), np.inf, 0.0
    for other in range(seats):
        totem = as_int(position.totem[other])
        race.turns[other] = _turns_to_go(tables, position, turn, heeding, other, totem)
        race.threat[other] = other != seat and not (position.arrived >> other) & 1
        if race.threat[other]:
            fewest = min(fewest, race.turns[other])
    for rival in range(seats):
        behind = (race.turns[rival] - fewest) / _HALF_THREAT
        race.threat[rival] /= 1 + behind * behind
        total += race.threat[rival]
    for rival in range(seats):
        race.threat[rival] /= max(total, 1)
        if heeding.victim != NOBODY:
            race.threat[rival] = GRUDGE if position.seating[rival] == heeding.victim else -1
    # Once a rival has arrived, this turn is the last.
    later_turns = 0 if position.arrived else min(race.turns[seat] - 1, fewest)
    unplayed = max(1 - later_turns / _HELD, 0)
    race.urgency, race.is_sized_up = unplayed * unplayed, True


@inlined
def _gain(
    tables: Tables, position: Public, turn: Turn, heeding: _Heeding, race: _Race, action: int
) -> float:
    seat = turn.seat & 3
    card, to = as_int(CARD_OF[action]), as_int(tables.destination[position.totem[seat], action])
    effect, rival, rival_to = effect_of(tables, position, seat, card, to)
    if effect == NONE:
        return 0.0
    if not race.is_sized_up:
        _size_up(tables, position, turn, heeding, race)
    if effect == AGAIN:
        return race.urgency
    lost = race.urgency
    if effect != SKIP:
        lost = _turns_to_go(tables, position, turn, heeding, rival, rival_to) - race.turns[rival]
        if position.hit_limit[rival] != UNLIMITED and race.threat[rival] > 0:
            hits_left = position.hit_limit[rival] - position.hits[rival]
            lost -= _LATER_HIT * race.turns[rival] / (hits_left * hits_left)
    return lost * race.threat[rival]  # type: ignore[no-any-return]


@inlined
def _weigh(tables: Tables, position: Public, turn: Turn, heeding: _Heeding, race: _Race) -> None:
    """Note what each action forgoes, unless all gain alike. One that arrives forgoes nothing."""
    seat, turns = turn.seat & 3, record_at(turn.memory + JUDGE_BYTES, FORGONE).turns
    least, most = np.float32(np.inf), np.float32(0)
    race.is_sized_up = False
    list_actions(turn)
    for index in range(turn.count):
        turns[index] = _gain(tables, position, turn, heeding, race, turn.actions[index])
        least, most = min(least, turns[index]), max(most, turns[index])
    if least < most:
        turn.forgone = turn.memory + JUDGE_BYTES
        for index in range(turn.count):
            to = as_int(tables.destination[position.totem[seat], turn.actions[index]])
            turns[index] = 0 if is_occupied(tables.walls, to) else most - turns[index]


@inlined
def _is_late(tables: Tables, position: Public) -> bool:
    is_late = False
    for seat in range(tables.seats):
        is_late |= count_bits(position.left[seat]) <= _LATE
    return is_late


@callback(PLAYER)
def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    heeding, race = record_at(own, _HEEDING), record_at(turn.memory + _RACE_AT, _RACE)
    may_hurry = kinds(turn.hand) & tables.effect_kinds & ~tables.hitting_kinds
    if turn.may_hit or (may_hurry and _is_late(tables, position)):
        _weigh(tables, position, turn, heeding, race)
    action = call(heeding.choose, tables, position, turn, heeding.own)
    turn.forgone = 0
    return action


def victim_of(player: Player) -> int:
    return NOBODY if player.victim is None else player.victim


def heedful(chooser: Chooser, layout: Layout, player: Player) -> Chooser:
    """A player that counts turns, made to heed effects and to keep clear of dead ends."""
    if layout.rules.effects and player.options.get("lacks") != "effects":
        atlas = atlas_for(layout)
        inner = new(_HEEDING, choose=chooser.choose, own=chooser.own_address, atlas=address(atlas))
        inner["victim"] = victim_of(player)
        chooser = Chooser.of(choose, inner, (chooser, atlas))
    return wary(layout, chooser)
