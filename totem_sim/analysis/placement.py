"""How much does the random placement of a colour's pieces decide?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.analysis.par import Pars, named, pars_of
from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import PLACED, Arrangement
from totem_sim.game.squares import SQUARES
from totem_sim.players.support.brain import is_young
from totem_sim.runner.match import Match, placement_purpose
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Side, Task
from totem_sim.solver.solitaire import TooLargeError
from totem_sim.stats.estimate import Estimate, scaled, sign
from totem_sim.stats.moments import Moments
from totem_sim.stats.rates import difference, variance_share, wilson

MOST_LISTED = 200
SAMPLED = 128  # a power of two
_CHOOSING, _MEASURING = range(2)


@dataclass(frozen=True)
class Counts:
    """Games by half and arrangement. One half picks the best and worst; the other measures them."""

    games: int
    finished: Any
    wins: Any
    placed: Any  # by arrangement: its squares, for sampled ones; 0 until one has been seen

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.games + other.games,
            self.finished + other.finished,
            self.wins + other.wins,
            np.maximum(self.placed, other.placed),
        )

    def rates(self) -> list[Estimate]:
        return list(map(wilson, self.wins.sum(axis=0).tolist(), self.finished.sum(axis=0).tolist()))

    def measured(self, chosen: Any) -> Estimate:
        return wilson(
            int(self.wins[_MEASURING, chosen].sum()), int(self.finished[_MEASURING, chosen].sum())
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Placement(Result):
    """A colour's win rate with each arrangement of its pieces."""

    colour: str
    sampled: bool
    variance_share: Estimate
    counts: Counts
    arrangements: list[Arrangement]
    pars: Pars

    @property
    def games(self) -> int:
        return self.counts.games

    @property
    def best_minus_worst(self) -> Estimate:
        if not (ends := self.ends()):
            return Estimate()
        return difference(*map(self.counts.measured, ends))

    @property
    def choosing_gain(self) -> Estimate:
        return self._above_average(0)

    @property
    def spite_cost(self) -> Estimate:
        return scaled(self._above_average(1), -1)

    def left_out(self) -> tuple[int, int]:
        return self.games - int(self.counts.finished.sum()), self.games

    def ends(self) -> tuple[int, int] | None:
        """The best arrangement and the worst, by the choosing half alone."""
        wins, games = self.counts.wins[_CHOOSING], self.counts.finished[_CHOOSING]
        ranked = sorted(
            np.flatnonzero(games).tolist(), key=lambda index: wins[index] / games[index]
        )
        return (ranked[-1], ranked[0]) if len(ranked) > 1 else None

    def ranked(self) -> list[tuple[Arrangement, int, Estimate]]:
        """Each arrangement with its finished games and its rate over both halves, best first."""
        games = self.counts.finished.sum(axis=0).tolist()
        listed = zip(self.arrangements, games, self.counts.rates(), strict=False)
        return sorted(listed, key=lambda entry: -(entry[2].value or 0))

    def sentences(self) -> list[str]:
        ends, among = self.ends(), f" of {len(self.arrangements)} sampled" if self.sampled else ""
        if not ends or self.best_minus_worst.value is None:
            return ["Too few games finished to compare arrangements."]
        range_, share = wording.points(self.best_minus_worst), wording.percent(self.variance_share)
        explained = f"The arrangement explains {share} of the variance in {self.colour}'s winning."
        if sign(self.best_minus_worst) <= 0:
            return [
                f"Placement makes no clear difference: {self.colour}'s best arrangement{among} "
                f"beats its worst by {range_}.",
                explained,
            ]
        best, worst = (wording.percent(self.counts.measured(end)) for end in ends)
        return [
            f"{self.colour.capitalize()} wins {worst} with its worst arrangement{among} and {best} "
            f"with its best, a range of {range_}.",
            f"Choosing your own would gain {wording.points(self.choosing_gain)}, and a spiteful "
            f"neighbour would cost you {wording.points(self.spite_cost)}.",
            explained,
        ]

    def rows(self) -> list[dict[str, Any]]:
        return [
            named(placed, joined=True)
            | {"games": games, **columns("rate", rate, ""), "par": self.pars.get(placed)}
            for placed, games, rate in self.ranked()
        ]

    def figures(self) -> dict[str, Any]:
        ends = [
            named(self.arrangements[e]) | {"rate": self.counts.measured(e)}
            for e in self.ends() or ()
        ]
        return {
            "colour": self.colour,
            "games": self.games,
            "unfinished": self.left_out()[0],
            "sampled": self.sampled,
            "best": ends[0] if ends else None,
            "worst": ends[1] if ends else None,
            "best_minus_worst": self.best_minus_worst,
            "choosing_gain": self.choosing_gain,
            "spite_cost": self.spite_cost,
            "variance_share": self.variance_share,
            "arrangements": [
                named(placed) | {"games": games, "rate": rate, "par": self.pars.get(placed)}
                for placed, games, rate in self.ranked()
            ],
        }

    def _above_average(self, end: int) -> Estimate:
        if not (ends := self.ends()):
            return Estimate()
        others = np.arange(self.counts.wins.shape[1]) != ends[end]
        above_others = difference(self.counts.measured(ends[end]), self.counts.measured(others))
        return scaled(above_others, 1 - 1 / len(self.arrangements))


