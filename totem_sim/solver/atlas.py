"""The planner's atlas: how many turns one piece is from each square, by the cards kept.

It is solved for one target at a time, so it stays small under every setting. It does not know
where pieces lie in a given game, but leans towards the routes that keep clear of the marks.
"""

import dataclasses
import math
import threading
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from cachetools import LRUCache, cached

from totem_sim.engine.geometry import offset, offset_by
from totem_sim.engine.hands import PAIR_KEYS, hand_of, pair_key_of
from totem_sim.engine.jit import as_int, inlined
from totem_sim.engine.lanes import BENT, NEAR_REACH, steps
from totem_sim.engine.machine import record_at
from totem_sim.engine.records import Address, Array, Record, address, dtype_of, field, new
from totem_sim.engine.state import CENTRE, OFFSETS, TARGETS
from totem_sim.engine.tables import own_kinds
from totem_sim.game.board import Board
from totem_sim.game.cards import MAX_KINDS, Offset, reach, routes_of
from totem_sim.game.layout import Layout
from totem_sim.game.rules import Rules
from totem_sim.game.squares import SIDE, SQUARES, Square
from totem_sim.solver.lapses import averaging, overlooked
from totem_sim.solver.stages import POSSIBLE, Kept, Solver, delay, patience_for

MOST = 0xFF  # units of a turn fit a byte
BLOCK = 64  # kept hands that are looked at together
_HAND = 3  # with more cards, the planner looks at the best two that it would keep
_MOST_KEPT = 2 * BLOCK  # twelve kinds make 78 pairs
_WAYS = 1 + 8 * (SIDE - 1) + 24  # none, those along the lines, and the bent ones
_FINEST_UNIT = 64
_TOLERANCE = 0.05
_DETOURS = 16
_CLUTTER, _MOST_DELAY = np.float32(0.3), 2  # both chosen by trial against greedy
# The latest atlases are kept, and the solutions on a bare board that atlases share.
_ATLAS_BYTES, _BARE_BYTES = 48 << 20, 16 << 20


class Atlas(Record):
    leg: Array = field(np.uint8, TARGETS, SQUARES)  # units, without `spare`, over all cards
    way: Array = field(np.uint8, OFFSETS)  # of the direct move to a piece; 0 for none
    # By way, the squares that each of its two routes passes over. The origin is bit 0 of row 16,
    # and the columns to its left wrap round.
    between: Array = field(np.uint16, _WAYS, 2, 2 * SIDE)
    # By block, kind and copies held, up to 2: MOST for the kept hands that need more, or else 0.
    lacking: Array = field(np.uint8, 2, MAX_KINDS, _HAND, BLOCK)
    index: Array = field(np.uint8, PAIR_KEYS)  # by a kept hand's `pair_key`
    maps: Array = field(np.int64, TARGETS)  # the address of each target's maps
    blocks: Array = field(np.int64, TARGETS)  # and of its blocks, if hands may be larger
    address: Address = field(np.int64)  # its own, which tells it from other atlases
    kept_count: int = field(np.int64)
    hand_size: int = field(np.int64)  # of the hands that it was solved for
    spare: int = field(np.int64)  # the mean cost of arriving with less than the best cards
    turns_a_unit: float = field(np.float32)
    patience: int = field(np.int64)
    size: int = field(np.int64)  # in bytes, with the maps and blocks that follow it


class Row(Record):
    """Units of a turn to a target, which include `spare` if it is a piece."""

    units: Array = field(np.uint8, SQUARES)


ATLAS, _ROW = dtype_of(Atlas), dtype_of(Row)


@inlined
def map_of(atlas: Atlas, target: Square, kept: int, is_blocked: int) -> Row:
    """By square, with the direct move clear or blocked. The rows on either side may be read."""
    return record_at(atlas.maps[target] + (kept + is_blocked * atlas.kept_count) * SQUARES, _ROW)


@inlined
def block_of(atlas: Atlas, target: Square, square: Square, is_blocked: int, block: int) -> Row:
    """The same from one square, for each of a BLOCK of kept hands."""
    row = (2 * block + is_blocked) * SQUARES + as_int(square)
    return record_at(atlas.blocks[target] + row * BLOCK, _ROW)


@dataclass(frozen=True)
class _Ground:
    """All that a solution on a bare board depends on. Boards of one shape are the same ground."""

    floor: tuple[Square, ...]
    centre: tuple[Square, ...]
    rules: Rules
    board: Board = dataclasses.field(compare=False)


