"""placement: how much does the random placement of a colour's pieces decide?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import Arrangement
from totem_sim.game.squares import square_name
from totem_sim.output.exhibits import Bar, Chart, Exhibit, Picture, Table, both_ends
from totem_sim.output.numbers import capital, cell, percent, spoken
from totem_sim.questions.par import Pars, joined, named, par_cell, pars_of
from totem_sim.runner.match import Match, placement_purpose
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.solver.solitaire import TooLargeError
from totem_sim.stats.estimate import Estimate, half_width, reason_of, scaled, sign
from totem_sim.stats.extremes import Rates
from totem_sim.stats.moments import Moments
from totem_sim.stats.rates import variance_share
from totem_sim.study.evidence import FEWEST_GAMES, Doubt, doubt_of, too_few
from totem_sim.study.measures.arrangements import (
    SURVEY_SHARE,
    Arrangements,
    Contest,
    why_not,
    with_known_pieces,
)
from totem_sim.study.measures.spite import Spite, measure_spite
from totem_sim.study.result import Measured, Row
from totem_sim.study.sampler import Sampler, question

LITTLE, MUCH = 0.05, 0.15  # ranges that a designer need not mind, and must
_WIDEST = 0.1  # noise adds to a range, so one that is known less well than this runs far too high
_TO_QUOTE = 10  # times the games that give a range at all, for one that is narrow enough
_PAIRS = 1 / 4  # of the games: the pairs that give a sample's variance share
_SPITE = 1 / 2  # and those that try spiteful neighbours
_MOST_BARS = 20

Weight = Literal["nothing", "little", "some", "much", "undecided"]


@dataclass(frozen=True, eq=False)
class RatedArrangement:
    """An arrangement, with any others that are the same game."""

    alike: list[Arrangement]
    games: int  # finished ones
    rate: Estimate


class Placement(Measured):
    """A colour's win rate with each arrangement of its pieces."""

    studied: Arrangements
    ranked: list[RatedArrangement]  # best first
    best_minus_worst: Estimate
    choosing_gain: Estimate
    spite_cost: Estimate
    variance_share: Estimate
    pars: Pars
    spite: Spite | None = None
    spite_left_out: str | None = None  # why it cannot be used

    keys = (
        *("colour", "games", "unfinished", "arrangements", "variance_share"),
        *("best_minus_worst", "choosing_gain", "spite_cost", "spite_left_out"),
    )
    main_column = "rate"

    @property
    def colour(self) -> str:
        return self.studied.colour

    @property
    def is_worth_evening(self) -> bool:
        """Whether the range is so clearly large that a house rule should take it away."""
        return sign(self.best_minus_worst, MUCH) > 0

    @property
    def arrangements(self) -> list[Row]:
        return [
            named(placed) | {"games": entry.games, "rate": entry.rate, "par": self.pars.get(placed)}
            for entry in self.ranked
            for placed in entry.alike
        ]

    @cached_property
    def doubt(self) -> Doubt | None:
        """A range is quoted only once it is narrow enough."""
        doubt = doubt_of(self.setup, self.games, self.unfinished)
        if self.studied.why_equal or (doubt and doubt.kind != "too few games"):
            return doubt
        if self.best_minus_worst.value is None:
            return too_few(_TO_QUOTE * self.studied.fewest_games)
        arm = min(half_width(self.best_minus_worst), 1)
        return too_few(self.games * (1.2 * arm / _WIDEST) ** 2) if arm > _WIDEST else None

    def headline(self) -> str:
        spread, weight = self.best_minus_worst, weight_of(self.best_minus_worst)
        if weight == "nothing":
            return f"Placement decides nothing: {reason_of(spread)}."
        verdict = {
            "much": "Placement matters a lot.",
            "some": "Placement matters enough to notice.",
            "little": "Placement matters little.",
            "undecided": "Whether placement matters is too close to call.",
        }[weight]
        colour = capital(self.colour)
        if not spread.low:
            most = f"{100 * (spread.high or 0):.0f} games in 100"
            return f"{verdict} {colour}'s best arrangement beats its worst by at most {most}."
        best, worst = spoken(self.ranked[0].rate), spoken(self.ranked[-1].rate)
        return (
            f"{verdict} {colour} wins {best} with its best arrangement, and {worst} with its worst."
        )

    def exhibits(self) -> list[Exhibit]:
        best, worst = self.ranked[0], self.ranked[-1]
        if self.studied.why_equal:
            return [self._summary(), self._picture("Any arrangement", best)]
        bars = [
            Bar(f"No. {rank}", scaled(entry.rate, 100), self.colour)
            for rank, entry in enumerate(self.ranked, 1)
            if not _MOST_BARS / 2 < rank <= len(self.ranked) - _MOST_BARS / 2
        ]
        fair = 100 / len(self.setup.players), "a fair share"
        chart = Chart(f"{capital(self.colour)}'s wins, by arrangement", bars, line=fair)
        return [self._summary(), self._picture("Best", best), self._picture("Worst", worst), chart]

    def details(self) -> list[Exhibit]:
        if self.studied.why_equal:
            return []  # their rates differ by chance alone
        rows = [
            [r["heads"], r["feet"], f"{r['games']:,}", percent(r["rate"]), par_cell(r["par"])]
            for r in self.rows()
        ]
        note = (
            "Those that might be the best or the worst played the most games. Par is the expected "
            "turns alone, with perfect play and no effects."
        )
        headers = ["Other heads", "Feet", "Games", "Wins", "Par"]
        title, hint = f"{capital(self.colour)}'s arrangements", "--csv lists them all."
        return [Table(title, headers, both_ends(rows, 24), note, labels=2, hint=hint)]

    def rows(self) -> list[Row]:
        return list(map(joined, self.arrangements))

    def document(self) -> dict[str, Any]:
        ends: dict[str, Row | None] = {"best": None, "worst": None}
        if not self.doubt:
            last = 0 if self.studied.why_equal else -1
            for key, entry in ("best", self.ranked[0]), ("worst", self.ranked[last]):
                ends[key] = named(entry.alike[0]) | {"rate": entry.rate}
        others = {"sampled": self.studied.sampled, "spite": self.spite and vars(self.spite)}
        return super().document() | ends | others

    def _summary(self) -> Table:
        rows = [
            ["Best arrangement minus worst", _points(self.best_minus_worst)],
            ["Gained by choosing your own", _points(self.choosing_gain)],
            ["Lost by being given the worst", _points(self.spite_cost)],
            ["Share of your winning that your own decides", percent(self.variance_share)],
        ]
        notes = ["A point is one game in a hundred."]
        if self.studied.sampled:
            notes.append(f"The best and the worst are of {len(self.ranked)} sampled arrangements.")
        spite = self.spite
        if spite and (doubt := doubt_of(self.setup, spite.deals, spite.unfinished)):
            notes.append(f"With spiteful neighbours: {doubt.kind}.")
        elif spite:
            longer = cell(spite.turns_change, " turns", signed=True)
            rows.append(["Wins, with one spiteful neighbour", _points(spite.victim_change, True)])
            rows.append(["Length, if all are spiteful", longer])
            notes.append("A spiteful neighbour lays out your slowest arrangement.")
        elif self.spite_left_out:
            notes.append(f"A spiteful neighbour was not tried: {self.spite_left_out}.")
        return Table("What placement is worth", ["", "Measured"], rows, " ".join(notes))

    def _picture(self, title: str, entry: RatedArrangement) -> Picture:
        seat = self.setup.layout.seats[self.studied.seat]
        heads, feet = entry.alike[0]
        loose = {square_name(square): [self.colour, "head"] for square in (seat.first_head, *heads)}
        loose |= {square_name(square): [self.colour, "foot"] for square in feet}
        totems = [{"colour": self.colour, "square": square_name(seat.start), "height": 1}]
        title = f"{title}: {percent(entry.rate)}"
        return Picture(title, self.setup.board, {"loose": loose, "totems": totems})


