"""Rules as tables. No setting changes the compiled code."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from totem_sim.engine import lanes
from totem_sim.engine.geometry import (
    destinations,
    distances_on,
    line_bits,
    mask_of,
    offset_by,
    offsets,
    rows_of,
)
from totem_sim.engine.hands import hand_of
from totem_sim.engine.lanes import (
    BENT,
    CARD_OF,
    FRAME_OF,
    GROUPS,
    LANES,
    NEAR,
    NEAR_REACH,
    OVERSHOOT,
    PAGE,
    REACH,
    FixedLane,
)
from totem_sim.engine.records import Array, address, new
from totem_sim.engine.special import add_hits, add_pages
from totem_sim.engine.state import (
    ALL_SLOTS,
    FOOT_SLOTS,
    HEAD_SLOTS,
    LOOSE,
    NOWHERE,
    TABLES,
    UNLIMITED,
    WINDOW,
    Slots,
)
from totem_sim.game.cards import CARDS, DEFINITIONS, EFFECTS, HITS, Card, reach, routes_of
from totem_sim.game.layout import PLACED, Handicap, Layout, is_head_due, placed_pieces
from totem_sim.game.rules import Rules
from totem_sim.game.squares import SIDE, SQUARES, Square


class TableSet:
    """A layout's TABLES record, with the arrays that it points to kept alive."""

    def __init__(self, layout: Layout, placed_first: int = 0) -> None:
        rules, towards = layout.rules, layout.rules.direction == "towards"
        self._distances, own = distances_on(layout.board, towards), own_kinds(rules)
        in_deck = [kind for kind, copies in enumerate(rules.deck) if copies]
        effects = {rules.cards.index(name): effect for name, effect in rules.effects.items()}
        hitting = [kind for kind, effect in effects.items() if effect in HITS]
        own_pages = add_pages.load().address if own else 0
        self.record = new(
            TABLES,
            distances=address(self._distances),
            own_pages=own_pages,
            special_actions=add_hits.load().address if hitting else own_pages,
            max_turns=rules.max_rounds * len(layout.seats),
            deck_size=sum(rules.deck),
            movers=hand_of(kind for kind in in_deck if kind != Card.PASS),
            shared_kinds=sum(1 << kind for kind in Card if kind not in own),
            own_kinds=sum(1 << kind for kind in own),
            effect_kinds=sum(1 << kind for kind in effects),
            hitting_kinds=sum(1 << kind for kind in hitting),
            kinds=len(rules.cards),
            free_discard=rules.discard == "free",
            forced_pass=rules.pass_card == "forced",
            overshoot=rules.finish == "overshoot",
            towards=towards,
            equal_turns=rules.equal_turns,
            rotating=rules.turn_order == "rotating",
            hit_complete=rules.hit_complete,
            shared_spots=rules.placement == "anywhere",
            placed_first=placed_first,
            seats=len(layout.seats),
            walls=~rows_of(layout.board.floor),
            collectable=_collectable(rules.first_pickup),
            lanes_of_kinds=_lanes_of_kinds(),
            cut=_cuts(rules.ell_path),
            line_bits=line_bits(),
            destination=_destination(),
        )
        self._fill("deck", rules.deck)
        self._fill("effect", list(map(EFFECTS.index, rules.effect)))
        self._fill("cards", np.repeat(np.arange(len(rules.deck)), rules.deck))
        self._fill("extra_cards", layout.extra_cards)
        for kind in hitting:
            for end in reach(rules.card[kind], rules.ell_path):
                self.record["hitting_at"][offset_by(*end)] |= 1 << kind
        for kind in own:
            walks, jumps = reach_of(rules.card[kind], rules.ell_path)
            self.record["walks"][:, kind], self.record["jumps"][:, kind] = walks, jumps
            routes = routes_of(rules.card[kind], rules.ell_path)
            parts = {route[:length] for route in routes for length in range(1, len(route))}
            for index, route in enumerate(r for r in routes if len(r) > 1 and r not in parts):
                self.record["routes"][kind, index, : len(route)] = route
        for index, seat in enumerate(layout.seats):
            self.record["colour"][index], self.record["start"][index] = seat.colour, seat.start
            self.record["fixed"][index] = in_slots((seat.first_head, *seat.heads), seat.feet)
            self._fill("spots", seat.spots, index)
            self.record["spot_count"][index] = len(seat.spots)

    def _fill(self, name: str, values: Array, *index: int) -> None:
        self.record[name][index][: len(values)] = values


