"""How much does the random placement of a colour's pieces decide?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Unpack

import numpy as np

from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import Result, columns, on_interrupt, timed
from totem_sim.analysis.par import Pars, named, pars_of
from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.findings.evidence import (
    FEWEST_GAMES,
    Caveat,
    Doubt,
    Finding,
    Note,
    TooFewGames,
    unfinished_of,
)
from totem_sim.findings.placement import (
    PlacementFinding,
    SpiteUnusable,
    VarianceShare,
    WorthChoosing,
    judge_spite,
    range_doubt,
    weight_of,
)
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import Arrangement
from totem_sim.runner.match import Match, placement_purpose
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.solver.solitaire import TooLargeError
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.moments import Moments
from totem_sim.stats.rates import variance_share
from totem_sim.study import defaults
from totem_sim.study.measures.arrangements import (
    SURVEY_SHARE,
    Arrangements,
    Contest,
    Standing,
    why_not,
    with_known_pieces,
)
from totem_sim.study.measures.spite import Spite, measure_spite

_PAIRS = 1 / 4  # of the games: the pairs that give a sample's variance share
_SPITE = 1 / 2  # and those that try spiteful neighbours

_TO_QUOTE = 10  # times the games that give a range at all, for one that is narrow enough


@dataclass(frozen=True, eq=False)
class Entry:
    """An arrangement, with any others that are the same game."""

    alike: list[Arrangement]
    games: int  # finished ones
    rate: Estimate
    par: float | None

    @property
    def placed(self) -> Arrangement:
        return self.alike[0]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Placement(Result):
    """A colour's win rate with each arrangement of its pieces."""

    standing: Standing
    variance_share: Estimate
    pars: Pars
    spite: Spite | None = None
    spite_left_out: str | None = None  # why it cannot be used

    @property
    def colour(self) -> str:
        return self.standing.arrangements.colour

    @property
    def sampled(self) -> bool:
        return self.standing.arrangements.sampled

    @property
    def games(self) -> int:
        return self.standing.counts.games

    @property
    def best_minus_worst(self) -> Estimate:
        return self.standing.best_minus_worst

    @property
    def choosing_gain(self) -> Estimate:
        return self.standing.choosing_gain

    @property
    def spite_cost(self) -> Estimate:
        return self.standing.spite_cost

    @cached_property
    def ranked(self) -> list[Entry]:
        """Best first. The answer, the tables and the figures all take their rates from here."""
        counts, entries = self.standing.counts, []
        for index, (games, rate) in enumerate(zip(counts.finished, counts.rates(), strict=True)):
            if alike := self.standing.alike(index):
                entries.append(Entry(alike, games, rate, self.pars.get(alike[0])))
        return sorted(entries, key=lambda entry: (not entry.games, -(entry.rate.value or 0)))

    @property
    def merging(self) -> str:
        """A note, where an entry stands for several arrangements."""
        count = len(self.ranked[0].alike)
        note = f"Under the young rule, each stands for the {count} that use the same squares. "
        return note if count > 1 else ""

    def ends(self) -> dict[str, Entry]:
        """The best and the worst under their titles, if the games can name them."""
        if self.doubt:
            return {}
        if self.standing.arrangements.why_equal:
            return {"Any arrangement": self.ranked[0]}
        return {"Best": self.ranked[0], "Worst": self.ranked[-1]}

    def left_out(self) -> tuple[int, int]:
        return self.games - sum(self.standing.counts.finished), self.games

    def fewest(self) -> int:
        return FEWEST_GAMES if self.standing.arrangements.why_equal else self.standing.fewest

    @property
    def doubt(self) -> Doubt | None:
        doubt = super().doubt
        if isinstance(doubt, TooFewGames) and not self.standing.arrangements.why_equal:
            return TooFewGames(_TO_QUOTE * doubt.needed)
        return doubt or range_doubt(self.best_minus_worst, self.games)

    def conclude(self) -> Sequence[Finding]:
        spread, count = self.best_minus_worst, len(self.setup.players)
        if unfinished := unfinished_of(count, self.games, self.left_out()[0]):
            return [unfinished]
        ends = self.ranked[0].rate, self.ranked[-1].rate
        sampled = len(self.ranked) if self.sampled else 0
        findings: list[Finding] = [
            PlacementFinding(weight_of(spread), self.colour, count, sampled, spread, *ends)
        ]
        if spread.low:
            findings.append(WorthChoosing(self.choosing_gain, self.spite_cost))
        if spread.low and self.variance_share.low:
            findings.append(VarianceShare(self.colour, self.variance_share))
        if self.spite:
            victim = self.colour if self.setup.seats == "fixed" else None
            findings.append(judge_spite(self.spite, count, victim))
        elif self.spite_left_out:
            findings.append(SpiteUnusable(self.spite_left_out))
        return findings

    def rows(self) -> list[dict[str, Any]]:
        return [
            named(placed, joined=True)
            | {"games": entry.games, **columns("rate", entry.rate, ""), "par": entry.par}
            for entry in self.ranked
            for placed in entry.alike
        ]

    def json_keys(self) -> dict[str, Any]:
        ends = [named(end.placed) | {"rate": end.rate} for end in self.ends().values()]
        return {
            "colour": self.colour,
            "games": self.games,
            "unfinished": self.left_out()[0],
            "sampled": self.sampled,
            "best": ends[0] if ends else None,
            "worst": ends[-1] if ends else None,
            "best_minus_worst": self.best_minus_worst,
            "choosing_gain": self.choosing_gain,
            "spite_cost": self.spite_cost,
            "spite": self.spite and vars(self.spite),
            "spite_left_out": self.spite_left_out,
            "variance_share": self.variance_share,
            "arrangements": [
                named(placed) | {"games": entry.games, "rate": entry.rate, "par": entry.par}
                for entry in self.ranked
                for placed in entry.alike
            ],
        }


