"""Value iteration for one stage of the game played alone: from any square to the next pickup.

A value is the expected number of turns left for a totem that has kept some cards and is about to
draw. Draws are taken as independent, in the deck's proportions.
"""

import itertools
from collections.abc import Iterable, Mapping
from functools import cache

import numba
import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.geometry import rows_of
from totem_sim.engine.jit import inlined, kernel, unsigned
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import find_actions, list_actions
from totem_sim.engine.machine import lowest_bit
from totem_sim.engine.position import is_occupied, note_nearness
from totem_sim.engine.records import Array, Record, dtype_of, field, new, numba_type
from totem_sim.engine.state import (
    CENTRE,
    NOWHERE,
    POSITION,
    ROWS,
    TABLES,
    TURN,
    Public,
    Tables,
    Turn,
)
from totem_sim.engine.tables import TableSet
from totem_sim.game.cards import MAX_KINDS, Card
from totem_sim.game.layout import Layout
from totem_sim.game.squares import SQUARES, Square
from totem_sim.solver.stopping import check_stop

NEVER = np.float32(1e30)  # the value of a state from which the totem cannot finish
POSSIBLE = 1e6  # a value above this has a share of NEVER in it
BLOCK = 64  # values are handled so many at a time; two kept cards of eight kinds make 36 hands
_GATHERED = 8
MAX_SWEEPS = 20_000
_MOST_MOVES = 96  # of one card from one square
_PASS = Card.PASS.value
_NO_MOVE = 0xFFFFFFFF  # the bits of `vectors.highest`
_ONE = int(np.float32(1).view(np.uint32))

Kept = tuple[int, ...]  # cards, sorted


class _StageRoom(Record):
    position: Public = field(POSITION)  # the totem is seat 0
    turn: Turn = field(TURN)
    barred: Array = field(np.uint32, ROWS)  # the squares on which it never stands
    is_exit: Array = field(np.uint8, SQUARES)
    chance: Array = field(np.float32, MAX_KINDS)
    tolerance: float = field(np.float32)
    # Filled in by the kernel:
    counts: Array = field(np.uint8, SQUARES, MAX_KINDS)
    moves: Array = field(np.uint8, SQUARES, MAX_KINDS, _MOST_MOVES)
    layer: Array = field(np.int16, SQUARES)  # the fewest moves to an exit, or -1
    order: Array = field(np.uint8, SQUARES)


_STAGE = dtype_of(_StageRoom)


@cache
def hands_of(size: int, kinds: int) -> tuple[Kept, ...]:
    """Every hand of this size."""
    return tuple(itertools.combinations_with_replacement(range(kinds), size))


def patience_for(turns_a_piece: float) -> int:
    """Rounds without a pickup that bad cards alone would seldom explain."""
    return 4 + int(3 * min(turns_a_piece, 1000))


