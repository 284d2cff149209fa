"""A second pass over the turn log, which counts how each game went. Other runs never pay for it."""

from typing import Any

import numba
import numpy as np

from totem_sim.engine.geometry import FAR
from totem_sim.engine.hands import copies, kinds
from totem_sim.engine.jit import Record, as_int, inlined, kernel
from totem_sim.engine.lanes import CARD_OF, GROUPS, LANES, PASS_LANE
from totem_sim.engine.legal import halves, reach, take_action
from totem_sim.engine.machine import lowest_bit, record_at
from totem_sim.engine.state import DISTANCES, LOG, OUTCOME, TABLES, record
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import MAX_PLAYERS

STORY = record(
    still=np.int64,  # turns without a move
    choices=np.int64,  # turns with two ways to collect, or failing one, two ways to get nearer
    blocked=np.int64,  # turns on which only another piece's being in the way prevented a pickup
    lead_changes=np.int64,
    deficit=np.int64,  # the most pieces by which the winner trailed at the end of a round
    uneven=np.int64,  # 1 if some totem was behind at half-way
    comeback=np.int64,  # 1 if the winner was
    held=(np.int64, KINDS),  # copies in hand, added up over the turns
    played=(np.int64, KINDS),
    heights=(np.int64, MAX_PLAYERS),  # room to work in
)


@inlined
def _distance(tables: Record, entry: Record, action: int) -> int:
    """How far an action ends from the nearest target; 0 on one."""
    rank = record_at(tables.distances, DISTANCES).rank
    nearest = FAR
    for target in entry.targets:
        nearest = min(nearest, as_int(rank[action // LANES, target, entry.origin, action % LANES]))
    return nearest


@inlined
def _could_collect(tables: Record, entry: Record) -> bool:
    """Whether a card in hand would land on a target if the board were bare."""
    if tables.forced_pass and entry.legal[0] == 1 << PASS_LANE:
        return False
    for group in range(GROUPS if tables.overshoot and entry.complete else GROUPS - 1):
        lanes, _ = reach(tables, tables.walls, as_int(entry.origin), group)
        lanes &= tables.lanes_of_kinds[group, kinds(entry.hand, 1)]
        while lanes:
            if _distance(tables, entry, group * LANES + lowest_bit(lanes)) == 0:
                return True
            lanes &= lanes - 1
    return False


@inlined
def _count_turn(tables: Record, entry: Record, story: Record, visits: Any) -> None:
    to, legal = tables.destination[entry.origin, entry.action], entry.legal
    low, high = halves((as_int(legal[0]), as_int(legal[1]), as_int(legal[2]), as_int(legal[3])))
    here, collecting, nearer = _distance(tables, entry, PASS_LANE), 0, 0
    while low | high:
        action, low, high = take_action(low, high)
        distance = _distance(tables, entry, action)
        collecting += distance == 0
        nearer += distance < here
    story.still += to == entry.origin
    story.choices += (collecting or nearer) > 1
    story.blocked += collecting == 0 and _could_collect(tables, entry)
    story.played[CARD_OF[entry.action]] += 1
    for card in range(KINDS):
        story.held[card] += copies(entry.hand, card)
    visits[to] += to != entry.origin


@inlined
def _follow_race(seats: int, outcome: Record, log: Any, story: Record) -> None:
    """Totems are compared at the end of each round, when all have had as many turns."""
    leader, half_way = -1, max((len(log) // seats + 1) // 2, 1) * seats
    for seat in range(seats):
        story.heights[seat] = 1
    for turn in range(len(log)):
        story.heights[log[turn].seat] = log[turn].height
        if (turn + 1) % seats:
            continue
        tallest, at_top, sole = 0, 0, -1
        for seat in range(seats):
            tallest = max(tallest, story.heights[seat])
        for seat in range(seats):
            if story.heights[seat] == tallest:
                at_top, sole = at_top + 1, seat
        if at_top == 1:
            story.lead_changes += leader >= 0 and sole != leader
            leader = sole
        if outcome.winner >= 0:
            behind = tallest - story.heights[outcome.winner]
            story.deficit = max(story.deficit, behind)
            if turn + 1 == half_way:
                story.uneven, story.comeback = at_top < seats, behind > 0


_ARRAYS = [numba.from_dtype(dtype)[::1] for dtype in (OUTCOME, LOG, STORY)]


@kernel(numba.none(numba.from_dtype(TABLES), *_ARRAYS, numba.int64[:, ::1]))
def review(tables: Record, outcomes: Any, log: Any, stories: Any, visits: Any) -> None:
    """Fill a zeroed STORY for each game, and count its moves by destination in `visits`."""
    start = 0
    for game in range(len(outcomes)):
        turns = log[start : start + outcomes[game].turns]
        for turn in range(len(turns)):
            _count_turn(tables, turns[turn], stories[game], visits[game])
        _follow_race(as_int(tables.seats), outcomes[game], turns, stories[game])
        start += len(turns)
