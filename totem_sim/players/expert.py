"""`expert` plays from the exact solution of the game played alone.

It takes the legal action after which it expects to need the fewest turns. Those values know its
own pieces and the cards that it keeps, but not its rivals' pieces. Holding extra cards, it values
the best of them that would fit an ordinary hand.
"""

from collections.abc import Callable, Iterable

import numpy as np

from totem_sim.engine.hands import KEYS, hand_of, holds, key, key_of, one, size
from totem_sim.engine.jit import callback, inlined, outlined, unsigned
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import list_actions
from totem_sim.engine.machine import record_at
from totem_sim.engine.records import Address, Array, Record, address, dtype_of, field, new
from totem_sim.engine.state import HEAD_SLOTS, LOOSE, PLAYER, Hand, Public, Tables, Turn
from totem_sim.errors import InputError
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.layout import MAX_PLAYERS, Layout, Seat
from totem_sim.game.squares import SQUARES, Square
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.effects import heedful
from totem_sim.players.support.ratings import UNRATED, Judge, add_forgone, best_index
from totem_sim.solver import solitaire
from totem_sim.solver.stages import hands_of, patience_for


class _Expert(Record):
    kept_count: int = field(np.int64)
    square_count: int = field(np.int64)
    # Each hand that can be kept, in the solution's order, and its index there by its key.
    kept: Array = field(np.int64, len(hands_of(solitaire.MAX_HAND - 1, MAX_KINDS)))
    index: Array = field(np.uint16, KEYS)
    # By seat. A state's code adds up `site` for each head's square, and twice that for a foot's.
    states: Array = field(np.int64, MAX_PLAYERS)  # the address of a hash table of _Buckets
    last_bucket: Array = field(np.int64, MAX_PLAYERS)  # all its bits are set
    site: Array = field(np.int64, MAX_PLAYERS, SQUARES)
    column: Array = field(np.uint8, MAX_PLAYERS, SQUARES)


class _Place(Record):
    """In a seat's memory: the latest answer of `_values_now`."""

    left: int = field(np.int64)
    values: Address = field(np.int64)


class _Bucket(Record):
    code: int = field(np.int64)
    values: Address = field(np.int64)


class _Floats(Record):
    """For reading an array at an address; it is never allocated."""

    numbers: Array = field(np.float32, solitaire.MAX_VALUES)


_EXPERT, _PLACE, _BUCKET, _FLOATS = (
    dtype_of(_Expert),
    dtype_of(_Place),
    dtype_of(_Bucket),
    dtype_of(_Floats),
)
_BUCKET_BYTES = _BUCKET.itemsize
_SITE_CODES = np.random.default_rng(0).integers(1 << 58, size=SQUARES).tolist()


@inlined
def _values_now(expert: _Expert, position: Public, seat: int) -> Address:
    """The address of the values, by kept cards and column, for the pieces that are left."""
    code = 0
    for slot in range(LOOSE):
        kind = 1 if (HEAD_SLOTS >> slot) & 1 or position.young[seat] else 2
        site = expert.site[seat, position.pieces[seat, slot] & (SQUARES - 1)]
        code += ((position.left[seat] >> slot) & 1) * kind * site
    index = code
    while True:
        offset = (index & expert.last_bucket[seat]) * _BUCKET_BYTES
        bucket = record_at(expert.states[seat] + offset, _BUCKET)
        if bucket.code == code or bucket.code < 0:
            return bucket.values
        index += 1


@outlined
def _best_keepable(expert: _Expert, values: Array, hand: Hand, column: int) -> float:
    lowest = UNRATED
    for index in range(expert.kept_count):
        if holds(hand, expert.kept[index]):
            lowest = min(lowest, values[index * expert.square_count + column])
    return lowest  # type: ignore[return-value]


@callback(PLAYER)
def rate(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    expert, seat = record_at(own, _EXPERT), turn.seat & 3
    place = record_at(turn.memory, _PLACE)
    if turn.fresh or place.left != position.left[seat]:
        place.left, place.values = position.left[seat], _values_now(expert, position, seat)
    values = record_at(place.values, _FLOATS).numbers
    destinations = tables.destination[position.totem[seat]]
    hand, squares = turn.hand, expert.square_count
    has_extra = size(hand) > position.hand_size[seat]
    list_actions(turn)
    for index in range(turn.count):
        action = turn.actions[index]
        rest, column = hand - one(CARD_OF[action]), expert.column[seat, destinations[action]]
        if has_extra:
            turn.ratings[index] = _best_keepable(expert, values, rest, column)
        else:
            turn.ratings[index] = values[unsigned(expert.index[key(rest)] * squares + column)]
    add_forgone(turn)
    return best_index(turn)


def prepare(layout: Layout, player: Player) -> Chooser:
    return heedful(judge(layout, player).chooser(), layout, player)


def judge(
    layout: Layout, player: Player, clutter: Callable[[Seat], Iterable[Square]] = lambda _: ()
) -> Judge:
    rules, young = layout.rules, player.handicap(layout.rules).young
    try:
        solved = [solitaire.solve(layout, seat, young, clutter(seat)) for seat in layout.seats]
    except solitaire.TooLargeError as error:
        raise InputError(
            f"{player.name} cannot solve this game: {error}; planner and search play under any "
            "settings"
        ) from None
    kept = hands_of(rules.hand_size - 1, len(rules.deck))
    expert = new(_EXPERT, kept_count=len(kept), square_count=len(solved[0][0].squares))
    for index, hand in enumerate(map(hand_of, kept)):
        expert["kept"][index], expert["index"][key_of(hand)] = hand, index
    keep = [_describe(expert, seat, *pair) for seat, pair in enumerate(solved)]
    turns_a_piece = [
        (solution.par(next(solution.game.seat.arrangements()), frame[seat.start]) or 0)
        / seat.pieces
        for seat, (solution, frame) in zip(layout.seats, solved, strict=True)
    ]
    return Judge(rate, expert, patience_for(max(turns_a_piece)), keep)


def _describe(expert: _Expert, seat: int, solution: solitaire.Solution, frame: list[int]) -> object:
    """Point one seat at its solution, and return the arrays that must be kept."""
    states = _hash_table(solution)
    column = {square: index for index, square in enumerate(solution.squares)}
    expert["site"][seat] = [_SITE_CODES[square] for square in frame]
    expert["column"][seat] = [column.get(square, 0) for square in frame]
    expert["states"][seat], expert["last_bucket"][seat] = address(states), len(states) - 1
    return states, solution


def _hash_table(solution: solitaire.Solution) -> Array:
    """At most a quarter full. A code lies in the first free bucket from its lowest bits on."""
    start, stride = address(solution.values), solution.values[0].nbytes
    buckets = [(-1, start)] * (4 << len(solution.states).bit_length())
    for (heads, feet), state in solution.states.items():
        index = code = sum(_SITE_CODES[square] for square in (*heads, *feet, *feet))
        while buckets[index % len(buckets)][0] >= 0:
            index += 1
        buckets[index % len(buckets)] = code, start + state * stride
    return np.array(buckets, np.int64)