class Solver:
    """Solves stages on one board, under one set of rules."""

    def __init__(self, layout: Layout, tolerance: float) -> None:
        rules, kinds = layout.rules, len(layout.rules.deck)
        self.kept = hands_of(rules.hand_size - 1, kinds)
        self._tables = TableSet(layout)
        self._centre = layout.board.centre
        self._width = -(-len(self.kept) // BLOCK) * BLOCK
        self._stage = new(_STAGE, tolerance=tolerance)
        self._stage["chance"][:kinds] = np.array(rules.deck) / sum(rules.deck)
        must_pass = rules.pass_card == "forced"
        self._plays, self._drawn = _hand_tables(rules.hand_size, kinds, must_pass, self._width)
        self.converged = True

    def solve(
        self, obstacles: Iterable[Square], exits: Mapping[Square, Array], clutter: Array = 0
    ) -> Array:
        """Values by square and kept cards, given those of landing on each exit.

        `clutter`, in the form of `occupied`, is in the way too, but its squares get values.
        """
        check_stop()
        stage, position = self._stage, self._stage["position"]
        is_finishing = self._centre[0] in exits
        stage["barred"] = self._tables.record["walls"] | rows_of((*obstacles, *exits))
        position["occupied"] = stage["barred"] | clutter
        position["young"], position["left"], position["targets"] = True, not is_finishing, NOWHERE
        targets = [CENTRE] if is_finishing else list(exits)
        position["targets"][0, : len(targets)] = targets
        values = np.full((SQUARES, self._width), NEVER, np.float32)
        stage["is_exit"] = False
        for square, value in exits.items():
            stage["is_exit"][square] = True
            values[square, : len(self.kept)] = value
        after = np.empty(MAX_KINDS * self._width, np.float32)
        best = np.empty(self._plays.shape[1], np.float32)
        room = after, best, np.empty(self._drawn.size, np.float32)
        hands = self._plays, self._drawn, len(self.kept)
        bits = (floats.view(np.uint32) for floats in room)
        self.converged &= _settle(self._tables.record, stage, *hands, values, *room, *bits)
        return values[:, : len(self.kept)]

    def finish(self, clutter: Array = 0) -> Array:
        """The values of a complete totem."""
        return self.solve((), dict.fromkeys(self._centre, 0), clutter)


@cache
def _hand_tables(size: int, kinds: int, must_pass: bool, width: int) -> tuple[Array, Array]:
    """By slot and hand, card played * width + hand kept; by card drawn and hand kept, the hand."""
    kept_index = {cards: index for index, cards in enumerate(hands_of(size - 1, kinds))}
    hand_index = {cards: index for index, cards in enumerate(hands_of(size, kinds))}

    def play(hand: Kept, slot: int) -> int:
        slot = hand.index(_PASS) if must_pass and _PASS in hand else slot
        return hand[slot] * width + kept_index[hand[:slot] + hand[slot + 1 :]]

    plays = [[play(hand, slot) for slot in range(size)] for hand in hand_index]
    drawn = [[hand_index[tuple(sorted((*k, c)))] for c in range(kinds)] for k in kept_index]
    return _in_columns(plays), _in_columns(drawn)


def _in_columns(rows: list[list[int]]) -> Array:
    """With the last row repeated, so that they can be read _GATHERED at a time."""
    return np.array(rows + rows[-1:] * (-len(rows) % _GATHERED), np.uint16).T.copy()


def delay(bare: Array, cluttered: Array, most: int) -> Array:
    """The turns that clutter adds, up to a limit; none where it leaves no way at all."""
    return np.where(cluttered < POSSIBLE, np.minimum(cluttered - bare, most), 0)


@inlined
def _list_moves(tables: Tables, stage: _StageRoom) -> None:
    position, turn = stage.position, stage.turn
    turn.hand = tables.movers
    for square in range(SQUARES):
        for card in range(MAX_KINDS):
            stage.counts[square, card] = 0
        if is_occupied(stage.barred, square):
            continue
        position.totem[0] = square
        note_nearness(tables, position, 0)
        find_actions(tables, position, turn)
        list_actions(turn)
        for index in range(turn.count):
            action = turn.actions[index]
            to, card = tables.destination[square, action], CARD_OF[action]
            stage.moves[square, card, stage.counts[square, card]] = to
            stage.counts[square, card] += to != square


@inlined
def _order_squares(stage: _StageRoom, values: Array) -> int:
    """List the squares that lead to an exit, nearest first, and start their values from below."""
    floor = NEVER
    for square in range(SQUARES):
        stage.layer[square] = 0 if stage.is_exit[square] else -1
        if stage.is_exit[square]:
            for kept in range(values.shape[1]):
                floor = min(floor, values[square, kept])
    listed = 0
    for layer in range(SQUARES):
        before = listed
        for square in range(SQUARES):
            if stage.layer[square] >= 0:
                continue
            for card in range(MAX_KINDS):
                for index in range(stage.counts[square, card]):
                    if stage.layer[stage.moves[square, card, index]] == layer:
                        stage.layer[square] = layer + 1
            if stage.layer[square] == layer + 1:
                stage.order[listed] = square
                listed += 1
                for kept in range(values.shape[1]):
                    values[square, kept] = floor + np.float32(layer + 1)
        if listed == before:
            break
    return listed


@inlined
def _best_moves(
    tables: Tables, stage: _StageRoom, square: int, values: Array, after: Array
) -> None:
    """By card played and cards kept: the value after the best move, or _NO_MOVE without one."""
    width = values.shape[1]
    for block in range(0, width, BLOCK):
        # Floats that are not negative sort as their bits do.
        here = vectors.load(values[square, block:], BLOCK)
        for card in range(tables.kinds):
            best = here if card == _PASS or tables.free_discard else vectors.highest(here)
            for index in range(stage.counts[square, card]):
                there = vectors.load(values[stage.moves[square, card, index], block:], BLOCK)
                best = vectors.minimum(best, there)
            vectors.store(after[card * width + block :], best)


@inlined
def _best_cards(plays: Array, here: Array, after: Array, best: Array, best_bits: Array) -> None:
    """By hand: the value after its best card, or after its best discard if none can move."""
    for start in range(0, len(best), _GATHERED):
        lowest = vectors.gather(after, plays[0], start, _GATHERED)
        for slot in range(1, len(plays)):
            lowest = vectors.minimum(lowest, vectors.gather(after, plays[slot], start, _GATHERED))
        vectors.store(best_bits[unsigned(start) :], lowest)
        stuck = vectors.equal(lowest, _NO_MOVE)
        while stuck:
            hand, stuck = start + lowest_bit(stuck), stuck & (stuck - 1)
            best[hand] = NEVER
            for slot in range(len(plays)):
                best[hand] = min(best[hand], here[unsigned(plays[slot, hand] % len(here))])


_ROOM = [numba.float32[::1]] * 3 + [numba.uint32[::1]] * 3
_INDICES = numba.uint16[:, ::1]
_RECORDS = [numba_type(TABLES), numba_type(_STAGE)]


@kernel(numba.boolean(*_RECORDS, _INDICES, _INDICES, numba.int64, numba.float32[:, ::1], *_ROOM))
def _settle(
    tables: Tables,
    stage: _StageRoom,
    plays: Array,
    drawn: Array,
    kept_count: int,
    values: Array,
    after: Array,
    best: Array,
    scratch: Array,
    after_bits: Array,
    best_bits: Array,
    scratch_bits: Array,
) -> bool:
    """The last three arrays are the three before, seen as integers."""
    _list_moves(tables, stage)
    listed = _order_squares(stage, values)
    for sweep in range(1, MAX_SWEEPS):
        is_settled = True
        for index in range(listed):
            square = stage.order[index]
            _best_moves(tables, stage, square, values, after)
            _best_cards(plays, values[square], after_bits, best, best_bits)
            for start in range(0, kept_count, _GATHERED):
                expected = vectors.filled(vectors.load(best_bits, _GATHERED), _ONE)
                for card in range(len(drawn)):
                    outcomes = vectors.gather(best_bits, drawn[card], start, _GATHERED)
                    expected = vectors.plus_share(expected, stage.chance[card], outcomes)
                vectors.store(scratch_bits[unsigned(start) :], expected)
            for kept in range(kept_count):
                value = min(scratch[kept], NEVER)
                # The more sweeps have passed, the slower values settle, and the less they may move.
                is_settled &= abs(value - values[square, kept]) * sweep <= stage.tolerance
                values[square, kept] = value
        if is_settled:
            return True
    return False
