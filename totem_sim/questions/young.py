"""young: what does the young players' variant change, and for whom is it enough?"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import bare, capital, spoken
from totem_sim.players.registry import Player, read_player, weaker_than
from totem_sim.questions.compare.playing import scorecard_of
from totem_sim.questions.compare.result import Comparison, as_fraction
from totem_sim.runner.setup import Setup
from totem_sim.stats.counts import quantile
from totem_sim.stats.estimate import Estimate, scaled, sign
from totem_sim.study import defaults
from totem_sim.study.baseline import PlayerCounts
from totem_sim.study.changes import direction
from totem_sim.study.evidence import finishes
from totem_sim.study.goals import GAMES_FINISH, fair_seats, judge
from totem_sim.study.measures.catalogue import MEASURES, among, read_measures
from totem_sim.study.measures.measure import GameSource, Measure
from totem_sim.study.ranking import rank_designs
from totem_sim.study.result import Row
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import BASELINE, Column, Design, Scorecard, first_setup
from totem_sim.study.scores import caveats, score_table, with_arm

YOUNG = "young"
THE_RULE = "The young rule lets a child collect feet and heads in any order."
# A child's share of two-player games: from about one in three, up to just over a fair share.
ENOUGH, TOO_MUCH = 0.30, 0.55
_CHILDREN = ("child:mistakes=0.1", "child", "child:mistakes=0.4")
_ADULTS = ("planner", *(f"planner:mistakes={share}" for share in (0.1, 0.2, 0.3)))
_A_CHILD = 1 / 8  # of the games, in the grid and the scorecard alike, so that the two agree
_SHOWN = ("turns", "minutes", "placement_gap")

YoungVerdict = Literal["too little", "enough", "too much", "unclear"]


@dataclass(frozen=True)
class Pair:
    """How often a child beats an adult, without the young rule and with it for itself alone."""

    child: Player
    adult: Player
    standard: Estimate
    young: Estimate
    verdict: YoungVerdict | None  # None if the games give none


class Young(Comparison):
    """The young variant: `variants` is for the given line-up, and the scorecard for equals."""

    given_card: Scorecard
    grid: Sequence[Pair]
    weaker: str

    @property
    def as_given(self) -> Scorecard:
        return self.given_card

    def played(self) -> tuple[int, int]:
        """Under whichever rule finishes fewer."""
        runs = [self.baseline, *(variant.result for variant in self.variants)]
        return max((run.played() for run in runs), key=lambda played: played[1])

    @property
    def warnings(self) -> tuple[str, ...]:
        unplayable = [
            f"With {column.players} players it cannot be played: {column.unplayable}."
            for column in self.card.by_design[0]
            if column.unplayable
        ]
        return *self.notes, *caveats(self.given_card.columns), *unplayable

    def headline(self) -> str:
        young = self.given_card.columns[1]
        length = "Used by all, it does not clearly change a game's length."
        if way := direction(young, "turns"):
            turns = bare(scaled(young.change("turns"), way))
            length = (
                f"Used by all, it makes games {turns} turns {'longer' if way > 0 else 'shorter'}."
            )
        return f"{THE_RULE} {is_it_enough(self.grid)} {length}"

    def exhibits(self) -> list[Exhibit]:
        designs = [judge(design, []) for design in self.card.by_design]
        names = {"Design": ["Standard", "Young"]}
        scores = score_table("If everybody uses it", designs, _SHOWN, names, by_measure=True)
        return [_table(self.grid), scores, _chart(self.grid)]

    def document(self) -> dict[str, Any]:
        by_count = [
            {"players": count} | {key: _both_rules(key, *columns) for key in self.measures}
            for count, columns in self.card.by_count.items()
            if columns[0].games
        ]
        grid = [vars(p) | {"child": p.child.label, "adult": p.adult.label} for p in self.grid]
        return super().document() | {"weaker": self.weaker, "by_count": by_count, "grid": grid}


@question()
def young(
    sampler: Sampler,
    *,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    weaker: str | None = None,
    for_players: PlayerCounts = defaults.COUNTS,
) -> Young:
    """Compare the young variant with the standard rules.

    The grid sets children against adults. The tables `for_players` are played by copies of the
    first player of the line-up, among whom one `weaker` player, or one child, takes a seat where a
    measure says so.
    """
    sizes = values.items("for-players", for_players or defaults.COUNTS)
    counts = sorted({values.integer("for-players", size, 2, MAX_PLAYERS) for size in sizes})
    seated = len(sampler.unchecked(range(1, MAX_PLAYERS + 1)).line_up)
    setup = sampler.unchecked([2, seated, *counts]).changed({"alternate": True})
    newcomer = read_player(weaker).entry if weaker else weaker_than(setup.players[0])
    measures, counted = _measures(seconds_per_turn, newcomer), sampler.counts
    tables = {
        count: _under_both_rules(Design(setup).then(partial(Setup.table_of, count=count)))
        for count in counts
    }
    card = scorecard_of(tables, [*measures, MEASURES["order_gap"]], counted)
    given = scorecard_of({seated: _under_both_rules(Design(setup))}, [], counted)
    grid, goals = _grid(setup), [*fair_seats(defaults.MARGIN, "colour_gap"), GAMES_FINISH]

    def result(*notes: str) -> Young:
        return Young(
            setup=setup,
            notes=notes,
            card=card,
            given_card=given,
            grid=_pairs(grid),
            measures=[measure.key for measure in measures],
            goals=goals,
            ranked=rank_designs(card.by_design, goals, [0, 1]),
            seconds_per_turn=float(seconds_per_turn),
            weaker=str(newcomer),
        )

    sampler.so_far = lambda: result() if all(column.games for column in given.columns) else None
    with sampler.stage("", 0.05):
        shortfall = sampler.fill(given)
    for column in given.columns:
        first_setup([column])
    games = given.columns[0].games  # so a precision becomes a number of games
    with sampler.stage("children against adults", 0.2):
        grid.play(sampler.pool, 2, max(int(games * _A_CHILD), 1))
    with sampler.stage("", 1):
        sampler.at(setup, games).fill(card)
    return result(*shortfall)


def _grid(setup: Setup) -> Scorecard:
    """Each child against each adult, without the rule and with it. It is not yet played."""
    table = Design(setup).changed({"alternate": True}).then(partial(Setup.table_of, count=2))
    designs = [
        ("", table.changed({"players": [player, adult]}))
        for child, adult in itertools.product(_CHILDREN, _ADULTS)
        for player in (child, f"{child}:young=true")
    ]
    return Scorecard({2: designs}, [], paired=False)


def _pairs(grid: Scorecard) -> list[Pair]:
    pairs = []
    for without, with_it in zip(grid.columns[::2], grid.columns[1::2], strict=True):
        if without.setup and without.tally and with_it.tally:
            child, adult = without.setup.players
            standard, young = without.tally.rates("player")[0], with_it.tally.rates("player")[0]
            is_judged = finishes(without.tally) and finishes(with_it.tally)
            verdict = verdict_of(young) if is_judged else None
            pairs.append(Pair(child, adult, standard, young, verdict))
    return pairs


def verdict_of(rate: Estimate) -> YoungVerdict:
    """Of a child's share of the games against an adult."""
    if sign(rate, ENOUGH) < 0:
        return "too little"
    if sign(rate, TOO_MUCH) > 0:
        return "too much"
    return "enough" if sign(rate, ENOUGH) > 0 > sign(rate, TOO_MUCH) else "unclear"


