"""`blocker` is a planner that also stands in the way of the rival who is nearest to winning.

For each action within a turn of its best, it works out how many turns that rival can expect to
need after its next move, over the hands that the rival may hold, and takes that off the action's
rating. So it blocks exactly when the rival loses more than it does itself.
"""

import numpy as np

from totem_sim.engine.hands import ONES, copies, one
from totem_sim.engine.jit import Record, as_int, callback, inlined, outlined
from totem_sim.engine.lanes import ACTIONS, CARD_OF
from totem_sim.engine.legal import legal_actions, list_actions
from totem_sim.engine.machine import record_at
from totem_sim.engine.position import is_occupied, occupy, vacate
from totem_sim.engine.state import PLAYER, record
from totem_sim.game.cards import KINDS, Card
from totem_sim.game.layout import MAX_PLAYERS, Layout
from totem_sim.players import planner
from totem_sim.players.planner import PLAN
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain
from totem_sim.players.support.crowds import wary
from totem_sim.players.support.ratings import (
    UNRATED,
    best_index,
    is_stalled,
    lowest_rating,
    restless,
)
from totem_sim.solver.atlas import ATLAS, atlas_for

_MOST_SACRIFICE = 1.0  # in turns; a totem seldom costs a rival more
_PASS = Card.PASS.value
_PLAN_BYTES = PLAN.itemsize
_GUESS = record(actions=(np.uint8, ACTIONS), best=(np.int64, KINDS))  # lies after the seats' plans


@inlined
def _units_left(position: Record, atlas: Record, seat: int, plan: Record, square: int) -> int:
    units = 1 << 30
    for index in range(plan.count):
        units = min(units, atlas.leg[position.targets[seat, index], square] + plan.onward[index])
    return units + plan.base  # type: ignore[no-any-return]


@outlined
def _outlook(tables: Record, position: Record, atlas: Record, rival: int, memory: int) -> float:
    """The turns that a rival expects to need after its next move."""
    plan = record_at(memory + rival * _PLAN_BYTES, PLAN)
    guess = record_at(memory + MAX_PLAYERS * _PLAN_BYTES, _GUESS)
    origin = position.totem[rival]
    for card in range(KINDS):
        guess.best[card] = _units_left(position, atlas, rival, plan, origin)
    legal = legal_actions(tables, position, rival, ONES - one(_PASS))
    for action in guess.actions[: list_actions(legal, guess.actions)]:
        units = _units_left(position, atlas, rival, plan, tables.destination[origin, action])
        guess.best[CARD_OF[action]] = min(guess.best[CARD_OF[action]], units)
    # The rival plays its best card, so a card counts when the hand has it and none better.
    expected, worse, none_better = 0.0, tables.deck_size, 1.0
    for _ in range(KINDS):
        card = as_int(np.argmin(guess.best))
        worse -= copies(tables.deck, card)
        none_as_good = 1.0
        for _ in range(tables.hand_size):
            none_as_good *= worse / tables.deck_size
        expected += (none_better - none_as_good) * guess.best[card]
        none_better, guess.best[card] = none_as_good, 1 << 40
    return expected * atlas.turns_a_unit  # type: ignore[no-any-return]


@inlined
def _leading_rival(tables: Record, position: Record, atlas: Record, seat: int, memory: int) -> int:
    leader, lowest = -1, 1 << 40
    for ahead in range(1, tables.seats):
        rival = (seat + ahead) % as_int(tables.seats)
        plan = record_at(memory + rival * _PLAN_BYTES, PLAN)
        planner.look_onward(tables, position, atlas, rival, plan)
        units = _units_left(position, atlas, rival, plan, position.totem[rival])
        if units < lowest and not position.arrived >> rival & 1:
            leader, lowest = rival, units
    return leader


@callback(PLAYER)
def choose(tables: Record, position: Record, turn: Record, own: int) -> int:
    atlas, seat = record_at(own, ATLAS), turn.seat
    for other in range(tables.seats if turn.fresh else 0):
        plan = record_at(turn.memory + other * _PLAN_BYTES, PLAN)
        planner.plan_routes(tables, position, atlas, other, plan)
    plan = record_at(turn.memory + seat * _PLAN_BYTES, PLAN)
    planner.rate_actions(tables, position, turn, atlas, plan)
    for index in range(turn.count):
        turn.ratings[index] = planner.checked_rating(tables, position, turn, atlas, plan, index)
    lowest = lowest_rating(turn)
    rival = _leading_rival(tables, position, atlas, seat, turn.memory)
    stalled = is_stalled(tables, position, seat, atlas.patience)
    if rival >= 0 and lowest > 0 and not stalled:
        origin = position.totem[seat]
        vacate(position.occupied, origin)
        unhindered = _outlook(tables, position, atlas, rival, turn.memory)
        for index in range(turn.count):
            if turn.ratings[index] > lowest + _MOST_SACRIFICE:
                turn.ratings[index] = UNRATED
                continue
            to = tables.destination[origin, turn.actions[index]]
            was_empty = not is_occupied(position.occupied, to)
            occupy(position.occupied, to)
            loss = _outlook(tables, position, atlas, rival, turn.memory) - unhindered
            turn.ratings[index] = max(turn.ratings[index] - loss, 0)
            if was_empty:
                vacate(position.occupied, to)
        occupy(position.occupied, origin)
    planned = as_int(turn.actions[best_index(turn)])
    return restless(tables, position, turn, planned) if stalled else planned


def prepare(layout: Layout, player: Player) -> Brain:
    return wary(layout, Brain.of(choose, atlas_for(layout)))