def _points(rate: Estimate, signed: bool = False) -> str:
    return cell(scaled(rate, 100), " points", signed)


def weight_of(spread: Estimate) -> Weight:
    """Of the range from the worst arrangement to the best, as a fraction."""
    if reason_of(spread):
        return "nothing"
    if sign(spread, LITTLE) > 0:
        return "much" if (spread.value or 0) > MUCH else "some"
    return "little" if sign(spread, LITTLE) < 0 else "undecided"


@question()
def placement(sampler: Sampler, *, colour: str | None = None) -> Placement:
    """Measure one colour's win rate by the arrangement of its pieces; by default, the first's."""
    with sampler.stage("", 1 / (1 + _SPITE)):
        result = rate_arrangements(sampler, colour)
    result = replace(result, pars=_pars(result.studied))
    if result.doubt:
        return result
    if result.studied.sampled:
        result = replace(result, variance_share=_sampled_share(sampler, result))
    games = max(int(_SPITE * result.games), 3 * FEWEST_GAMES)
    try:
        with sampler.stage("trying spiteful neighbours", 1):
            spite = measure_spite(sampler.pool, result.setup, result.colour, games)
    except InputError as error:
        return replace(result, spite_left_out=str(error))
    return replace(result, spite=spite)


def rate_arrangements(sampler: Sampler, colour: str | None = None) -> Placement:
    """Without par and spite, as solving takes seconds on a new board."""
    setup, effort = with_known_pieces(sampler.setup), sampler.effort
    arrangements = Arrangements(setup, _studied_colour(setup, colour))
    notes = []
    if setup != sampler.setup:
        player = setup.labels[setup.fixed_seating[arrangements.seat]]
        notes.append(
            f"The players' pieces differ, so seats are fixed: {arrangements.colour} is {player}."
        )
    if setup.spites:
        notes.append(f"Spite is overruled for {arrangements.colour}'s arrangements alone.")
    elif setup.rules.placement == "mirrored":
        notes.append("Here the rivals always have the same arrangement.")
    contest = Contest(sampler.pool, arrangements)

    def estimates() -> list[Estimate]:
        """A precision is every rate's, and the range's."""
        return [*contest.counts.rates(), contest.figure()]

    sampler.so_far = lambda: _result(contest) if contest.counts.games else None
    for games in effort.steps(sampler.pool, estimates):
        contest.play_until(games.stop, SURVEY_SHARE if effort.is_met(contest.counts.rates()) else 1)
    return _result(contest, *notes, *effort.shortfall(estimates()))


