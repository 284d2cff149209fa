"""An even game for a line-up or for the people in a log, and the steps to either side of it."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.result import Result, columns, on_interrupt
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.analysis.even.helps import Helps
from totem_sim.analysis.even.search import Search
from totem_sim.analysis.simulate import run_simulation
from totem_sim.errors import InputError, printable
from totem_sim.findings.evidence import Caveat, Finding, Note, finishes, unfinished_of
from totem_sim.findings.family import (
    EvenFinding,
    HelpFor,
    PlayAgain,
    Step,
    StepsFor,
    WhenToStep,
    even_verdict,
    felt_step,
    helps_of,
)
from totem_sim.findings.playtests import WinnersAlone
from totem_sim.game.layout import MAX_PLAYERS, Handicap
from totem_sim.players.registry import Player
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, changes_text, toml_lines
from totem_sim.stats.estimate import Estimate
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline

_CONFIRMING, _A_STEP = 2, 1 / 4  # times the games


@dataclass(frozen=True)
class Evened:
    """Some settings, and the fraction of games that each listed player then wins."""

    settings: dict[str, Any]
    rates: list[Estimate]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class EvenTable(Result):
    """Help for each player. Every figure is from games that the search never saw."""

    people: tuple[str, ...]  # whom the players stand for, if they come from a log
    within: float  # points
    settings: dict[str, Any]
    confirmed: Simulation
    unhelped: list[Estimate]
    ladder: list[Step]

    @property
    def best(self) -> Evened:
        return Evened(self.settings, self.confirmed.tally.rates("player"))

    @property
    def met(self) -> bool:
        return finishes(self.confirmed.tally) and self._outcome.verdict != "nearest"

    @property
    def names(self) -> tuple[str, ...]:
        labels = self.setup.labels
        numbered = (f"Player {number} ({label})" for number, label in enumerate(labels, 1))
        return self.people or tuple(labels if len(set(labels)) == len(labels) else numbered)

    @property
    def players(self) -> str:
        """The line-up that the rules file goes with. Any help is in the file, and not here."""
        return ",".join(_only(player, helps=False).label for player in self.setup.players)

    def rules_toml(self) -> str:
        """The help, and what else differs from the standard rules, as a file for `--rules`."""
        setup = self.confirmed.setup
        helped = setup.with_players(_only(player, helps=True) for player in setup.players)
        notes = filter(None, (*self.sentences(), self.notice))
        header = "".join(f"# {printable(' '.join(note.split()))}\n" for note in notes)
        people = toml_lines({"people": self.people} if self.people else {})
        return f"{header}\n{people}{helped.to_toml()}"

    def left_out(self) -> tuple[int, int]:
        return self.confirmed.left_out()

    def conclude(self) -> Sequence[Finding]:
        run = self.confirmed
        if unfinished := unfinished_of(len(self.names), run.games, run.unfinished):
            return [unfinished]
        findings: list[Finding] = [self._outcome]
        for place, had in enumerate(self.setup.handicaps) if self.settings else ():
            findings.append(HelpFor(self.names[place], had, helps_of(self.settings, place)))
        findings += [WhenToStep(len(self.names))] * bool(self.ladder)
        for place, steps in itertools.groupby(self.ladder, lambda step: step.place):
            findings.append(StepsFor(self.names[place], tuple(steps)))
        return [*findings, PlayAgain(self.players, bool(self.settings))]

    @property
    def _outcome(self) -> EvenFinding:
        rates = tuple(self.best.rates)
        verdict = even_verdict(bool(self.settings), rates, self.within)
        return EvenFinding(verdict, self.names, rates, self.within)

    def rows(self) -> list[dict[str, Any]]:
        steps = [("no help", {}, self.unhelped), ("best", self.settings, self.best.rates)]
        for step in self.ladder:
            when = f"if {self.names[step.place]} keeps {step.keeps}"
            steps.append((when, step.settings, list(step.rates)))
        return [
            {"step": step, "settings": changes_text(settings), "name": name}
            | columns("rate", rate, "")
            for step, settings, rates in steps
            for name, rate in zip(self.names, rates, strict=True)
        ]

    def json_keys(self) -> dict[str, Any]:
        ladder = [
            {"settings": step.settings, "rates": step.rates, "player": step.place + 1}
            | {"name": self.names[step.place], "keeps": step.keeps}
            for step in self.ladder
        ]
        return {
            "target": 1 / len(self.names),
            "within": self.within / 100,
            "met": self.met,
            "names": self.names,
            "players": self.players,
            "unhelped": self.unhelped,
            "best": vars(self.best) | {"result": self.confirmed.nested()},
            "ladder": ladder,
        }


def run_even(
    pool: Pool, setup: Setup, effort: Effort, within: float = defaults.EVEN_WITHIN
) -> EvenTable:
    """Even out a line-up."""
    if len(setup.players) == 1:
        raise InputError("an even game takes two players or more, as in --players child,planner")
    fresh = Baseline(setup).on_next_seed.setup
    with on_interrupt(pool, lambda: None):
        with pool.stage("preparing the search", 0):
            games = run_simulation(pool, setup, effort).games if effort.precision else effort.games
        search, again = (Search(pool, table, games, within) for table in (setup, fresh))
        with pool.stage("", 0.7):
            best = search.best()
        with pool.stage("confirming the best", 0.1):
            helped = fresh.changed(best.settings(setup))
            run = run_simulation(pool, helped, Effort(_CONFIRMING * games))
        with pool.stage("choosing the steps beside it", 0.1):
            steps = _steps(search, best) if finishes(run.tally) else []
        with pool.stage("playing those steps", 0.1):
            plain, *played = again.play([fresh, *(again.design(s) for *_, s in steps)], _A_STEP)
    ladder = [
        Step(place, "losing" if way > 0 else "winning", s.settings(setup), (*t.rates("player"),))
        for (place, way, s), column in zip(steps, played, strict=True)
        if (t := column.tally)
    ]
    unhelped = plain.tally if plain.tally and best != search.unhelped else run.tally
    refused = search.refusals
    return EvenTable(
        setup=setup,
        people=(),
        within=within,
        settings=best.settings(setup),
        confirmed=run,
        unhelped=unhelped.rates("player"),
        ladder=ladder,
        notes=(Note(Caveat.MIXES_REFUSED, (len(refused), refused[0])),) if refused else (),
    )


def run_even_for(
    pool: Pool,
    setup: Setup,
    fit: Calibration,
    people: Iterable[object],
    effort: Effort,
    within: float = defaults.EVEN_WITHIN,
) -> EvenTable:
    """Even out people of a log that was fitted under this set-up; by default, its usual table."""
    persons = fit.table_of(list(people))
    if not 2 <= len(persons) <= MAX_PLAYERS:
        raise InputError(f"--people must name 2 to {MAX_PLAYERS} people, and has {len(persons)}")
    table = setup.with_players(person.like for person in persons if person.like).changed({})
    result = run_even(pool, table, effort, within)
    notes = [*result.notes, *fit.caveats()]
    if fit.fits is False:
        notes.append(fit.fit)
    if stand_ins := tuple(person.name for person in persons if person.mistakes.value is None):
        notes.append(WinnersAlone(stand_ins))
    notes += [Note(Caveat.NEVER_WON, (person.name,)) for person in persons if not person.wins]
    return replace(result, people=tuple(person.name for person in persons), notes=tuple(notes))


def _steps(search: Search, best: Helps) -> list[tuple[int, int, Helps]]:
    """For each weaker player, the place, the way and the helps of a step up and of a step down."""
    rates, steps = search.tried[best].rates("player"), []
    places = [p for p in range(len(rates)) if p != search.strongest or best == search.unhelped]
    near = [
        (p, way, h) for p in places for way in (1, -1) for h in best.beside(search.setup, p, way)
    ]
    played = search.play([search.design(helps) for *_, helps in near], 1 / 16)
    changes: dict[tuple[int, int], dict[Helps, float]] = {}
    for (place, way, helps), column in zip(near, played, strict=True):
        if column.tally and finishes(column.tally):
            change = (column.tally.rates("player")[place].value or 0) - (rates[place].value or 0)
            changes.setdefault((place, way), {})[helps] = 100 * way * change
    for (place, way), by_helps in changes.items():
        steps.append((place, way, felt_step(by_helps)))
    return steps


def _only(player: Player, helps: bool) -> Player:
    """With just its options that are helps, or just the others."""
    given = (pair for pair in player.given if (pair[0] in Handicap._fields) == helps)
    return replace(player, given=tuple(given))
