"""What does the young players' variant change?"""

from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import columns, finished
from totem_sim.analysis.compare import Comparison, run_comparison
from totem_sim.analysis.flow import run_flow
from totem_sim.analysis.placement import placement_gap
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.players.registry import read_player, weaker_than
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, scaled, sign

COUNTS = (2, 3, 4)
CHILD = "child"

# Each measure's name for people, and whether it is a fraction.
MEASURES = {
    "turns": ("Turns, mean", False),
    "median": ("Turns, median", False),
    "p95": ("Turns, 95th percentile", False),
    "minutes": ("Minutes, mean", False),
    "no_move": ("Turns without a move", True),
    "first_player": ("First player wins", True),
    "colour_gap": ("A colour's largest distance from a fair share", True),
    "placement_gap": ("Best minus worst arrangement", True),
    "weaker_wins": ("One weaker player wins", True),
    "child_wins": ("A child wins, alone under the young rule", True),
}


@dataclass(frozen=True)
class Change:
    """One measure under both rules. The difference is given where the games are paired."""

    standard: Estimate
    young: Estimate
    difference: Estimate = Estimate()  # noqa: RUF009 (it is frozen)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Young(Comparison):
    """The young variant against the standard rules, for the given line-up and for 2, 3 and 4."""

    seconds_per_turn: float
    weaker: str
    by_count: dict[int, dict[str, Change]]

    def sentences(self) -> list[str]:
        said = [self.variants[0].sentence().replace("With young", "Under the young rule", 1)]
        count = len(self.setup.players) if len(self.setup.players) in self.by_count else None
        if count is None or self.variants[0].turns.value is None:
            return said
        found, stronger = self.by_count[count], self.setup.labels[0]
        if self.setup.equal_players:
            minutes = [
                wording.figure(e, " minutes")
                for e in (found["minutes"].young, found["minutes"].standard)
            ]
            said.append(
                f"At {self.seconds_per_turn:g} seconds a turn it takes {minutes[0]} "
                f"instead of {minutes[1]}."
            )
        weaker, child = found["weaker_wins"], found["child_wins"]
        return [
            *said,
            *self.placement_sentence(),
            f"Against {stronger}, {self.weaker} wins {wording.percent(weaker.young)} instead of "
            f"{wording.percent(weaker.standard)}.",
            f"A child who alone plays by the young rule wins {wording.percent(child.young)} "
            f"instead of {wording.percent(child.standard)}, where an even game is "
            f"{100 / count:.3g}%.",
        ]

    def placement_sentence(self) -> list[str]:
        """None, or one."""
        gap = self.by_count.get(len(self.setup.players), {}).get("placement_gap")
        if not gap or gap.young.value is None or gap.standard.value is None:
            return []
        before, after = (
            wording.points(found)
            if sign(found) > 0
            else f"{wording.points(found)}, no clear difference,"
            for found in (gap.standard, gap.young)
        )
        return [
            f"The range from the worst arrangement to the best is {before} under the "
            f"standard rules, and {after} under the young one."
        ]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"players": count, "measure": name}
            | columns("standard", change.standard)
            | columns("young", change.young)
            | columns("difference", change.difference)
            for count, changes in self.by_count.items()
            for name, change in changes.items()
        ]

    def figures(self) -> dict[str, Any]:
        by_count = [
            {"players": count} | {name: vars(change) for name, change in changes.items()}
            for count, changes in self.by_count.items()
        ]
        settings = {"seconds_per_turn": self.seconds_per_turn, "weaker": self.weaker}
        return super().figures() | settings | {"by_count": by_count}


def young(
    *,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    weaker: str | None = None,
    **options: Unpack[Options],
) -> Young:
    """Compare the young variant with the standard rules.

    The tables for 2, 3 and 4 are played by copies of the first player of the line-up, among whom
    one `weaker` player, or one child, takes a seat where a measure says so.
    """
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["young"])
    seconds = values.number("seconds-per-turn", seconds_per_turn, 0.1, 3600)
    weaker = weaker and read_player(weaker).label
    with open_pool(options) as pool:
        return finished(run_young(pool, setup, effort, seconds, weaker), pool)


def run_young(
    pool: Pool, setup: Setup, effort: Effort, seconds: float, weaker: str | None
) -> Young:
    weaker = weaker or weaker_than(setup.players[0])
    setup = setup.changed({"alternate": True})
    main = _both_rules(pool, setup, effort)
    effort = Effort(main.baseline.games)  # a precision has now become a number of games
    by_count, warnings = {}, main.warnings
    try:
        for count in COUNTS:
            try:
                table = setup.table_of(count)
            except InputError as error:
                warnings += (f"{count} players are left out: {error}.",)
                continue
            games = main if table.plays_like(setup) else _both_rules(pool, table, effort)
            changes = _lengths(games, seconds) | _others(pool, games, effort, weaker)
            by_count[count] = changes
    except KeyboardInterrupt:
        raise KeyboardInterrupt from None
    return Young(
        setup=setup,
        baseline=main.baseline,
        variants=main.variants,
        seconds_per_turn=seconds,
        weaker=weaker,
        by_count=by_count,
        warnings=warnings,
    )


def _both_rules(pool: Pool, setup: Setup, effort: Effort) -> Comparison:
    return run_comparison(pool, setup, [("young", setup.changed({"alternate": False}))], effort)


def _lengths(games: Comparison, seconds: float) -> dict[str, Change]:
    old, variant = games.baseline, games.variants[0]
    turns = (old.turns, variant.result.turns, variant.turns)
    return {
        "turns": Change(*turns),
        "median": Change(old.length_at(50), variant.result.length_at(50)),
        "p95": Change(old.length_at(95), variant.result.length_at(95)),
        "minutes": Change(*(scaled(estimate, seconds / 60) for estimate in turns)),
    }


def _others(pool: Pool, games: Comparison, effort: Effort, weaker: str) -> dict[str, Change]:
    variant = games.variants[0]
    runs = (games.baseline, variant.result)
    few, half = (Effort(max(effort.games // part, 1)) for part in (10, 2))
    table = games.setup
    upsets = _both_rules(pool, table.changed({"player1": weaker}), half).variants[0]
    family = table.changed({"player1": CHILD})
    helped = run_comparison(
        pool, family, [("", family.changed({"player1.young": True}))], half
    ).variants[0]
    return {
        "no_move": Change(*(run_flow(pool, run.setup, few).measures["no_move"] for run in runs)),
        "first_player": Change(*variant.measure("first_player")),
        "colour_gap": Change(*(run.gap("colour") for run in runs)),
        "placement_gap": Change(*(placement_gap(pool, run.setup, effort) for run in runs)),
        "weaker_wins": Change(*upsets.measure("player1")),
        "child_wins": Change(*helped.measure("player1")),
    }
