"""The planner's atlas: how many turns one piece is from each square, by the cards kept.

It is solved for one target at a time, so it stays small under every setting. It does not know
where pieces lie in a given game, but leans towards the routes that keep clear of the marks.
"""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from totem_sim.engine.geometry import OFF, destinations
from totem_sim.engine.hands import KEYS, hand_of, key_of
from totem_sim.engine.lanes import BENT, DIAGONAL, FRAME_OF, GROUPS, LANES, NEAR, STRAIGHT
from totem_sim.engine.records import Array, Record, dtype_of, field, new
from totem_sim.engine.state import CENTRE, NOWHERE, TARGETS
from totem_sim.engine.tables import own_kinds, reach_of
from totem_sim.game.cards import MAX_KINDS
from totem_sim.game.layout import Layout
from totem_sim.game.rules import Rules
from totem_sim.game.squares import SQUARES, Square, squared_distance
from totem_sim.solver.lapses import averaging, overlooked
from totem_sim.solver.stages import POSSIBLE, Kept, Solver, delay, patience_for

NO_SHOT = 255
MOST = 0xFF  # units of a turn fit a byte
_HAND = 3  # with more cards, the planner looks at the best two that it would keep
BLOCK = 64  # kept hands that are looked at together
MOST_KEPT = 2 * BLOCK  # twelve kinds make 78 pairs
_FINEST_UNIT = 64
_TOLERANCE = 0.05
_DETOURS = 16
_CLUTTER, _MOST_DELAY = np.float32(0.3), 2  # both chosen by trial against greedy


class Atlas(Record):
    # By target, kept cards and square, in units of a turn. Includes `spare` at a piece.
    turns: Array = field(np.uint8, TARGETS, MOST_KEPT, SQUARES)
    # The same by block of kept hands, target and square, where hands may be larger than solved.
    by_block: Array = field(np.uint8, 2, TARGETS, SQUARES, BLOCK)
    # By block, kind and copies held, up to 2: MOST for the kept hands that need more, or else 0.
    lacking: Array = field(np.uint8, 2, MAX_KINDS, _HAND, BLOCK)
    leg: Array = field(np.uint8, TARGETS, SQUARES)  # the same without `spare`, over all cards
    detour: Array = field(np.uint8, TARGETS, MOST_KEPT)  # from nearby, with no direct move
    # By target and square: the frame * LANES + lane of the direct move, or NO_SHOT.
    shot: Array = field(np.uint8, TARGETS, SQUARES)
    jumpers: Array = field(np.uint16, TARGETS, SQUARES)  # a mask of the kinds that jump there
    kept: Array = field(np.int64, MOST_KEPT)  # each hand that can be kept
    index: Array = field(np.uint8, KEYS)  # by a kept hand's key
    kept_count: int = field(np.int64)
    hand_size: int = field(np.int64)  # of the hands that it was solved for
    spare: int = field(np.int64)  # the mean cost of arriving with less than the best cards
    turns_a_unit: float = field(np.float32)
    patience: int = field(np.int64)


ATLAS = dtype_of(Atlas)


def atlas_for(layout: Layout, lacks: str = "none") -> Atlas:
    """A planner that `lacks` a habit differs in its atlas alone."""
    rules = layout.rules
    sites = set().union(*map(layout.sites, layout.seats))
    essence = replace(rules.alone(), hand_size=min(rules.hand_size, _HAND), first_pickup="any")
    # On a crowded board no route keeps clear of the marks, and trying only costs turns.
    avoids_marks = rules.placement != "anywhere" and not layout.is_crowded and lacks != "steer"
    targets = tuple(sorted(sites.union(layout.strays)))
    has_large_hands = rules.hand_size > _HAND or any(layout.extra_cards)
    return _atlas(Layout(layout.board, essence, ()), targets, avoids_marks, has_large_hands, lacks)


