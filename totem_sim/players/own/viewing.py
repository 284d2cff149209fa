"""Builds the `View` for a user's own player, the same for compiled code and for plain Python."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload_method

from totem_sim.engine.hands import copies
from totem_sim.engine.jit import allocating, as_int, inlined, kernel
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.legal import list_actions
from totem_sim.engine.machine import intrinsic, record_at
from totem_sim.engine.position import height, is_safe
from totem_sim.engine.records import Address, Array, Record, dtype_of, field, new
from totem_sim.engine.state import (
    CENTRE,
    FAILED,
    HEAD_SLOTS,
    LOOSE,
    NOWHERE,
    POSITION,
    TABLES,
    TURN,
    Public,
    Tables,
    Turn,
)
from totem_sim.engine.streams import fraction
from totem_sim.game.board import COLOURS, Board
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.squares import SQUARES, squared_distance
from totem_sim.players.own.view import Action, Cell, View

_squared_distance = inlined(squared_distance)


class Ground(Record):
    cells: Array = field(np.int8, SQUARES)
    centre_count: int = field(np.int64)
    centre: Array = field(np.uint8, SQUARES)


GROUND = dtype_of(Ground)


def ground_of(board: Board) -> Ground:
    ground = new(GROUND, cells=Cell.OUTSIDE, centre_count=len(board.centre))
    ground["cells"][list(board.floor)] = Cell.EMPTY
    ground["cells"][list(board.centre)] = Cell.CENTRE
    ground["centre"][: len(board.centre)] = board.centre
    return ground


@cache
def narrower(kinds: int) -> Callable[[View], View]:
    """A function that cuts a view's counts down to so many kinds, for Python or for numba."""

    def narrowed(view: View) -> View:
        counts = view.hand[:kinds], view.discards[:kinds], view.deck[:kinds]
        return View(*(view[:5] + counts + view[8:11] + (view.effects[:kinds],) + view[12:]))

    return narrowed


@intrinsic
def _read_only(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, array, args[0])
        return args[0]

    return array.copy(readonly=True)(array), emit


@allocating
def _counts(cards: Array) -> tuple[int, ...]:
    a, b, c, d, e, f, g, h, i, j, k, m = cards
    return a, b, c, d, e, f, g, h, i, j, k, m


@allocating
def view_of(tables: Tables, position: Public, turn: Turn, ground: Ground) -> View:
    """With counts for MAX_KINDS kinds of card; see `narrower`."""
    board, owner = ground.cells.copy(), np.full(SQUARES, -1, np.int8)
    heights, skipped = np.zeros(len(COLOURS), np.int64), np.zeros(len(COLOURS), np.bool_)
    safe = np.zeros(len(COLOURS), np.bool_)
    for seat in range(tables.seats):
        colour = tables.colour[seat]
        safe[colour] = is_safe(tables, position, seat)
        heights[colour], skipped[colour] = height(position, seat), (position.skipped >> seat) & 1
        for slot in range(LOOSE):
            if (position.left[seat] >> slot) & 1:
                square = position.pieces[seat, slot]
                board[square] = Cell.HEAD.value if (HEAD_SLOTS >> slot) & 1 else Cell.FOOT.value
                owner[square] = colour
        if not (position.arrived >> seat) & 1:
            board[position.totem[seat]], owner[position.totem[seat]] = Cell.TOTEM.value, colour
    totem, wanted = as_int(position.totem[turn.seat]), position.targets[turn.seat, :LOOSE]
    counts = np.empty((4, MAX_KINDS), np.int64)
    for card in range(MAX_KINDS):
        counts[0, card], counts[1, card] = copies(turn.hand, card), position.discards[card]
        counts[2, card], counts[3, card] = tables.deck[card], tables.effect[card]
    list_actions(turn)
    actions = [
        Action(as_int(CARD_OF[action]), as_int(tables.destination[totem, action]))
        for action in turn.actions[: turn.count]
    ]
    if wanted[0] == CENTRE:
        targets = [as_int(square) for square in ground.centre[: ground.centre_count]]
    else:
        targets = [as_int(square) for square in wanted if square != NOWHERE]
    return View(
        actions,
        targets,
        as_int(tables.colour[turn.seat]),
        totem,
        position.turn,
        _counts(counts[0]),
        _counts(counts[1]),
        _counts(counts[2]),
        _read_only(board),
        _read_only(owner),
        (heights[0], heights[1], heights[2], heights[3]),
        _counts(counts[3]),
        (skipped[0], skipped[1], skipped[2], skipped[3]),
        as_int(tables.colour[position.round_starter]),
        (safe[0], safe[1], safe[2], safe[3]),
        turn.stream,
    )


@inlined
def action_of(tables: Tables, position: Public, turn: Turn, card: int, to: int) -> int:
    """The listed action with this card and destination."""
    for action in turn.actions[: turn.count]:
        if CARD_OF[action] == card and tables.destination[position.totem[turn.seat], action] == to:
            return as_int(action)
    return FAILED


_ADDRESSES = (numba.int64,) * 3


@kernel((*_ADDRESSES, numba.int64), allocates=True)
def view_at(tables: Address, position: Address, turn: Address, ground: Address) -> View:
    records = record_at(tables, TABLES), record_at(position, POSITION), record_at(turn, TURN)
    return view_of(*records, record_at(ground, GROUND))


@kernel((*_ADDRESSES, numba.int64, numba.int64))
def action_at(tables: Address, position: Address, turn: Address, card: int, to: int) -> int:
    records = record_at(tables, TABLES), record_at(position, POSITION), record_at(turn, TURN)
    return action_of(*records, card, to)


def _random_method(view: Any) -> Any:
    return (lambda view: fraction(view.stream)) if view.instance_class is View else None


def _distance_method(view: Any, a: Any, b: Any) -> Any:
    return (lambda view, a, b: _squared_distance(a, b)) if view.instance_class is View else None


overload_method(types.NamedTuple, "random", strict=False)(_random_method)
overload_method(types.NamedTuple, "distance", strict=False)(_distance_method)
