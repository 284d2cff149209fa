"""Help for one player: the simplest mix with which it wins about as often as is wanted."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from totem_sim.errors import InputError
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.names import one_among
from totem_sim.output.numbers import capital, counted, percent, spoken
from totem_sim.output.teller import help_words
from totem_sim.questions.handicap.helps import Help, Helps
from totem_sim.questions.handicap.verdict import HelpResult, HelpSearch
from totem_sim.questions.tune.tuning import repeatable_rules
from totem_sim.runner.setup import changes_text
from totem_sim.stats.estimate import Estimate, scaled, sign
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.edits import real_changes, size_of, step_of
from totem_sim.study.goals import Goal
from totem_sim.study.race import Candidate
from totem_sim.study.result import Row
from totem_sim.study.sampler import Sampler

_MIXES_SHOWN = 4


@dataclass(frozen=True)
class Helped:
    """Some help for the first listed player, and the fraction of games that it then wins."""

    settings: dict[str, Any]
    rate: Estimate

    @property
    def name(self) -> str:
        return help_words(self.settings.items())


class Handicapping(HelpResult):
    """Each help that was tried, the simplest first. The best was measured again on fresh games."""

    target: float  # %
    tried: Sequence[Candidate]

    @property
    def best(self) -> Helped:
        return Helped(self.settings, self.confirmed.tally.rates("player")[0])

    @cached_property
    def options(self) -> list[Helped]:
        options = []
        for candidate in self.tried:
            if candidate.changes == self.settings:
                options.append(self.best)
            elif tally := candidate.columns[0].tally:
                options.append(Helped(dict(candidate.changes), tally.rates("player")[0]))
        return options

    def headline(self) -> str:
        player, wins = self.setup.labels[0], f"wins {spoken(self.best.rate)} of games"
        near = f"within {counted(self.within, 'point')} of {self.target:.3g}%"
        if self.partial:
            return f"The best so far is {self.best.name}. No fresh games have confirmed it."
        if not self.settings and self.met:
            return f"No help is needed: {player} {wins}, which is {near}."
        if not self.settings and sign(self.best.rate, self.target / 100) > 0:
            return f"Without help, {player} already {wins}, which is over {self.target:.3g}%."
        before = f"Without help it wins {spoken(self.options[0].rate)}."
        if self.met:
            return f"Give {player} {self.best.name}. It then {wins}, which is {near}. {before}"
        if self.judgement.status == "missed":
            verdict = f"No help brings {player} {near}."
        else:
            verdict = f"It is too close to call whether any help brings {player} {near}."
        return f"{verdict} The nearest is {self.best.name}, with which it {wins}."

    def exhibits(self) -> list[Exhibit]:
        """The best, each help alone, and the mixes that come nearest."""
        others = [option for option in self.options if option.settings != self.settings]
        alone = [option for option in others if len(option.settings) <= 1]
        mixes = [option for option in others if len(option.settings) > 1]
        mixes.sort(key=lambda option: abs(100 * (option.rate.value or 0) - self.target))
        shown = sorted(alone, key=lambda option: list(option.settings)) + mixes[:_MIXES_SHOWN]
        title = f"Wins of {one_among(self.setup.labels)}"
        rows = [[f"Best: {self.best.name}", percent(self.best.rate)]]
        bars = [Bar(capital(self.best.name), scaled(self.best.rate, 100))]
        for option in shown:
            rows.append([capital(option.name), percent(option.rate)])
            bars.append(Bar(capital(option.name), scaled(option.rate, 100), MUTED))
        return [
            Table(title, ["Help", "Wins"], rows, self.fresh_words),
            Chart(title, bars, line=(self.target, "the target")),
        ]

    def details(self) -> list[Exhibit]:
        rows = [[capital(option.name), percent(option.rate)] for option in self.options]
        return [Table("Every help that was tried", ["Help", "Wins"], rows)]

    def rules_toml(self) -> str:
        """The best help, as a file that `--rules` reads."""
        return repeatable_rules(self.confirmed, self.answer, self.settings)

    def rows(self) -> list[Row]:
        return [
            {
                "help": option.name,
                "settings": changes_text(option.settings),
                "rate": option.rate,
                "best": option.settings == self.settings,
            }
            for option in self.options
        ]

    def document(self) -> dict[str, Any]:
        return {
            "target": self.target / 100,
            "within": self.within / 100,
            "met": self.met,
            "best": vars(self.best) | {"result": self.confirmed},
            "options": list(map(vars, self.options)),
        }


def help_one(
    sampler: Sampler, target: float | None = None, within: float = defaults.WITHIN
) -> Handicapping:
    """For the first listed player. The `target` is in percent, and by default a fair share."""
    if len(sampler.setup.players) == 1:
        raise InputError(
            "handicap needs the weaker player and a rival, as in --players child,planner"
        )
    aim = target or 100 / len(sampler.setup.players)
    goal = Goal("player1", aim - within, aim + within)
    search = HelpSearch(sampler, [goal])
    result = partial(Handicapping, target=aim, within=within, tried=search.race.candidates)
    return search.run(lambda: _try_helps(search, goal), result)


def _try_helps(search: HelpSearch, goal: Goal) -> None:
    """Each help is measured alone. No more is added to a mix that is already too much."""
    race, unhelped = search.race, search.plain.columns[0].value(goal.measure)
    if (unhelped.value or 0) > (goal.low + goal.high) / 2:
        return
    too_much: list[Sequence[int]] = []
    for size, notches, settings in _mixes(Baseline(search.setup)):
        is_too_much = any(all(map(operator.ge, notches, mix)) for mix in too_much)
        if len(settings) > 1 and (is_too_much or race.best.outcome == "met"):
            continue
        candidate = race.enter(settings, size)
        with search.sampler.stage("", 0.02):
            race.measure([candidate], max(search.games // 16, race.looks[0]))
        with search.sampler.stage("", 0.02):
            race.run([candidate])
        if sign(candidate.columns[0].value(goal.measure), goal.high) > 0:
            too_much.append(notches)


def _mixes(baseline: Baseline) -> list[tuple[float, Sequence[int], dict[str, Any]]]:
    """The size, notches and settings of each mix that the player lacks, the simplest first."""
    setup = baseline.setup
    mixes: list[tuple[float, Sequence[int], dict[str, Any]]] = []
    others = (Help(),) * (len(setup.players) - 1)
    starters = [None, 0] if real_changes(baseline, {"first": "player1"}) else [None]
    for help in Help.every(setup.handicaps[0]):
        for starter in starters:
            if settings := Helps((help, *others), starter).settings(setup):
                size = size_of(step_of(baseline, *pair) or 1 for pair in settings.items())
                mixes.append((size, (*help, int(starter is not None)), settings))
    return sorted(mixes, key=lambda mix: mix[0])
