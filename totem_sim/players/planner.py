"""`planner` counts turns, not distance.

At the deal it works out, for every set of pieces that it may have left, the quickest order in
which to collect them. On a turn it rates each action by the turns to the next piece with the cards
that it would keep (see atlas.py), plus the rest of the route. Before it commits to an action it
checks that the move it would line up is not blocked, and counts a detour if it is.

`choose` rates a usual turn's actions as vectors. `rate` lists them: it is the judge for `search`,
and for a turn with a large hand, an effect or a card that has a page of its own.
"""

import numpy as np

from totem_sim.engine import vectors
from totem_sim.engine.choices import any_of, lowest_of
from totem_sim.engine.hands import copies, kinds, one, pair_key, size
from totem_sim.engine.jit import as_int, callback, inlined, unsigned
from totem_sim.engine.lanes import (
    CARD_OF,
    DIAGONAL,
    LANES,
    NEAR,
    NEAR_REACH,
    OVERSHOOT,
    PASS_LANE,
    REACH,
    STRAIGHT,
)
from totem_sim.engine.legal import halves, page_of, pages, take_action
from totem_sim.engine.machine import call, lowest_bit, record_at
from totem_sim.engine.position import offset
from totem_sim.engine.records import Address, Array, Record, address, dtype_of, field, new
from totem_sim.engine.state import (
    CENTRE,
    LOOSE,
    MOST_ALTERNATING,
    NOWHERE,
    PLAYER,
    Hand,
    Public,
    Tables,
    Turn,
)
from totem_sim.engine.tables import own_kinds
from totem_sim.engine.vectors import Vector
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.layout import Layout
from totem_sim.game.squares import SIDE, SQUARES, Square
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.effects import heedful
from totem_sim.players.support.ratings import (
    Judge,
    add_forgone,
    best_index,
    forgone,
    unless_stalled,
)
from totem_sim.players.support.routes import Route, route_of
from totem_sim.solver.atlas import (
    ATLAS,
    BLOCK,
    MOST,
    Atlas,
    Row,
    atlas_for,
    block_of,
    has_large_hands,
    map_of,
)


class _Room(Record):
    """To work in within one turn, at the start of a seat's memory."""

    units: Array = field(np.uint8, MAX_KINDS, SQUARES)  # by the card played and the square
    lacks: Array = field(np.uint8, 2, BLOCK)  # MOST for the kept hands that this hand cannot give


class _Planner(Record):
    atlas: Address = field(np.int64)
    # The player that follows `rate`, which is compiled only for rules that need it.
    choose: Address = field(np.int64)
    own: Address = field(np.int64)


ROOM, _PLANNER = dtype_of(_Room), dtype_of(_Planner)

# A vector holds two rows of a map. Three that start 27 squares apart have the five rows around a
# totem in lanes 0-4, 16-20; 5-9, 21-25; and 10-14, so that they can be laid over each other.
_FALLING, _RISING = SIDE + 1, SIDE - 1
_CORNER, _APART = -NEAR_REACH * (SIDE + 1), 2 * SIDE - 5
_second_laid_over = vectors.shuffler([n + LANES * (5 <= n % SIDE < 10) for n in range(LANES)])
_third_laid_over = vectors.shuffler([n + LANES * (10 <= n < 15) for n in range(LANES)])
_WINDOW = [start + column for start in (0, 16, 5, 21, 10) for column in range(5)]
_in_near_order = vectors.shuffler(_WINDOW + [_WINDOW[PASS_LANE]] * (LANES - len(_WINDOW)))


@inlined
def _rating(atlas: Atlas, route: Route, units: int) -> float:
    return np.float32(max(units + route.base, 0)) * atlas.turns_a_unit  # type: ignore[return-value]


@inlined
def _kept(atlas: Atlas, hand: Hand, card: int) -> int:
    return as_int(atlas.index[pair_key(hand - one(card))])


@inlined
def _three_kinds(hand: Hand) -> tuple[int, int, int]:
    """With repeats, so that the CPU need not guess how many kinds a hand has."""
    first = kinds(hand)
    second = (first & (first - 1)) or first
    return lowest_bit(first), lowest_bit(second), lowest_bit((second & (second - 1)) or second)


