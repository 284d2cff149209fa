"""The game loop. The same code counts games and records them."""

from typing import Any

import numba

from totem_sim.engine.choices import any_action, nearest_actions
from totem_sim.engine.deal import deal, next_seat
from totem_sim.engine.hands import discard, draw, one
from totem_sim.engine.jit import Record, as_int, inlined, kernel
from totem_sim.engine.lanes import ACTIONS, CARD_OF, GROUPS
from totem_sim.engine.legal import Legal, is_legal, legal_actions
from totem_sim.engine.machine import call_player, count_bits, nth_bit
from totem_sim.engine.position import height, move
from totem_sim.engine.state import (
    DIRECT,
    LINE_UP,
    LOG,
    LOOSE,
    MEMORY_BYTES,
    NOBODY,
    OUTCOME,
    POSITION,
    SECRETS,
    TABLES,
    TURN,
)
from totem_sim.engine.streams import CHOICES, LOTS, below

_RECORDS = [numba.from_dtype(dtype) for dtype in (TABLES, LINE_UP, POSITION, SECRETS, TURN)]
_ARRAYS = [numba.from_dtype(dtype)[::1] for dtype in (OUTCOME, LOG)]


@kernel(numba.int64(*_RECORDS, numba.int64, numba.int64, *_ARRAYS))
def play_games(
    tables: Record,
    line_up: Record,
    position: Record,
    secrets: Record,
    turn: Record,
    memory: int,
    first_game: int,
    outcomes: Any,
    log: Any,
) -> int:
    """Fill `outcomes`, and `log` unless it is empty. Return the number of games played.

    That is fewer than asked for if the log might not hold another game, or on `line_up.stop`.
    If a player fails in the game after n whole ones, the result is -1 - n.
    """
    logged = 0
    for index in range(len(outcomes)):
        if line_up.stop or (len(log) and logged + tables.max_turns > len(log)):
            return index
        outcome = outcomes[index]
        deal(tables, line_up, first_game + index, position, secrets, outcome)
        if not _play(tables, line_up, position, secrets, turn, memory, outcome, log[logged:]):
            return index if line_up.stop else -1 - index
        logged += position.turn if len(log) else 0
        _score(tables, position, secrets, outcome)
    return len(outcomes)


@inlined
def _play(
    tables: Record,
    line_up: Record,
    position: Record,
    secrets: Record,
    turn: Record,
    memory: int,
    outcome: Record,
    log: Any,
) -> bool:
    """Play a dealt game to its end. False if it is stopped, or a player fails."""
    seat, last_turn = as_int(outcome.first) & 3, tables.max_turns
    while position.turn < last_turn:
        hand, player = secrets.hand[seat], outcome.seating[seat]
        legal = legal_actions(tables, position, seat, hand)
        if line_up.choose[player] == DIRECT:
            best = nearest_actions(tables, position, seat, legal)
            action = any_action(best, secrets.streams, CHOICES + seat)
        else:
            _brief(tables, position, secrets, turn, memory, seat, legal)
            action = call_player(
                line_up.choose[player], tables, position, turn, line_up.own[player]
            )
            if line_up.stop or not is_legal(turn.legal, action):
                return False
            secrets.streams[CHOICES + seat] = turn.stream[0]
        action &= ACTIONS - 1
        origin, card, drew = position.totem[seat], as_int(CARD_OF[action]), -1
        if len(log):
            _note(log[position.turn], position, seat, hand, legal, action)
        discard(position, secrets, seat, card)
        if move(tables, position, seat, as_int(tables.destination[origin, action])):
            turns_to_come = -(position.turn + 1) % tables.seats if tables.equal_turns else 0
            last_turn = position.turn + 1 + turns_to_come
        elif secrets.surplus[seat]:
            secrets.surplus[seat] -= 1
        else:
            drew = draw(position, secrets)
            secrets.hand[seat] += one(drew)
        if len(log):
            log[position.turn].drew = drew
            log[position.turn].height = height(position, seat)
        position.turn += 1
        seat = next_seat(tables, seat)
    return True


@inlined
def _brief(
    tables: Record,
    position: Record,
    secrets: Record,
    turn: Record,
    memory: int,
    seat: int,
    legal: Legal,
) -> None:
    """Tell the player to move the secrets that are its own, and no others."""
    turn.seat, turn.hand = seat, secrets.hand[seat]
    turn.stream[0] = secrets.streams[CHOICES + seat]
    turn.memory, turn.fresh = memory + seat * MEMORY_BYTES, position.turn < tables.seats
    for group in range(GROUPS):
        turn.legal[group] = legal[group]


@inlined
def _note(entry: Record, position: Record, seat: int, hand: int, legal: Legal, action: int) -> None:
    entry.seat, entry.hand, entry.origin, entry.action = seat, hand, position.totem[seat], action
    entry.complete = not position.left[seat]
    for group in range(GROUPS):
        entry.legal[group] = legal[group]
    for slot in range(LOOSE):
        entry.targets[slot] = position.targets[seat, slot]


@inlined
def _score(tables: Record, position: Record, secrets: Record, outcome: Record) -> None:
    arrived = as_int(position.arrived)
    lot = below(secrets.streams, LOTS, count_bits(arrived))
    outcome.winner = nth_bit(arrived, lot) if arrived else NOBODY
    outcome.arrived, outcome.turns = arrived, position.turn
    for seat in range(tables.seats):
        outcome.heights[seat] = height(position, seat)
