"""The runs behind a balance report, each with the command that repeats it.

Runs that measure one quantity play the same games, so that it has one value in the report.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from totem_sim.analysis import (
    flow,
    habits,
    handicap,
    luck,
    placement,
    robustness,
    seats,
    tournament,
    young,
)
from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.result import Result, on_interrupt
from totem_sim.analysis.compare import Comparison, run_comparison
from totem_sim.analysis.recommend import Recommendation, recommend
from totem_sim.analysis.replay import run_replay
from totem_sim.analysis.simulate import run_simulation
from totem_sim.analysis.studies.plan import Plan
from totem_sim.errors import InputError
from totem_sim.findings.evidence import TooFewGames
from totem_sim.findings.placement import weight_of
from totem_sim.game.board import Board
from totem_sim.game.flaws import flaws
from totem_sim.game.layout import Handicap
from totem_sim.game.values import as_text
from totem_sim.output.names import line_up
from totem_sim.report.folder import BOARD_FILE
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import RulesFile, Setup, changes_text, toml_lines
from totem_sim.runner.variants import Variant
from totem_sim.shell import command_line
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import COSTS, default_measures
from totem_sim.study.scorecard import fitted

CHILD_TARGET = 33  # % of two-player games
_PILOT_GAMES = 200
_LADDER = ("child", "greedy", "planner", "blocker")
_SOLVING = ("expert", "master")
_FULL_FROM = defaults.REPORT_GAMES["default"]  # with fewer games: no `search`, and fewer boards
_BOARDS, _FULL_BOARDS = 8, 24
# By the kind of run: its command, what it measures, and about what share of the time it takes.
_KINDS = {
    "table": ("simulate", "your table", 0.01),
    "seats": ("seats", "the seats", 0.015),
    "placement": ("placement", "placement", 0.01),
    "advice": ("compare", "house rules", 0.2),
    "young": ("young", "the young rule", 0.04),
    "handicap": ("handicap", "help for a child", 0.06),
    "luck": ("luck", "luck and skill", 0.02),
    "tournament": ("tournament", "the ladder of players", 0.1),
    "habits": ("habits", "how to play well", 0.08),
    "flow": ("flow", "how games go", 0.01),
    "boards": ("robustness", "other boards", 0.12),
    "robustness": ("robustness", "other readings of the rules", 0.2),
    "compare": ("compare", "the variants", 0.03),
}

AnyResult = TypeVar("AnyResult", bound=Result)
Analysis = Callable[[Pool, Setup, Effort], AnyResult]


class Runs:
    """Plays everything once. An analysis that makes no sense here is left out, with the reason."""

    def __init__(self, pool: Pool, given: Setup, games: int, variants: Any = ()) -> None:
        self._pool, self.games, self.given = pool, games, given
        self._counts: Counts = {}  # shared by the runs of `games` games
        self.results: dict[str, Result] = {}
        self.commands: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self.files: dict[str, bytes] = {}  # that the commands name
        self.setup = setup = _among_equals(given)
        first, count = setup.players[0], len(setup.players)
        self.rival = "planner" if first.name in ("greedy", "child", "random") else "greedy"
        # Refuse a faulty variant now, and not after minutes of play.
        self.given_variants = Baseline(setup).read_variants(variants)
        with pool.stage("trying a few games", 0), on_interrupt(pool, lambda: None):
            if not run_simulation(pool, setup, Effort(_PILOT_GAMES)).tally.finished:
                why = f"no game finished, of {_PILOT_GAMES} tried, so there is no balance to report"
                raise InputError(". ".join([why, *map(str, flaws(setup.layout))]))

        self.table = (
            None if given.equal_players else self._run("table", given, games, run_simulation)
        )
        counts = sorted(defaults.COUNTS, key=lambda other: other != count)
        self.seats = [run for other in counts if (run := self._seats(other))]
        self.placement = self._placement()
        self.recommendation = self._recommend()
        at_count = partial(young.run_young, counts=self._counts, for_players=[count])
        self.young = self._run("young", setup, games, at_count, "--for-players", str(count))
        self.handicap = self._handicap()
        mixed = [first, self.rival, *setup.players[2:]] if given.equal_players else given.players
        lucks = (self._luck("luck", setup.players), self._luck("luck-unequal", mixed))
        self.luck = list(filter(None, lucks))
        self.ladder = self._ladder()
        self.habits = self._run("habits", setup, -(-games // 2), habits.run_habits)
        self.flow = self._run("flow", setup, games, flow.run_flow)
        boards, fewer = _FULL_BOARDS if games >= _FULL_FROM else _BOARDS, -(-games // 4)
        on_boards = partial(robustness.run_robustness, boards=boards)
        self.boards = self._run("boards", setup, fewer, on_boards, "--boards", str(boards))
        self.robustness = self._run("robustness", setup, fewer, robustness.run_robustness)
        self.variants = self._variants(counts) if self.given_variants else []
        notable = self.flow.notable_games() if self.flow else {}
        self.replays = {name: run_replay(setup, game) for name, game in notable.items()}

    def name_of(self, result: Result) -> str:
        return next(name for name, known in self.results.items() if known is result)

    def variants_at_own_count(self) -> Comparison:
        """A view of the first comparison, which plays nothing."""
        plan = self._plan(self.setup, ())
        return run_comparison(None, plan, self._counts)

    def _seats(self, count: int) -> seats.Seats | None:
        name, table = f"seats-{count}", fitted(self.setup, partial(Setup.table_of, count=count))
        if isinstance(table, str):
            self.left_out[name] = table
            return None
        return self._run(name, table, self.games, partial(seats.run_seats, counts=self._counts))

    def _placement(self) -> placement.Placement | None:
        """A board with many arrangements may take twice the games of the other runs."""
        run = self._run("placement", self.setup, self.games, placement.run_placement)
        if run and isinstance(run.doubt, TooFewGames) and run.doubt.needed <= 2 * self.games:
            return self._run("placement", self.setup, 2 * self.games, placement.run_placement)
        return run

    def _recommend(self) -> Recommendation:
        tables = {len(run.setup.players): run.setup for run in self.seats}
        weight = weight_of(self.placement.best_minus_worst) if self.placement else "nothing"
        with self._stage("advice", self.setup):
            advice = recommend(self._pool, tables, self.games, self._counts, weight == "much")
        for count, comparison in advice.comparisons.items():
            flags = [*self._variant_flags(comparison.given), "--measure", as_text(comparison.keys)]
            self._keep(f"advice-{count}", comparison, comparison.setup, self.games, flags)
        return advice

    def _variants(self, counts: Sequence[int]) -> list[Comparison]:
        """At every count that the design fits, and at a second level of skill."""
        copied = Baseline(self.setup.with_players(self.setup.players[:1] * max(counts)), (*counts,))
        fitting = [n for n, design in copied.designs({}).items() if isinstance(design, Setup)]
        if len(fitting) == 1 or any("players" in v.changes for v in self.given_variants):
            fitting = []
        second = self.setup.changed({"players": [self.rival] * len(self.setup.players)})
        comparisons = []
        for name, setup, played in (("compare-1", self.setup, fitting), ("compare-2", second, [])):
            plan = self._plan(setup, played)
            flags = [*self._variant_flags(plan.variants), "--measure", as_text(plan.measures)]
            flags += ["--for-players", as_text(played)] if played else []
            analysis = partial(_compare, plan, self._counts)
            comparisons.append(self._run(name, setup, self.games, analysis, *flags))
        return list(filter(None, comparisons)) if comparisons[0] else []

    def _plan(self, setup: Setup, counts: Sequence[int]) -> Plan:
        baseline = Baseline(setup)
        if counts:
            baseline = Baseline(setup.with_players(setup.players[:1] * max(counts)), (*counts,))
        designs = [
            fitted(setup, partial(Setup.changed, changes=v.changes)) for v in self.given_variants
        ]
        keys = default_measures([setup, *(d for d in designs if isinstance(d, Setup))])
        return Plan(
            "compare", baseline, (*self.given_variants,), Effort(self.games), (*keys, *COSTS)
        )

    def _variant_flags(self, variants: Sequence[Variant]) -> list[str]:
        """The report's reader has none of the user's files, so the folder gets copies."""
        flags = []
        for number, variant in enumerate(variants, 1):
            keys: dict[str, Any] = dict(variant.changes)
            if isinstance(board := keys.get("board"), Board) and not board.is_named:
                keys["board"] = self._file(f"variant-{number}-board.toml", board.to_toml())
            for index, source in enumerate(keys.setdefault("rules", [])):
                if isinstance(source, RulesFile):
                    name = f"variant-{number}-rules{f'-{index + 1}' * bool(index)}.toml"
                    text = toml_lines(source.keys) or "# No change.\n"
                    keys["rules"] = [
                        *keys["rules"][:index],
                        self._file(name, text),
                        *keys["rules"][index + 1 :],
                    ]
            if changes_text(keys) != variant.name:
                keys = {"name": variant.name} | keys
            flags += [
                "--variant",
                changes_text(keys | ({"note": variant.note} if variant.note else {})),
            ]
        return flags

    def _file(self, name: str, text: str) -> str:
        self.files[name] = text.encode()
        return name

    def _handicap(self) -> handicap.Handicapping | None:
        family = fitted(self.setup, lambda setup: setup.table_of(2).changed({"player1": "child"}))
        if isinstance(family, str):
            return None
        if family.equal_players:
            family = family.changed({"player2": "planner"})
        analysis = partial(handicap.run_handicap, target=CHILD_TARGET)
        games = -(-self.games // 2)
        return self._run("handicap", family, games, analysis, "--target", str(CHILD_TARGET))

    def _luck(self, name: str, players: Sequence[object]) -> luck.Luck | None:
        table = self.setup.edited({"players": players})
        return self._run(name, table, -(-self.games // 2), luck.run_luck)

    def _ladder(self) -> tournament.Tournament | None:
        table, is_full = self.setup.table_of(2), self.games >= _FULL_FROM
        strong = [*_SOLVING, "search"] if is_full else _SOLVING
        games = max(self.games // (30 if is_full else 6), 2)
        for names in ([*_LADDER, *strong], _LADDER):  # some rules are too large to solve
            own = [player for player in table.players[:1] if player.label not in names]
            entrants = table.edited({"players": [*names, *own]})
            if ladder := self._run("tournament", entrants, games, tournament.run_tournament):
                self.left_out.pop("tournament", None)
                return ladder
        return None

    @contextmanager
    def _stage(self, name: str, setup: Setup) -> Iterator[None]:
        _, subject, share = _KINDS[name.partition("-")[0]]
        logging.getLogger("totem_sim").info(f"Measuring {subject}, with {line_up(setup.labels)}.")
        with (
            self._pool.stage(f"measuring {subject}", share),
            on_interrupt(self._pool, lambda: None),
        ):
            yield

    def _run(
        self, name: str, setup: Setup, games: int, analysis: Analysis[AnyResult], *flags: str
    ) -> AnyResult | None:
        try:
            with self._stage(name, setup):
                result = analysis(self._pool, setup, Effort(games))
        except InputError as error:
            self.left_out[name] = str(error)
            return None
        self._keep(name, result, setup, games, flags)
        return result

    def _keep(
        self, name: str, result: Result, setup: Setup, games: int, flags: Sequence[str]
    ) -> None:
        self.results[name] = result
        subcommand = _KINDS[name.partition("-")[0]][0]
        self.commands[name] = command(subcommand, setup, "--games", str(games), *flags)


def _compare(plan: Plan, counts: Counts, pool: Pool, *_: object) -> Comparison:
    return run_comparison(pool, plan, counts)


def _among_equals(given: Setup) -> Setup:
    """Copies of the first player who has no help. Help for one player would hide the seats."""
    player = given.players[0]
    if not given.equal_players:
        unhelped = [
            replace(p, given=tuple(pair for pair in p.given if pair[0] not in Handicap._fields))
            for p in given.players
        ]
        player = next((p for p in given.players if p in unhelped), unhelped[0])
    return given.with_players([player]).table_of(max(len(given.players), 2))


def command(name: str, setup: Setup, *flags: str) -> str:
    """The shell command that plays this set-up, from within the report's folder."""
    words = ["totem-sim", name, "--players", ",".join(setup.labels)]
    words += ["--board", setup.board.name if setup.board.is_named else BOARD_FILE]
    for key, value in setup.differences().items():
        words += ["--set", f"{key}={as_text(value)}"]
    return command_line([*words, "--seed", str(setup.seed), *flags])
