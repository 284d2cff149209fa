"""The game loop. The same code counts games, records them, steps them and plays them out."""

import numba

from totem_sim.engine.choices import any_action, any_of, nearest_of
from totem_sim.engine.deal import deal, next_seat
from totem_sim.engine.hands import discard, draw, one
from totem_sim.engine.jit import as_int, inlined, kernel, unsigned
from totem_sim.engine.lanes import CARD_OF, Masks
from totem_sim.engine.legal import expect, is_legal, offer, shared_actions
from totem_sim.engine.machine import call, copy_record, count_bits, nth_bit, record_at
from totem_sim.engine.position import height, move
from totem_sim.engine.records import Array, numba_type
from totem_sim.engine.state import (
    CERTAIN,
    DESK,
    DIRECT,
    FAILED,
    HUMAN,
    LINE_UP,
    LOG,
    MEMORY_BYTES,
    NO_MISTAKES,
    NOBODY,
    OUTCOME,
    TABLES,
    Desk,
    Game,
    LineUp,
    Tables,
)
from totem_sim.engine.streams import CHOICES, LOTS, below

RECORDS = [numba_type(TABLES), numba_type(LINE_UP), numba_type(DESK)]
_ENTRY_BYTES = LOG.itemsize


@kernel(numba.int64(*RECORDS, numba.int64, numba_type(OUTCOME)[::1]))
def play_games(tables: Tables, line_up: LineUp, desk: Desk, first: int, outcomes: Array) -> int:
    """Fill `outcomes` with games from number `first` on, and return how many were played.

    That is fewer than asked for if the log might not hold another game, or on `line_up.stop`.
    If a player fails, or a human is to move, in the game after n whole ones, it is -1 - n.
    """
    for index in range(len(outcomes)):
        if line_up.stop or (desk.log and desk.logged + tables.max_turns > desk.log_size):
            return index
        desk.number = first + index
        if desk.dealer:
            call(desk.dealer, tables, line_up, desk, desk.start)
        else:
            deal(tables, line_up, desk.number, desk.game)
        if not _play(tables, line_up, desk):
            return index if line_up.stop else -1 - index
        _score(tables, desk.game)
        copy_record(outcomes[index], desk.game.outcome)
    return len(outcomes)


@inlined
def _play(tables: Tables, line_up: LineUp, desk: Desk) -> bool:
    """Play the game on the desk to its end. False if that must wait, or cannot be."""
    position, secrets = desk.game.position, desk.game.secrets
    for seat in range(len(desk.fresh)):
        desk.fresh[seat] = True
    seat = position.to_move & 3
    while position.turn < position.last_turn:
        legal = shared_actions(tables, position, seat, secrets.hand[seat])
        if line_up.choose[desk.game.outcome.seating[seat]] == DIRECT:
            best = nearest_of(tables, position, seat, legal)
            action = any_of(best, secrets.streams, CHOICES + seat)
        else:
            action = _ask(tables, line_up, desk, seat, legal)
            if action == FAILED:
                return False
        seat = act(tables, desk, seat, action)
    return True


@inlined
def _ask(tables: Tables, line_up: LineUp, desk: Desk, seat: int, shared: Masks) -> int:
    """A player's action. It is told the secrets that are its own, and no others."""
    position, secrets, turn = desk.game.position, desk.game.secrets, desk.turn
    player = desk.game.outcome.seating[seat]
    turn.seat, turn.hand = seat, secrets.hand[seat]
    turn.memory, turn.fresh = desk.memory + seat * MEMORY_BYTES, desk.fresh[seat]
    offer(tables, position, turn, shared)
    errs = False
    if line_up.mistakes[player] != NO_MISTAKES:
        errs = below(secrets.streams, CHOICES + seat, CERTAIN) < line_up.mistakes[player]
    turn.stream[0] = secrets.streams[CHOICES + seat]
    if line_up.choose[player] == HUMAN:
        return FAILED
    if errs:
        action = any_action(turn)
    else:
        action = call(line_up.choose[player], tables, position, turn, line_up.own[player])
        if line_up.stop or not is_legal(turn, action):
            return FAILED
        desk.fresh[seat] = False
    secrets.streams[CHOICES + seat] = turn.stream[0]
    return action


@inlined
def act(tables: Tables, desk: Desk, seat: int, action: int) -> int:
    """Play a legal action and draw. Return the next seat to move."""
    position, secrets = desk.game.position, desk.game.secrets
    origin, hand, drew = position.totem[seat], secrets.hand[seat], -1
    discard(position, secrets, seat, as_int(CARD_OF[unsigned(action)]))
    if move(tables, position, seat, as_int(tables.destination[origin, unsigned(action)])):
        turns_to_come = -(position.turn + 1) % tables.seats if tables.equal_turns else 0
        position.last_turn = position.turn + 1 + turns_to_come
    elif secrets.surplus[seat]:
        secrets.surplus[seat] -= 1
    else:
        drew = draw(position, secrets)
        secrets.hand[seat] += one(drew)
    expect(tables, position, seat)
    if desk.log:
        entry = record_at(desk.log + desk.logged * _ENTRY_BYTES, LOG)
        entry.seat, entry.hand, entry.origin = seat, hand, origin
        entry.action, entry.drew = action, drew
        desk.logged += 1
    position.turn += 1
    position.to_move = next_seat(tables, seat)
    return position.to_move


@inlined
def _score(tables: Tables, game: Game) -> None:
    outcome, arrived = game.outcome, as_int(game.position.arrived)
    lot = below(game.secrets.streams, LOTS, count_bits(arrived))
    outcome.winner = nth_bit(arrived, lot) if arrived else NOBODY
    outcome.turns, outcome.arrived = game.position.turn, arrived
    for seat in range(tables.seats):
        outcome.heights[seat] = height(game.position, seat)
