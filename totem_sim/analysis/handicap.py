"""Which help gives a weaker player a fair chance? `tune`'s search, over what families do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.calibrate.fitting import run_calibration
from totem_sim.analysis.common.options import Effort, Options, edited_setup, open_pool, read_setup
from totem_sim.analysis.common.result import Result, columns, on_interrupt, timed
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.analysis.even import helps
from totem_sim.analysis.even.table import EvenTable, run_even, run_even_for
from totem_sim.analysis.simulate import run_simulation
from totem_sim.analysis.tune.candidates import CONFIRMING, Search, changes_nothing
from totem_sim.analysis.tune.tuning import rules_file
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.findings.evidence import Caveat, Finding, Note, finishes, unfinished_of
from totem_sim.findings.goals import GAMES_FINISH, Goal
from totem_sim.findings.search import HelpFinding, help_verdict, is_near
from totem_sim.game import values
from totem_sim.game.playtests import TITLE, load_playtests
from totem_sim.output.rules_words import help_words
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline


@dataclass(frozen=True)
class Help:
    """Some help for the first listed player, and the fraction of games that it then wins."""

    settings: dict[str, Any]
    rate: Estimate

    @property
    def name(self) -> str:
        return help_words(self.settings.items())


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Handicapping(Result):
    """Each help that was tried, the simplest first. The best was measured again on fresh games."""

    target: float  # %
    within: float  # points
    options: list[Help]
    best: Help
    confirmed: Simulation

    @property
    def met(self) -> bool:
        """Whether the best's confirmed rate is near the target, and its games finish."""
        return finishes(self.confirmed.tally) and is_near(self.best.rate, self.target, self.within)

    def miss(self, option: Help) -> float:
        return 100 * (option.rate.value or 0) - self.target

    def shortlist(self, mixes: int = 8) -> list[Help]:
        """Each help alone, and the simplest mixes near the target or else the nearest."""
        mixed = [option for option in self.options if len(option.settings) > 1]
        near = sorted(mixed, key=lambda option: max(abs(self.miss(option)), self.within))[:mixes]
        alone = sorted((o for o in self.options if o not in mixed), key=lambda o: list(o.settings))
        return alone + [option for option in mixed if option in near or option == self.best]

    def rules_toml(self) -> str:
        """The best help, as a file that `--rules` reads."""
        return rules_file(self.confirmed, self.answer, self.best.settings)

    def left_out(self) -> tuple[int, int]:
        return self.confirmed.left_out()

    def conclude(self) -> Sequence[Finding]:
        run, best, aim = self.confirmed, self.best, (self.target, self.within)
        if unfinished := unfinished_of(len(self.setup.players), run.games, run.unfinished):
            return [unfinished]
        verdict = help_verdict(bool(best.settings), best.rate, *aim)
        advice = tuple(self.setup.labels), tuple(best.settings.items())
        return [HelpFinding(verdict, *advice, best.rate, self.options[0].rate, *aim, run.games)]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"help": option.name, "settings": changes_text(option.settings)}
            | columns("rate", option.rate, "")
            | {"best": option == self.best}
            for option in self.options
        ]

    def json_keys(self) -> dict[str, Any]:
        return {
            "target": self.target / 100,
            "within": self.within / 100,
            "met": self.met,
            "best": vars(self.best) | {"result": self.confirmed.nested()},
            "options": [vars(option) for option in self.options],
        }


def handicap(
    *,
    target: float | None = None,
    within: float | None = None,
    even: bool = False,
    log: StrPath | None = None,
    people: str | Sequence[str] = (),
    title: str = TITLE,
    **options: Unpack[Options],
) -> Handicapping | EvenTable:
    """Find the simplest help with which the first listed player wins about `target` percent.

    By default that is a fair share, and the players are a child and a planner. That gives a
    `Handicapping`. With `even`, every player may be helped, and the result is an `EvenTable`. A
    playtest `log` then gives the players: its `people`, or those who most often play together.
    """
    even = even or log is not None
    effort = Effort.read(options, defaults.GAMES["handicap"])
    usual = defaults.EVEN_WITHIN if even else defaults.WITHIN
    within = usual if within is None else values.number("within", within, 0.1, 50)
    names = values.items("people", people)
    if even and target is not None:
        raise InputError("an even game aims at a fair share for everybody, so it takes no target")
    if log is not None:
        setup, playtests = edited_setup(options), load_playtests(log, title)
        with open_pool(options) as pool:
            with pool.stage("fitting the log", 0.3):
                games = min(effort.games, defaults.GAMES["calibrate"])
                fit = run_calibration(pool, setup, playtests, games)
            with pool.stage("", 1):
                return timed(run_even_for(pool, setup, fit, names, effort, within), pool)
    if names:
        raise InputError("--people needs --log, the playtest log that names them")
    setup = read_setup(options, Setup().edited({"players": defaults.FAMILY}))
    if len(setup.players) == 1:
        raise InputError(
            "handicap needs the weaker player and a rival, as in --players child,planner"
        )
    if target is not None:
        target = values.number("target, in percent,", str(target).removesuffix("%"), 1, 99)
    with open_pool(options) as pool:
        if even:
            return timed(run_even(pool, setup, effort, within), pool)
        return timed(run_handicap(pool, setup, effort, target, within), pool)


def run_handicap(
    pool: Pool,
    setup: Setup,
    effort: Effort,
    target: float | None = None,
    within: float = defaults.WITHIN,
) -> Handicapping:
    count = len(setup.players)
    target, mixes = target or 100 / count, _mixes(setup)
    goals = [Goal("player1", target - within, target + within), GAMES_FINISH]
    with on_interrupt(pool, lambda: None):
        with pool.stage("preparing the search", 0):
            games = run_simulation(pool, setup, effort).games if effort.precision else effort.games
        baseline = Baseline(setup)
        search = Search(pool, baseline, goals, games, defaults.SECONDS_PER_TURN, survey=True)
        for settings in sorted(mixes, key=search.change_of):
            with pool.stage(f"trying {help_words(settings.items())}", 0.9 / len(mixes)):
                search.attempt(settings)
        # Help is no cure for winning too often, nor for games that do not finish.
        plain = search.candidates[0]
        if not plain.values:
            raise InputError(plain.reason)
        rate, unfinished = (plain.values[count][goal.measure] for goal in goals)
        is_beyond = (rate.value or 0) > target or GAMES_FINISH.status(unfinished) == "missed"
        chosen = plain if is_beyond else search.best
        helped = baseline.on_next_seed.setup.changed(chosen.settings)
        with pool.stage("confirming the best", 1):
            run = run_simulation(pool, helped, Effort(CONFIRMING * games))
    best = Help(chosen.settings, run.tally.rates("player")[0])
    options = [
        best if c is chosen else Help(c.settings, scaled(c.values[count]["player1"], 0.01))
        for c in search.candidates
        if c.values
    ]
    refused = [c.reason for c in search.candidates if c.reason]
    notes = (Note(Caveat.MIXES_REFUSED, (len(refused), refused[0])),) if refused else ()
    return Handicapping(
        setup=setup,
        target=target,
        within=within,
        options=options,
        best=best,
        confirmed=run,
        notes=notes,
    )


def _mixes(setup: Setup) -> list[dict[str, Any]]:
    """Every mix of the helps that this player does not have already."""
    others = (helps.Help(),) * (len(setup.players) - 1)
    starters = [None] if changes_nothing(setup, "first", "player1") else [None, 0]
    return [
        helps.Helps((help, *others), starter).settings(setup)
        for help in helps.Help.every(setup.handicaps[0])
        for starter in starters
    ]
