"""The search for the simplest helps that even out a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from totem_sim.errors import InputError
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.output.numbers import listed
from totem_sim.questions.calibrate.fitting import fit_log
from totem_sim.questions.calibrate.people import plausible_levels
from totem_sim.questions.handicap.helps import Help, Helps, refusals
from totem_sim.questions.handicap.mixes import Mixes, played, weigh
from totem_sim.questions.handicap.table import EvenTable, Rung
from totem_sim.questions.handicap.verdict import confirmed
from totem_sim.runner.tally import Tally
from totem_sim.sheets.entries import Playtests
from totem_sim.stats.estimate import ALPHA, Estimate
from totem_sim.stats.extremes import Floats
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.effort import Effort
from totem_sim.study.evidence import finishes
from totem_sim.study.goals import GAMES_FINISH, Goal, Judgement, judge
from totem_sim.study.measures.catalogue import PLAYER_RATES
from totem_sim.study.race import Candidate, Race, search_games
from totem_sim.study.result import Result
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import Design, first_setup

FELT = 5  # points: the least step of a ladder that a family would notice
_SLACK = 2.5  # points by which a prediction may be too gloomy
_MOST_TRIALS, _MOST_LONG_SHOTS = 60, 6
_DRAWS = 160  # of the skills that a log allows
_AS_EXACT = "These figures take the fitted skills as exact. The true ones may be far from them."


def even_table(
    sampler: Sampler, people: Sequence[str] = (), within: float = defaults.EVEN_WITHIN
) -> EvenTable:
    """Even out the sampler's line-up, whose players stand for these `people`."""
    setup, count = sampler.setup, len(sampler.setup.players)
    if count == 1:
        raise InputError("an even game takes two players or more, as in --players child,planner")
    games = search_games(sampler, Baseline(setup))
    near = (100 / count - within, 100 / count + within)
    goals = [*(Goal(rate, *near) for rate in PLAYER_RATES[:count]), GAMES_FINISH]
    search = _Evener(sampler.at(setup, games), goals, within)

    def result(best: Candidate, judgement: Judgement) -> EvenTable:
        return EvenTable(
            setup=setup,
            people=people,
            within=within,
            settings=dict(best.changes),
            judgement=judgement,
            unhelped=_tally(search.race.candidates[0]).rates("player"),
            notes=refusals([*search.refused, *(c.unplayable for c in search.race.candidates)]),
        )

    def so_far() -> EvenTable | None:
        best = search.race.best
        return result(best, judge(best.columns, goals)) if best.games else None

    sampler.so_far = so_far
    with sampler.stage("", 0.55):
        best = search.best()
    table = result(best, confirmed(sampler, setup, best.changes, goals, games))
    if table.doubt:
        return table
    with sampler.stage("playing a step up and down", 1):
        return search.with_ladder(table)


def even_for_log(
    sampler: Sampler,
    playtests: Playtests,
    people: Sequence[object] = (),
    within: float = defaults.EVEN_WITHIN,
) -> EvenTable:
    """Even out some people of a log; by default, those who most often play together."""
    start = sampler.start.with_options(sampler.options, defaults.COUNTS)
    fitting = sampler.at(start)
    fitting.effort = Effort(min(sampler.effort.games, defaults.GAMES["calibrate"]))
    with sampler.stage("fitting the log", 0.3):
        calibration = fit_log(fitting, playtests)
    persons = calibration.table_of(people)
    if not 2 <= len(persons) <= MAX_PLAYERS or not calibration.fit:
        raise InputError(f"--people must name 2 to {MAX_PLAYERS} people, and has {len(persons)}")
    notes = list(calibration.warnings)
    if calibration.fits is False:
        notes.append("The log does not look like simulated games. calibrate says how.")
    if stand_ins := [person.name for person in persons if not person.shows_skill]:
        notes.append(f"Without turns, the players for {listed(stand_ins)} are mere stand-ins.")

    seated = sampler.at(start.with_players(person.like for person in persons if person.like))

    def so_far() -> Result | None:
        table = seated.so_far()
        return table and replace(table, notes=(*table.notes, *notes, _AS_EXACT))

    sampler.so_far = so_far
    with sampler.stage("", 0.6):
        table = even_table(seated, [person.name for person in persons], within)
    table = replace(table, notes=(*table.notes, *notes))
    if table.doubt:
        return table
    levels = plausible_levels(calibration.fit, persons, _DRAWS, start.seed)
    with sampler.stage("allowing for what the log leaves open", 1):
        return replace(table, ranges=_ranges(sampler, table, levels))


