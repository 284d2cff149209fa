"""What a measure is. Like the catalogue, this loads no numba."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from totem_sim.stats.estimate import Estimate

if TYPE_CHECKING:
    from totem_sim.measures.games import Games
    from totem_sim.runner.setup import Setup
    from totem_sim.runner.tally import Tally

    Column = Callable[[Games], Any]  # a whole number for each game

HUNDREDS = ("%", "points")  # these units are fractions times 100


@dataclass(frozen=True)
class Source:
    """Some games. Each source is played once, for all the measures that name it."""

    name: str  # for people, while it is played
    table: Callable[[Setup], Setup] = lambda setup: setup
    share: float = 1  # of the games asked for
    by_arrangement: bool = False  # these games give the range of placement, and nothing else


OWN = Source("")


@dataclass(frozen=True)
class Measure:
    """A figure about a design: the sum of `count` over the sum of `over`, unless it says otherwise.

    Such a ratio, like a gap, has paired differences.
    """

    key: str
    title: str  # it follows "the" in a sentence
    unit: str
    noticeable: float  # a change that a designer would notice, in that unit
    meaning: str
    count: Column | None = None
    over: Column | None = None  # by default, the finished games
    gap: str = ""  # in place of `count`: the largest distance from a fair share, in this grouping
    estimate: Callable[[Tally], Estimate] | None = None  # where the ratio's own is not the best
    source: Source = OWN
    reviewed: bool = False  # its columns read `Games.stories`, which takes a second pass
    better: int = 0  # 1 if more is better, and -1 if less is
    is_win_rate: bool = False
    above_fair: bool = False  # a fair share is taken off
    known: Callable[[Setup], Estimate | None] = lambda setup: None  # exact, or not applicable
    factor: float = 1

    def cheaper(self, share: float) -> Measure:
        """The same, from that share of the games."""
        return replace(self, source=replace(self.source, share=share))

    @property
    def scale(self) -> float:
        return 100 if self.unit in HUNDREDS else self.factor

    @property
    def is_rate(self) -> bool:
        return self.unit in (*HUNDREDS, "fraction")

    @property
    def label(self) -> str:
        return f"{self.title[0].upper()}{self.title[1:]}, {self.unit}"

    @property
    def suffix(self) -> str:
        """What follows a figure in a sentence."""
        return {"%": "%", "fraction": ""}.get(self.unit, f" {self.unit}")