def atlas_for(layout: Layout, lacks: str = "none") -> Atlas:
    """A planner that `lacks` a habit differs in its atlas alone."""
    rules, board = layout.rules, layout.board
    sites = set().union(*map(layout.sites, layout.seats))
    essence = replace(rules.alone(), hand_size=min(rules.hand_size, _HAND), first_pickup="any")
    # On a crowded board no route keeps clear of the marks, and trying only costs turns.
    avoids_marks = rules.placement != "anywhere" and not layout.is_crowded and lacks != "steer"
    targets = tuple(sorted(sites.union(layout.strays)))
    ground = _Ground(board.floor, board.centre, essence, board)
    return _atlas(ground, targets, avoids_marks, has_large_hands(layout), lacks)


def has_large_hands(layout: Layout) -> bool:
    return layout.rules.hand_size > _HAND or any(layout.extra_cards)


@cached(LRUCache(_ATLAS_BYTES, lambda atlas: int(atlas["size"])), condition=threading.Condition())
def _atlas(
    ground: _Ground, targets: tuple[Square, ...], avoids_marks: bool, has_blocks: bool, lacks: str
) -> Atlas:
    rules, places = ground.rules, [*targets, CENTRE]
    solver = Solver(Layout(ground.board, rules, ()), _TOLERANCE)
    values, worth = _solved(solver, ground, targets, avoids_marks)
    unit = min(_FINEST_UNIT, (MOST - 1) / float(values.max(where=values < POSSIBLE, initial=1)))
    units = _in_units(values, unit, MOST)  # by place, square and kept hand
    if ignored := overlooked(rules, lacks):
        mix = averaging(solver.kept, rules.deck, ignored)
        units = units @ mix // mix.sum(axis=0)
    ways, jumpers = _direct_moves(rules)
    slowed = units.astype(np.uint8)
    kinds_kept = np.array([sum(1 << card for card in set(kept)) for kept in solver.kept])
    for place, target in enumerate(targets):
        to_it = offset(np.arange(SQUARES), target)
        _add_detour(slowed[place], target, ground.floor, ways[to_it], jumpers[to_it], kinds_kept)

    atlas = _with_units(places, np.stack([units.astype(np.uint8), slowed], axis=1), has_blocks)
    weights = np.array([_weight(kept, rules.deck) for kept in solver.kept])
    spare = int(_in_units(worth, unit, MOST) @ weights // weights.sum())
    atlas["hand_size"], atlas["spare"], atlas["turns_a_unit"] = rules.hand_size, spare, 1 / unit
    _note_kept(atlas, solver.kept)
    mean = units @ weights // weights.sum()
    atlas["leg"][list(targets)], atlas["leg"][CENTRE] = np.maximum(mean[:-1] - spare, 0), mean[-1]
    legs = atlas["leg"][np.ix_(targets, targets)]
    legs = legs[legs < MOST - spare]
    atlas["patience"] = patience_for(int(legs.sum()) / max(len(legs), 1) / unit)
    if lacks == "route":
        atlas["leg"] = MOST  # every order of the pieces looks as long as the next
    if lacks != "steer":  # or else no move is checked for what is in its way
        atlas["way"], atlas["between"] = ways, _ways(rules.ell_path)[1]
    return atlas


def _solved(
    solver: Solver, ground: _Ground, targets: tuple[Square, ...], avoids_marks: bool
) -> tuple[Array, Array]:
    """The turns to each target and then to the centre, and what each kept hand costs there."""
    finish = _bare(ground, CENTRE, solver, 0)
    # What kept cards are worth on an unknown next leg is judged by the leg to the centre.
    reachable = finish[list(ground.floor)]
    reachable = reachable[reachable.max(axis=1) < POSSIBLE]
    worth = _in_units(reachable, _FINEST_UNIT, 2**40).sum(axis=0) // max(len(reachable), 1)
    # Cards count for more on the way to one square than to several.
    worth = (worth - worth.min()) * 4 // 3 / _FINEST_UNIT
    values = np.array([*(_bare(ground, target, solver, worth) for target in targets), finish])
    if avoids_marks:
        cluttered = np.array([solver.solve(targets, {target: worth}) for target in targets])
        values[:-1] += _CLUTTER * delay(values[:-1], cluttered, _MOST_DELAY)
    return values, worth


@cached(
    LRUCache(_BARE_BYTES, lambda values: values.nbytes),
    key=lambda ground, target, *_: (ground, target),
    lock=threading.Lock(),
)
def _bare(ground: _Ground, target: Square, solver: Solver, worth: Array) -> Array:
    """The solver and the worth follow from the ground."""
    return (solver.finish() if target == CENTRE else solver.solve((), {target: worth})).copy()


def _with_units(places: list[Square], units: Array, has_blocks: bool) -> Atlas:
    """An atlas of these units, by place, whether the move is blocked, square and kept hand."""
    pages, count = len(places) + 1, units.shape[-1]  # the last page is NOWHERE's
    block_count = -(-count // BLOCK) * has_blocks
    # The odd row keeps the maps from sharing a few sets of the CPU's caches.
    maps = np.uint8, (pages, 2 * count + 1, SQUARES)
    blocks = np.uint8, (pages, block_count, 2, SQUARES, BLOCK)
    padding = np.uint8, -ATLAS.itemsize % BLOCK
    parts: Array = np.dtype(
        [("atlas", ATLAS), ("", *padding), ("maps", *maps), ("blocks", *blocks)]
    )
    whole = new(parts, maps=MOST, blocks=MOST)
    whole["maps"][:-1, :-1] = units.mT.reshape(len(places), -1, SQUARES)
    for block in range(block_count):
        part = units[..., block * BLOCK :][..., :BLOCK]
        whole["blocks"][:-1, block, ..., : part.shape[-1]] = part
    atlas: Atlas = whole["atlas"]
    atlas["address"], atlas["kept_count"], atlas["size"] = address(whole), count, parts.itemsize
    page_of = np.full(TARGETS, pages - 1)
    page_of[places] = range(len(places))
    for name in ("maps", "blocks"):
        atlas[name] = address(whole) + parts.fields[name][1] + page_of * whole[name][0].nbytes
    return atlas


def _note_kept(atlas: Atlas, hands: tuple[Kept, ...]) -> None:
    copies = np.full((_MOST_KEPT, MAX_KINDS), _HAND)
    for index, hand in enumerate(hands):
        atlas["index"][pair_key_of(hand_of(hand))] = index
        copies[index] = [hand.count(kind) for kind in range(MAX_KINDS)]
    lacking = MOST * (copies.reshape(2, BLOCK, MAX_KINDS, 1) > np.arange(_HAND))
    atlas["lacking"] = lacking.transpose(0, 2, 3, 1)


def _in_units(turns: Array, unit: float, most: int) -> Array:
    """Whole units, whose sums cannot depend on the CPU."""
    return np.minimum(np.rint(turns.astype(np.float64) * unit), most).astype(np.int64)


def _weight(kept: Kept, deck: tuple[int, ...]) -> int:
    return math.prod(deck[card] for card in kept) * max(len(set(kept)), 1)


def _add_detour(
    units: Array,
    target: Square,
    floor: tuple[Square, ...],
    ways: Array,
    jumpers: Array,
    kept: Array,
) -> None:
    """Where the direct move is blocked, a target is at least as far as from the nearby squares
    that have no such move, unless one of the kinds that are kept jumps there."""
    aside = np.array(floor)
    aside = aside[(aside != target) & (ways[aside] == 0) & (units[aside].min(axis=1) < MOST)]
    if len(aside):
        distances = (aside // SIDE - target // SIDE) ** 2 + (aside % SIDE - target % SIDE) ** 2
        # Squares at one distance are taken or left together, so that no direction is favoured.
        nearby = aside[distances <= np.sort(distances)[:_DETOURS][-1]]
        detour = (units[nearby].sum(axis=0) // len(nearby)).astype(np.uint8)
        np.maximum(units, detour, out=units, where=jumpers[:, None] & kept == 0)


def _direct_moves(rules: Rules) -> tuple[Array, Array]:
    """By offset: the way of the direct move, and a mask of the kinds that jump there.

    The 5×5 and the lines always count as direct moves; another bent square, if a card has it.
    """
    numbers = _ways(rules.ell_path)[0]
    ways, jumpers = np.zeros((2, OFFSETS), np.int64)
    for (down, across), number in numbers.items():
        short, long = sorted((abs(down), abs(across)))
        ways[offset_by(down, across)] = number * (short in (0, long) or long <= NEAR_REACH)
    for kind in own_kinds(rules):
        for end, jumps in reach(rules.card[kind], rules.ell_path).items():
            ways[offset_by(*end)] = numbers[end]
            jumpers[offset_by(*end)] |= jumps << kind
    return ways, jumpers


@cache
def _ways(ell_path: str) -> tuple[dict[Offset, int], Array]:
    """The number of the way to each offset, and `Atlas.between`."""
    routes = {route[-1]: [route] for route in routes_of("straight:any+diagonal:any", ell_path)}
    routes |= {step.offset: step.routes for step in steps(BENT, ell_path) if step.routes}
    between = np.zeros(Atlas.between.shape, np.uint16)
    for number, both in enumerate(routes.values(), 1):
        for which, route in enumerate((both[0], both[-1])):
            for down, across in route[:-1]:
                between[number, which, SIDE + down] |= 1 << across % SIDE
    return {end: number for number, end in enumerate(routes, 1)}, between
