"""What the players that count turns share: a judge rates actions, and the player picks one.

A *judge* has the shape of a player. It lists a turn's actions in `turn.actions` and rates them in
`turn.ratings`: the turns that it expects to need after this one, so 0 for a move that wins, and
never less. It returns the place in that list of its favourite.

Where cards have effects, effects.py has first noted what each action forgoes by not having the best
effect on offer, and a judge adds that.
"""

from dataclasses import dataclass

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.choices import any_listed, nearest_action
from totem_sim.engine.jit import EntryPoint, as_int, callback, inlined, unsigned
from totem_sim.engine.lanes import LANES
from totem_sim.engine.legal import list_actions
from totem_sim.engine.machine import call, count_bits, nth_bit, record_at
from totem_sim.engine.records import Address, Array, Record, address, dtype_of, field, new
from totem_sim.engine.state import MOST_LISTED, PLAYER, Public, Tables, Turn
from totem_sim.engine.streams import below
from totem_sim.engine.vectors import Vector
from totem_sim.players.support.chooser import Chooser

UNRATED = np.float32(np.inf)
JUDGE_BYTES = 1 << 16  # at the start of a seat's memory


class Forgone(Record):
    turns: Array = field(np.float32, MOST_LISTED)  # in step with a turn's actions


FORGONE = dtype_of(Forgone)


class Judging(Record):
    rate: Address = field(np.int64)
    own: Address = field(np.int64)
    patience: int = field(np.int64)  # rounds without a pickup after which it is stalled


JUDGING = dtype_of(Judging)


@dataclass(frozen=True)
class Judge:
    rate: EntryPoint
    own: Record
    patience: int
    keep: object = None

    def record(self) -> Judging:
        rate, own = self.rate.load().address, address(self.own)
        return new(JUDGING, rate=rate, own=own, patience=self.patience)

    def chooser(self) -> Chooser:
        """The player that follows this judge."""
        return Chooser.of(choose, self.record(), self)


@inlined
def forgone(turn: Turn, index: int) -> float:
    if not turn.forgone:
        return np.float32(0)  # type: ignore[return-value]
    return record_at(turn.forgone, FORGONE).turns[index]  # type: ignore[no-any-return]


@inlined
def add_forgone(turn: Turn) -> None:
    for index in range(turn.count if turn.forgone else 0):
        turn.ratings[index] += record_at(turn.forgone, FORGONE).turns[index]


@inlined
def _bits(turn: Turn, start: int) -> Vector:
    """A register of ratings, as integers. None is negative, so they sort as their bits do."""
    listed = (1 << min(turn.count - start, LANES)) - 1
    return vectors.only(vectors.load(turn.ratings[start:], LANES), listed)


@inlined
def lowest_rating(turn: Turn) -> float:
    lowest: float = turn.ratings[0]
    for index in range(1, turn.count):
        lowest = min(lowest, turn.ratings[index])
    return lowest


@inlined
def best_index(turn: Turn) -> int:
    """The place in the list of a lowest-rated action.

    Ties are drawn: taking the first would favour some directions, and so some colours.
    """
    if turn.count <= 2 * LANES:
        first = _bits(turn, 0)
        if turn.count <= LANES:
            ties = vectors.equal(first, vectors.least(first))
        else:
            second = _bits(turn, LANES)
            low = vectors.least(vectors.minimum(first, second))
            ties = vectors.equal(first, low) | (vectors.equal(second, low) << LANES)
        return nth_bit(ties, below(turn.stream, 0, count_bits(ties))) & (2 * LANES - 1)
    lowest, ties = lowest_rating(turn), 0
    for index in range(turn.count):
        ties += turn.ratings[index] == lowest
    pick, index = below(turn.stream, 0, ties), -1
    while pick >= 0:
        index += 1
        pick -= turn.ratings[index] == lowest
    return index


@inlined
def is_stalled(tables: Tables, position: Public, seat: int, patience: int) -> bool:
    """Whether a totem has gone more than `patience` rounds without a pickup."""
    return bool(position.turn - position.last_pickup[seat] > patience * tables.seats)


@inlined
def _any_move(tables: Tables, position: Public, turn: Turn) -> int:
    """Any action that leaves the square, if there is one."""
    list_actions(turn)
    origin, moves = position.totem[turn.seat], 0
    for index in range(turn.count):
        if tables.destination[origin, turn.actions[index]] != origin:
            turn.actions[moves] = turn.actions[index]
            moves += 1
    turn.count = moves or turn.count
    return any_listed(turn)


@inlined
def unless_stalled(
    tables: Tables, position: Public, turn: Turn, patience: int, favourite: int
) -> int:
    """This action; but once stalled, something else half the time.

    Ratings assume that the way will clear. It may not, if a rival is waiting for this very totem.
    """
    if is_stalled(tables, position, turn.seat & 3, patience):
        whim = below(turn.stream, 0, 8)
        if whim == 4:
            return nearest_action(tables, position, turn)
        if whim > 4:
            return _any_move(tables, position, turn)
    return favourite


@callback(PLAYER)
def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    judge = record_at(own, JUDGING)
    index = unsigned(call(judge.rate, tables, position, turn, judge.own))
    return unless_stalled(tables, position, turn, judge.patience, as_int(turn.actions[index]))
