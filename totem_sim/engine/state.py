"""The records that compiled code works on. Nothing else is allocated while games are played.

A *seat* numbers the colours in play from 0, in the order of play. A *player* is a place in the
line-up.
"""

import numba
from numpy import float32, int8, int32, int64, uint8, uint16, uint32, uint64

from totem_sim.engine.lanes import ACTIONS, FRAMES, GROUPS, LANES, OVERSHOOT, PAGES, REACH
from totem_sim.engine.records import Address, Array, Record, dtype_of, field, numba_type
from totem_sim.engine.streams import STREAMS
from totem_sim.game.cards import CARDS, MAX_DISTANCE, MAX_KINDS
from totem_sim.game.layout import MAX_PLAYERS as SEATS
from totem_sim.game.layout import PLACED
from totem_sim.game.rules import MAX_COPIES
from totem_sim.game.squares import SIDE, SQUARES

Hand = int  # a few bits of count for each kind of card; see hands.py
Slots = int  # one bit a slot

# A totem's loose pieces lie in slots: the first head, three more heads, three feet. A shorter
# totem leaves some unused. The next slot is the centre, which a complete totem wants.
LOOSE = 1 + 2 * PLACED
HEAD_SLOTS, FOOT_SLOTS, ALL_SLOTS = 0b0001111, 0b1110000, 0b1111111
SLOTS, MOST_ALTERNATING = LOOSE + 1, PLACED + 1  # the second is of targets at once
# A target is a square, or one of these two.
CENTRE, NOWHERE = SQUARES, SQUARES + 1
TARGETS = SQUARES + 2
SPACED = 2 * SQUARES  # squares, numbered with gaps so that a difference tells rows from columns
OFFSETS = 2 * SPACED  # from one square to another; see `geometry.offset`
LINE_NUMBERS = 6 * SIDE  # rows, columns and diagonals; see `geometry.lines_through`
# `occupied` has one bit a square, and a border of set bits, so that a window never leaves it.
ROWS = SIDE + 2 * REACH
WINDOW = 2 * REACH + 1
NEAR_CUT, OVERSHOOT_CUT, BENT_CUT, BENT_END = range(4)
MOST_ROUTES = 56  # of one card: eight lines, and two routes to each of 24 bent squares
MOST_CARDS = -(-MAX_KINDS * MAX_COPIES // 64) * 64  # so that they can be copied 64 at a time
MOST_LISTED = 1024  # actions: eleven cards, each with 85 at most

NOBODY = -1  # in place of a seat, such as the winner of an unfinished game
DRAWN = -1  # the first player is drawn
DIRECT = 0  # in place of a player's address: take the nearest action without a call
HUMAN = 1  # in place of a player's address: pause
FAILED = -1  # in place of an action: the player raised an exception
NO_ACTION = -1
UNLIMITED = -1  # in place of a totem's limit of hits
CERTAIN, NO_MISTAKES = 1 << 30, -1  # chances of a mistake; the second draws no random number
MEMORY_BYTES = (80 << 10) + 576  # odd, so that seats use different sets of the CPU's cache


class Distances(Record):
    """What depends on the board alone, and is too large to build for each run."""

    # The squared distance from each lane's destination to a target, as a rank that fits a byte.
    rank: Array = field(uint8, FRAMES - OVERSHOOT, TARGETS, SQUARES, LANES)  # OVERSHOOT and BENT
    # The other frames are needed on most turns. They share rows, so as to stay in the CPU's caches:
    # the squares of one line do, and under NEAR so do pairs that lie alike, by the target's
    # `place` minus the totem's spaced square.
    line_rank: Array = field(uint8, TARGETS, LINE_NUMBERS, SIDE)
    near_rank: Array = field(uint8, 4 * SPACED, LANES)
    place: Array = field(uint16, TARGETS)
    # The lanes that end nearer to a target than they begin. Filled in when first needed.
    nearer: Array = field(uint32, FRAMES, TARGETS, SQUARES)


class Tables(Record):
    """The board and the rules."""

    distances: Address = field(int64)
    # Of functions in special.py, if any card needs them: `add_pages`, and the first one to call.
    own_pages: Address = field(int64)
    special_actions: Address = field(int64)
    max_turns: int = field(int64)
    deck_size: int = field(int64)
    movers: Hand = field(int64)  # one of each card in the deck that moves
    shared_kinds: int = field(uint16)  # a mask of the kinds of card on page 0
    own_kinds: int = field(uint16)  # and of those in the deck with a page of their own
    effect_kinds: int = field(uint16)  # and of those in the deck with an effect
    hitting_kinds: int = field(uint16)  # and of those that may land on a rival's totem
    kinds: int = field(uint8)
    free_discard: bool = field(uint8)
    forced_pass: bool = field(uint8)
    overshoot: bool = field(uint8)
    towards: bool = field(uint8)
    equal_turns: bool = field(uint8)
    rotating: bool = field(uint8)
    hit_complete: bool = field(uint8)
    shared_spots: bool = field(uint8)  # all seats draw their squares from the first seat's spots
    placed_first: int = field(uint8)
    seats: int = field(uint8)
    extra_cards: Array = field(uint8, SEATS)  # by place in the turn order
    colour: Array = field(uint8, SEATS)
    start: Array = field(uint8, SEATS)
    deck: Array = field(uint8, MAX_KINDS)
    effect: Array = field(uint8, MAX_KINDS)
    cards: Array = field(uint8, MOST_CARDS)
    fixed: Array = field(uint16, SEATS, LOOSE)  # NOWHERE for a piece that is placed at random
    spots: Array = field(uint8, SEATS, SQUARES)
    spot_count: Array = field(uint16, SEATS)
    walls: Array = field(uint32, ROWS)  # `occupied` on a bare board
    hitting_at: Array = field(uint16, OFFSETS)  # a mask of the kinds that hit at an offset
    # By young, whether a complete totem's height is odd, and `left`: the slots that may be taken.
    collectable: Array = field(uint8, 2, 2, ALL_SLOTS + 1)
    lanes_of_kinds: Array = field(uint32, GROUPS, 1 << len(CARDS))  # on page 0, by a mask of kinds
    # By row of the window and its occupied bits: the lanes whose first route (low half) and second
    # route (high half) those squares cut.
    cut: Array = field(int64, 4, WINDOW, 1 << WINDOW)
    # For a column or diagonal through a square: its bit in each row of `occupied`.
    line_bits: Array = field(uint32, SQUARES, 3, SIDE)
    # By square, kind and group of its own page: the lanes that it reaches by a route, and without.
    walks: Array = field(uint32, SQUARES, MAX_KINDS, GROUPS)
    jumps: Array = field(uint32, SQUARES, MAX_KINDS, GROUPS)
    routes: Array = field(int8, MAX_KINDS, MOST_ROUTES, MAX_DISTANCE, 2)  # filled up with (0, 0)
    destination: Array = field(uint8, SQUARES, ACTIONS)


class LineUp(Record):
    """Who plays, and how the games of a run are drawn."""

    keys: Array = field(uint64, STREAMS)
    cycles: Array = field(int64, STREAMS)  # masks on the game's number
    # By player:
    choose: Array = field(int64, SEATS)  # its address, DIRECT or HUMAN
    own: Array = field(int64, SEATS)  # the address of its own tables
    mistakes: Array = field(int64, SEATS)
    young: Array = field(uint8, SEATS)
    complete_at: Array = field(uint8, SEATS)
    slots: Array = field(uint8, SEATS)
    hand_size: Array = field(uint8, SEATS)
    hit_limit: Array = field(int8, SEATS)
    # By seat, and by the players in it and on its left: whether that neighbour chooses its pieces.
    is_spited: Array = field(uint8, SEATS, SEATS, SEATS)
    worst: Array = field(uint16, SEATS, SEATS, LOOSE)  # by seat and player: in place of `fixed`
    seating: Array = field(uint8, SEATS)  # the player in each seat, before any shuffle
    shuffled: bool = field(uint8)
    first_seat: int = field(int8)
    first_player: int = field(int8)
    stop: bool = field(uint8)  # set by another thread to end a chunk early


class Public(Record):
    """The position: all that is public. Players get this, and never the secrets."""

    nearness: Array = field(uint8, SEATS, LANES)  # of NEAR's lanes to the nearest target
    occupied: Array = field(uint32, ROWS)
    pieces: Array = field(uint16, SEATS, 16)  # the square of each slot, then CENTRE, then NOWHERE
    targets: Array = field(uint16, SEATS, SLOTS)  # what may be taken now, filled up with NOWHERE
    totem: Array = field(uint8, SEATS)
    left: Array = field(uint8, SEATS)  # the slots still to collect
    young: Array = field(uint8, SEATS)
    complete_at: Array = field(uint8, SEATS)  # the height of a complete totem
    hand_size: Array = field(uint8, SEATS)
    hit_limit: Array = field(int8, SEATS)
    seating: Array = field(uint8, SEATS)
    discards: Array = field(uint8, MAX_KINDS)
    arrived: int = field(uint8)  # a mask of seats
    skipped: int = field(uint8)  # a mask of the seats that are to miss their next turn
    hits: Array = field(int32, SEATS)  # how often each totem has been hit
    last_pickup: Array = field(int32, SEATS)  # the turn of each seat's latest pickup
    turn: int = field(int64)  # turns played so far
    last_turn: int = field(int64)  # the game is over after so many
    to_move: int = field(int64)
    round: int = field(int64)  # rounds completed since the deal, or since a bare position
    round_starter: int = field(int64)


class Secrets(Record):
    streams: Array = field(uint64, STREAMS)
    hand: Array = field(int64, SEATS)
    surplus: Array = field(uint8, SEATS)  # cards above the hand size
    pile_size: int = field(int64)
    discard_count: int = field(int64)
    pile: Array = field(uint8, MOST_CARDS)
    discarded: Array = field(uint8, MOST_CARDS)
    spots: Array = field(uint8, SQUARES)


class Turn(Record):
    """What the player to move knows besides the position."""

    seat: int = field(int64)
    hand: Hand = field(int64)
    stream: Array = field(uint64, 1)
    memory: Address = field(int64)  # of MEMORY_BYTES that are this seat's for the whole game
    fresh: bool = field(uint8)  # true while that memory holds nothing
    common: Address = field(int64)  # of as many that all seats share; see `Common`
    forgone: Address = field(int64)  # of what effects add to the ratings, or 0; see ratings.py
    own_kinds: int = field(int64)  # a mask of the kinds whose own pages in `legal` count
    may_hit: int = field(int64)  # not 0 if some legal action ends on a rival's totem
    count: int = field(int64)  # of `actions`, for players that list them
    legal: Array = field(int64, PAGES, GROUPS)
    room: Array = field(uint32, 2, ROWS)  # to work in, within one turn
    actions: Array = field(uint16, MOST_LISTED)
    ratings: Array = field(float32, MOST_LISTED)  # in step with `actions`


class Common(Record):
    """The start of the memory in which players keep what each would work out alike."""

    known: Array = field(uint8, SEATS)  # how many things about each seat; none as a game begins


class Outcome(Record):
    hands: Array = field(int64, SEATS)  # as dealt
    hits: Array = field(int32, SEATS)  # how often each totem was hit
    turns: int = field(int32)
    complete_hit: bool = field(uint8)  # whether a complete one was
    first: int = field(int8)
    winner: int = field(int8)
    arrived: int = field(uint8)  # a mask of seats
    seating: Array = field(uint8, SEATS)
    young: Array = field(uint8, SEATS)
    complete_at: Array = field(uint8, SEATS)
    hit_limit: Array = field(int8, SEATS)
    heights: Array = field(uint8, SEATS)
    placed: Array = field(uint8, SEATS, 2 * PLACED)  # heads, then feet; a shorter totem has fewer


class Entry(Record):
    """One turn in a log: all that happened, so that a reader needs no rules."""

    hand: Hand = field(int64)  # before the card is played
    action: int = field(uint16)
    card: int = field(uint8)
    drew: int = field(int8)  # -1 for nothing
    seat: int = field(uint8)
    origin: int = field(uint8)
    to: int = field(uint8)
    effect: int = field(uint8)  # the one that took place
    rival: int = field(int8)  # whom that hit, or NOBODY
    rival_to: int = field(uint8)  # where the rival's totem then stands
    missed: int = field(uint8)  # a mask of the seats that missed a turn right after this one
    # As the turn left them:
    height: int = field(uint8)
    arrived: int = field(uint8)
    skipped: int = field(uint8)
    round: int = field(int32)
    stream: int = field(uint64)  # of the seat's choices


DISTANCES, TABLES, LINE_UP = dtype_of(Distances), dtype_of(Tables), dtype_of(LineUp)
POSITION, SECRETS, TURN = dtype_of(Public), dtype_of(Secrets), dtype_of(Turn)
COMMON, OUTCOME, LOG = dtype_of(Common), dtype_of(Outcome), dtype_of(Entry)


class GameState(Record):
    """One whole game. A copy of it plays on alike."""

    position: Public = field(POSITION)
    secrets: Secrets = field(SECRETS)
    outcome: Outcome = field(OUTCOME)


GAME = dtype_of(GameState)


class Workspace(Record):
    """Where one thread plays its games."""

    game: GameState = field(GAME)
    number: int = field(int64)
    chosen: int = field(int64)  # the action that is yet to be played, or NO_ACTION
    is_in_use: bool = field(uint8)
    memory: Address = field(int64)  # of MEMORY_BYTES for each seat, and then as many for all
    fresh: Array = field(uint8, SEATS)
    log: Address = field(int64)  # of room for `log_size` entries, or 0
    log_size: int = field(int64)
    logged: int = field(int64)
    entry: Entry = field(LOG)  # the present turn's, if it is noted
    is_noting: bool = field(uint8)  # for a log, or for rules under which turns may not go round
    # Without a dealer, each game is a new deal. Otherwise see resume.py.
    dealer: Address = field(int64)
    start: Address = field(int64)
    turn: Turn = field(TURN)


WORKSPACE = dtype_of(Workspace)

# Every player is a C function of this shape, which returns a legal action or FAILED.
# The last argument is the address of its own tables.
PLAYER = numba.int64(numba_type(TABLES), numba_type(POSITION), numba_type(TURN), numba.int64)