@inlined
def _map_squares(
    atlas: Atlas, route: Route, room: _Room, targets: Array, hand: Hand, card: int
) -> None:
    """Note the units from every square, with all but this card kept."""
    kept, onward = _kept(atlas, hand, card), route.onward
    units = vectors.highest(vectors.load(room.units[0], SQUARES))
    index = 0
    while targets[index] != NOWHERE:
        via = vectors.load(map_of(atlas, targets[index], kept, 0).units, SQUARES)
        units = vectors.minimum(units, vectors.plus(via, onward[index]))
        index += 1
    vectors.store(room.units[unsigned(card)], units)


@inlined
def _obstacles(position: Public, seat: int) -> Vector:
    """By row: what will be in a totem's way once it has left its square."""
    row, column = position.totem[seat] >> 4, position.totem[seat] & 15
    rows = vectors.narrowed(vectors.load_from(position.occupied, REACH, SIDE), REACH)
    return vectors.put(rows, row, (position.occupied[row + REACH] >> REACH) ^ (1 << column))


@inlined
def _is_blocked(atlas: Atlas, obstacles: Vector, square: Square, target: Square) -> int:
    """Whether a square has a direct move to a target, and something lies on each of its routes."""
    is_piece = target != CENTRE
    way = atlas.way[unsigned(offset(as_int(square), as_int(target) & (SQUARES - 1)))] * is_piece
    routes, top = atlas.between[unsigned(way)], SIDE - as_int(square >> 4)
    around = vectors.rotated(obstacles, square & 15)
    first = vectors.meet(around, vectors.load_from(routes[0], top, SIDE))
    second = vectors.meet(around, vectors.load_from(routes[1], top, SIDE))
    return first & second  # `and` would be a branch, which no CPU could predict


@inlined
def _checked_units(
    atlas: Atlas, route: Route, targets: Array, obstacles: Vector, square: Square, kept: int
) -> int:
    """The units from a square, with a detour to every target that it has no clear move to.

    A detour can only add, so only the target that looks nearest needs checking.
    """
    blocked = 0
    while True:
        nearest, index = 1 << 30, 0  # its units, and in the lowest byte its index
        while targets[index] != NOWHERE:
            row = map_of(atlas, targets[index], kept, (blocked >> index) & 1)
            units = as_int(row.units[square]) + route.onward[index]
            nearest, index = min(nearest, units << 8 | index), index + 1
        index = nearest & 0xFF
        if (blocked >> index) & 1 or not _is_blocked(atlas, obstacles, square, targets[index]):
            return min(nearest >> 8, MOST)
        blocked |= 1 << index


@inlined
def _nearer(so_far: Vector, row: Row, square: Square, onward: int) -> Vector:
    """The units around a square, with the way through one more target allowed for."""
    first = vectors.load_from(row.units, square + _CORNER, LANES)
    second = vectors.load_from(row.units, square + _CORNER + _APART, LANES)
    third = vectors.load_from(row.units, square + _CORNER + 2 * _APART, LANES)
    window = _third_laid_over(_second_laid_over(first, second), third)
    return vectors.minimum(so_far, vectors.plus(window, onward))


@inlined
def _for_card(tables: Tables, turn: Turn, window: Vector, card: int) -> Vector:
    lanes = tables.lanes_of_kinds[NEAR, unsigned(1 << card) & 0xFF] & turn.legal[0, NEAR]
    return vectors.only(_in_near_order(window, window), lanes)


@inlined
def _near_units(tables: Tables, position: Public, turn: Turn, atlas: Atlas, route: Route) -> Vector:
    """For NEAR's lanes, and MOST for those that are not legal."""
    seat, hand, cards = turn.seat & 3, turn.hand, _three_kinds(turn.hand)
    targets, square, index = position.targets[seat], as_int(position.totem[seat]), 0
    kept = _kept(atlas, hand, cards[0]), _kept(atlas, hand, cards[1]), _kept(atlas, hand, cards[2])
    a = b = c = vectors.highest(vectors.load(position.nearness[seat], LANES))
    while targets[index] != NOWHERE:
        target, onward, index = targets[index], route.onward[index], index + 1
        a = _nearer(a, map_of(atlas, target, kept[0], 0), square, onward)
        b = _nearer(b, map_of(atlas, target, kept[1], 0), square, onward)
        c = _nearer(c, map_of(atlas, target, kept[2], 0), square, onward)
    a, b = _for_card(tables, turn, a, cards[0]), _for_card(tables, turn, b, cards[1])
    return vectors.minimum(vectors.minimum(a, b), _for_card(tables, turn, c, cards[2]))