def placement(*, colour: str | None = None, **options: Unpack[Options]) -> Placement:
    """Measure one colour's win rate by the arrangement of its pieces; by default, the first's."""
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["placement"])
    colour = _studied_colour(setup, colour)
    with open_pool(options) as pool:
        return timed(run_placement(pool, setup, effort, colour), pool)


def run_placement(
    pool: Pool, setup: Setup, effort: Effort, colour: str | None = None, explains: bool = True
) -> Placement:
    """Unless it `explains`, it has no par and no spite: solving takes seconds on a new board."""
    arrangements = Arrangements(with_known_pieces(setup), _studied_colour(setup, colour))
    notes: tuple[Finding, ...] = ()
    if arrangements.setup != setup:
        player = setup.labels[setup.fixed_seating[arrangements.seat]]
        notes = (Note(Caveat.SEATS_FIXED, (arrangements.colour, player)),)
    contest = Contest(pool, arrangements)
    share = 1 / (1 + explains * (_SPITE + 2 * _PAIRS * arrangements.sampled))
    with on_interrupt(
        pool, lambda: _result(contest.standing) if contest.standing.counts.games else None
    ):
        with pool.stage("", share):
            shortfall = _play(pool, contest, effort)
        result = _result(contest.standing)
        if explains:
            result = _with_spite(pool, _explained(pool, result), _SPITE * share)
    return replace(result, notes=notes + shortfall + result.notes)


def _studied_colour(setup: Setup, colour: str | None = None) -> str:
    colours = setup.layout.colours
    colour = values.choice("colour", colour or colours[0], COLOURS)
    if colour not in colours:
        raise InputError(f"{colour} is not in play; the colours are {', '.join(colours)}")
    if reason := why_not(with_known_pieces(setup), colour):
        raise InputError(reason)
    return colour


def _play(pool: Pool, contest: Contest, effort: Effort) -> tuple[Finding, ...]:
    """Spend the effort, and say if it fell short. A precision is every rate's and the range's."""

    def estimates() -> list[Estimate]:
        return [*contest.standing.counts.rates(), contest.standing.best_minus_worst]

    for games in effort.steps(pool, estimates):
        contest.play_until(games.stop, SURVEY_SHARE if effort.is_met(estimates()[:-1]) else 1)
    return effort.shortfall(estimates())


def _result(standing: Standing) -> Placement:
    setup, share = standing.arrangements.setup, Estimate()
    if standing.arrangements.why_equal:
        share = standing.best_minus_worst
    elif not standing.arrangements.sampled and standing.best_minus_worst.value is not None:
        share = variance_share(*standing.counts.survey.reshape(2, -1).tolist())
    notes = (Note(Caveat.RIVALS_MIRRORED),) if setup.rules.placement == "mirrored" else ()
    if setup.spites:
        notes = (Note(Caveat.RIVALS_SPITED, (standing.arrangements.colour,)),)
    return Placement(setup=setup, standing=standing, variance_share=share, pars={}, notes=notes)


def _explained(pool: Pool, result: Placement) -> Placement:
    """Add par where it can be solved, and the variance share of sampled arrangements."""
    setup, colour, studied = result.setup, result.colour, result.standing.arrangements
    if result.sampled and not result.doubt:
        again = all_but([placement_purpose(setup, colour)])
        scenarios = [Scenario(setup, Draws(studied=colour)), Scenario(setup, Draws(again, colour))]
        task = Task(scenarios, partial(_count_pairs, studied.seat))
        with pool.stage("", 2 * _PAIRS / (1 + _SPITE + 2 * _PAIRS)):
            pairs = pool.total(task, range(int(_PAIRS * result.games)))
        result = replace(result, variance_share=pairs.correlation("both", "either", "finished"))
    # Where players of unlike hands take turns in the seat, par is that of the rules' own.
    (handicap, *others), layout = studied.handicaps, setup.layout
    layout = layout if others else layout.with_handicap(handicap)
    try:
        pars = pars_of(layout, layout.seats[studied.seat], studied.young)
    except TooLargeError:
        return result
    return replace(result, pars=pars)


def _with_spite(pool: Pool, result: Placement, share: float) -> Placement:
    if result.doubt:
        return result
    games = max(int(_SPITE * result.games), 3 * FEWEST_GAMES)
    try:
        with pool.stage("trying spiteful neighbours", share):
            spite = measure_spite(pool, result.setup, result.colour, games)
    except InputError as error:
        return replace(result, spite_left_out=str(error))
    return replace(result, spite=spite)


def _count_pairs(seat: int, matches: Sequence[Match], games: range) -> Moments:
    a, b = (match.play(games)["winner"] for match in matches)
    finished = (a >= 0) & (b >= 0)
    wins = (finished & (a == seat)).astype(np.int64) + (finished & (b == seat))
    return Moments.of({"finished": finished, "either": wins, "both": wins == 2})
