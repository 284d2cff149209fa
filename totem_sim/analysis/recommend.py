"""One recommendation: the cheapest house rules that make a design's seats fair, at every count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.compare import Comparison, run_comparison
from totem_sim.analysis.studies.plan import Plan
from totem_sim.analysis.tune.candidates import changes_nothing
from totem_sim.findings import advice
from totem_sim.findings.advice import Consequences, Cure, Option
from totem_sim.findings.designs import changes_of
from totem_sim.findings.evidence import Finding, obstacle
from totem_sim.findings.placement import weight_of
from totem_sim.findings.seats import seat_findings, summaries
from totem_sim.game.repairs import all_jumping
from totem_sim.output.numbers import counted
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Changes, Setup
from totem_sim.runner.variants import Variant
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import COSTS, MEASURES, default_measures, read_measures
from totem_sim.study.scorecard import BASELINE, Column, Scorecard, fitted

ADVICE = "advised"
_ROTATING = {"turn_order": "rotating"}
_SCREENING = 4  # a cure with a cost first plays this many times fewer games


@dataclass(frozen=True)
class Recommendation:
    """By player count: the settings to play with, and their comparison on fresh games."""

    by_count: Mapping[int, Changes]
    comparisons: Mapping[int, Comparison]
    tried: Sequence[Changes]
    findings: Sequence[Finding]

    @property
    def settings(self) -> Changes:
        """Those that are advised at every count. Where to sit and who starts never are."""
        first, *others = self.by_count.values() or [{}]
        shared = (key for key in first if all(first[key] == other.get(key) for other in others))
        return {key: first[key] for key in shared if key not in ("colours", "first")}

    def to_dict(self) -> dict[str, Any]:
        own = {
            count: {key: value for key, value in settings.items() if key not in self.settings}
            for count, settings in self.by_count.items()
        }
        by_count = [{"players": n, "settings": own[n]} for n in sorted(own) if own[n]]
        return {"settings": self.settings, "by_count": by_count}


def recommend(
    pool: Pool, tables: Mapping[int, Setup], games: int, counts: Counts, evens_placement: bool
) -> Recommendation:
    """`tables` seat equal players, and the count that matters most comes first.

    With `evens_placement`, all colours get one arrangement, where that leaves the seats as fair.
    """
    margin, today = defaults.MARGIN, {}
    tried: list[Changes] = []
    chosen: dict[int, Changes] = {}
    for count, table in tables.items():
        with pool.stage(f"trying house rules for {counted(count, 'player')}", 0.4 / len(tables)):
            today[count] = _played(pool, table, {}, games, counts)
            if blocked := obstacle(today[count]):
                return Recommendation({}, {}, [], [blocked])
            chosen[count] = _cheapest_cure(
                pool, today[count], games, counts, evens_placement, tried
            )
    if not any(chosen.values()):
        gaps = list(map(advice.gap_as_played, today.values()))
        return Recommendation({}, {}, tried, [advice.why_no_advice(gaps, games, margin)])

    keys = (*default_measures(tables.values()), *COSTS)
    keys = tuple(key for key in keys if key != "colour_gap")  # seating_gap covers it
    comparisons = {}
    for count, table in tables.items():
        with pool.stage("playing the advice on fresh games", 0.6 / len(tables)):
            plan = Plan("compare", Baseline(table).on_next_seed, (), Effort(games), keys)
            comparisons[count] = run_comparison(pool, _with_advice(plan, chosen[count]), counts)
            if advice.backfires(*comparisons[count].card.columns):
                chosen[count] = {}
                comparisons[count] = run_comparison(pool, _with_advice(plan, {}), counts)
    return Recommendation(chosen, comparisons, tried, _findings(chosen, comparisons, today, keys))


def _played(pool: Pool, table: Setup, rules: Changes, games: int, counts: Counts) -> Column:
    count, design = len(table.players), fitted(table, lambda setup: setup.changed(rules))
    card = Scorecard({count: [(BASELINE, design)]}, [MEASURES["seating_gap"]], counts)
    with pool.stage("", 1 / 3):
        card.play(pool, count, games)
    return card.columns[0]


def _cheapest_cure(
    pool: Pool,
    today: Column,
    games: int,
    counts: Counts,
    evens_placement: bool,
    tried: list[Changes],
) -> Changes:
    table, margin = today.setup, defaults.MARGIN
    assert table
    best = unhelped = Option({}, advice.gap_as_played(today))

    def option(repair: Changes, games: int = games, counts: Counts = counts) -> Option:
        tried.extend([repair] if repair and repair not in tried else [])
        return advice.best_use(_played(pool, table, repair, games, counts), repair, margin)

    def is_new(repair: Changes) -> bool:
        return not all(changes_nothing(table, *setting) for setting in repair.items())

    free: list[Option] = []
    for repair in ({}, *filter(is_new, [_ROTATING])):  # these leave every move and hand as it is
        if not advice.is_fair(best, margin):
            free.append(option(repair))
            best = advice.cheapest(unhelped, free, [], margin)
    if not advice.is_near_enough(best, margin):
        jumping = all_jumping(table.rules)
        costly: list[Changes] = [{"extra_cards": [0, 1, 2, 3][: len(table.players)]}]
        costly += [{"equal_turns": True}, *([jumping, _ROTATING | jumping] if jumping else [])]
        finalists = [
            option(repair)
            for repair in filter(is_new, costly)
            if advice.is_promising(option(repair, -(-games // _SCREENING), {}), best, margin)
        ]
        best = advice.cheapest(unhelped, free, finalists, margin)
    if evens_placement:
        settings = {**best.settings, "placement": "mirrored"}
        mirrored = Option(
            settings, advice.gap_as_played(_played(pool, table, settings, games, counts))
        )
        best = mirrored if advice.keeps_seats_fair(mirrored, best, margin) else best
    is_idle = {"colours": bool(table.rules.colours)}
    return {
        key: value
        for key, value in best.settings.items()
        if not (is_idle[key] if key in is_idle else changes_nothing(table, key, value))
    }


def _with_advice(plan: Plan, settings: Changes) -> Plan:
    variants = (Variant(ADVICE, settings, is_named=True),) if settings else ()
    return Plan(plan.command, plan.baseline, variants, plan.effort, plan.measures)


def _findings(
    chosen: Mapping[int, Changes],
    comparisons: Mapping[int, Comparison],
    today: Mapping[int, Column],
    keys: Sequence[str],
) -> list[Finding]:
    """From one scorecard of all the counts, so that a claim allows for all that was compared."""
    named = {
        count: [(column.name, column.setup or column.unplayable) for column in result.card.columns]
        for count, result in comparisons.items()
    }
    first = next(iter(comparisons.values()))
    measures = read_measures([*keys, "unfinished"], defaults.SECONDS_PER_TURN)
    card = Scorecard(named, measures, first.card.counts)
    findings: list[Finding] = []
    for count, columns in card.by_count.items():
        sitting = chosen[count].get("colours")
        seatings = [seating for seating, _ in today[count].seatings()]
        by_chair = all(s.goes_by_chair for s in seatings if sitting in (None, list(s.colours)))
        gaps = map(advice.gap_as_played, (columns[0], columns[-1]))
        findings.append(Cure(count, chosen[count], by_chair and count < 4, *gaps))
    after = [columns[-1] for columns in card.by_count.values()]
    seats = summaries([f for column in after for f in seat_findings(column, defaults.MARGIN)])
    ranges: list[tuple[int, Estimate]] = [(c.players, c.value("placement_gap")) for c in after]
    return [
        *findings,
        Consequences(
            changes_of(card, after, [*keys, "unfinished"]),
            tuple(summary for summary in seats if summary.verdict != "fair"),
            tuple(p for p in ranges if weight_of(scaled(p[1], 0.01)) in ("some", "much")),
            first.games,
        ),
    ]