def _ranges(sampler: Sampler, table: EvenTable, levels: Floats) -> list[Estimate]:
    """Each rate, with the range that it has when the table plays at levels that a log allows."""
    helped, designs = table.confirmed.setup, []
    for draw in levels.round(3).tolist():
        changes = {f"player{place}.mistakes": level for place, level in enumerate(draw, 1)}
        designs.append(Design(helped).changed(changes))
    columns = played(sampler.at(helped, table.games), designs, 1 / 200)
    rates = [c.tally.players / max(c.tally.finished, 1) for c in columns if c.tally]
    lows, highs = np.quantile(rates, [ALPHA / 2, 1 - ALPHA / 2], axis=0).tolist()
    return [
        Estimate(fitted.value, min(low, fitted.low or 0), max(high, fitted.high or 0))
        for fitted, low, high in zip(table.best.rates, lows, highs, strict=True)
    ]


class _Evener:
    def __init__(self, sampler: Sampler, goals: Sequence[Goal], within: float) -> None:
        self._sampler, self._setup, self._reach = sampler, sampler.setup, within + _SLACK
        games = sampler.effort.games
        self.race = Race(sampler, Baseline(self._setup), goals, (games / 30, games))
        self._plain = self.race.enter({})
        self._helps = {self._plain: Helps((Help(),) * len(self._setup.players))}
        self.refused: list[str] = []

    @property
    def _strongest(self) -> int:
        return int(np.argmax(_tally(self._plain).players))

    def best(self) -> Candidate:
        """The simplest that is surely even, or else the nearest."""
        sampler, race = self._sampler, self.race
        with sampler.stage("playing without help", 0.05):
            race.run([self._plain])
        first_setup(self._plain.columns)
        if self._plain.outcome == "met" or not finishes(_tally(self._plain)):
            return self._plain
        with sampler.stage("weighing each help", 0.6):
            weights, self.refused = weigh(sampler, self._strongest)
        mixes, long_shots = Mixes(weights, self._strongest, self._setup.first == "random"), 0
        for _ in range(_MOST_TRIALS):
            tried = {self._helps[c]: _tally(c) for c in race.candidates[1:] if c.games}
            largest = race.best.size if race.best.outcome == "met" else math.inf
            if not (proposal := mixes.next(tried, self._reach, largest)):
                break
            helps, size, miss = proposal
            long_shots += miss > self._reach
            if long_shots > _MOST_LONG_SHOTS:
                break
            candidate = race.enter(helps.settings(self._setup), size)
            self._helps[candidate] = helps
            with sampler.stage("trying mixes of help", 0.02):
                race.run([candidate])
        return race.best

    def with_ladder(self, table: EvenTable) -> EvenTable:
        """The steps are chosen on the search's games, and measured on fresh ones."""
        with self._sampler.stage("", 0.5):
            steps = self._steps(table.best.rates)
        fresh = Design(Baseline(self._setup).on_next_seed.setup)
        settings = {step: helps.settings(self._setup) for step, helps in steps.items()}
        plain, *columns = played(
            self._sampler, [fresh, *map(fresh.changed, settings.values())], 0.25
        )
        ladder = []
        for (place, way), column in zip(steps, columns, strict=True):
            assert column.tally
            rates, name = column.tally.rates("player"), table.names[place]
            keeps: Literal["losing", "winning"] = "losing" if way > 0 else "winning"
            ladder.append(Rung(settings[place, way], rates, place + 1, name, keeps))
        unhelped = plain.tally if table.settings and plain.tally else table.confirmed.tally
        return replace(table, ladder=ladder, unhelped=unhelped.rates("player"))

    def _steps(self, rates: Sequence[Estimate]) -> dict[tuple[int, int], Helps]:
        """By a weaker player's place and the way, the helps of a step up or down."""
        setup, best = self._setup, self.race.best
        places = [p for p in range(len(rates)) if p != self._strongest or not best.changes]
        near = [
            (place, way, helps)
            for place in places
            for way in (1, -1)
            for helps in self._helps[best].beside(setup, place, way)
        ]
        designs = (Design(setup).changed(helps.settings(setup)) for *_, helps in near)
        columns = played(self._sampler, designs, 1 / 16)
        changes: dict[tuple[int, int], dict[Helps, float]] = {}
        for (place, way, helps), column in zip(near, columns, strict=True):
            if column.tally and finishes(column.tally):
                rate = column.tally.players[place] / column.tally.finished
                change = 100 * way * (rate - (rates[place].value or 0))
                changes.setdefault((place, way), {})[helps] = change
        return {step: felt_step(by_helps) for step, by_helps in changes.items()}


def felt_step(changes: Mapping[Helps, float]) -> Helps:
    """Of some steps, with the points that each moves, the least that is felt or else the most."""
    felt = [step for step, change in changes.items() if change >= FELT]
    return min(felt, key=changes.__getitem__) if felt else max(changes, key=changes.__getitem__)


def _tally(candidate: Candidate) -> Tally:
    tally = candidate.columns[0].tally
    assert tally
    return tally
