"""The game loop. The same code counts games, records them, steps them and plays them out."""

import numba

from totem_sim.engine.choices import any_action, nearest_of
from totem_sim.engine.deal import deal
from totem_sim.engine.effects import AGAIN, SWAP, effect_of, take_effect
from totem_sim.engine.hands import discard, draw, one
from totem_sim.engine.jit import as_int, inlined, kernel, unsigned
from totem_sim.engine.lanes import CARD_OF, Masks
from totem_sim.engine.legal import offer, shared_actions
from totem_sim.engine.machine import call, copy_record, count_bits, nth_bit, record_at
from totem_sim.engine.position import height, move, next_seat
from totem_sim.engine.records import Array, numba_type
from totem_sim.engine.state import (
    CERTAIN,
    COMMON,
    DIRECT,
    FAILED,
    HUMAN,
    LINE_UP,
    LOG,
    MEMORY_BYTES,
    NO_ACTION,
    NO_MISTAKES,
    NOBODY,
    OUTCOME,
    TABLES,
    WORKSPACE,
    GameState,
    LineUp,
    Public,
    Tables,
    Workspace,
)
from totem_sim.engine.streams import CHOICES, LOTS, below
from totem_sim.game.layout import MAX_PLAYERS

RECORDS = [numba_type(TABLES), numba_type(LINE_UP), numba_type(WORKSPACE)]
_ENTRY_BYTES = LOG.itemsize


@kernel(numba.int64(*RECORDS, numba_type(WORKSPACE), numba.int64, numba_type(OUTCOME)[::1]))
def play_games(
    tables: Tables,
    line_up: LineUp,
    workspace: Workspace,
    other: Workspace,
    first: int,
    outcomes: Array,
) -> int:
    """Fill `outcomes` with games from number `first` on, and return how many were played.

    That is fewer than asked for if the log might not hold another game. It is FAILED on
    `line_up.stop`, if a player fails, and if a human is to move.

    A choice takes the CPU a while to work out, and meanwhile it can make the move that was chosen
    in the other workspace. The two may be the same, and must be if the order of games matters.
    """
    begun = 0
    while True:
        if workspace.game.position.turn < workspace.game.position.last_turn:
            workspace.chosen = _choose(tables, line_up, workspace)
            if workspace.chosen == FAILED:
                return FAILED
            workspace, other = other, workspace
        else:
            if workspace.is_in_use:
                _score(tables, workspace.game)
                copy_record(outcomes[workspace.number - first], workspace.game.outcome)
            is_full = workspace.log and workspace.logged + tables.max_turns > workspace.log_size
            workspace.is_in_use = begun < len(outcomes) and not is_full
            if line_up.stop:
                return FAILED
            if workspace.is_in_use:
                _begin(tables, line_up, workspace, first + begun)
                begun += 1
            elif other.is_in_use:
                workspace = other
            else:
                return begun
        if workspace.chosen != NO_ACTION:
            _act(tables, workspace)


@inlined
def _begin(tables: Tables, line_up: LineUp, workspace: Workspace, number: int) -> None:
    workspace.number = number
    workspace.is_noting = (workspace.log | tables.effect_kinds | tables.rotating) != 0
    workspace.turn.common = workspace.memory + MAX_PLAYERS * MEMORY_BYTES
    for seat in range(MAX_PLAYERS):
        workspace.fresh[seat], record_at(workspace.turn.common, COMMON).known[seat] = True, 0
    if workspace.dealer:
        call(workspace.dealer, tables, line_up, workspace, workspace.start)
    else:
        deal(tables, line_up, number, workspace.game)


@inlined
def _choose(tables: Tables, line_up: LineUp, workspace: Workspace) -> int:
    position, secrets = workspace.game.position, workspace.game.secrets
    seat = position.to_move & 3
    legal = shared_actions(tables, position, seat, secrets.hand[seat])
    if line_up.choose[position.seating[seat]] == DIRECT:
        return nearest_of(tables, position, seat, legal, secrets.streams, CHOICES + seat)
    return _ask(tables, line_up, workspace, seat, legal)