@inlined
def _line_units(position: Public, turn: Turn, atlas: Atlas, route: Route, frame: int) -> Vector:
    """The same for the lanes of a sliding card."""
    seat, card = turn.seat & 3, as_int(CARD_OF[frame * LANES])
    room, square = record_at(turn.memory, ROOM), as_int(position.totem[seat])
    _map_squares(atlas, route, room, position.targets[seat], turn.hand, card)
    row, column = square >> 4, square & 15
    if frame == STRAIGHT:
        units = vectors.lines(room.units[card], square - column, 1, column, SIDE)
    else:
        units = vectors.lines(room.units[card], column - row, _FALLING, column + row, _RISING)
    return vectors.only(units, turn.legal[0, frame])


@inlined
def _favourite(tables: Tables, position: Public, turn: Turn, atlas: Atlas, route: Route) -> int:
    """The action that `rate` would find on page 0, by the same draws."""
    seat, hand, legal = turn.seat & 3, turn.hand, page_of(turn, 0)
    targets, ends = position.targets[seat], tables.destination[position.totem[seat]]
    near = _near_units(tables, position, turn, atlas, route)
    straight = diagonal = vectors.highest(near)
    if legal[STRAIGHT]:
        straight = _line_units(position, turn, atlas, route, STRAIGHT)
    if legal[DIAGONAL]:
        diagonal = _line_units(position, turn, atlas, route, DIAGONAL)
    if route.base < 0:  # no rating is below 0, so all that would be are tied
        floor = vectors.filled(near, -route.base)
        near, straight = vectors.maximum(near, floor), vectors.maximum(straight, floor)
        diagonal = vectors.maximum(diagonal, floor)
    obstacles = _obstacles(position, seat)
    while True:
        best = lowest_of(near, straight, diagonal, legal[OVERSHOOT])
        ties = (
            vectors.equal(near, best) & legal[NEAR],
            vectors.equal(straight, best) & legal[STRAIGHT],
            vectors.equal(diagonal, best) & legal[DIAGONAL],
            legal[OVERSHOOT],
        )
        action = any_of(ties, turn.stream, 0)
        kept = _kept(atlas, hand, CARD_OF[unsigned(action)])
        checked = _checked_units(atlas, route, targets, obstacles, ends[unsigned(action)], kept)
        if checked <= best:
            return action
        near = vectors.put(near, action, checked)
        straight = vectors.put(straight, action - STRAIGHT * LANES, checked)
        diagonal = vectors.put(diagonal, action - DIAGONAL * LANES, checked)


@callback(PLAYER)
def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    planner = record_at(own, _PLANNER)
    atlas = record_at(planner.atlas, ATLAS)
    if planner.choose and (turn.own_kinds or turn.forgone or size(turn.hand) > atlas.hand_size):
        return call(planner.choose, tables, position, turn, planner.own)
    route = route_of(tables, position, turn, atlas, turn.seat & 3)
    favourite = _favourite(tables, position, turn, atlas, route)
    return unless_stalled(tables, position, turn, atlas.patience, favourite)


@inlined
def _note_lacks(atlas: Atlas, room: _Room, hand: Hand) -> None:
    for block in range(1 + (atlas.kept_count > BLOCK)):
        lacks = vectors.load(atlas.lacking[block, 0, min(copies(hand, 0), 2)], BLOCK)
        for card in range(1, MAX_KINDS):
            lacking = atlas.lacking[block, card, min(copies(hand, card), 2)]
            lacks = vectors.maximum(lacks, vectors.load(lacking, BLOCK))
        vectors.store(room.lacks[block], lacks)


