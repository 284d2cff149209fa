"""The records that compiled code works on. Nothing else is allocated while games are played.

A *seat* numbers the colours in play from 0, in the order of play. A *hand*, like the discards, is
an int64 with one byte of count for each kind of card.
"""

from typing import Any

import numba
import numpy as np
from numpy import float32, int8, int16, int32, int64, uint8, uint16, uint32, uint64

from totem_sim.engine.lanes import ACTIONS, GROUPS, LANES, REACH, WINDOW
from totem_sim.engine.streams import STREAMS
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import MAX_PLAYERS as SEATS
from totem_sim.game.layout import PLACED
from totem_sim.game.rules import MAX_COPIES
from totem_sim.game.squares import SIDE, SQUARES

# A totem's loose pieces lie in slots: the first head, three more heads, three feet. Masks such as
# `left` have one bit a slot. The next slot is the centre, which a complete totem wants.
LOOSE = 1 + 2 * PLACED
HEAD_SLOTS, FOOT_SLOTS, ALL_SLOTS = 0b0001111, 0b1110000, 0b1111111
FULL_HEIGHT = LOOSE + 1
# A target is a square, or one of these two.
CENTRE, NOWHERE = SQUARES, SQUARES + 1
TARGETS = SQUARES + 2
# `occupied` has one bit a square, and a border of set bits, so that a window never leaves it.
ROWS = SIDE + 2 * REACH

NOBODY = -1  # the winner of an unfinished game
DRAWN = -1  # the first player is drawn
DIRECT = 0  # in place of a player's address: take the nearest action without a call
FAILED = -1  # in place of an action: the player raised an exception
MEMORY_BYTES = 16384
_CACHE_LINE = 64


def record(**fields: Any) -> Any:
    """A structured dtype. Each field is a scalar type, or a pair of type and shape."""
    return np.dtype(list(fields.items()), align=True)


def aligned(dtype: Any) -> Any:
    """One zeroed record in cache lines of its own, which suits vectors and threads."""
    room = np.zeros(dtype.itemsize + 2 * _CACHE_LINE, uint8)
    start = -address(room) % _CACHE_LINE
    return room[start : start + dtype.itemsize].view(dtype)


def address(array: Any) -> int:
    return int(array.ctypes.data)


# What depends on the board alone, and is too large to build for each run.
DISTANCES = record(
    # The squared distance from each lane's destination to a target, as a rank that fits a byte.
    rank=(uint8, (GROUPS, TARGETS, SQUARES, LANES)),
)

TABLES = record(
    distances=int64,  # the address of the board's DISTANCES
    walls=(uint32, ROWS),  # `occupied` on a bare board
    destination=(uint8, (SQUARES, ACTIONS)),
    on_board=(uint32, (SQUARES, GROUPS)),  # the lanes for which `destination` means something
    # For a column or diagonal through a square: its bit in each row of `occupied`.
    line_bits=(uint32, (SQUARES, 3, SIDE)),
    # By row of the window and its occupied bits: the lanes whose first route (low half) and second
    # route (high half) those squares cut. The first index is 0 for NEAR and 1 for OVERSHOOT.
    cut=(int64, (2, WINDOW, 1 << WINDOW)),
    lanes_of_kinds=(uint32, (GROUPS, 1 << KINDS)),  # the lanes of the kinds of card in a mask
    collectable=(uint8, (2, ALL_SLOTS + 1)),  # by young and `left`: the slots that may be taken
    free_discard=uint8,
    forced_pass=uint8,
    overshoot=uint8,
    equal_turns=uint8,
    shared_spots=uint8,  # all seats draw their squares from the first seat's spots
    placed_first=uint8,
    seats=uint8,
    hand_size=uint8,
    max_turns=int64,
    deck=int64,
    deck_size=int64,
    cards=(uint8, KINDS * MAX_COPIES),
    dealt=(uint8, SEATS),  # by place in the turn order
    colour=(uint8, SEATS),
    start=(uint8, SEATS),
    fixed=(uint16, (SEATS, LOOSE)),  # NOWHERE for a piece that is placed at random
    spots=(uint8, (SEATS, SQUARES)),
    spot_count=(uint16, SEATS),
)

# Who plays, and how the games of a run are drawn.
LINE_UP = record(
    keys=(uint64, STREAMS),
    cycles=(int64, STREAMS),  # masks on the game's number
    choose=(int64, SEATS),  # by player: its address, or DIRECT
    own=(int64, SEATS),  # by player: the address of its own tables
    young=(uint8, SEATS),  # by player
    seating=(uint8, SEATS),  # the player in each seat, before any shuffle
    shuffled=uint8,
    first_seat=int8,
    first_player=int8,
    stop=uint8,  # set by another thread to end a chunk early
)

# All that is public. Players get this, and never SECRETS.
POSITION = record(
    occupied=(uint32, ROWS),
    pieces=(uint16, (SEATS, 16)),  # the square of each slot, then CENTRE, then NOWHERE
    targets=(uint16, (SEATS, FULL_HEIGHT)),  # what may be taken now, filled up with NOWHERE
    totem=(uint8, SEATS),
    left=(uint8, SEATS),  # the slots still to collect
    young=(uint8, SEATS),
    arrived=uint8,  # a mask of seats
    last_pickup=(int32, SEATS),  # the turn of each seat's latest pickup
    turn=int64,  # turns played so far
    discards=int64,
)

SECRETS = record(
    streams=(uint64, STREAMS),
    hand=(int64, SEATS),
    surplus=(uint8, SEATS),  # cards above the hand size
    pile_size=int64,
    discard_count=int64,
    pile=(uint8, KINDS * MAX_COPIES),
    discarded=(uint8, KINDS * MAX_COPIES),
    spots=(uint8, SQUARES),
)

# What the player to move knows besides the position.
TURN = record(
    seat=int64,
    hand=int64,
    legal=(int64, GROUPS),
    stream=(uint64, 1),
    count=int64,  # of `actions`, for players that list them
    actions=(uint8, ACTIONS),
    ratings=(float32, ACTIONS),  # in step with `actions`, for players that count turns
    room=(uint32, (2, ROWS)),  # to work in, within one turn
    memory=int64,  # the address of MEMORY_BYTES that are this seat's for the whole game
    fresh=uint8,  # true on the seat's first turn, when its memory holds nothing yet
)

OUTCOME = record(
    hands=(int64, SEATS),  # as dealt
    turns=int32,
    first=int8,
    winner=int8,
    arrived=uint8,  # a mask of seats: with several, lots chose the winner
    seating=(uint8, SEATS),
    heights=(uint8, SEATS),
    placed=(uint8, (SEATS, 2 * PLACED)),  # three heads, three feet
)

LOG = record(
    hand=int64,  # before the card is played
    legal=(uint32, GROUPS),
    targets=(uint16, LOOSE),
    seat=uint8,
    origin=uint8,
    action=uint8,
    complete=uint8,  # before the move
    height=uint8,  # after it
    drew=int16,  # -1 for nothing
)

# Every player is a C function of this shape, which returns an action. `own` is an address.
PLAYER = numba.int64(
    numba.from_dtype(TABLES), numba.from_dtype(POSITION), numba.from_dtype(TURN), numba.int64
)