def placement(*, colour: str | None = None, **options: Unpack[Options]) -> Placement:
    """Measure one colour's win rate by the arrangement of its pieces; by default, the first's."""
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["placement"])
    colour = _studied_colour(setup, colour)
    with open_pool(options) as pool:
        return finished(run_placement(pool, setup, effort, colour), pool)


def run_placement(pool: Pool, setup: Setup, effort: Effort, colour: str | None = None) -> Placement:
    result = _by_arrangement(pool, setup, effort, colour or _studied_colour(setup))
    with kept(pool, lambda: result):
        return _explained(pool, result)


def _studied_colour(setup: Setup, colour: str | None = None) -> str:
    colours = setup.layout.colours
    colour = values.choice("colour", colour or colours[0], COLOURS)
    if len(colours) == 1:
        raise InputError("placement needs at least two players; par covers one playing alone")
    if colour not in colours:
        raise InputError(f"{colour} is not in play; the colours are {', '.join(colours)}")
    if not setup.layout.seats[colours.index(colour)].unplaced:
        raise InputError(f"all of {colour}'s pieces are fixed, so it has only one arrangement")
    return colour


def _by_arrangement(pool: Pool, setup: Setup, effort: Effort, colour: str) -> Placement:
    """The rates and their range. `_explained` adds what costs more."""
    index = setup.layout.colours.index(colour)
    seat = setup.layout.seats[index]
    sampled = seat.count_arrangements() > MOST_LISTED
    side = Side(setup, Draws(studied=colour, cycle=SAMPLED) if sampled else Draws())
    listed = [] if sampled else list(seat.arrangements())
    task = Task([side], partial(_count, index, listed))
    return sample(pool, task, effort, Counts.rates, partial(_result, setup, colour, listed))


def _result(setup: Setup, colour: str, listed: list[Arrangement], counts: Counts) -> Placement:
    sampled = not listed
    share = variance_share(counts.wins.sum(axis=0).tolist(), counts.finished.sum(axis=0).tolist())
    seen = counts.placed[: counts.games].tolist()
    warnings: tuple[str, ...] = ()
    if setup.rules.placement == "mirrored":
        warnings += ("Under placement=mirrored the rivals always have the same arrangement.",)
    return Placement(
        setup=setup,
        colour=colour,
        sampled=sampled,
        variance_share=Estimate() if sampled else share,
        counts=counts,
        arrangements=listed or [(tuple(row[:PLACED]), tuple(row[PLACED:])) for row in seen],
        pars={},
        warnings=warnings,
    )


def placement_gap(pool: Pool, setup: Setup, effort: Effort) -> Estimate:
    """The first colour's best arrangement minus its worst; unknown where that means nothing."""
    try:
        colour = _studied_colour(setup)
    except InputError:
        return Estimate()
    return _by_arrangement(pool, setup, effort, colour).best_minus_worst


def _explained(pool: Pool, result: Placement) -> Placement:
    """Add par where it can be solved, and the variance share of sampled arrangements."""
    setup, colour = result.setup, result.colour
    index = setup.layout.colours.index(colour)
    if result.sampled:
        again = all_but([placement_purpose(setup, colour)])
        sides = [Side(setup, Draws(studied=colour)), Side(setup, Draws(again, colour))]
        pairs = pool.total(
            Task(sides, partial(_count_pairs, index)), range(max(result.games // 4, 1))
        )
        result = replace(result, variance_share=pairs.correlation("both", "either", "finished"))
    young = all(is_young(setup.layout, player) for player in setup.players)
    try:
        return replace(result, pars=pars_of(setup.layout, setup.layout.seats[index], young))
    except TooLargeError:
        return result


def _count(seat: int, listed: list[Arrangement], matches: Sequence[Match], games: range) -> Counts:
    outcomes, numbers = matches[0].play(games), np.arange(games.start, games.stop)
    placed, size = outcomes["placed"][:, seat], len(listed) or SAMPLED
    squares = np.zeros((size, 2 * PLACED), np.uint8)
    if listed:
        half, arrangement = numbers % 2, _index_in(listed, placed)
    else:
        half, arrangement = numbers // SAMPLED % 2, numbers % SAMPLED
        squares[arrangement[:size]] = np.sort(placed[:size].reshape(-1, 2, PLACED)).reshape(
            -1, 2 * PLACED
        )
    cells, winners = half * size + arrangement, outcomes["winner"]
    finished, wins = (
        np.bincount(cells[chosen], minlength=2 * size).reshape(2, size)
        for chosen in (winners >= 0, winners == seat)
    )
    return Counts(len(games), finished, wins, squares)


def _index_in(listed: list[Arrangement], placed: Any) -> Any:
    """Find arrangements by a code with one digit a square: 1 for a head, 2 for a foot."""
    known = np.array(listed).reshape(len(listed), -1)
    digits = np.zeros(SQUARES, np.int64)
    digits[np.unique(known)] = 3 ** np.arange(len(np.unique(known)), dtype=np.int64)
    kinds = np.repeat([1, 2], PLACED)
    codes = digits[known] @ kinds
    order = np.argsort(codes)
    return order[np.searchsorted(codes[order], digits[placed] @ kinds)]


def _count_pairs(seat: int, matches: Sequence[Match], games: range) -> Moments:
    a, b = (match.play(games)["winner"] for match in matches)
    finished = (a >= 0) & (b >= 0)
    wins = (finished & (a == seat)).astype(np.int64) + (finished & (b == seat))
    return Moments.of({"finished": finished, "either": wins, "both": wins == 2})