@lru_cache(maxsize=8)
def _atlas(
    layout: Layout,
    targets: tuple[Square, ...],
    avoids_marks: bool,
    has_large_hands: bool,
    lacks: str,
) -> Atlas:
    solver, floor = Solver(layout, _TOLERANCE), list(layout.board.floor)
    finish, count = solver.finish(), len(solver.kept)
    # What kept cards are worth on an unknown next leg is judged by the leg to the centre.
    reachable = finish[floor][finish[floor].max(axis=1) < POSSIBLE]
    worth = _in_units(reachable, _FINEST_UNIT, 2**40).sum(axis=0) // max(len(reachable), 1)
    worth -= worth.min()
    worth = worth * 4 // 3  # cards count for more on the way to one square than to several
    solved = {CENTRE: finish}
    for target in targets:
        exits = {target: worth / _FINEST_UNIT}
        bare = solved[target] = solver.solve((), exits)
        if avoids_marks:
            bare += _CLUTTER * delay(bare, solver.solve(targets, exits), _MOST_DELAY)
    longest = max(float(v.max(where=v < POSSIBLE, initial=1)) for v in solved.values())
    unit = min(_FINEST_UNIT, (MOST - 1) / longest)

    weights = np.array([_weight(kept, layout.rules.deck) for kept in solver.kept])
    spare = int(_in_units(worth / _FINEST_UNIT, unit, MOST) @ weights // weights.sum())
    atlas = new(
        ATLAS,
        kept_count=count,
        hand_size=layout.rules.hand_size,
        spare=spare,
        turns_a_unit=1 / unit,
    )
    for index, hand in enumerate(map(hand_of, solver.kept)):
        atlas["kept"][index], atlas["index"][key_of(hand)] = hand, index
    for kind, held in np.ndindex(MAX_KINDS, _HAND):
        lacking = np.full(MOST_KEPT, MOST)
        lacking[:count] = [MOST * (kept.count(kind) > held) for kept in solver.kept]
        atlas["lacking"][:, kind, held] = lacking.reshape(2, BLOCK)
    _note_shots(atlas, layout.rules)
    atlas["turns"][NOWHERE] = MOST
    ignored = overlooked(layout.rules, lacks)
    mix = averaging(solver.kept, layout.rules.deck, ignored) if ignored else None
    for target, values in solved.items():
        turns = _in_units(values, unit, MOST)
        if mix is not None:
            turns = turns @ mix // mix.sum(axis=0)
        atlas["turns"][target, :count] = turns.T
        mean = turns @ weights // weights.sum()
        atlas["leg"][target] = mean if target == CENTRE else np.maximum(mean - spare, 0)
        if target != CENTRE:
            aside = [s for s in floor if s != target and atlas["shot"][target, s] == NO_SHOT]
            atlas["detour"][target, :count] = _detour(turns, target, aside)
    if has_large_hands:
        for target in (*solved, NOWHERE):
            atlas["by_block"][:, target] = atlas["turns"][target].reshape(2, BLOCK, -1).mT
    legs = atlas["leg"][np.ix_(targets, targets)]
    legs = legs[legs < MOST - spare]
    atlas["patience"] = patience_for(int(legs.sum()) / max(len(legs), 1) / unit)
    if lacks == "route":
        atlas["leg"] = MOST  # every order of the pieces looks as long as the next
    if lacks == "steer":
        atlas["shot"] = NO_SHOT  # no move is checked for what is in its way
    return atlas


def _in_units(turns: Array, unit: float, most: int) -> Array:
    """Whole units, whose sums cannot depend on the CPU."""
    return np.minimum(np.rint(turns.astype(np.float64) * unit), most).astype(np.int64)


def _weight(kept: Kept, deck: tuple[int, ...]) -> int:
    return math.prod(deck[card] for card in kept) * max(len(set(kept)), 1)


def _detour(turns: Array, target: Square, aside: list[Square]) -> Array:
    is_possible = turns.min(axis=1) < MOST
    aside = [square for square in aside if is_possible[square]]
    distances = sorted(squared_distance(square, target) for square in aside)
    if not distances:
        return 0
    # Squares at one distance are taken or left together, so that no direction is favoured.
    limit = distances[:_DETOURS][-1]
    nearby = [square for square in aside if squared_distance(square, target) <= limit]
    return turns[nearby].sum(axis=0) // len(nearby)


def _note_shots(atlas: Atlas, rules: Rules) -> None:
    """The 5×5 and the lines always count as direct moves; a bent square, if a card has it."""

    def moves(frame: int, masks: Array) -> tuple[Array, Array, Array]:
        to = destinations()[frame]
        chosen = (masks[:, None] >> np.arange(LANES)) & 1 == 1
        origins, lanes = np.nonzero(chosen & (to != OFF) & (to != np.arange(SQUARES)[:, None]))
        return to[origins, lanes], origins, frame * LANES + lanes

    bent, every = np.zeros(SQUARES, np.int64), np.full(SQUARES, -1)
    for kind in own_kinds(rules):
        walks, jumps = reach_of(rules.card[kind], rules.ell_path)
        bent |= walks[:, 0] | jumps[:, 0]
        for group in range(GROUPS):
            atlas["jumpers"][moves(FRAME_OF[GROUPS + group], jumps[:, group])[:2]] |= 1 << kind
    atlas["shot"] = NO_SHOT
    for frame, masks in ((BENT, bent), (DIAGONAL, every), (STRAIGHT, every), (NEAR, every)):
        targets, origins, shots = moves(frame, masks)
        atlas["shot"][targets, origins] = shots
