"""Value iteration for one stage of the game played alone: from any square to the next pickup.

A value is the expected number of turns left for a totem that has kept some cards and is about to
draw. Draws are taken as independent, in the deck's proportions.
"""

import itertools
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numba
import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.jit import Record, as_int, inlined, kernel, unsigned
from totem_sim.engine.lanes import ACTIONS, CARD_OF, GROUPS, LANES, OVERSHOOT, REACH
from totem_sim.engine.legal import reach
from totem_sim.engine.machine import lowest_bit
from totem_sim.engine.position import is_occupied
from totem_sim.engine.state import TABLES, record
from totem_sim.engine.tables import Tables
from totem_sim.game.cards import KINDS, Card
from totem_sim.game.layout import Layout
from totem_sim.game.squares import SIDE, SQUARES, Square

NEVER = np.float32(1e30)  # the value of a state from which the totem cannot finish
BLOCK = 64  # values are handled so many at a time; two kept cards make 36 hands
MAX_SWEEPS = 20_000
_PASS = Card.PASS.value
_NO_MOVE = 0xFFFFFFFF  # the bits of `vectors.highest`

_STAGE = record(
    is_exit=(np.uint8, SQUARES),
    finishing=np.uint8,
    chance=(np.float32, KINDS),
    tolerance=np.float32,
    # Filled in by the kernel:
    counts=(np.uint8, (SQUARES, KINDS)),
    moves=(np.uint8, (SQUARES, KINDS, LANES)),
    layer=(np.int16, SQUARES),  # the fewest moves to an exit, or -1
    order=(np.uint8, SQUARES),
)


@cache
def hands_of(size: int) -> tuple[tuple[int, ...], ...]:
    """Every hand of this size, as a sorted tuple of cards."""
    return tuple(itertools.combinations_with_replacement(range(KINDS), size))


def patience_for(turns_a_piece: float) -> int:
    """Rounds without a pickup that bad cards alone would seldom explain."""
    return 4 + int(3 * min(turns_a_piece, 1000))


