"""One design at several numbers of players, told once where they agree."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.runner.setup import Setup

Told = TypeVar("Told", bound=Hashable)


def at_count(setup: Setup, count: int) -> Setup:
    """With the rules for so many players, unchecked. Every place is filled, to keep its options."""
    more = Setup.line_up[:1] * (MAX_PLAYERS - len(setup.line_up))
    return replace(setup, rule_set=setup.rule_set.at(count), line_up=setup.line_up + more)


def counts_or_own(setup: Setup, counts: Sequence[int]) -> Sequence[int]:
    return counts or [len(setup.line_up)]


def where_each_holds(told: Mapping[int, Iterable[Told]]) -> dict[Told, tuple[int, ...]]:
    """Each thing told, with the counts at which it holds: none if it holds at all of them."""
    holds: dict[Told, tuple[int, ...]] = {}
    for count, things in told.items():
        for thing in things:
            holds[thing] = (*holds.get(thing, ()), count)
    return {thing: () if len(counts) == len(told) else counts for thing, counts in holds.items()}