@inlined
def _ask(tables: Tables, line_up: LineUp, workspace: Workspace, seat: int, shared: Masks) -> int:
    """A player's action. It is told the secrets that are its own, and no others."""
    position, secrets, turn = workspace.game.position, workspace.game.secrets, workspace.turn
    player = position.seating[seat]
    turn.seat, turn.hand = seat, secrets.hand[seat]
    turn.memory, turn.fresh = workspace.memory + seat * MEMORY_BYTES, workspace.fresh[seat]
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
        if line_up.stop or action == FAILED:
            return FAILED
        workspace.fresh[seat] = False
    secrets.streams[CHOICES + seat] = turn.stream[0]
    return action


@inlined
def _act(tables: Tables, workspace: Workspace) -> None:
    """Play the action that was chosen, draw, and pass the turn on."""
    position, secrets = workspace.game.position, workspace.game.secrets
    seat, action, workspace.chosen = position.to_move & 3, unsigned(workspace.chosen), NO_ACTION
    card, to = as_int(CARD_OF[action]), as_int(tables.destination[position.totem[seat], action])
    entry = workspace.entry
    if workspace.is_noting:
        entry.seat, entry.hand, entry.origin = seat, secrets.hand[seat], position.totem[seat]
        entry.action, entry.card, entry.to = action, card, to
        entry.effect, entry.rival, entry.rival_to = effect_of(tables, position, seat, card, to)
        if entry.rival != NOBODY:
            take_effect(tables, position, entry)
            if entry.effect >= SWAP and not position.left[entry.rival]:
                workspace.game.outcome.complete_hit = True
    discard(position, secrets, seat, card)
    arrives, drew = move(tables, position, seat, to), -1
    position.turn += 1
    if arrives:
        if not tables.equal_turns:
            position.last_turn = position.turn
    elif secrets.surplus[seat]:
        secrets.surplus[seat] -= 1
    else:
        drew = draw(position, secrets)
        secrets.hand[seat] += one(drew)
    if not workspace.is_noting | position.arrived:
        position.to_move = next_seat(tables, seat)
        position.round += position.to_move == position.round_starter
        return
    entry.missed = 0 if entry.effect == AGAIN else _pass_on(tables, position, seat)
    if workspace.log:
        entry.drew, entry.height, entry.round = drew, height(position, seat), position.round
        entry.arrived, entry.skipped = position.arrived, position.skipped
        entry.stream = secrets.streams[CHOICES + seat]
        copy_record(record_at(workspace.log + workspace.logged * _ENTRY_BYTES, LOG), entry)
        workspace.logged += 1


@inlined
def _pass_on(tables: Tables, position: Public, seat: int) -> int:
    """Find who moves after a seat. Return a mask of the seats that miss their turn on the way."""
    missed = 0
    while True:
        seat = next_seat(tables, seat)
        ends_round = seat == position.round_starter
        position.round += ends_round
        if position.arrived and ends_round:
            position.last_turn = position.turn
        if tables.rotating and ends_round:
            seat = position.round_starter = next_seat(tables, seat)
        if not (position.skipped >> seat) & 1:
            position.to_move = seat
            return missed
        position.skipped ^= 1 << seat
        missed |= 1 << seat


@inlined
def _score(tables: Tables, game: GameState) -> None:
    outcome, arrived = game.outcome, as_int(game.position.arrived)
    lot = below(game.secrets.streams, LOTS, count_bits(arrived))
    outcome.winner = nth_bit(arrived, lot) if arrived else NOBODY
    outcome.turns, outcome.arrived = game.position.turn, arrived
    for seat in range(tables.seats):
        outcome.heights[seat] = height(game.position, seat)
        outcome.hits[seat] = game.position.hits[seat]
