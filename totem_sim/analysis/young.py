"""What does the young players' variant change? It is a comparison with measures of its own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Unpack

from totem_sim.analysis.common.options import (
    Effort,
    Options,
    open_pool,
    play_scorecard,
    read_setup,
    win_rates,
)
from totem_sim.analysis.common.result import on_interrupt, timed
from totem_sim.analysis.compare import Comparison, as_fraction, has_games, scorecard_of
from totem_sim.findings.designs import caveats, direction
from totem_sim.findings.evidence import About, Finding, Unplayable, finishes, obstacle
from totem_sim.findings.family import Pair, YoungGrid
from totem_sim.findings.goals import GAMES_FINISH, fair_seats
from totem_sim.findings.play import YoungEffect, YoungLength
from totem_sim.findings.seats import who_wins
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.players.registry import Player, read_player, weaker_than
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.counts import quantile
from totem_sim.study import defaults
from totem_sim.study.baseline import PlayerCounts
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import MEASURES, among, read_measures
from totem_sim.study.measures.measure import Measure, Source
from totem_sim.study.scorecard import BASELINE, Column, Design, Scorecard, first_setup, fitted

YOUNG = "young"
_CHILDREN = ("child:mistakes=0.1", "child", "child:mistakes=0.4")
_ADULTS = ("planner", *(f"planner:mistakes={share}" for share in (0.1, 0.2, 0.3)))
_A_CHILD = 1 / 8  # of the games, in the grid and the scorecard alike, so that the two agree


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Young(Comparison):
    """The young variant: `variants` is for the given line-up, and the scorecard for equals."""

    given_card: Scorecard
    grid_card: Scorecard  # each pair in turn, without the rule and with it
    weaker: str

    @cached_property
    def grid(self) -> list[Pair]:
        pairs, columns = [], self.grid_card.columns
        for both in zip(columns[::2], columns[1::2], strict=True):
            setup, tallies = both[0].setup, [column.tally for column in both if column.tally]
            if setup and len(tallies) == 2:
                standard, young = (tally.rates("player")[0] for tally in tallies)
                child, adult = setup.players
                pairs.append(Pair(child, adult, standard, young, all(map(finishes, tallies))))
        return pairs

    @property
    def grid_finding(self) -> YoungGrid | None:
        if len(self.grid) < len(_CHILDREN) * len(_ADULTS) or not all(p.verdict for p in self.grid):
            return None
        return YoungGrid(tuple(self.grid), tuple(p for p in self.grid if not p.child.given))

    def left_out(self) -> tuple[int, int]:
        runs = [self.baseline, self.variants[0].result]
        return max(runs, key=lambda run: run.tally.finished).left_out()

    def caveats(self) -> list[Finding]:
        unplayable = [
            About(Unplayable(c.unplayable), c.players)
            for c in self.card.by_design[0]
            if c.unplayable
        ]
        return [*self.notes, *caveats(self.given_card, self.given_card.columns), *unplayable]

    def conclude(self) -> Sequence[Finding]:
        standard, young = self.given_card.columns
        for column in (standard, young):
            if blocked := obstacle(column):
                return [About(blocked, design=column.name)]
        grid = self.grid_finding
        findings: list[Finding] = [grid] if grid else []
        for column in (standard, young):
            assert column.setup and column.tally
            findings += [About(f, design=column.name) for f in who_wins(column.setup, column.tally)]
        way = direction(self.given_card, young, "turns")
        findings.append(YoungLength(young.players, young.change("turns"), way))
        keys = [*["minutes"] * self.setup.equal_players, "placement_gap", "weaker_wins"]
        keys += ["child_wins"] * (young.players > 2 or not grid)
        return [*findings, *filter(None, (self.effect(key, young.players) for key in keys))]

    def effect(self, key: str, count: int) -> YoungEffect | None:
        """One measure under both rules, between copies of the first player."""
        for standard, young in [self.card.by_count[count]] if count in self.card.by_count else ():
            ends = standard.value(key), young.value(key)
            if standard.setup and not obstacle(young) and all(e.value is not None for e in ends):
                players = standard.played_by(key) or standard.setup.labels
                return YoungEffect(key, tuple(players), *ends)
        return None

    def json_keys(self) -> dict[str, Any]:
        by_count = [
            {"players": count} | {m.key: _both_rules(m, *columns) for m in self.measures}
            for count, columns in self.card.by_count.items()
            if columns[0].games
        ]
        grid = [
            {"child": pair.child.label, "adult": pair.adult.label}
            | {"standard": pair.standard, "young": pair.young, "verdict": pair.verdict}
            for pair in self.grid
        ]
        return super().json_keys() | {"weaker": self.weaker, "by_count": by_count, "grid": grid}

    def _as_given(self) -> Scorecard:
        return self.given_card


def young(
    *,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    weaker: str | None = None,
    for_players: PlayerCounts = defaults.COUNTS,
    **options: Unpack[Options],
) -> Young:
    """Compare the young variant with the standard rules.

    The grid sets children against adults. The tables `for_players` are played by copies of the
    first player of the line-up, among whom one `weaker` player, or one child, takes a seat where a
    measure says so.
    """
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["young"])
    entry = read_player(weaker).entry if weaker else None
    sizes = values.items("for-players", for_players or defaults.COUNTS)
    counts = sorted({values.integer("for-players", size, 2, MAX_PLAYERS) for size in sizes})
    with open_pool(options) as pool:
        return timed(run_young(pool, setup, effort, {}, seconds_per_turn, entry, counts), pool)


def run_young(
    pool: Pool,
    setup: Setup,
    effort: Effort,
    counts: Counts,
    seconds: float = defaults.SECONDS_PER_TURN,
    weaker: str | Player | None = None,
    for_players: Sequence[int] = defaults.COUNTS,
) -> Young:
    weaker, setup = weaker or weaker_than(setup.players[0]), setup.changed({"alternate": True})
    measures = _measures(seconds, weaker)
    tables = {
        n: _under_both_rules(fitted(setup, partial(Setup.table_of, count=n))) for n in for_players
    }
    card = scorecard_of(tables, [*measures, MEASURES["order_gap"]], counts)
    given = scorecard_of({len(setup.players): _under_both_rules(setup)}, [], counts)
    result = Young(
        setup=setup,
        card=card,
        given_card=given,
        grid_card=Scorecard({2: _pairs(setup)}, [], {}, paired=False),
        keys=[measure.key for measure in measures],
        goals=[*fair_seats(defaults.MARGIN, "colour_gap"), GAMES_FINISH],
        seconds_per_turn=float(seconds),
        weaker=str(weaker),
    )
    with on_interrupt(pool, lambda: result if has_games(given) else None):
        if effort.precision:  # it becomes a number of games
            with pool.stage("", 0.1):
                play_scorecard(pool, given, effort)
        games = Effort(given.columns[0].games if effort.precision else effort.games)
        with pool.stage("children against adults", 0.2):
            result.grid_card.play(pool, 2, max(int(games.games * _A_CHILD), 1))
        with pool.stage("", 1):
            play_scorecard(pool, card, games)
        play_scorecard(pool, given, games)  # between equal players, nothing is left to play
    for column in given.columns:
        first_setup([column.setup or column.unplayable])
    return replace(result, notes=effort.shortfall(win_rates(given.columns)))


def _pairs(setup: Setup) -> list[tuple[str, Design]]:
    table = fitted(setup, partial(Setup.table_of, count=2))
    return [
        ("", fitted(table, partial(Setup.changed, changes={"players": [child + rule, adult]})))
        for child, adult, rule in itertools.product(_CHILDREN, _ADULTS, ("", ":young=true"))
    ]


def _under_both_rules(design: Design) -> list[tuple[str, Design]]:
    return [(BASELINE, design), (YOUNG, fitted(design, lambda s: s.changed({"alternate": False})))]


def _both_rules(measure: Measure, standard: Column, young: Column) -> dict[str, Any]:
    estimates = standard.value(measure.key), young.value(measure.key), young.change(measure.key)
    fractions = (as_fraction(estimate, measure) for estimate in estimates)
    return dict(zip(("standard", "young", "difference"), fractions, strict=True))


def _measures(seconds: float, weaker: str | Player) -> list[Measure]:
    turns, p95, minutes, no_move, *seats = read_measures(
        "turns,p95,minutes,no_move,first_player,colour_gap,placement_gap", seconds
    )
    median = replace(
        p95,
        key="median",
        title="median length",
        estimate=lambda tally, alpha: quantile(tally.lengths, 50, alpha),
    )
    weaker_wins = replace(
        MEASURES["child_rate"],
        key="weaker_wins",
        title=f"win rate of one weaker player ({weaker})",
        source=Source("a weaker player", partial(among, weaker), 1 / 2),
    )
    child_wins = replace(
        MEASURES["child_rate"],
        key="child_wins",
        title="win rate of a child who alone plays young",
        source=Source("a young child", _child_alone, _A_CHILD),
    )
    return [turns, median, p95, minutes, no_move.cheaper(1 / 10), *seats, weaker_wins, child_wins]


def _child_alone(setup: Setup) -> list[Setup]:
    """The young rule, where it is in force, is left to one child."""
    child = "child" if setup.rules.alternate else "child:young=true"
    return among(child, setup.changed({"alternate": True}))
