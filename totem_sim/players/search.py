"""`search` looks several of its own turns ahead, over every card that it might draw.

It is expectimax on the ratings of `expert` or `master`, or `planner` where they cannot solve it.
Unlike them it sees each rival piece that would be in the way of a later move, and it draws from
the cards that it has not seen. Rivals' totems stay put for its next turn, and are gone after that.
It looks one turn deeper for as long as `budget` positions allow.
"""

from collections.abc import Callable

import numpy as np

from totem_sim.engine.effects import effect_of, take_effect
from totem_sim.engine.hands import copies, one, size
from totem_sim.engine.jit import as_int, callback, inlined, unsigned
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import find_actions
from totem_sim.engine.machine import call, copy_record, record_at
from totem_sim.engine.position import move, vacate
from totem_sim.engine.records import Address, Array, Record, dtype_of, field, new
from totem_sim.engine.state import LOG, PLAYER, POSITION, TURN, Entry, Public, Tables, Turn
from totem_sim.errors import InputError
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.layout import Layout
from totem_sim.players import expert, master, planner
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.effects import heedful
from totem_sim.players.support.ratings import (
    JUDGE_BYTES,
    JUDGING,
    UNRATED,
    Judge,
    Judging,
    best_index,
    forgone,
    is_stalled,
    lowest_rating,
)

_DEEPEST = 7
# An action is followed up only if its first rating is within so many turns of the best.
_MARGIN_NOW, _MARGIN_LATER = 0.75, 0.25
_GROWTH = 10  # about how many times more positions a further turn takes
_JUDGES: dict[str, Callable[[Layout, Player], Judge]] = {
    "expert": expert.judge,
    "master": master.judge,
    "planner": planner.judge,
}


class _Search(Record):
    judge: Judging = field(JUDGING)
    deepen: Address = field(np.int64)
    budget: int = field(np.int64)
    counts: bool = field(np.uint8)


class _Level(Record):
    """One turn of the look-ahead. Levels fill the end of a seat's memory, after the judge's."""

    search: Address = field(np.int64)
    number: int = field(np.int64)
    depth: int = field(np.int64)  # turns still to look ahead
    spent: int = field(np.int64)
    unseen: Array = field(np.int64, MAX_KINDS)
    imagined: Public = field(POSITION)
    entry: Entry = field(LOG)
    next_turn: Turn = field(TURN)


_SEARCH, _LEVEL = dtype_of(_Search), dtype_of(_Level)
_LEVEL_BYTES = _LEVEL.itemsize
_FIRST_LEVEL = JUDGE_BYTES - (_DEEPEST + 1) * _LEVEL_BYTES
assert planner.ROOM.itemsize <= _FIRST_LEVEL


@inlined
def _pile(tables: Tables, unseen: Array, rest: int, pile: Array) -> int:
    """Note the cards that a draw may bring, and return how many they are."""
    total = 0
    for card in range(MAX_KINDS):
        pile[card] = unseen[card]
        total += pile[card]
    if total == 0:  # the discards are shuffled
        for card in range(MAX_KINDS):
            pile[card] = tables.deck[card] - copies(rest, card)
            total += pile[card]
    return total


@inlined
def _imagine(tables: Tables, level: _Level, seat: int, action: int) -> bool:
    """Move the totems as an action would. True if it reaches the centre."""
    imagined, entry = level.imagined, level.entry
    card, to = as_int(CARD_OF[action]), as_int(tables.destination[imagined.totem[seat], action])
    if tables.effect_kinds:
        entry.seat = seat
        entry.effect, entry.rival, entry.rival_to = effect_of(tables, imagined, seat, card, to)
        take_effect(tables, imagined, entry)
    return move(tables, imagined, seat, to)


@callback(PLAYER)
def _deepen(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    """Replace the judge's ratings by those `depth` turns ahead. Return 0 if over the budget."""
    level, deeper = record_at(own, _LEVEL), record_at(own + _LEVEL_BYTES, _LEVEL)
    imagined, next_turn, pile = level.imagined, level.next_turn, deeper.unseen
    search, seat = record_at(level.search, _SEARCH), turn.seat
    next_turn.seat, next_turn.memory, next_turn.fresh = seat, turn.memory, False
    next_turn.common = turn.common
    next_turn.stream[0], next_turn.forgone = turn.stream[0], 0  # memory holds an earlier game's
    deeper.search, deeper.number, deeper.depth = level.search, level.number + 1, level.depth - 1
    limit = lowest_rating(turn) + (_MARGIN_LATER if level.number else _MARGIN_NOW)
    for index in range(turn.count):
        if turn.ratings[index] > limit:
            turn.ratings[index] = UNRATED
            continue
        action = turn.actions[index]
        copy_record(imagined, position)
        if _imagine(tables, level, seat, action):
            continue
        if level.number == 1:
            for rival in range(tables.seats):
                if rival != seat and not (position.arrived >> rival) & 1:
                    vacate(imagined.occupied, imagined.totem[rival])
                    imagined.arrived |= 1 << rival
        rest = turn.hand - one(as_int(CARD_OF[action]))
        cards = _pile(tables, level.unseen, rest, pile)
        draws, expected = size(rest) < position.hand_size[seat], 0.0
        for card in range(tables.kinds if draws else 1):
            chance = pile[card] / cards if draws else 1.0
            if chance == 0:
                continue
            next_turn.hand = rest + draws * one(card)
            find_actions(tables, imagined, next_turn)
            favourite = call(search.judge.rate, tables, imagined, next_turn, search.judge.own)
            lowest = next_turn.ratings[unsigned(favourite)]
            level.spent += 1
            if level.spent > search.budget:
                return 0
            if level.depth > 1 and lowest > 0:
                pile[card], deeper.spent = pile[card] - draws, level.spent
                if not call(search.deepen, tables, imagined, next_turn, own + _LEVEL_BYTES):
                    return 0
                pile[card], level.spent = pile[card] + draws, deeper.spent
                lowest = lowest_rating(next_turn)
            expected += chance * (1 + lowest)
        turn.ratings[index] = expected + forgone(turn, index)
    return 1


@inlined
def _contenders(turn: Turn) -> int:
    limit, count = lowest_rating(turn) + _MARGIN_NOW, 0
    for index in range(turn.count):
        count += turn.ratings[index] <= limit
    return count


@callback(PLAYER)
def rate(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    search, first = record_at(own, _SEARCH), turn.memory + _FIRST_LEVEL
    favourite = call(search.judge.rate, tables, position, turn, search.judge.own)
    if is_stalled(tables, position, turn.seat, search.judge.patience):
        return favourite
    level = record_at(first, _LEVEL)
    level.search, level.number, level.spent = own, 0, 0
    for card in range(MAX_KINDS):
        seen = copies(turn.hand, card) + (as_int(position.discards[card]) if search.counts else 0)
        level.unseen[card] = as_int(tables.deck[card]) - seen
    for depth in range(1, _DEEPEST + 1):
        if lowest_rating(turn) == 0 or _contenders(turn) < 2:
            break
        level.depth = depth
        if level.spent * _GROWTH > search.budget:
            break
        if not call(search.deepen, tables, position, turn, first):
            break
        favourite = best_index(turn)
    return favourite


def prepare(layout: Layout, player: Player) -> Chooser:
    try:
        judge = _JUDGES[player.options["values"]](layout, player)
    except InputError:
        judge = planner.judge(layout, player)
    options = {key: player.options[key] for key in ("budget", "counts")}
    search = new(_SEARCH, judge=judge.record(), deepen=_deepen.load().address, **options)
    return heedful(Judge(rate, search, judge.patience, judge).chooser(), layout, player)