def _studied_colour(setup: Setup, colour: str | None) -> str:
    colours = setup.layout.colours
    colour = values.choice("colour", colour or colours[0], COLOURS)
    if colour not in colours:
        raise InputError(f"{colour} is not in play; the colours are {', '.join(colours)}")
    if reason := why_not(setup, colour):
        raise InputError(reason)
    return colour


def _result(contest: Contest, *notes: str) -> Placement:
    studied, counts = contest.arrangements, contest.counts
    spread, share = contest.figure(), Estimate()
    if studied.why_equal:
        share = spread
    elif not studied.sampled and spread.value is not None:
        share = variance_share(*counts.survey.reshape(2, -1).tolist())
    rated = [
        RatedArrangement(alike, games, rate)
        for index, (games, rate) in enumerate(zip(counts.finished, counts.rates(), strict=True))
        if (alike := contest.alike(index))
    ]
    return Placement(
        setup=studied.setup,
        notes=notes,
        games=counts.games,
        unfinished=counts.games - sum(counts.finished),
        studied=studied,
        ranked=sorted(rated, key=lambda entry: (not entry.games, -(entry.rate.value or 0))),
        best_minus_worst=spread,
        choosing_gain=contest.figure(Rates.above_mean),
        spite_cost=contest.figure(lambda rates: (-rates).above_mean()),
        variance_share=share,
        pars={},
    )


def _pars(studied: Arrangements) -> Pars:
    # Where players of unlike hands take turns in the seat, par is that of the rules' own.
    (handicap, *others), layout = studied.handicaps, studied.setup.layout
    layout = layout if others else layout.with_handicap(handicap)
    try:
        return pars_of(layout, layout.seats[studied.seat], studied.young)
    except TooLargeError:
        return {}


def _sampled_share(sampler: Sampler, result: Placement) -> Estimate:
    """The variance share, from pairs of games that have only the arrangement in common."""
    setup, colour = result.setup, result.colour
    again = all_but([placement_purpose(setup, colour)])
    scenarios = [Scenario(setup, Draws(studied=colour)), Scenario(setup, Draws(again, colour))]
    task = Task(scenarios, partial(_count_pairs, result.studied.seat))
    with sampler.stage("", _PAIRS / 2):
        pairs = sampler.pool.total(task, range(int(_PAIRS * result.games)))
    return pairs.correlation("both", "either", "finished")


def _count_pairs(seat: int, matches: Sequence[Match], games: range) -> Moments:
    a, b = (match.play(games)["winner"] for match in matches)
    finished = (a >= 0) & (b >= 0)
    wins = (finished & (a == seat)).astype(np.int64) + (finished & (b == seat))
    return Moments.of({"finished": finished, "either": wins, "both": wins == 2})