class Solver:
    """Solves stages on one board, under one set of rules, for hands of one size."""

    def __init__(self, layout: Layout, hand_size: int, tolerance: float) -> None:
        self.kept = hands_of(hand_size - 1)
        self._tables = Tables(layout)
        self._centre = layout.board.centre
        self._width = -(-len(self.kept) // BLOCK) * BLOCK
        self._stage = np.zeros(1, _STAGE)[0]
        self._stage["chance"] = np.array(layout.rules.deck) / sum(layout.rules.deck)
        self._stage["tolerance"] = tolerance
        kept_index = {cards: index for index, cards in enumerate(self.kept)}
        hand_index = {cards: index for index, cards in enumerate(hands_of(hand_size))}
        forced = layout.rules.pass_card == "forced"

        def play(hand: tuple[int, ...], slot: int) -> int:
            slot = -1 % hand_size if forced and _PASS in hand else slot  # a pass sorts last
            return hand[slot] * self._width + kept_index[hand[:slot] + hand[slot + 1 :]]

        plays = [[play(hand, slot) for slot in range(hand_size)] for hand in hand_index]
        drawn = [[hand_index[tuple(sorted((*k, c)))] for c in range(KINDS)] for k in self.kept]
        self._plays, self._drawn = np.array(plays, np.uint16), np.array(drawn, np.uint16)
        self.converged = True

    def solve(self, obstacles: Iterable[Square], exits: Mapping[Square, Any]) -> Any:
        """Values by square and kept cards, given those of landing on each exit."""
        occupied = self._tables.record["walls"].copy()
        for square in (*obstacles, *exits):
            occupied[square // SIDE + REACH] |= 1 << square % SIDE + REACH
        values = np.full((SQUARES, self._width), NEVER, np.float32)
        self._stage["is_exit"] = False
        self._stage["finishing"] = self._centre[0] in exits
        for square, value in exits.items():
            self._stage["is_exit"][square] = True
            values[square, : len(self.kept)] = value
        after = np.empty(KINDS * self._width, np.float32)
        best = np.empty(len(self._plays), np.float32)
        hands = (self._plays, self._drawn)
        self.converged &= _settle(
            self._tables.record, self._stage, occupied, *hands, values, after, best
        )
        return values[:, : len(self.kept)]

    def finish(self, obstacles: Iterable[Square] = ()) -> Any:
        """The values of a complete totem."""
        return self.solve(obstacles, dict.fromkeys(self._centre, 0))


@inlined
def _list_moves(tables: Record, stage: Record, occupied: Any) -> None:
    groups = GROUPS if tables.overshoot and stage.finishing else OVERSHOOT
    for square in range(SQUARES):
        for card in range(KINDS):
            stage.counts[square, card] = 0
        if is_occupied(occupied, square):
            continue
        for group in range(groups):
            clear, taken = reach(tables, occupied, square, group)
            clear &= tables.on_board[square, group]
            while clear:
                lane = lowest_bit(clear)
                clear &= clear - 1
                action = group * LANES + lane & ACTIONS - 1
                to, card = tables.destination[square, action], as_int(CARD_OF[action])
                if stage.chance[card] > 0 and (stage.is_exit[to] or not taken >> lane & 1):
                    stage.moves[square, card, stage.counts[square, card]] = to
                    stage.counts[square, card] += 1


@inlined
def _order_squares(stage: Record, values: Any) -> int:
    """List the squares that lead to an exit, nearest first, and start their values from below."""
    floor = NEVER
    for square in range(SQUARES):
        stage.layer[square] = 0 if stage.is_exit[square] else -1
        for kept in range(values.shape[1] * stage.is_exit[square]):
            floor = min(floor, values[square, kept])
    listed = 0
    for layer in range(SQUARES):
        before = listed
        for square in range(SQUARES):
            for card in range(KINDS):
                for index in range(stage.counts[square, card] * (stage.layer[square] < 0)):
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
def _best_moves(tables: Record, stage: Record, square: int, values: Any, after: Any) -> None:
    """By card played and cards kept: the value after the best move, or _NO_MOVE without one."""
    width = values.shape[1]
    for block in range(0, width, BLOCK):
        # Floats that are not negative sort as their bits do.
        here = vectors.load(values[square, block:], BLOCK)
        for card in range(KINDS):
            best = here if card == _PASS or tables.free_discard else vectors.highest(here)
            for index in range(stage.counts[square, card]):
                there = vectors.load(values[stage.moves[square, card, index], block:], BLOCK)
                best = vectors.minimum(best, there)
            vectors.store(after[card * width + block :], best)


_FLOATS = numba.float32[::1]
_INDICES = numba.uint16[:, ::1]


@kernel(
    numba.boolean(
        numba.from_dtype(TABLES),
        numba.from_dtype(_STAGE),
        numba.uint32[::1],
        _INDICES,
        _INDICES,
        numba.float32[:, ::1],
        _FLOATS,
        _FLOATS,
    )
)
def _settle(
    tables: Record,
    stage: Record,
    occupied: Any,
    plays: Any,
    drawn: Any,
    values: Any,
    after: Any,
    best: Any,
) -> bool:
    _list_moves(tables, stage, occupied)
    listed = _order_squares(stage, values)
    after_bits, best_bits = after.view(np.uint32), best.view(np.uint32)
    for sweep in range(1, MAX_SWEEPS):
        change = np.float32(0)
        for index in range(listed):
            square = stage.order[index]
            _best_moves(tables, stage, square, values, after)
            for hand in range(len(plays)):
                lowest = after_bits[plays[hand, 0]]
                for slot in range(1, plays.shape[1]):
                    lowest = min(lowest, after_bits[plays[hand, slot]])
                best_bits[hand] = lowest
                if lowest == _NO_MOVE:
                    best[hand] = NEVER
                    for slot in range(plays.shape[1]):
                        kept = unsigned(plays[hand, slot] % values.shape[1])
                        best[hand] = min(best[hand], values[square, kept])
            for kept in range(len(drawn)):
                value = np.float32(1)
                for card in range(KINDS):
                    value += stage.chance[card] * best[drawn[kept, card]]
                value = min(value, NEVER)
                change = max(change, abs(value - values[square, kept]))
                values[square, kept] = value
        # The slower values settle, the more sweeps have passed and the smaller the change must be.
        if change * sweep <= stage.tolerance:
            return True
    return False
