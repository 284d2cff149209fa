"""A second pass over the turn log, which counts how each game went. Other runs never pay for it."""

import numba
import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.effects import take_effect
from totem_sim.engine.hands import copies
from totem_sim.engine.jit import as_int, inlined, kernel, outlined
from totem_sim.engine.lanes import FRAME_OF, GROUPS, PASS_LANE
from totem_sim.engine.legal import find_actions, nearness, pages
from totem_sim.engine.machine import count_bits, lowest_bit
from totem_sim.engine.position import move, settle
from totem_sim.engine.records import Array, Record, dtype_of, field, new, numba_type
from totem_sim.engine.state import (
    LOG,
    LOOSE,
    NOBODY,
    OUTCOME,
    POSITION,
    ROWS,
    TABLES,
    TURN,
    Entry,
    Outcome,
    Public,
    Tables,
    Turn,
)
from totem_sim.engine.tables import opening_slots
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.rules import MAX_PIECES, MIN_PIECES


class Story(Record):
    """One game's counts. Totems are compared by the pieces that they lack, after each round."""

    still: int = field(np.int64)  # turns without a move
    choices: int = field(np.int64)  # turns with two ways to collect or, with none, to get nearer
    blocked: int = field(np.int64)  # turns on which only something in the way prevented a pickup
    interactions: int = field(np.int64)  # turns that were blocked, or whose effect hit a rival
    lead_changes: int = field(np.int64)
    deficit: int = field(np.int64)  # the most pieces by which the winner trailed
    uneven: bool = field(np.int64)  # whether some totem was behind at half-way
    comeback: bool = field(np.int64)  # whether the winner was
    held: Array = field(np.int64, MAX_KINDS)  # copies in hand, added up over the turns
    played: Array = field(np.int64, MAX_KINDS)


STORY = dtype_of(Story)
_OPENING = np.array([opening_slots(max(n, MIN_PIECES)) for n in range(MAX_PIECES + 1)], np.uint8)


def review(tables: Tables, outcomes: Array, log: Array, stories: Array, visits: Array) -> None:
    """Fill a zeroed STORY for each game, and count its moves by destination in `visits`."""
    second_pass(tables, new(POSITION), new(TURN), outcomes, log, stories, visits)


@inlined
def _set_out(tables: Tables, outcome: Outcome, position: Public) -> None:
    position.arrived = 0
    for seat in range(tables.seats):
        position.young[seat], position.totem[seat] = outcome.young[seat], tables.start[seat]
        position.complete_at[seat] = outcome.complete_at[seat]
        position.hit_limit[seat], position.hits[seat] = outcome.hit_limit[seat], 0
        position.left[seat] = _OPENING[outcome.complete_at[seat]]
        position.pieces[seat, 0] = tables.fixed[seat, 0]
        for slot in range(1, LOOSE):
            position.pieces[seat, slot] = outcome.placed[seat, slot - 1]
    settle(tables, position)


@outlined
def _count_actions(tables: Tables, position: Public, turn: Turn) -> tuple[int, int]:
    """How many legal actions collect, and how many get nearer."""
    find_actions(tables, position, turn)
    seat, collecting, nearer, left = turn.seat & 3, 0, 0, pages(turn)
    here = position.nearness[seat, PASS_LANE]
    while left:
        page, left = lowest_bit(left), left & (left - 1)
        for group in range(GROUPS):
            ranks = nearness(tables, position, seat, FRAME_OF[page * GROUPS + group])
            collecting += count_bits(turn.legal[page, group] & vectors.equal(ranks, 0))
            nearer += count_bits(turn.legal[page, group] & vectors.below(ranks, here))
    return collecting, nearer


@inlined
def _count_turn(tables: Tables, position: Public, turn: Turn, entry: Entry, story: Story) -> None:
    turn.seat, turn.hand = entry.seat, entry.hand
    collecting, nearer = _count_actions(tables, position, turn)
    story.choices += (collecting or nearer) > 1
    is_blocked = False
    if not collecting:
        for row in range(ROWS):
            turn.room[0, row], position.occupied[row] = position.occupied[row], tables.walls[row]
        is_blocked = _count_actions(tables, position, turn)[0] > 0
        for row in range(ROWS):
            position.occupied[row] = turn.room[0, row]
    story.blocked += is_blocked
    story.interactions += is_blocked or entry.rival != NOBODY
    story.still += entry.to == entry.origin
    story.played[entry.card] += 1
    for card in range(MAX_KINDS):
        story.held[card] += copies(entry.hand, card)


@inlined
def _front(seats: int, position: Public) -> tuple[int, int, int]:
    """The fewest pieces that a totem lacks, how many totems lack so few, and one of them."""
    fewest, level, leader = LOOSE + 1, 0, -1
    for seat in range(seats):
        lacking = count_bits(position.left[seat])
        if lacking < fewest:
            fewest, level, leader = lacking, 0, seat
        level += lacking == fewest
    return fewest, level, leader


_RECORDS = [numba_type(TABLES), numba_type(POSITION), numba_type(TURN)]
_ARRAYS = [numba_type(OUTCOME)[::1], numba_type(LOG)[::1], numba_type(STORY)[::1]]


@kernel(numba.none(*_RECORDS, *_ARRAYS, numba.int64[:, ::1]))
def second_pass(
    tables: Tables,
    position: Public,
    turn: Turn,
    outcomes: Array,
    log: Array,
    stories: Array,
    visits: Array,
) -> None:
    seats, start = as_int(tables.seats), 0
    for game in range(len(outcomes)):
        outcome, story = outcomes[game], stories[game]
        entries = log[start : start + outcome.turns]
        leader, rounds, half_way = -1, 0, max((entries[-1].round + 1) // 2, 1)
        _set_out(tables, outcome, position)
        for played in range(len(entries)):
            entry = entries[played]
            _count_turn(tables, position, turn, entry, story)
            seat, to = as_int(entry.seat), as_int(entry.to)
            visits[game, to] += to != entry.origin
            take_effect(tables, position, entry)
            move(tables, position, seat, to)
            if entry.round == rounds:
                continue
            rounds = entry.round
            fewest, level, ahead = _front(seats, position)
            if level == 1:
                story.lead_changes += leader >= 0 and ahead != leader
                leader = ahead
            if outcome.winner >= 0:
                behind = count_bits(position.left[outcome.winner]) - fewest
                story.deficit = max(story.deficit, behind)
                if rounds == half_way:
                    story.uneven, story.comeback = level < seats, behind > 0
        start += outcome.turns
