"""`search` looks several of its own turns ahead, over every card that it might draw.

It is expectimax on the ratings of `expert`, or of `planner` where `expert` cannot solve the game.
Unlike them it sees each rival piece that would be in the way of a later move, and it draws from
the cards that it has not seen. Rivals' totems stay put for its next turn, and are gone after that.
It looks one turn deeper for as long as `budget` positions allow.
"""

from typing import Any

import numpy as np

from totem_sim.engine.hands import copies, one, size
from totem_sim.engine.jit import Record, as_int, callback, inlined
from totem_sim.engine.lanes import CARD_OF, GROUPS
from totem_sim.engine.legal import legal_actions
from totem_sim.engine.machine import call_player, copy_record, record_at
from totem_sim.engine.position import move, vacate
from totem_sim.engine.state import MEMORY_BYTES, PLAYER, POSITION, TURN, record
from totem_sim.errors import InputError
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import Layout
from totem_sim.players import expert, planner
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain
from totem_sim.players.support.crowds import wary
from totem_sim.players.support.ratings import UNRATED, best_index, is_stalled, lowest_rating

_DEEPEST = 7
# An action is followed up only if its first rating is within so many turns of the best.
_MARGIN_NOW, _MARGIN_LATER = 0.75, 0.25
_GROWTH = 10  # about how many times more positions a further turn takes

_SEARCH = record(
    judge=np.int64, judge_own=np.int64, deepen=np.int64, budget=np.int64, patience=np.int64
)
# One level of the look-ahead. A frame is followed by the position and the turn that it imagines,
# and then by the next frame. They fill the end of the seat's memory; the judge has its start.
_FRAME = record(search=np.int64, level=np.int64, depth=np.int64, unseen=np.int64, spent=np.int64)
_POSITION_AT = _FRAME.itemsize
_TURN_AT = _POSITION_AT + POSITION.itemsize
_FRAME_BYTES = _TURN_AT + TURN.itemsize
_FIRST_FRAME = MEMORY_BYTES - (_DEEPEST + 1) * _FRAME_BYTES
assert planner.PLAN.itemsize <= _FIRST_FRAME


@inlined
def _judge(tables: Record, position: Record, turn: Record, search: Record, hand: int) -> None:
    turn.hand = hand
    legal = legal_actions(tables, position, turn.seat, hand)
    for group in range(GROUPS):
        turn.legal[group] = legal[group]
    call_player(search.judge, tables, position, turn, search.judge_own)


@callback(PLAYER)
def _deepen(tables: Record, position: Record, turn: Record, own: int) -> int:
    """Replace the judge's ratings by those `depth` turns ahead. Return 0 if over the budget."""
    frame, deeper = record_at(own, _FRAME), record_at(own + _FRAME_BYTES, _FRAME)
    imagined, next_turn = record_at(own + _POSITION_AT, POSITION), record_at(own + _TURN_AT, TURN)
    search, seat = record_at(frame.search, _SEARCH), turn.seat
    next_turn.seat, next_turn.memory, next_turn.fresh = seat, turn.memory, False
    next_turn.stream[0] = turn.stream[0]  # memory still holds an earlier game's
    deeper.search, deeper.level, deeper.depth = frame.search, frame.level + 1, frame.depth - 1
    limit = lowest_rating(turn) + (_MARGIN_LATER if frame.level else _MARGIN_NOW)
    for index in range(turn.count):
        if turn.ratings[index] > limit:
            turn.ratings[index] = UNRATED
            continue
        action = turn.actions[index]
        copy_record(imagined, position)
        imagined.last_pickup[seat] = imagined.turn  # so that the judge is never restless
        if move(tables, imagined, seat, as_int(tables.destination[position.totem[seat], action])):
            continue
        for rival in range(tables.seats if frame.level == 1 else 0):
            if rival != seat and not position.arrived >> rival & 1:
                vacate(imagined.occupied, position.totem[rival])
        rest = turn.hand - one(as_int(CARD_OF[action]))
        unseen = frame.unseen if frame.unseen else tables.deck - rest
        draws = size(rest) < tables.hand_size
        expected = 0.0
        for card in range(KINDS if draws else 1):
            chance = copies(unseen, card) / size(unseen) if draws else 1.0
            if chance == 0:
                continue
            _judge(tables, imagined, next_turn, search, rest + draws * one(card))
            frame.spent += 1
            if frame.spent > search.budget:
                return 0
            if frame.depth > 1 and lowest_rating(next_turn) > 0:
                deeper.unseen, deeper.spent = unseen - draws * one(card), frame.spent
                if not call_player(search.deepen, tables, imagined, next_turn, own + _FRAME_BYTES):
                    return 0
                frame.spent = deeper.spent
            expected += chance * (1 + lowest_rating(next_turn))
        turn.ratings[index] = expected
    return 1


@inlined
def _contenders(turn: Record) -> int:
    limit, count = lowest_rating(turn) + _MARGIN_NOW, 0
    for index in range(turn.count):
        count += turn.ratings[index] <= limit
    return count


@callback(PLAYER)
def choose(tables: Record, position: Record, turn: Record, own: int) -> int:
    search, first = record_at(own, _SEARCH), turn.memory + _FIRST_FRAME
    action = as_int(call_player(search.judge, tables, position, turn, search.judge_own))
    if is_stalled(tables, position, turn.seat, search.patience):
        return action
    frame = record_at(first, _FRAME)
    frame.search, frame.level, frame.spent = own, 0, 0
    frame.unseen = tables.deck - position.discards - turn.hand
    for depth in range(1, _DEEPEST + 1):
        if lowest_rating(turn) == 0 or _contenders(turn) < 2:
            break
        frame.depth = depth
        if frame.spent * _GROWTH > search.budget:
            break
        if not call_player(search.deepen, tables, position, turn, first):
            break
        action = as_int(turn.actions[best_index(turn)])
    return action


def prepare(layout: Layout, player: Player) -> Brain:
    try:
        judge = expert.judge(layout, player)
    except InputError:
        judge = planner.judge(layout)
    budget, patience = player.options["budget"], judge.own["patience"][0]
    fields: Any = (judge.choose, judge.own_address, _deepen.load().address, budget, patience)
    return wary(layout, Brain.of(choose, np.array([fields], _SEARCH), judge))
