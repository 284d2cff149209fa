"""What does the young players' variant change? It is a comparison with measures of its own."""

from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, fill, open_pool, read_setup
from totem_sim.analysis.common.result import columns, finished, kept
from totem_sim.analysis.common.scorecard import Column
from totem_sim.analysis.compare import Comparison, as_fraction, card_of, compared, sheet_of
from totem_sim.measures.catalogue import MEASURES, among, read_measures
from totem_sim.measures.measure import Measure, Source
from totem_sim.measures.sheet import Design, Sheet, fitted
from totem_sim.players.registry import Player, read_player, weaker_than
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.counts import quantile
from totem_sim.stats.estimate import Estimate, reason_of, sign

COUNTS = (2, 3, 4)
_NAMES = ["young"]
_WITH_DIFFERENCE = ("turns", "minutes", "first_player", "weaker_wins", "child_wins")  # in by_count


def _measures(seconds: float, weaker: str | Player) -> list[Measure]:
    turns, p95, minutes, no_move, *seats = read_measures(
        "turns,p95,minutes,no_move,first_player,colour_gap,placement_gap", seconds
    )
    child = MEASURES["child_rate"]
    return [
        turns,
        replace(
            p95, key="median", title="median length", estimate=lambda t: quantile(t.lengths, 50)
        ),
        p95,
        minutes,
        no_move.cheaper(1 / 10),
        *seats,
        replace(
            child,
            key="weaker_wins",
            title=f"win rate of one weaker player ({weaker})",
            source=Source("seating a weaker player", partial(among, weaker), 1 / 2),
        ),
        replace(
            child,
            key="child_wins",
            title="win rate of a child who alone plays young",
            source=Source("seating a child", _child_alone, 1 / 2),
        ),
    ]


def _child_alone(setup: Setup) -> Setup:
    """The young rule, where it is in force, is left to one child."""
    child = "child" if setup.rules.alternate else "child:young=true"
    return among(child, setup.changed({"alternate": True}))


@dataclass(frozen=True)
class Change:
    """One measure under both rules. Rates and gaps are fractions."""

    standard: Estimate
    young: Estimate
    difference: Estimate


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Young(Comparison):
    """The young variant: `variants` is for the given line-up, and the scorecard for 2, 3 and 4."""

    weaker: str

    @property
    def measures(self) -> list[Measure]:
        return _measures(self.seconds_per_turn, self.weaker)

    @property
    def by_count(self) -> dict[int, dict[str, Change]]:
        def change(key: str, unit: str, old: Column, new: Column) -> Change:
            paired = new.differences[key] if key in _WITH_DIFFERENCE else Estimate()
            return Change(
                *(as_fraction(e, unit) for e in (old.values[key], new.values[key], paired))
            )

        return {
            count: {m.key: change(m.key, m.unit, old, new) for m in self.measures}
            for count, (old, new) in self.cards.items()
        }

    def left_out(self) -> tuple[int, int]:
        runs = (self.baseline, self.variants[0].result)
        return (runs[1] if runs[0].doubt and runs[1].tally.finished else runs[0]).left_out()

    def sentences(self) -> list[str]:
        variant, count = self.variants[0], len(self.setup.players)
        for rules, run in (("standard rules", self.baseline), ("young rule", variant.result)):
            if run.doubt:
                return [wording.led_by(f"Under the {rules}", run.doubt)]
        length = wording.change(variant.turns, " turns", "longer", "shorter")
        said = [f"Under the young rule, a game is {length or 'not clearly longer or shorter'}."]
        if not self.setup.equal_players:
            rates = zip(
                *(run.entries("player") for run in (variant.result, self.baseline)), strict=True
            )
            said += [
                f"Player {n} ({new[0]}) wins {wording.percent(new[2])} instead of "
                f"{wording.percent(old[2])}."
                for n, (new, old) in enumerate(rates, 1)
            ]
        if count not in self.cards:
            return said
        pace, fair = f"At {self.seconds_per_turn:g} seconds a turn", f"{100 / count:.3g}%"
        return [
            *said,
            *self._instead("minutes", f"{pace} it takes" if self.setup.equal_players else ""),
            *self.placement_sentence(),
            *self._instead("weaker_wins", f"Against {self.setup.labels[0]}, {self.weaker} wins"),
            *self._instead(
                "child_wins",
                f"Where {fair} is even, a child who alone plays by the young rule wins",
            ),
            "For stronger help, see `totem-sim handicap`.",
        ]

    def placement_sentence(self) -> list[str]:
        """None, or one."""
        gaps = [c.values["placement_gap"] for c in self.cards.get(len(self.setup.players), [])]
        if not gaps or any(gap.value is None for gap in gaps):
            return []
        before, after = (
            wording.figure(gap, " points")
            + (
                f", as {reason_of(gap)}"
                if reason_of(gap)
                else ""
                if sign(gap) > 0
                else ", not clear"
            )
            for gap in gaps
        )
        return [
            f"Under the standard rules, the best arrangement of the pieces beats the worst by "
            f"{before}. With the variant, it does so by {after}."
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
        return super().figures() | {"weaker": self.weaker, "by_count": by_count}

    def _instead(self, key: str, lead: str) -> list[str]:
        old, new = (column.values[key] for column in self.cards[len(self.setup.players)])
        if not lead or old.value is None or new.value is None:
            return []
        unit = " minutes" if key == "minutes" else "%"
        return [f"{lead} {wording.figure(new, unit)} instead of {wording.figure(old, unit)}."]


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
    entry = read_player(weaker).entry if weaker else None
    with open_pool(options) as pool:
        return finished(run_young(pool, setup, effort, seconds_per_turn, entry), pool)


def run_young(
    pool: Pool,
    setup: Setup,
    effort: Effort,
    seconds: float = defaults.SECONDS_PER_TURN,
    weaker: str | Player | None = None,
) -> Young:
    weaker, setup = weaker or weaker_than(setup.players[0]), setup.changed({"alternate": True})
    measures, own = _measures(seconds, weaker), len(setup.players)
    tables: dict[int, Design] = {n: fitted(setup, partial(Setup.table_of, count=n)) for n in COUNTS}
    sheets = {n: _sheet(table, measures) for n, table in tables.items() if isinstance(table, Setup)}
    left_out = [f"{n} players are left out: {why}." for n, why in tables.items() if n not in sheets]
    is_table = isinstance(table := tables.get(own), Setup) and table.plays_like(setup)
    main = sheets[own] if is_table else _sheet(setup, [])

    def result(*warnings: str) -> Young | None:
        found = compared({own: main}, _NAMES, [m.key for m in measures], seconds)
        if not found:
            return None
        cards = {n: card_of(n, s, _NAMES, 1, found.margin) for n, s in sheets.items() if s.games}
        shared = {field.name: getattr(found, field.name) for field in fields(found)}
        shared |= {"cards": cards, "warnings": (*warnings, *found.warnings, *left_out)}
        return Young(**shared, weaker=str(weaker))

    others = {n: sheet for n, sheet in sheets.items() if sheet is not main}
    with kept(pool, result):
        with pool.stage(
            wording.counted(own, "player"), (own if is_table else 1) / (own + sum(others))
        ):
            warnings = fill(pool, {own: main}, effort)
        with pool.stage("", 1):
            fill(pool, others, Effort(main.games))  # a precision has now become a number of games
    found = result(*warnings)
    assert found
    return found


def _sheet(setup: Setup, measures: list[Measure]) -> Sheet:
    return sheet_of([setup, setup.changed({"alternate": False})], measures)
