"""Rules as tables. Most settings change these and leave the compiled code alone."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from totem_sim.engine import lanes
from totem_sim.engine.geometry import destinations, geometry, line_bits, on_board
from totem_sim.engine.lanes import CARD_OF, GROUPS, LANES, REACH, WINDOW
from totem_sim.engine.state import (
    ALL_SLOTS,
    FOOT_SLOTS,
    HEAD_SLOTS,
    LOOSE,
    NOWHERE,
    TABLES,
    address,
)
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import PLACED, Layout
from totem_sim.game.squares import SQUARES


class Tables:
    """A TABLES record, with the arrays that it points to kept alive."""

    def __init__(self, layout: Layout, placed_first: int = 0) -> None:
        rules, self._geometry = layout.rules, geometry(layout.board)
        self.array = np.zeros(1, TABLES)
        self.record: Any = self.array[0]
        fields = {
            "distances": address(self._geometry.distances),
            "walls": self._geometry.walls,
            "destination": destinations() % SQUARES,
            "on_board": on_board(),
            "line_bits": line_bits(),
            "cut": _cut(rules.ell_path),
            "lanes_of_kinds": _lanes_of_kinds(),
            "collectable": _collectable(rules.first_pickup),
            "free_discard": rules.discard == "free",
            "forced_pass": rules.pass_card == "forced",
            "overshoot": rules.finish == "overshoot",
            "equal_turns": rules.equal_turns,
            "shared_spots": rules.placement == "anywhere",
            "placed_first": placed_first,
            "seats": len(layout.seats),
            "hand_size": rules.hand_size,
            "max_turns": rules.max_rounds * len(layout.seats),
            "deck": packed(rules.deck),
            "deck_size": sum(rules.deck),
        }
        for name, value in fields.items():
            self.record[name] = value
        self.record["cards"][: sum(rules.deck)] = np.repeat(np.arange(KINDS), rules.deck)
        self.record["dealt"][: len(layout.seats)] = layout.dealt
        unplaced = (NOWHERE,) * PLACED
        for index, seat in enumerate(layout.seats):
            self.record["colour"][index] = seat.colour
            self.record["start"][index] = seat.start
            placed = (*(seat.heads or unplaced), *(seat.feet or unplaced))
            self.record["fixed"][index] = (seat.first_head, *placed)
            self.record["spots"][index, : len(seat.spots)] = seat.spots
            self.record["spot_count"][index] = len(seat.spots)


def packed(counts: Iterable[int]) -> int:
    """Counts by kind of card, as a hand."""
    return int.from_bytes(bytes(counts), "little")


def unpacked(hand: int) -> tuple[int, ...]:
    return tuple(int(hand).to_bytes(KINDS, "little"))


def collectable_slots(left: int, young: bool, first_pickup: str) -> int:
    if not left:
        return 1 << LOOSE
    if first_pickup == "nearest" and left == ALL_SLOTS:
        return 1
    if young:
        return left
    # The base is a foot, so a head is due whenever an odd number of pieces is left.
    return left & (HEAD_SLOTS if left.bit_count() % 2 else FOOT_SLOTS)


@cache
def _collectable(first_pickup: str) -> Any:
    masks = range(ALL_SLOTS + 1)
    return np.array([[collectable_slots(m, y, first_pickup) for m in masks] for y in (False, True)])


@cache
def _lanes_of_kinds() -> Any:
    held = np.arange(1 << KINDS)[:, None] >> CARD_OF.reshape(GROUPS, 1, LANES) & 1
    return held @ (1 << np.arange(LANES))


@cache
def _cut(ell_path: str) -> Any:
    cut = np.zeros((2, WINDOW, 1 << WINDOW), np.uint64)
    patterns = np.arange(1 << WINDOW)
    groups = (lanes.near_steps(ell_path), lanes.overshoot_steps(ell_path))
    for table, steps in zip(cut, groups, strict=True):
        for lane, step in enumerate(steps):
            for half in range(2):
                bit = np.uint64(1 << lane + half * LANES)
                if half >= len(step.routes):
                    table |= bit  # a route that does not exist is always cut
                    continue
                for down, across in step.routes[half][:-1]:
                    table[down + REACH, patterns >> across + REACH & 1 == 1] |= bit
    return cut.view(np.int64)
