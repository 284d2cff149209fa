"""`planner` counts turns, not distance.

At the deal it works out, for every set of pieces that it may have left, the quickest order in
which to collect them. On a turn it rates each action by the turns to the next piece with the cards
that it would keep (see atlas.py), plus the rest of the route. Before it commits to an action it
checks that the move it would line up is not blocked, and counts a detour if it is.
"""

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.hands import copies, key, kinds, one, size
from totem_sim.engine.jit import as_int, callback, inlined, unsigned
from totem_sim.engine.lanes import BENT, CARD_OF, DIAGONAL, LANES, NEAR, NEAR_REACH, REACH, STRAIGHT
from totem_sim.engine.legal import halves, page_of, pages, slides, steps, take_action
from totem_sim.engine.machine import lowest_bit, record_at
from totem_sim.engine.position import occupy, vacate
from totem_sim.engine.records import Address, Array, Record, dtype_of, field
from totem_sim.engine.state import (
    BENT_CUT,
    LOOSE,
    MOST_ALTERNATING,
    NEAR_CUT,
    PLAYER,
    Hand,
    Position,
    Tables,
    Turn,
)
from totem_sim.engine.vectors import Vector
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.layout import Layout
from totem_sim.game.squares import SQUARES, Square
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.effects import following
from totem_sim.players.support.ratings import Judge, add_forgone, best_index, forgone
from totem_sim.players.support.routes import ROUTE, Route, look_onward, plan_routes
from totem_sim.solver.atlas import ATLAS, BLOCK, MOST, Atlas, atlas_for


class Plan(Record):
    route: Route = field(ROUTE)
    # Room to work in, within one turn:
    clear: Array = field(np.int64, 8)  # by a shot's frame; NO_SHOT's, the last, is always clear
    units: Array = field(np.uint8, MAX_KINDS, SQUARES)  # by the card played and the square
    lacks: Array = field(np.uint8, 2, BLOCK)  # MOST for the kept hands that this hand cannot give


PLAN = dtype_of(Plan)


@inlined
def _rating(atlas: Atlas, plan: Plan, units: int) -> float:
    return np.float32(max(units + plan.route.base, 0)) * atlas.turns_a_unit  # type: ignore[return-value]


@inlined
def _map_squares(atlas: Atlas, plan: Plan, targets: Array, hand: Hand) -> None:
    """For each card in hand: the units from every square, with the other cards kept."""
    held = kinds(hand)
    # Three times whatever the hand, so that the CPU need not guess how many kinds it has.
    for _ in range(3):
        card = unsigned(lowest_bit(held))
        held = (held & (held - 1)) or held
        kept = atlas.index[key(hand - one(card))]
        units = vectors.plus(
            vectors.load(atlas.turns[targets[0], kept], SQUARES), plan.route.onward[0]
        )
        for other in range(1, plan.route.count):
            turns = vectors.load(atlas.turns[targets[other], kept], SQUARES)
            units = vectors.minimum(units, vectors.plus(turns, plan.route.onward[other]))
        vectors.store(plan.units[card], units)


@inlined
def _note_lacks(atlas: Atlas, plan: Plan, hand: Hand) -> None:
    for block in range(1 + (atlas.kept_count > BLOCK)):
        lacks = vectors.load(atlas.lacking[block, 0, min(copies(hand, 0), 2)], BLOCK)
        for card in range(1, MAX_KINDS):
            lacking = atlas.lacking[block, card, min(copies(hand, card), 2)]
            lacks = vectors.maximum(lacks, vectors.load(lacking, BLOCK))
        vectors.store(plan.lacks[block], lacks)


@inlined
def _via(atlas: Atlas, target: Square, square: Square, is_blocked: int, block: int) -> Vector:
    """The units to a target, for each of one block of kept hands."""
    turns = vectors.load(atlas.by_block[block, target, square], BLOCK)
    if not is_blocked:
        return turns
    slowed = vectors.maximum(turns, vectors.load(atlas.detour[target, block * BLOCK :], BLOCK))
    jumpers = as_int(atlas.jumpers[target, square])
    while jumpers:
        card, jumpers = lowest_bit(jumpers), jumpers & (jumpers - 1)
        keeping = vectors.equal(vectors.load(atlas.lacking[block, card, 0], BLOCK), MOST)
        slowed = vectors.minimum(slowed, vectors.only(turns, keeping))
    return slowed


@inlined
def _with_best_kept(
    atlas: Atlas, plan: Plan, targets: Array, hand: Hand, card: int, square: Square, blocked: int
) -> int:
    """For a hand that is larger than solved: the units with the best cards that it can keep."""
    best, others = MOST, unsigned(min(copies(hand, card) - 1, 2))
    for block in range(2):
        if block * BLOCK >= atlas.kept_count:
            break
        units = vectors.plus(
            _via(atlas, targets[0], square, blocked & 1, block), plan.route.onward[0]
        )
        for other in range(1, LOOSE):
            # Always four, so that the CPU need not guess their number: NOWHERE is far.
            if other == MOST_ALTERNATING and plan.route.count <= other:
                break
            turns = _via(atlas, targets[other], square, (blocked >> other) & 1, block)
            units = vectors.minimum(units, vectors.plus(turns, plan.route.onward[other]))
        played = vectors.load(atlas.lacking[block, card, others], BLOCK)
        lacks = vectors.maximum(vectors.load(plan.lacks[block], BLOCK), played)
        best = min(best, vectors.least(vectors.maximum(units, lacks)))
    return best


