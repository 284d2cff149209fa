"""Which help gives a weaker player a fair chance? `tune`'s search, over what families do."""

import itertools
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.counts import first_setup, reseeded
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.simulate import run_simulation
from totem_sim.analysis.tune.candidates import CONFIRMING, Judge, changes_nothing
from totem_sim.analysis.tune.goals import GAMES_FINISH, Goal
from totem_sim.analysis.tune.tuning import rules_file
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.rules import MAX_HAND, MIN_PIECES
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.stats.estimate import Estimate, scaled, sign

_MORE_CARDS = 3  # the most that are added to a hand
_WORDS = {
    "player1.young": "the young rule",
    "first": "the first turn",
    "player1.hand_size": "a hand of {} cards",
    "player1.pieces": "a totem of {} pieces",
}


@dataclass(frozen=True)
class Help:
    """Some help for the first listed player, and the fraction of games that it then wins."""

    settings: dict[str, Any]
    rate: Estimate

    @property
    def name(self) -> str:
        return wording.listed([_WORDS[k].format(v) for k, v in self.settings.items()]) or "no help"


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
        finishes = (self.confirmed.unfinished_rate.value or 0) <= GAMES_FINISH.high
        return finishes and abs(self.miss(self.best)) <= self.within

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
        return rules_file(self.confirmed, self.said()[0], self.best.settings)

    def left_out(self) -> tuple[int, int]:
        return self.confirmed.left_out()

    def sentences(self) -> list[str]:
        who, best, unhelped = self.setup.labels[0], self.best, self.options[0].rate
        target, rate = f"the target of {self.target:.3g}%", wording.percent(best.rate)
        fresh = f"{self.confirmed.games:,} games that the search never saw"
        if not best.settings and self.met:
            return [f"No help is needed: {who} wins {rate}, near {target}."]
        if (self.confirmed.unfinished_rate.value or 0) > GAMES_FINISH.high:
            share = wording.percent(self.confirmed.unfinished_rate)
            return [f"No help can be recommended, as {share} of games do not finish."]
        if not best.settings and sign(best.rate, self.target / 100) > 0:
            return [
                f"Without help, {who} already wins {rate}, above {target}.",
                "The first listed player is the one who is helped.",
            ]
        if self.met:
            said = [f"Give {who} {best.name}: it then wins {rate}, near {target}."]
        else:
            said = [
                f"No help was shown to bring {who} within {self.within:g} points of {target}.",
                f"The nearest is {best.name}, with which it wins {rate}.",
            ]
        if best.settings and unhelped.value is not None:
            said.append(f"Without help it wins {wording.percent(unhelped)}.")
        length = wording.figure(self.confirmed.turns, " turns")
        return [*said, f"The advice was confirmed on {fresh}, which lasted {length}."]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"help": option.name, "settings": changes_text(option.settings)}
            | columns("rate", option.rate, "")
            | {"best": option == self.best}
            for option in self.options
        ]

    def figures(self) -> dict[str, Any]:
        return {
            "target": self.target / 100,
            "within": self.within / 100,
            "met": self.met,
            "best": vars(self.best) | {"result": self.confirmed.nested()},
            "options": [vars(option) for option in self.options],
        }


def handicap(
    *, target: float | None = None, within: float = defaults.WITHIN, **options: Unpack[Options]
) -> Handicapping:
    """Find the simplest help with which the first listed player wins about `target` percent.

    By default that is a fair share, and the players are a child and a planner.
    """
    setup = read_setup(options, Setup().edited({"players": defaults.FAMILY}))
    effort = Effort.read(options, defaults.GAMES["handicap"])
    if len(setup.players) == 1:
        raise InputError(
            "handicap needs the weaker player and a rival, as in --players child,planner"
        )
    if target is not None:
        target = values.number("target, in percent,", str(target).removesuffix("%"), 1, 99)
    within = values.number("within", within, 0.1, 50)
    with open_pool(options) as pool:
        return finished(run_handicap(pool, setup, effort, target, within), pool)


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
    with kept(pool, lambda: None):
        with pool.stage("preparing the search", 0):
            games = run_simulation(pool, setup, effort).games if effort.precision else effort.games
        judge = Judge(pool, {count: setup}, goals, games, defaults.SECONDS_PER_TURN, survey=True)
        for settings in sorted(mixes, key=judge.change_of):
            with pool.stage(f"trying {Help(settings, Estimate()).name}", 0.9 / len(mixes)):
                judge.judge(settings)
        # Help is no cure for winning too often, nor for games that do not finish.
        plain = judge.candidates[0]
        if not plain.figures:
            raise InputError(plain.reason)
        found = plain.figures[count]
        is_beyond = (found["player1"].value or 0) > target or GAMES_FINISH.status(found) == "missed"
        chosen = plain if is_beyond else judge.best
        design = reseeded(judge.designs_of(chosen.settings)[count], judge.fresh_seed)
        with pool.stage("confirming the best", 1):
            run = run_simulation(pool, first_setup([design]), Effort(CONFIRMING * games))
    best = Help(chosen.settings, run.tally.rates("player")[0])
    options = [
        best if c is chosen else Help(c.settings, scaled(c.figures[count]["player1"], 0.01))
        for c in judge.candidates
        if c.figures
    ]
    refused = [c.reason for c in judge.candidates if c.reason]
    warnings = (
        (f"{len(refused)} mixes cannot be played; the first, as {refused[0]}.",) if refused else ()
    )
    return Handicapping(
        setup=setup,
        target=target,
        within=within,
        options=options,
        best=best,
        confirmed=run,
        warnings=warnings,
    )


def _mixes(setup: Setup) -> list[dict[str, Any]]:
    """Every mix of the helps that this player does not have already."""
    has = setup.handicaps[0]
    helps: dict[str, Any] = {
        "player1.young": [] if has.young else [True],
        "first": [] if changes_nothing(setup, "first", "player1") else ["player1"],
        "player1.hand_size": range(
            has.hand_size + 1, min(has.hand_size + _MORE_CARDS, MAX_HAND) + 1
        ),
        "player1.pieces": range(has.pieces - 1, MIN_PIECES - 1, -1),
    }
    return [
        {key: value for key, value in zip(helps, mix, strict=True) if value}
        for mix in itertools.product(*([None, *listed] for listed in helps.values()))
    ]