def is_it_enough(pairs: Sequence[Pair]) -> str:
    """The verdict on a grid, with the built-in child's figures."""
    usual = [pair for pair in pairs if not pair.child.given]
    if not usual or not all(pair.verdict for pair in pairs):
        return "Too few games between a child and an adult finished to say whether it is enough."
    clear = {pair.verdict for pair in pairs} - {"unclear"}
    verdict = "Whether that is enough depends on the family."
    if not clear:
        verdict = "Whether that is enough is too close to call."
    elif len(clear) == 1:
        verdict = f"That is {clear.pop()} help."
    careful, careless = usual[0], usual[-1]
    return (
        f"{verdict} Against a faultless adult, a child's wins go from {spoken(careful.standard)} "
        f"to {spoken(careful.young)}. Against a careless one, from {spoken(careless.standard)} to "
        f"{spoken(careless.young)}."
    )


def _table(pairs: Sequence[Pair]) -> Table:
    rows = [
        [_slips(pair.child), _slips(pair.adult), capital(pair.verdict or "too few games")]
        + [with_arm(scaled(rate, 100)) for rate in (pair.standard, pair.young)]
        for pair in pairs
    ]
    headers = ["Child slips", "Adult slips", "The help is", "Without it, %", "With it, %"]
    note = (
        f"Enough is {100 * ENOUGH:.0f} to {TOO_MUCH:.0%}. A slip is a turn played at random. The "
        "child heads for the nearest piece, and the adult plans."
    )
    return Table("A child's wins, if it alone uses the rule", headers, rows, note, labels=3)


def _chart(pairs: Sequence[Pair]) -> Chart:
    bars = [
        Bar(
            f"Child slips {_slips(pair.child)}, adult {_slips(pair.adult)}",
            scaled(pair.young, 100),
            "" if pair.verdict == "enough" else MUTED,
            f"{spoken(pair.young)}, {pair.verdict or 'too few games'}",
        )
        for pair in pairs
    ]
    return Chart("A child's wins with the rule, against an adult", bars, line=(50, "even"))


def _slips(player: Player) -> str:
    return f"{player.options['mistakes']:.0%}"


def _under_both_rules(design: Design) -> list[tuple[str, Design]]:
    return [(BASELINE, design), (YOUNG, design.changed({"alternate": False}))]


def _both_rules(key: str, standard: Column, young: Column) -> Row:
    figures = {"standard": standard.value(key), "young": young.value(key)}
    figures["difference"] = young.change(key)
    return {name: as_fraction(figure, young.card.measures[key]) for name, figure in figures.items()}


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
        source=GameSource("a weaker player", partial(among, weaker), 1 / 2),
    )
    child_wins = replace(
        MEASURES["child_rate"],
        key="child_wins",
        title="win rate of a child who alone plays young",
        source=GameSource("a young child", _child_alone, _A_CHILD),
    )
    return [turns, median, p95, minutes, no_move.cheaper(1 / 10), *seats, weaker_wins, child_wins]


def _child_alone(setup: Setup) -> list[Setup]:
    """The young rule, where it is in force, is left to one child."""
    child = "child" if setup.rules.alternate else "child:young=true"
    return among(child, setup.changed({"alternate": True}))
