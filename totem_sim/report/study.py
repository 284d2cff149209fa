"""The analyses behind a balance report, each with the command that repeats it.

Runs that measure one quantity play the same games, so that it has one value in the report.
"""

import logging
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from totem_sim.analysis import (
    compare,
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
from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.counts import changed
from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.result import Result, kept
from totem_sim.analysis.replay import Replay, run_replay
from totem_sim.analysis.simulate import run_simulation
from totem_sim.errors import InputError
from totem_sim.game.rules import NAMED_RULES, load_rules
from totem_sim.game.values import as_text
from totem_sim.present.words import all_jumping
from totem_sim.report.folder import BOARD_FILE
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Changes, Setup, Variant, changes_text, read_variant

CHILD_TARGET = 33  # % of two-player games
_PILOT_GAMES = 200
_LADDER = ("child", "greedy", "planner", "blocker")
_SOLVING = ("expert", "master")
_FULL_FROM = defaults.REPORT_GAMES["default"]  # with fewer games: no `search`, and fewer boards
_BOARDS, _FULL_BOARDS = 8, 24
_SCORED = ("turns", "order_gap", "colour_gap", "ties", "skill")
# What each run measures, for people, and about what share of the time it takes.
_STAGES = {
    "table": ("your table", 0.01),
    "seats": ("the seats", 0.01),
    "repairs": ("repairs to the seats", 0.09),
    "placement": ("placement", 0.01),
    "mirrored": ("a repair to placement", 0.02),
    "young": ("the young rule", 0.1),
    "handicap": ("help for a child", 0.06),
    "luck": ("luck and skill", 0.02),
    "tournament": ("the ladder of players", 0.12),
    "habits": ("how to play well", 0.08),
    "flow": ("how games go", 0.01),
    "boards": ("other boards", 0.14),
    "robustness": ("other readings of the rules", 0.24),
    "compare": ("the variants", 0.03),
}
_COMMANDS = {
    "table": "simulate",
    "repairs": "compare",
    "mirrored": "compare",
    "boards": "robustness",
}

Found = TypeVar("Found", bound=Result)
Analysis = Callable[[Pool, Setup, Effort], Found]


class Study:
    """Runs everything once. An analysis that makes no sense here is left out, with the reason."""

    def __init__(self, pool: Pool, given: Setup, games: int, variants: Sequence[Variant]) -> None:
        self._pool, self.games = pool, games
        self.results: dict[str, Result] = {}
        self.commands: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self.setup = setup = _among_equals(given)
        first, count = setup.players[0], len(setup.players)
        self.rival = "planner" if first.name in ("greedy", "child", "random") else "greedy"
        self.changes = dict(compare.read_variants(variants))  # of every design, by its name
        # Refuse a faulty variant now, and not after minutes of play.
        compare.designs_of({count: setup}, list(self.changes.items()))
        with pool.stage("trying a few games", 0), kept(pool, lambda: None):
            pilot = run_simulation(pool, setup, Effort(_PILOT_GAMES))
        if not pilot.tally.finished:
            raise InputError(
                f"no game finished, of {_PILOT_GAMES} tried, so there is no balance to report"
            )

        counts = [count, *(n for n in young.COUNTS if n != count)]
        self.table = None
        if not given.equal_players:
            self.table = self._run("table", given, games, run_simulation)
        self.seats = [run for n in young.COUNTS if (run := self._seats(n))]
        self.repairs = self._repairs("repairs", _seat_repairs(setup), young.COUNTS, _SCORED)
        self.placement = self._run("placement", setup, games, placement.run_placement)
        self.mirrored = self._repairs(
            "mirrored", [{"placement": "mirrored"}], [count], ("placement_gap", *_SCORED)
        )
        self.young = self._run("young", setup, games, young.run_young)
        self.handicap = self._handicap()
        mixed = [first, self.rival, *setup.players[2:]]
        if not given.equal_players:
            mixed = list(given.players)
        splits = (self._luck("luck", setup.players), self._luck("luck-unequal", mixed))
        self.luck = list(filter(None, splits))
        self.ladder = self._ladder()
        self.habits = self._run("habits", setup, -(-games // 2), habits.run_habits)
        self.flow = self._run("flow", setup, games, flow.run_flow)
        boards, fewer = _FULL_BOARDS if games >= _FULL_FROM else _BOARDS, -(-games // 3)
        on_boards = partial(robustness.run_robustness, boards=boards)
        self.boards = self._run("boards", setup, fewer, on_boards, "--boards", str(boards))
        self.robustness = self._run("robustness", setup, fewer, robustness.run_robustness)
        if any("players" in changes for changes in self.changes.values()):
            counts = [count]
        self.variants = []
        if variants:
            second = setup.changed({"players": [self.rival] * count})
            levels = (("compare-1", setup, counts), ("compare-2", second, [count]))
            for name, level, played in levels:
                if found := self._compare(name, level, variants, played):
                    self.variants.append(found)
        notable = self.flow.notable_games() if self.flow else {}
        self.replays: dict[str, Replay] = {
            name: run_replay(setup, game) for name, game in notable.items()
        }

    def commands_of(self, *results: Result | None) -> list[str]:
        names = {id(result): name for name, result in self.results.items()}
        return [self.commands[names[id(result)]] for result in results if result]

    def _seats(self, count: int) -> seats.Seats | None:
        try:
            table = self.setup.table_of(count)
        except InputError as error:
            self.left_out[f"seats-{count}"] = str(error)
            return None
        return self._run(f"seats-{count}", table, self.games, seats.run_seats)

    def _repairs(
        self, name: str, repairs: Sequence[Changes], counts: Sequence[int], measures: Sequence[str]
    ) -> compare.Comparison | None:
        """Those of some house rules that can be played here, and are not played already."""
        tried = [
            changes_text(repair)
            for repair in repairs
            if isinstance(design := changed(self.setup, repair), Setup)
            and not design.plays_like(self.setup)
        ]
        self.changes |= dict(compare.read_variants(tried))
        return self._compare(name, self.setup, tried, counts, measures) if tried else None

    def _compare(
        self,
        name: str,
        setup: Setup,
        variants: Sequence[Variant],
        counts: Sequence[int],
        measures: Sequence[str] = (),
    ) -> compare.Comparison | None:
        def analysis(pool: Pool, setup: Setup, effort: Effort) -> compare.Comparison:
            named = compare.read_variants(variants)
            tables = {n: replace(setup, line_up=setup.line_up[:1] * n) for n in counts}
            designs, names = compare.designs_of(tables, named), [name for name, _ in named]
            return compare.run_comparison(pool, designs, names, effort, measures)

        flags = [word for variant in variants for word in ("--variant", as_flag(variant))]
        if measures:
            flags += ["--measure", ",".join(measures)]
        if len(counts) > 1:
            flags += ["--for-players", as_text(counts)]
        return self._run(name, setup, self.games, analysis, *flags)

    def _handicap(self) -> handicap.Handicapping | None:
        family = self.setup.table_of(2).edited({"player1": "child"})
        analysis = partial(handicap.run_handicap, target=CHILD_TARGET)
        games = -(-self.games // 2)
        return self._run("handicap", family, games, analysis, "--target", str(CHILD_TARGET))

    def _luck(self, name: str, players: Sequence[object]) -> luck.Luck | None:
        line_up = self.setup.edited({"players": players})
        return self._run(name, line_up, -(-self.games // 2), luck.run_luck)

    def _ladder(self) -> tournament.Tournament | None:
        table, is_full = self.setup.table_of(2), self.games >= _FULL_FROM
        strong = [*_SOLVING, "search"] if is_full else _SOLVING
        games = max(self.games // (30 if is_full else 6), 2)
        for names in ([*_LADDER, *strong], _LADDER):  # some rules are too large to solve
            own = [player for player in table.players[:1] if player.label not in names]
            line_up = table.edited({"players": [*names, *own]})
            if found := self._run("tournament", line_up, games, tournament.run_tournament):
                self.left_out.pop("tournament", None)
                return found
        return None

    def _run(
        self, name: str, setup: Setup, games: int, analysis: Analysis[Found], *flags: str
    ) -> Found | None:
        kind = name.partition("-")[0]
        doing, share = _STAGES[kind]
        logging.getLogger("totem_sim").info(f"Measuring {doing}, with {wording.line_up(setup)}.")
        try:
            with self._pool.stage(f"measuring {doing}", share), kept(self._pool, lambda: None):
                result = analysis(self._pool, setup, Effort(games))
        except InputError as error:
            self.left_out[name] = str(error)
            return None
        self.results[name] = result
        words = _COMMANDS.get(kind, kind)
        self.commands[name] = command(words, setup, "--games", str(games), *flags)
        return result


def _among_equals(given: Setup) -> Setup:
    """Copies of the first player. Help that a rules file gives one player would hide the seats."""
    line_up = given.players if given.equal_players else given.line_up
    return given.with_players(line_up).table_of(max(len(line_up), 2))


def _seat_repairs(setup: Setup) -> list[Changes]:
    return [{"equal_turns": True}, {"extra_cards": [0, 1, 2, 3]}, all_jumping(setup.rules)]


def command(name: str, setup: Setup, *flags: str) -> str:
    """The shell command that plays this set-up, from within the report's folder."""
    board = setup.board
    words = ["totem-sim", name, "--players", ",".join(setup.labels)]
    words += ["--board", board.name if board.is_named else BOARD_FILE]
    for key, value in setup.differences().items():
        words += ["--set", f"{key}={as_text(value)}"]
    return shlex.join([*words, "--seed", str(setup.seed), *flags])


def as_flag(variant: Variant) -> str:
    """A variant as text; a rules file is spelt out, as the report's reader will not have it."""
    name, changes = read_variant(variant)
    changes = load_rules(name) if changes == {"rules": variant} else changes
    return name if name in NAMED_RULES else changes_text(changes) or "rules=standard"
