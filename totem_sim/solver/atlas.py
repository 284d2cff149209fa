"""The planner's atlas: how many turns one piece is from each square, by the cards kept.

It is solved for one target at a time, so it stays small under every setting. It does not know
where pieces lie in a given game, but leans towards the routes that keep clear of the marks.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from totem_sim.engine.geometry import OFF, destinations
from totem_sim.engine.lanes import LANES, OVERSHOOT, STILL_LANES
from totem_sim.engine.state import CENTRE, NOWHERE, TARGETS, aligned, record
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import Layout
from totem_sim.game.rules import Rules
from totem_sim.game.squares import SQUARES, Square, squared_distance
from totem_sim.solver.stages import NEVER, Solver, patience_for

KEPT_LANES = 64  # one lane for each of the 36 pairs of cards, filled up to a power of two
NO_SHOT = 255
_HAND = 3  # with more cards, the planner looks at the best two that it would keep
MOST = 0xFF  # a byte a lane, so that a square's lanes fill one cache line
_FINEST_UNIT = 64
_TOLERANCE = 0.05
_DETOURS = 16
_CLUTTER, _MOST_DELAY = np.float32(0.3), 2  # both chosen by trial against greedy

ATLAS = record(
    # By target, square and kept cards, in units of a turn. Includes `spare` at a piece.
    turns=(np.uint8, (TARGETS, SQUARES, KEPT_LANES)),
    leg=(np.uint8, (TARGETS, SQUARES)),  # the same without `spare`, averaged over the cards
    detour=(np.uint8, (TARGETS, KEPT_LANES)),  # the same from nearby, with no direct move
    shot=(np.uint8, (SQUARES, TARGETS)),  # the action that goes straight there, or NO_SHOT
    # By the kinds held at least once, or twice: 0 for the cards that this allows to be kept.
    lacking=(np.uint8, (2, 1 << KINDS, KEPT_LANES)),
    spare=np.int64,  # the mean cost, to the next leg, of arriving with less than the best cards
    turns_a_unit=np.float32,
    patience=np.int64,
)


def atlas_for(layout: Layout) -> Any:
    rules, seats = layout.rules, layout.seats
    targets = {s for seat in seats for s in (seat.first_head, *seat.heads, *seat.feet, *seat.spots)}
    kept = {
        key: getattr(rules, key) for key in ("ell_path", "discard", "pass_card", "finish", "deck")
    }
    essence = Rules(hand_size=min(rules.hand_size, _HAND), **kept)
    bare = replace(layout, rules=essence, seats=())
    # On a crowded board no route keeps clear of the marks, and trying only costs turns.
    avoids_marks = rules.placement != "anywhere" and not layout.is_crowded
    return _atlas(bare, tuple(sorted(targets)), avoids_marks)


@lru_cache(maxsize=8)
def _atlas(layout: Layout, targets: tuple[Square, ...], avoids_marks: bool) -> Any:
    solver = Solver(layout, layout.rules.hand_size, _TOLERANCE)
    floor, count = list(layout.board.floor), len(solver.kept)
    finish = solver.finish()
    # What kept cards are worth on an unknown next leg is judged by the leg to the centre.
    reachable = finish[floor][finish[floor].max(axis=1) < math.sqrt(NEVER)]
    worth = _in_units(reachable, _FINEST_UNIT, 2**40).sum(axis=0) // max(len(reachable), 1)
    worth -= worth.min()
    worth = worth * 4 // 3  # cards count for more on the way to one square than to several
    solved = {CENTRE: finish}
    for target in targets:
        exits = {target: worth / _FINEST_UNIT}
        solved[target] = solver.solve((), exits)
        if avoids_marks:
            solved[target] += _CLUTTER * _delay(solved[target], solver.solve(targets, exits))
    longest = max(float(v.max(where=v < math.sqrt(NEVER), initial=1)) for v in solved.values())
    unit = min(_FINEST_UNIT, (MOST - 1) / longest)

    array = aligned(ATLAS)
    atlas = array[0]
    weights = np.array([_weight(kept, layout.rules.deck) for kept in solver.kept])
    spare = int(_in_units(worth / _FINEST_UNIT, unit, MOST) @ weights // weights.sum())
    atlas["turns_a_unit"], atlas["spare"], atlas["shot"] = 1 / unit, spare, _shots()
    atlas["turns"][NOWHERE] = MOST
    for target, values in solved.items():
        turns = _in_units(values, unit, MOST)
        atlas["turns"][target, :, :count] = turns
        mean = turns @ weights // weights.sum()
        atlas["leg"][target] = mean if target == CENTRE else np.maximum(mean - spare, 0)
        if target != CENTRE:
            atlas["detour"][target, :count] = _detour(turns, target, floor)
    atlas["lacking"] = MOST
    for lane, kept in enumerate(solver.kept):
        needed, is_double = sum(1 << card for card in set(kept)), len(set(kept)) < len(kept)
        atlas["lacking"][int(is_double), np.arange(1 << KINDS) & needed == needed, lane] = 0
    legs = atlas["leg"][np.ix_(targets, targets)]
    legs = legs[legs < MOST - spare]
    atlas["patience"] = patience_for(int(legs.sum()) / max(len(legs), 1) / unit)
    return array


def _delay(bare: Any, cluttered: Any) -> Any:
    """The turns that pieces on all the marks would add; none where they leave no way at all."""
    return np.where(cluttered < math.sqrt(NEVER), np.minimum(cluttered - bare, _MOST_DELAY), 0)


def _in_units(turns: Any, unit: float, most: int) -> Any:
    """Whole units, whose sums cannot depend on the CPU."""
    return np.minimum(np.rint(turns.astype(np.float64) * unit), most).astype(np.int64)


def _weight(kept: tuple[int, ...], deck: tuple[int, ...]) -> int:
    return math.prod(deck[card] for card in kept) * max(len(set(kept)), 1)


def _detour(turns: Any, target: Square, floor: list[Square]) -> Any:
    aside = [s for s in floor if s != target and _shots()[s, target] == NO_SHOT]
    aside = [s for s in aside if turns[s].min() < MOST]
    distances = sorted(squared_distance(square, target) for square in aside)
    if not distances:
        return 0
    # Squares at one distance are taken or left together, so that no direction is favoured.
    limit = distances[:_DETOURS][-1]
    nearby = [square for square in aside if squared_distance(square, target) <= limit]
    return turns[nearby].sum(axis=0) // len(nearby)


@lru_cache(maxsize=1)
def _shots() -> Any:
    shots = np.full((SQUARES, TARGETS), NO_SHOT, np.uint8)
    for action in range(OVERSHOOT * LANES):
        if action >= LANES or not STILL_LANES >> action & 1:
            to = destinations()[:, action]
            origins = np.flatnonzero((to != OFF) & (to != np.arange(SQUARES)))
            shots[origins, to[origins]] = np.minimum(shots[origins, to[origins]], action)
    return shots