def own_kinds(rules: Rules) -> list[int]:
    """The kinds in the deck that cannot share page 0."""
    return [
        kind
        for kind, (definition, copies) in enumerate(zip(rules.card, rules.deck, strict=True))
        if copies and DEFINITIONS[kind : kind + 1] != (definition,)
    ]


def has_special_actions(rules: Rules) -> bool:
    return bool(own_kinds(rules)) or rules.has_hits


def limit_of(handicap: Handicap) -> int:
    return UNLIMITED if handicap.hit_limit is None else handicap.hit_limit


def in_slots(heads: Sequence[Square], feet: Sequence[Square]) -> list[Square]:
    """The square in each slot, or NOWHERE."""
    unused = [NOWHERE] * LOOSE
    return [*heads, *unused][: 1 + PLACED] + [*feet, *unused][:PLACED]


def slots_of(heads: int, feet: int) -> Slots:
    return ((1 << heads) - 1) | (((1 << feet) - 1) << (1 + PLACED))


def slots_due(young: bool, pieces: int, left: Slots) -> Slots:
    """Those of the slots that are left whose kind a totem may take."""
    if young:
        return left
    return left & (HEAD_SLOTS if is_head_due(pieces, left.bit_count()) else FOOT_SLOTS)


def opening_slots(pieces: int) -> Slots:
    heads, feet = placed_pieces(pieces)
    return slots_of(1 + heads, feet)


@lru_cache(maxsize=64)
def reach_of(definition: str, ell_path: str) -> Array:
    """By square and group of an own page: the lanes that a card walks to, and jumps to."""
    reached = np.zeros((2, 2 * SIDE + 1, 2 * SIDE + 1), bool)  # negative offsets wrap round
    for offset, jumps in reach(definition, ell_path).items():
        reached[int(jumps), *offset] = True
    down, across = offsets()[FRAME_OF[GROUPS : 2 * GROUPS]].transpose(3, 1, 0, 2)
    return mask_of(np.ascontiguousarray(reached[:, down, across]))


@cache
def _destination() -> Array:
    return destinations().astype(np.uint8)[FRAME_OF].transpose(1, 0, 2).reshape(SQUARES, -1)


@cache
def _collectable(first_pickup: str) -> Array:
    def slots(young: bool, pieces: int, left: Slots) -> Slots:
        if not left:
            return 1 << LOOSE
        if first_pickup == "nearest" and left & 1:
            return 1
        return slots_due(young, pieces, left)

    every = range(ALL_SLOTS + 1)
    return [[[slots(young, odd, m) for m in every] for odd in (0, 1)] for young in (False, True)]


@cache
def _lanes_of_kinds() -> Array:
    masks = np.arange(1 << len(CARDS))[:, None]
    return mask_of((masks >> CARD_OF[:PAGE].reshape(GROUPS, 1, LANES)) & 1)


@cache
def _cuts(ell_path: str) -> Array:
    near, cut_short, bent = (lanes.steps(frame, ell_path) for frame in (NEAR, OVERSHOOT, BENT))
    # A destination that is not empty cuts the route that would lead through it.
    ends = [step._replace(routes=[(step.offset, step.offset)]) for step in bent]
    windows = [(near, NEAR_REACH), (cut_short, NEAR_REACH), (bent, REACH), (ends, REACH)]
    return np.array([_cut(*window) for window in windows])


def _cut(steps: list[FixedLane], radius: int) -> Array:
    cut, patterns = np.zeros((WINDOW, 1 << WINDOW), np.uint64), np.arange(1 << WINDOW)
    for lane, step in enumerate(steps):
        for half in range(2):
            bit = np.uint64(1 << (lane + half * LANES))
            if half >= len(step.routes):
                cut |= bit  # a route that does not exist is always cut
                continue
            for down, across in step.routes[half][:-1]:
                cut[down + radius, (patterns >> (across + radius)) & 1 == 1] |= bit
    return cut.view(np.int64)
