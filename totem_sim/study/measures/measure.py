"""What a measure is. Like the catalogue, this loads no numba."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from totem_sim.stats.estimate import Estimate, scaled

if TYPE_CHECKING:
    from totem_sim.runner.setup import Setup
    from totem_sim.runner.tally import Tally
    from totem_sim.study.measures.games import Games

    PerGame = Callable[[Games], Any]  # a whole number for each game

HUNDREDS = ("%", "points")  # these units are fractions times 100


class _HoldsLambdas:
    """So that results can be pickled, which lambdas cannot."""

    def __getstate__(self) -> bytes:
        import cloudpickle

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


@dataclass(frozen=True)
class GameSource(_HoldsLambdas):
    """The games that a measure rests on. Measures that need the same games share them."""

    name: str
    # The set-ups to play for a design: its own, or others made from it.
    tables: Callable[[Setup], list[Setup]] = field(default=lambda setup: [setup], compare=False)
    share: float = 1  # of the games asked for


OWN = GameSource("own")
ARRANGEMENTS = GameSource("arrangements")  # they give the range of placement, and nothing else


@dataclass(frozen=True)
class Measure(_HoldsLambdas):
    """A figure about a design: the sum of `count` over the sum of `over`, unless it says otherwise.

    Such a ratio, like a gap, has paired differences.
    """

    key: str
    title: str  # it follows "the" in a sentence
    unit: str
    noticeable: float  # a change that a designer would notice, in that unit
    meaning: str
    count: PerGame | None = None
    over: PerGame | None = None  # by default, the finished games
    gap: str = ""  # in place of `count`: the largest distance from a fair share, in this grouping
    # From a tally and the interval's alpha, where the ratio's own estimate is not the best.
    estimate: Callable[[Tally, float], Estimate] | None = None
    is_contrast: bool = False  # the ratio at its source's second table, minus that at the first
    source: GameSource = OWN
    reviewed: bool = False  # its columns read `Games.stories`, which takes a second pass
    better: int = 0  # 1 if more is better, and -1 if less is
    is_win_rate: bool = False
    above_fair: bool = False  # a fair share is taken off
    known: Callable[[Setup], Estimate | None] = lambda setup: None  # exact, or not applicable
    factor: float = 1
    fewest_players: int = 1  # a goal on it skips smaller tables
    counted_as: str = ""  # the key of a measure with the same columns, whose counts it shares
    short: str = ""  # for the head of a narrow column, where the title is too long

    def cheaper(self, share: float) -> Measure:
        """The same, from that share of the games."""
        return replace(self, source=replace(self.source, share=share))

    @property
    def scale(self) -> float:
        return 100 if self.unit in HUNDREDS else self.factor

    @property
    def depends_on_count(self) -> bool:
        """Whether it is read against a fair share, and so not across numbers of players."""
        return self.is_win_rate or self.above_fair

    @property
    def is_rate(self) -> bool:
        return self.unit in (*HUNDREDS, "fraction")

    @property
    def label(self) -> str:
        return f"{self.title[0].upper()}{self.title[1:]}, {self.shown_unit}"

    @property
    def suffix(self) -> str:
        """What follows a figure in a sentence."""
        return "%" if self.shown_unit == "%" else f" {self.unit}"

    @property
    def shown_unit(self) -> str:
        return "%" if self.unit == "fraction" else self.unit

    def shown(self, estimate: Estimate) -> Estimate:
        """In `shown_unit`: people see a fraction as a percentage."""
        return scaled(estimate, 100) if self.unit == "fraction" else estimate