@inlined
def rate_actions(tables: Tables, position: Position, turn: Turn, atlas: Atlas, plan: Plan) -> None:
    """Rate every action as if no piece could be in the way of the next."""
    seat = turn.seat & 3
    targets, ends = position.targets[seat], tables.destination[position.totem[seat]]
    look_onward(tables, position, atlas, seat, plan.route)
    hand = turn.hand
    is_large = size(hand) > atlas.hand_size
    if is_large:
        _note_lacks(atlas, plan, hand)
    else:
        _map_squares(atlas, plan, targets, hand)
    index, left = unsigned(0), pages(turn)
    while left:
        page, left = lowest_bit(left), left & (left - 1)
        low, high = halves(page_of(turn, page))
        while low | high:
            action, low, high = take_action(page, low, high)
            card, to = CARD_OF[action], ends[action]
            if is_large:
                units = _with_best_kept(atlas, plan, targets, hand, card, to, 0)
            else:
                units = as_int(plan.units[card, to])
            turn.actions[index], turn.ratings[index] = action, _rating(atlas, plan, units)
            index += unsigned(1)
    turn.count = index
    add_forgone(turn)


@inlined
def _blocked_shots(
    tables: Tables, position: Position, atlas: Atlas, plan: Plan, seat: int, square: Square
) -> int:
    """A mask of the targets to which the direct move from a square would be blocked."""
    occupied, clear, blocked = position.occupied, plan.clear, 0
    vacate(occupied, position.totem[seat])
    clear[NEAR], clear[-1] = steps(tables.cut[NEAR_CUT], occupied, square, NEAR_REACH)[0], -1
    clear[STRAIGHT] = slides(tables, occupied, square, STRAIGHT)[0]
    clear[DIAGONAL] = slides(tables, occupied, square, DIAGONAL)[0]
    if tables.own_kinds:
        clear[BENT] = steps(tables.cut[BENT_CUT], occupied, square, REACH)[0]
    occupy(occupied, position.totem[seat])
    for other in range(LOOSE if position.young[seat] else MOST_ALTERNATING):
        shot = atlas.shot[position.targets[seat, other], unsigned(square)]
        blocked |= (~clear[shot >> 5] >> (shot & (LANES - 1)) & 1) << other
    return blocked


@inlined
def _with_detours(
    atlas: Atlas, plan: Plan, targets: Array, square: Square, blocked: int, kept: int
) -> int:
    units = MOST
    for other in range(plan.route.count):
        target = targets[other]
        turns = as_int(atlas.turns[target, kept, square])
        if (blocked >> other) & 1 and not atlas.jumpers[target, square] & kinds(atlas.kept[kept]):
            turns = max(turns, atlas.detour[target, kept])
        units = min(units, turns + plan.route.onward[other])
    return units


@inlined
def checked_rating(
    tables: Tables, position: Position, turn: Turn, atlas: Atlas, plan: Plan, index: int
) -> float:
    """An action's rating, with a detour to every target that it has no clear move to."""
    seat, action = turn.seat & 3, turn.actions[unsigned(index)]
    to = as_int(tables.destination[position.totem[seat], action])
    blocked, targets = (
        _blocked_shots(tables, position, atlas, plan, seat, to),
        position.targets[seat],
    )
    if not blocked:
        return turn.ratings[unsigned(index)]  # type: ignore[no-any-return]
    card = CARD_OF[action]
    if size(turn.hand) > atlas.hand_size:
        units = _with_best_kept(atlas, plan, targets, turn.hand, card, to, blocked)
    else:
        kept = atlas.index[key(turn.hand - one(card))]
        units = _with_detours(atlas, plan, targets, to, blocked, kept)
    return _rating(atlas, plan, units) + forgone(turn, index)


@callback(PLAYER)
def rate(tables: Tables, position: Position, turn: Turn, own: Address) -> int:
    atlas, plan = record_at(own, ATLAS), record_at(turn.memory, PLAN)
    if turn.fresh:
        plan_routes(tables, position, atlas, turn.seat, plan.route)
    rate_actions(tables, position, turn, atlas, plan)
    # A check can only raise a rating, so only the favourite needs one.
    while True:
        index = best_index(turn)
        checked = checked_rating(tables, position, turn, atlas, plan, index)
        if checked <= turn.ratings[unsigned(index)]:
            return index
        turn.ratings[unsigned(index)] = checked


def prepare(layout: Layout, player: Player) -> Chooser:
    return following(judge(layout, player), layout, player)


def judge(layout: Layout, player: Player) -> Judge:
    lacks = player.options.get("lacks", "none")
    atlas = atlas_for(layout, "none" if lacks == "effects" else lacks)
    return Judge(rate, atlas, atlas["patience"])