@inlined
def _with_best_kept(
    turn: Turn, atlas: Atlas, route: Route, targets: Array, card: int, square: Square, blocked: int
) -> int:
    """For a hand that is larger than solved: the units with the best cards that it can keep."""
    room = record_at(turn.memory, ROOM)
    best, others = MOST, unsigned(min(copies(turn.hand, card) - 1, 2))
    for block in range(2):
        if block * BLOCK >= atlas.kept_count:
            break
        units = vectors.highest(vectors.load(room.lacks[block], BLOCK))
        for other in range(LOOSE):
            # Always four, so that the CPU need not guess their number: NOWHERE is far.
            if other == MOST_ALTERNATING and route.count <= other:
                break
            turns = vectors.load(
                block_of(atlas, targets[other], square, (blocked >> other) & 1, block).units, BLOCK
            )
            units = vectors.minimum(units, vectors.plus(turns, route.onward[other]))
        played = vectors.load(atlas.lacking[block, card, others], BLOCK)
        lacks = vectors.maximum(vectors.load(room.lacks[block], BLOCK), played)
        best = min(best, vectors.least(vectors.maximum(units, lacks)))
    return best


@inlined
def rate_actions(tables: Tables, position: Public, turn: Turn, atlas: Atlas, route: Route) -> None:
    """Rate every action as if no piece could be in the way of the next."""
    seat = turn.seat & 3
    targets, ends = position.targets[seat], tables.destination[position.totem[seat]]
    room, hand = record_at(turn.memory, ROOM), turn.hand
    is_large = size(hand) > atlas.hand_size
    if is_large:
        _note_lacks(atlas, room, hand)
    else:
        for card in _three_kinds(hand):
            _map_squares(atlas, route, room, targets, hand, card)
    index, left = unsigned(0), pages(turn)
    while left:
        page, left = lowest_bit(left), left & (left - 1)
        low, high = halves(page_of(turn, page))
        while low | high:
            action, low, high = take_action(page, low, high)
            card, to = CARD_OF[action], ends[action]
            if is_large:
                units = _with_best_kept(turn, atlas, route, targets, card, to, 0)
            else:
                units = as_int(room.units[card, to])
            turn.actions[index], turn.ratings[index] = action, _rating(atlas, route, units)
            index += unsigned(1)
    turn.count = index
    add_forgone(turn)


@inlined
def checked_rating(
    tables: Tables, position: Public, turn: Turn, atlas: Atlas, route: Route, index: int
) -> float:
    """An action's rating, with its detours."""
    seat, action = turn.seat & 3, turn.actions[unsigned(index)]
    card, to = CARD_OF[action], tables.destination[position.totem[seat], action]
    targets, obstacles = position.targets[seat], _obstacles(position, seat)
    if size(turn.hand) > atlas.hand_size:
        blocked = 0
        for other in range(route.count):
            blocked |= _is_blocked(atlas, obstacles, to, targets[other]) << other
        if not blocked:
            return turn.ratings[unsigned(index)]  # type: ignore[no-any-return]
        units = _with_best_kept(turn, atlas, route, targets, card, to, blocked)
    else:
        units = _checked_units(atlas, route, targets, obstacles, to, _kept(atlas, turn.hand, card))
    return _rating(atlas, route, units) + forgone(turn, index)


@callback(PLAYER)
def rate(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    atlas = record_at(own, ATLAS)
    route = route_of(tables, position, turn, atlas, turn.seat & 3)
    rate_actions(tables, position, turn, atlas, route)
    # A check can only raise a rating, so only the favourite needs one.
    while True:
        index = best_index(turn)
        checked = checked_rating(tables, position, turn, atlas, route, index)
        if checked <= turn.ratings[unsigned(index)]:
            return index
        turn.ratings[unsigned(index)] = checked


def prepare(layout: Layout, player: Player) -> Chooser:
    rating = judge(layout, player)
    planner, listing = new(_PLANNER, atlas=address(rating.own)), None
    if own_kinds(layout.rules) or layout.rules.effects or has_large_hands(layout):
        listing = rating.chooser()
        planner["choose"], planner["own"] = listing.choose, listing.own_address
    return heedful(Chooser.of(choose, planner, (rating, listing)), layout, player)


def judge(layout: Layout, player: Player) -> Judge:
    lacks = player.options.get("lacks", "none")
    atlas = atlas_for(layout, "none" if lacks == "effects" else lacks)
    return Judge(rate, atlas, atlas["patience"])
