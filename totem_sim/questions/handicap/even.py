"""The search for the simplest helps that even out a table."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from totem_sim.errors import InputError
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.output.numbers import listed
from totem_sim.questions.calibrate.fitting import fit_log
from totem_sim.questions.calibrate.people import plausible_levels
from totem_sim.questions.handicap.helps import Help, Helps
from totem_sim.questions.handicap.mixes import Mixes, played, weigh
from totem_sim.questions.handicap.table import EvenTable, Rung
from totem_sim.questions.handicap.verdict import HelpSearch
from totem_sim.runner.tally import Tally
from totem_sim.sheets.entries import Playtests
from totem_sim.stats.estimate import ALPHA, Estimate
from totem_sim.stats.extremes import Floats
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.effort import Effort
from totem_sim.study.evidence import finishes
from totem_sim.study.goals import Goal
from totem_sim.study.measures.catalogue import PLAYER_RATES
from totem_sim.study.race import Candidate
from totem_sim.study.result import Result
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import Design

_FELT = 5  # points: the least step of a ladder that a family would notice
_SLACK = 2.5  # points by which a prediction may be too gloomy
_MOST_TRIALS, _MOST_LONG_SHOTS = 60, 6
_DRAWS = 160  # of the skills that a log allows
_AS_EXACT = "These figures take the fitted skills as exact. The true ones may be far from them."


def even_table(
    sampler: Sampler, people: Sequence[str] = (), within: float = defaults.EVEN_WITHIN
) -> EvenTable:
    """Even out the sampler's line-up, whose players stand for these `people`."""
    count = len(sampler.setup.players)
    if count == 1:
        raise InputError("an even game takes two players or more, as in --players child,planner")
    near = (100 / count - within, 100 / count + within)
    search = HelpSearch(sampler, [Goal(rate, *near) for rate in PLAYER_RATES[:count]])
    tried = {search.plain: Helps((Help(),) * count)}

    def result(**shared: Any) -> EvenTable:
        unhelped = _tally(search.plain).rates("player")
        return EvenTable(people=people, within=within, unhelped=unhelped, **shared)

    table = search.run(lambda: _try_mixes(search, tried, within + _SLACK), result)
    if table.doubt:
        return table
    with sampler.stage("playing a step up and down", 1):
        return _with_ladder(search, table, tried[search.race.best])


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


def _try_mixes(search: HelpSearch, tried: dict[Candidate, Helps], reach: float) -> None:
    """Until the simplest that is surely even has been found, or none is likely."""
    sampler, race, setup, strongest = search.sampler, search.race, search.setup, _strongest(search)
    if search.plain.outcome == "met":
        return
    with sampler.stage("weighing each help", 0.6):
        weights, search.refused = weigh(sampler, strongest)
    mixes, long_shots = Mixes(weights, strongest, setup.first == "random"), 0
    for _ in range(_MOST_TRIALS):
        largest = race.best.size if race.best.outcome == "met" else math.inf
        if not (proposal := mixes.next(reach, largest)):
            return
        helps, size, miss = proposal
        long_shots += miss > reach
        if long_shots > _MOST_LONG_SHOTS:
            return
        candidate = race.enter(helps.settings(setup), size)
        tried[candidate] = helps
        with sampler.stage("", 0.02):
            race.run([candidate])
        if candidate.games:
            mixes.learn(helps, _tally(candidate))


def _with_ladder(search: HelpSearch, table: EvenTable, best: Helps) -> EvenTable:
    """The steps are chosen on the search's games, and measured on fresh ones."""
    sampler, setup = search.sampler, search.setup
    fresh, ladder = Design(Baseline(setup).on_next_seed.setup), []
    places = [p for p in range(len(table.names)) if p != _strongest(search) or not table.settings]
    for place, way in sampler.each(list(itertools.product(places, (1, -1)))):
        steps = [helps.settings(setup) for helps in best.beside(setup, place, way)]
        moves = {}  # the points by which each step changes that player's wins
        for step, column in enumerate(played(sampler, map(Design(setup).changed, steps), 1 / 16)):
            if column.tally and finishes(column.tally):
                rate = column.tally.players[place] / column.tally.finished
                moves[step] = 100 * way * (rate - (table.best.rates[place].value or 0))
        if moves:
            settings = steps[min(moves, key=lambda s: (moves[s] < _FELT, abs(moves[s] - _FELT)))]
            rates = _rates(sampler, fresh.changed(settings))
            keeps = "losing" if way > 0 else "winning"
            ladder.append(Rung(settings, rates, place + 1, table.names[place], keeps))
    unhelped = _rates(sampler, fresh) if table.settings else table.best.rates
    return replace(table, ladder=ladder, unhelped=unhelped)


def _rates(sampler: Sampler, design: Design) -> Sequence[Estimate]:
    (column,) = played(sampler, [design], 1 / 4)
    assert column.tally
    return column.tally.rates("player")


def _strongest(search: HelpSearch) -> int:
    return int(_tally(search.plain).players.argmax())


def _tally(candidate: Candidate) -> Tally:
    tally = candidate.columns[0].tally
    assert tally
    return tally
