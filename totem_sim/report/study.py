"""The analyses behind a balance report, each with the command that repeats it."""

import logging
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from totem_sim.analysis import compare, flow, luck, placement, robustness, seats, tournament, young
from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.result import Result, kept
from totem_sim.analysis.replay import Replay, run_replay
from totem_sim.analysis.simulate import run_simulation
from totem_sim.errors import InputError
from totem_sim.game.rules import NAMED_RULES
from totem_sim.game.values import as_text
from totem_sim.report.folder import BOARD_FILE
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, Variant, changes_text, read_variant

_PILOT_GAMES = 200
_LADDER = ("child", "greedy", "planner", "blocker", "expert", "search")
_SEARCH_FROM = defaults.REPORT_GAMES["default"]  # `search` is too slow for a quick report
# What each kind of analysis measures, for people, and about what share of the time one run takes.
_STAGES = {
    "seats": ("the seats", 0.02),
    "placement": ("placement", 0.02),
    "young": ("the young rule", 0.09),
    "luck": ("luck and skill", 0.02),
    "tournament": ("the ladder of players", 0.24),
    "flow": ("how games go", 0.01),
    "robustness": ("whether the findings hold", 0.48),
    "compare": ("the variants", 0.03),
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
        self.setup = setup = given.table_of(max(len(given.players), 2))
        other = "planner" if setup.players[0].name in ("greedy", "child", "random") else "greedy"
        levels = [setup, setup.changed({"players": [other] * len(setup.players)})]
        named = [_designs(setup, variants)] if variants else []
        try:
            named += [_designs(levels[1], variants)] if variants else []
        except InputError as error:  # a variant may set an option that only the first level has
            self.left_out["compare-2"] = str(error)
        with pool.stage("trying a few games", 0), kept(pool, lambda: None):
            pilot = run_simulation(pool, setup, Effort(_PILOT_GAMES))
        if not pilot.tally.finished:
            raise InputError(
                f"no game finished, of {_PILOT_GAMES} tried, so there is no balance to report"
            )

        self.seats = [run for count in young.COUNTS if (run := self._seats(count))]
        self.placement = self._run("placement", setup, 2 * games, placement.run_placement)
        self.young = self._run("young", setup, games, young.run_young)
        mixed = given if not given.equal_players else setup.changed({"player2": other})
        line_ups = {"luck": setup, "luck-unequal": setup.changed({"players": mixed.players})}
        splits = (
            self._run(name, line_up, games, luck.run_luck) for name, line_up in line_ups.items()
        )
        self.luck = list(filter(None, splits))
        self.ladder = self._ladder()
        self.flow = self._run("flow", setup, games, flow.run_flow)
        self.robustness = self._run("robustness", setup, games, robustness.run_robustness)
        flags = [word for variant in variants for word in ("--variant", as_flag(variant))]
        self.variants = [
            self._measure(
                f"compare-{n}", level, 2 * games, partial(_compared, listed, variants), flags
            )
            for n, (level, listed) in enumerate(zip(levels, named, strict=False), 1)
        ]
        notable = self.flow.notable_games() if self.flow else {}
        self.replays: dict[str, Replay] = {
            name: run_replay(setup, game) for name, game in notable.items()
        }

    def command_of(self, result: Result) -> str:
        return next(self.commands[name] for name, known in self.results.items() if known is result)

    def _seats(self, count: int) -> seats.Seats | None:
        try:
            return self._run(
                f"seats-{count}", self.setup.table_of(count), 3 * self.games, seats.run_seats
            )
        except InputError as error:
            self.left_out[f"seats-{count}"] = str(error)
            return None

    def _ladder(self) -> tournament.Tournament | None:
        entrants = [name for name in _LADDER if name != "search" or self.games >= _SEARCH_FROM]
        games = max(self.games // (20 if "search" in entrants else 3), 2)
        table = self.setup.table_of(2)
        own = [p for p in table.players[:1] if p.label not in entrants]
        for names in (entrants, [name for name in entrants if name != "expert"]):
            line_up = table.edited({"players": [*names, *own]})
            if found := self._run("tournament", line_up, games, tournament.run_tournament):
                self.left_out.pop("tournament", None)
                return found
        return None

    def _run(self, name: str, setup: Setup, games: int, analysis: Analysis[Found]) -> Found | None:
        try:
            return self._measure(name, setup, games, analysis)
        except InputError as error:
            self.left_out[name] = str(error)
            return None

    def _measure(
        self,
        name: str,
        setup: Setup,
        games: int,
        analysis: Analysis[Found],
        flags: Sequence[str] = (),
    ) -> Found:
        kind = name.partition("-")[0]
        doing, share = _STAGES[kind]
        logging.getLogger("totem_sim").info(f"Measuring {doing}, with {wording.line_up(setup)}.")
        with self._pool.stage(f"measuring {doing}", share), kept(self._pool, lambda: None):
            result = analysis(self._pool, setup, Effort(games))
        self.results[name] = result
        self.commands[name] = command(kind, setup, "--games", str(games), *flags)
        return result


def command(name: str, setup: Setup, *flags: str) -> str:
    """The shell command that plays this set-up, from within the report's folder."""
    board = setup.board.name if setup.board.is_bundled else BOARD_FILE
    words = ["totem-sim", name, "--players", ",".join(setup.labels), "--board", board]
    for key, value in setup.differences().items():
        words += ["--set", f"{key}={as_text(value)}"]
    return shlex.join([*words, "--seed", str(setup.seed), *flags])


def _designs(setup: Setup, variants: Sequence[Variant]) -> compare.Designs:
    return compare.designs_of({len(setup.players): setup}, compare.read_variants(variants))


def _compared(
    designs: compare.Designs, variants: Sequence[Variant], pool: Pool, _: Setup, effort: Effort
) -> compare.Comparison:
    names = [name for name, _ in compare.read_variants(variants)]
    return compare.run_comparison(pool, designs, names, effort)


def as_flag(variant: Variant) -> str:
    """A variant as text; a rules file is spelt out, as the report's reader will not have it."""
    name, changes = read_variant(variant)
    return name if name in NAMED_RULES else changes_text(changes) or "rules=standard"
