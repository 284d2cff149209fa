"""`expert` plays from the exact solution of the game played alone.

It takes the legal action after which it expects to need the fewest turns. Those values know its
own pieces and the cards that it keeps, but not its rivals' pieces. Holding extra cards, it values
the best of them that would fit an ordinary hand.
"""

from typing import Any

import numpy as np

from totem_sim.engine.hands import copies, one, size
from totem_sim.engine.jit import Record, as_int, callback, inlined, outlined, unsigned
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import halves, take_action
from totem_sim.engine.machine import either, record_at
from totem_sim.engine.state import HEAD_SLOTS, LOOSE, PLAYER, address, record
from totem_sim.engine.tables import packed
from totem_sim.errors import InputError
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import MAX_PLAYERS, Layout
from totem_sim.game.squares import SQUARES
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain, is_young
from totem_sim.players.support.crowds import wary
from totem_sim.players.support.ratings import UNRATED, best_index, is_stalled, restless
from totem_sim.solver import solitaire
from totem_sim.solver.stages import hands_of, patience_for

_MOST_KEPT = len(hands_of(solitaire.MAX_HAND - 1))
# Shapes for reading an array at an address; they are never allocated.
_INTEGERS = record(numbers=(np.int64, solitaire.MAX_VALUES))
_FLOATS = record(numbers=(np.float32, solitaire.MAX_VALUES))
_FLOAT_BYTES = 4
_PLACE = record(left=np.int64, values=np.int64)  # in memory: the latest answer of _values_now
_EXPERT = record(
    patience=np.int64,
    kept_count=np.int64,
    square_count=np.int64,
    kept=(np.int64, _MOST_KEPT),  # each hand that can be kept, in the solution's order
    # A hand's code is its counts as digits. It is cheap to update, and leads to the hand's index.
    digit=(np.int64, KINDS),
    kept_of_code=(np.uint16, solitaire.MAX_HAND**KINDS),
    # By seat. A state's code has a digit for each square that a piece may lie on: 1 head, 2 foot.
    state_count=(np.int64, MAX_PLAYERS),
    codes=(np.int64, MAX_PLAYERS),  # the address of the states' codes, sorted
    states=(np.int64, MAX_PLAYERS),  # the address of the state for each of those
    values=(np.int64, MAX_PLAYERS),  # the address of the solution's values
    site=(np.int64, (MAX_PLAYERS, SQUARES)),
    column=(np.uint8, (MAX_PLAYERS, SQUARES)),
)


@inlined
def _values_now(expert: Record, position: Record, seat: int) -> int:
    """The address of the values, by kept cards and column, for the pieces that are left."""
    code = 0
    for slot in range(LOOSE):
        kind = 1 if HEAD_SLOTS >> slot & 1 or position.young[seat] else 2
        code += (
            (position.left[seat] >> slot & 1)
            * kind
            * expert.site[seat, position.pieces[seat, slot]]
        )
    count = expert.state_count[seat]
    codes = record_at(expert.codes[seat], _INTEGERS).numbers
    found, span = 0, count
    while span > 1:
        middle = found + (span >> 1)
        found = either(codes[unsigned(middle)] <= code, middle, found)
        span -= span >> 1
    state = record_at(expert.states[seat], _INTEGERS).numbers[found]
    start = state * expert.kept_count * expert.square_count
    return as_int(expert.values[seat] + _FLOAT_BYTES * start)


@outlined
def _best_keepable(expert: Record, values: Any, hand: int, column: int) -> float:
    lowest = UNRATED
    for index in range(expert.kept_count):
        # Taking away a card that the hand lacks borrows, which sets a count's top bit.
        if not unsigned(hand - expert.kept[index]) & unsigned(0x8080808080808080):
            lowest = min(lowest, values[index * expert.square_count + column])
    return lowest  # type: ignore[return-value]


@callback(PLAYER)
def choose(tables: Record, position: Record, turn: Record, own: int) -> int:
    expert, seat = record_at(own, _EXPERT), turn.seat & 3
    place = record_at(turn.memory, _PLACE)
    if turn.fresh or place.left != position.left[seat]:
        place.left, place.values = position.left[seat], _values_now(expert, position, seat)
    values = record_at(place.values, _FLOATS).numbers
    destinations = tables.destination[position.totem[seat]]
    code = 0
    for card in range(KINDS):
        code += copies(turn.hand, card) * expert.digit[card]
    has_extra = size(turn.hand) > tables.hand_size
    (low, high), index = halves(turn.legal), unsigned(0)
    while low | high:
        action, low, high = take_action(low, high)
        turn.actions[index] = action
        card, column = as_int(CARD_OF[action]), expert.column[seat, destinations[action]]
        if has_extra:
            turn.ratings[index] = _best_keepable(expert, values, turn.hand - one(card), column)
        else:
            kept = expert.kept_of_code[unsigned(code - expert.digit[card])]
            turn.ratings[index] = values[unsigned(kept * expert.square_count + column)]
        index += unsigned(1)
    turn.count = index
    planned = as_int(turn.actions[best_index(turn)])
    if is_stalled(tables, position, seat, expert.patience):
        return restless(tables, position, turn, planned)
    return planned


def prepare(layout: Layout, player: Player) -> Brain:
    return wary(layout, judge(layout, player))


def judge(layout: Layout, player: Player) -> Brain:
    try:
        solved = [solitaire.solve(layout, seat, is_young(layout, player)) for seat in layout.seats]
    except solitaire.TooLargeError as error:
        raise InputError(
            f"expert cannot solve this game: {error}; planner and search play under any settings"
        ) from None
    own = np.zeros(1, _EXPERT)
    expert, hand_size = own[0], layout.rules.hand_size
    kept = hands_of(hand_size - 1)
    expert["digit"] = hand_size ** np.arange(KINDS)
    expert["kept_count"], expert["square_count"] = len(kept), len(solved[0][0].squares)
    for index, cards in enumerate(kept):
        expert["kept"][index] = packed(cards.count(card) for card in range(KINDS))
        expert["kept_of_code"][sum(hand_size**card for card in cards)] = index
    keep = [_describe(expert, seat, *pair) for seat, pair in enumerate(solved)]
    pars = [
        solution.par(next(solution.game.seat.arrangements()), frame[seat.start]) or 0
        for seat, (solution, frame) in zip(layout.seats, solved, strict=True)
    ]
    expert["patience"] = patience_for(max(pars) / (LOOSE + 1))
    return Brain.of(choose, own, keep)


def _describe(expert: Any, seat: int, solution: solitaire.Solution, frame: list[int]) -> object:
    """Point one seat at its solution, and return the arrays that must be kept."""
    sites = sorted(set().union(*(heads | feet for heads, feet in solution.states)))
    digit = {square: 3**index for index, square in enumerate(sites)}
    codes = np.array(
        [
            sum(digit[square] for square in heads) + 2 * sum(digit[square] for square in feet)
            for heads, feet in solution.states
        ],
        np.int64,
    )
    states = np.argsort(codes).astype(np.int64)
    codes = codes[states]
    column = {square: index for index, square in enumerate(solution.squares)}
    expert["site"][seat] = [digit.get(square, 0) for square in frame]
    expert["column"][seat] = [column.get(square, 0) for square in frame]
    expert["state_count"][seat] = len(codes)
    for name, array in (("codes", codes), ("states", states), ("values", solution.values)):
        expert[name][seat] = address(array)
    return codes, states, solution
