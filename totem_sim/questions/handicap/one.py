"""Help for one player: the simplest mix with which it wins about as often as is wanted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from totem_sim.errors import InputError
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.names import one_among
from totem_sim.output.numbers import capital, counted, percent_cell, spoken
from totem_sim.output.teller import help_words
from totem_sim.questions.handicap.helps import Help, Helps, refusals
from totem_sim.questions.handicap.verdict import HelpResult, confirmed
from totem_sim.questions.tune.tuning import repeatable_rules
from totem_sim.runner.setup import changes_text
from totem_sim.stats.estimate import Estimate, scaled, sign
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.edits import real_changes, size_of, step_of
from totem_sim.study.goals import GAMES_FINISH, Goal, Judgement, judge, judge_goal
from totem_sim.study.race import CONFIRMING, Candidate, Race, search_games
from totem_sim.study.result import Row
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import first_setup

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
    options: list[Helped]

    question = "Which help gives the weaker player a fair chance?"

    @property
    def best(self) -> Helped:
        return Helped(self.settings, self.confirmed.tally.rates("player")[0])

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
        rows = [[f"Best: {self.best.name}", percent_cell(self.best.rate)]]
        bars = [Bar(capital(self.best.name), scaled(self.best.rate, 100))]
        for option in shown:
            rows.append([capital(option.name), percent_cell(option.rate)])
            bars.append(Bar(capital(option.name), scaled(option.rate, 100), MUTED))
        return [
            Table(title, ["Help", "Wins"], rows, self.fresh_words),
            Chart(title, bars, line=(self.target, "the target")),
        ]

    def details(self) -> list[Exhibit]:
        rows = [[capital(option.name), percent_cell(option.rate)] for option in self.options]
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
    setup, baseline = sampler.setup, Baseline(sampler.setup)
    if len(setup.players) == 1:
        raise InputError(
            "handicap needs the weaker player and a rival, as in --players child,planner"
        )
    aim, games = target or 100 / len(setup.players), search_games(sampler, baseline)
    goals = [Goal("player1", aim - within, aim + within), GAMES_FINISH]
    race = Race(sampler, baseline, goals, (games / 16, CONFIRMING * games))

    def result(best: Candidate, judgement: Judgement) -> Handicapping:
        options = []
        for candidate in race.candidates:
            (column,) = judgement.columns if candidate is best else candidate.columns
            if column.tally:
                options.append(Helped(dict(candidate.changes), column.tally.rates("player")[0]))
        return Handicapping(
            setup=setup,
            target=aim,
            within=within,
            settings=dict(best.changes),
            judgement=judgement,
            options=options,
            notes=refusals(candidate.unplayable for candidate in race.candidates),
        )

    def so_far() -> Handicapping | None:
        if not race.candidates or not race.best.games:
            return None
        return result(race.best, judge(race.best.columns, goals))

    sampler.so_far = so_far
    with sampler.stage("trying mixes of help", 0.7):
        best = _simplest(sampler, race, baseline, goals[0])
    return result(best, confirmed(sampler, setup, best.changes, goals, games))


def _simplest(sampler: Sampler, race: Race, baseline: Baseline, goal: Goal) -> Candidate:
    """Each help is measured alone. No more is added to a mix that is already too much."""
    plain = race.enter({})
    with sampler.stage("", 0.1):
        race.run([plain])
    first_setup(plain.columns)
    # Help is no cure for winning too often, nor for games that do not finish.
    is_ahead = (plain.columns[0].value(goal.measure).value or 0) > (goal.low + goal.high) / 2
    if is_ahead or judge_goal(plain.columns[0], GAMES_FINISH).status == "missed":
        return plain
    too_much: list[Sequence[int]] = []
    for size, notches, settings in _mixes(baseline):
        is_needless = race.best.outcome == "met" or any(
            all(own >= least for own, least in zip(notches, mix, strict=True)) for mix in too_much
        )
        if is_needless and len(settings) > 1:
            continue
        candidate = race.enter(settings, size)
        with sampler.stage("", 0.02):
            race.measure([candidate], race.looks[0])
        with sampler.stage("", 0.02):
            race.run([candidate])
        if sign(candidate.columns[0].value(goal.measure), goal.high) > 0:
            too_much.append(notches)
    return race.best


def _mixes(baseline: Baseline) -> list[tuple[float, Sequence[int], dict[str, Any]]]:
    """The size, notches and settings of each mix that the player lacks, the simplest first."""
    setup, mixes = baseline.setup, []
    others = (Help(),) * (len(setup.players) - 1)
    starters = [None, 0] if real_changes(baseline, {"first": "player1"}) else [None]
    for help in Help.every(setup.handicaps[0]):
        for starter in starters:
            if settings := Helps((help, *others), starter).settings(setup):
                size = size_of(step_of(baseline, *pair) or 1 for pair in settings.items())
                mixes.append((size, (*help, int(starter is not None)), settings))
    return [*sorted(mixes, key=lambda mix: mix[0])]
