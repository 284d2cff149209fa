"""Which variant is better? Each is played on the same game numbers as the baseline."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Unpack

from totem_sim.analysis.common.options import Options, play_scorecard, win_rates
from totem_sim.analysis.common.result import Result, columns, on_interrupt
from totem_sim.analysis.common.simulation import Simulation, run_of
from totem_sim.analysis.studies.plan import Plan, read_plan
from totem_sim.analysis.studies.study import study
from totem_sim.files import StrPath
from totem_sim.findings import designs
from totem_sim.findings.evidence import About, Caveat, Finding, Note, flaw_notes, obstacle
from totem_sim.findings.goals import (
    GAMES_FINISH,
    Confirmation,
    Goal,
    GoalsFinding,
    Ranking,
    fair_seats,
    judge_among,
    rank_designs,
    read_goals,
)
from totem_sim.findings.play import Length
from totem_sim.findings.seats import SEAT_KINDS, usual_verdicts
from totem_sim.game import values
from totem_sim.output.numbers import listed
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.variants import Variant
from totem_sim.stats.estimate import Estimate, reason_of, scaled
from totem_sim.study import defaults
from totem_sim.study.baseline import PlayerCounts, check_number_of
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import PLAYER_RATES, default_measures, read_measures
from totem_sim.study.measures.measure import HUNDREDS, Measure
from totem_sim.study.scorecard import Column, Design, Scorecard, first_setup
from totem_sim.wording.designs import place_words

MOST_DESCRIBED = 10  # among more variants than this, only the leaders are described, on fresh games
LEADERS = 5
MOST_NOTES = 8
_DIFFERENCES = ("turns", "first_player", "unfinished")  # with the players' rates, in `Compared`

Designs = Mapping[int, Sequence[tuple[str, Design]]]


@dataclass(frozen=True)
class Compared:
    """One variant: its own result, and its differences from the baseline. Rates are fractions."""

    name: str
    result: Simulation
    turns: Estimate
    first_player: Estimate
    unfinished: Estimate
    by_player: list[Estimate]  # unknown for a player whom the baseline lacks
    narrowing: dict[str, float | None]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """A scorecard of variants beside a baseline. Its attributes are all views of that."""

    card: Scorecard
    keys: Sequence[str]  # the measures that are shown
    goals: Sequence[Goal]
    has_own_goals: bool = False
    given: Sequence[Variant] = ()
    margin: float = defaults.MARGIN
    seconds_per_turn: float = defaults.SECONDS_PER_TURN
    # By their place among the designs, the leaders' columns on the next seed.
    fresh: Scorecard | None = None
    confirmed: Mapping[int, Sequence[Column]] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return self.baseline.games

    @property
    def measures(self) -> list[Measure]:
        return [self.card.measures[key] for key in self.keys]

    @property
    def is_study(self) -> bool:
        return len(self.card.by_design) > 1 + MOST_DESCRIBED

    @cached_property
    def baseline(self) -> Simulation:
        """At the first count that it fits, as is each of `variants`."""
        return next(filter(None, map(run_of, self._as_given().by_design[0])))

    @cached_property
    def variants(self) -> list[Compared]:
        card, compared = self._as_given(), []
        for design in card.by_design[1:]:
            for column, run in [(c, run) for c in design if (run := run_of(c))][:1]:
                turns, first, unfinished, *by_player = (
                    as_fraction(column.change(key, self._tests(card)), card.measures[key])
                    for key in (*_DIFFERENCES, *PLAYER_RATES[: column.players])
                )
                narrowing = {key: column.narrowing(key) for key in _DIFFERENCES[:2]}
                compared.append(
                    Compared(column.name, run, turns, first, unfinished, by_player, narrowing)
                )
        return compared

    @cached_property
    def scorecard(self) -> list[dict[str, Any]]:
        return self._entries(self.card, self.card.columns)

    @property
    def verdicts(self) -> list[dict[str, Any]]:
        unplayable = dict.fromkeys(SEAT_KINDS, "unplayable")
        return [
            {"variant": column.name, "players": column.players}
            | (unplayable if column.unplayable else usual_verdicts(column, self.margin))
            for column in self.card.columns
            if column.players > 1
        ]

    @cached_property
    def ranked(self) -> Ranking:
        sizes = [variant.size for variant in self.given] or [1] * (len(self.card.by_design) - 1)
        return rank_designs(self.card, self.goals, [0, *sizes])

    @property
    def ranking(self) -> list[dict[str, Any]]:
        entries = []
        for place in self.ranked.places:
            is_met = place.outcome.status == "met" and not place.obstacle
            entry = {"variant": place.name, "rank": place.rank, "met": is_met}
            entry["reason"] = place_words(place) if place.obstacle else None
            if self.fresh and place.index in self.confirmed:
                entry["confirmed"] = self._entries(self.fresh, self.confirmed[place.index])
            entries.append(entry)
        return entries

    @property
    def fairest(self) -> str | None:
        return finding.name if (finding := designs.fairest(self.card)) else None

    def latest(self, index: int) -> tuple[Sequence[Column], GoalsFinding]:
        """A design's figures and how it stands to the goals: on fresh games, if it played any."""
        if self.fresh and (design := self.confirmed.get(index)):
            return design, judge_among(self.fresh, design, self.goals, LEADERS)
        (place,) = (place for place in self.ranked.places if place.index == index)
        return self.card.by_design[index], place.outcome

    def renamed(self, names: Mapping[str, str]) -> "Comparison":
        """For a reader who knows some variants by other names."""
        return replace(self, card=self.card.renamed(names))

    def left_out(self) -> tuple[int, int]:
        """Of the design of which most games finished. Each of the others speaks for itself."""
        runs = [self.baseline, *filter(None, map(run_of, self.card.columns))]
        return max(runs, key=lambda run: run.tally.finished).left_out()

    def caveats(self) -> list[Finding]:
        named = self.card.by_design
        if self.is_study:
            named = [named[index] for index in dict.fromkeys([0, *self.confirmed])]
        columns = list(itertools.chain(*named))
        # A flaw of the baseline is not told again for each variant.
        inherited = [note for column in named[0] for note in flaw_notes(column.setup)]
        flaws = dict.fromkeys(
            note if note in inherited else About(note, design=column.name)
            for column in columns
            for note in flaw_notes(column.setup)
        )
        return first_few([*self.notes, *flaws, *designs.caveats(self.card, columns)])

    def setups(self) -> list[Setup]:
        return [self.setup, *(column.setup for column in self.card.columns if column.setup)]

    def played_by(self) -> str:
        if len(self.card.by_count) < 2:
            return super().played_by()
        return f"{listed(map(str, self.card.by_count))} {self.setup.labels[-1]} players"

    def conclude(self) -> Sequence[Finding]:
        baseline, *variants = self.card.by_design
        opening = designs.design_finding(self.card, baseline, self.keys, self.margin)
        are_equal = all(c.setup.equal_players and c.players > 1 for c in baseline if c.setup)
        verdicts: list[Finding] = []
        if self.has_own_goals or (variants and are_equal):
            verdicts.append(replace(self.ranked, is_provisional=self.is_study))
        if self.is_study:
            leaders = self._leaders()
            verdicts, details = verdicts + leaders[:1], leaders[1:]
        else:
            details = [
                designs.design_finding(self.card, d, self.keys, self.margin) for d in variants
            ]
            verdicts += filter(None, [designs.fairest(self.card)])
        if not opening.parts:  # one player alone has no seats to judge
            return [*verdicts, Length(baseline[0].players, self.baseline.turns, False), *details]
        # That games do not finish, or who wins them, must be known before any ranking.
        if not are_equal or any(obstacle(column) for column in baseline if column.setup):
            return [opening, *verdicts, *details]
        return [*verdicts, opening, *details]

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        cells = [(column, measure) for column in self.card.columns for measure in self.measures]
        for (column, measure), entry in zip(cells, self.scorecard, strict=True):
            rows.append(
                {"variant": column.name, "players": column.players, "measure": measure.key}
                | {"unit": measure.unit}
                | columns("value", entry["estimate"], "")
                | columns("change", entry["difference"])
                | {"clear": entry["clear"], "reason": entry["reason"], "games": column.games}
                | {"seed": self.setup.seed, "played_on": (column.setup or self.setup).board.label}
            )
        return rows

    def json_keys(self) -> dict[str, Any]:
        notes = {variant.name: variant.note for variant in self.given}
        variants = [
            {
                "name": variant.name,
                "note": notes.get(variant.name) or None,
                "result": variant.result.nested(),
                "difference": {k: getattr(variant, k) for k in (*_DIFFERENCES, "by_player")},
                "narrowing": variant.narrowing,
            }
            for variant in self.variants
        ]
        return {
            "baseline": self.baseline.nested(),
            "variants": variants,
            "scorecard": self.scorecard,
            "verdicts": self.verdicts,
            "goals": list(map(str, self.goals)),
            "ranking": self.ranking,
            "fairest": self.fairest,
            "seconds_per_turn": self.seconds_per_turn,
            "margin": self.margin,
        }

    def _as_given(self) -> Scorecard:
        return self.card

    def _tests(self, card: Scorecard) -> int:
        """A difference's interval holds for all the variants and counts of its measure at once."""
        return max(sum(bool(column.baseline) for column in card.columns), 1)

    def _entries(self, card: Scorecard, of: Iterable[Column]) -> list[dict[str, Any]]:
        entries, tests = [], self._tests(card)
        for column in of:
            for key in self.keys:
                estimate = column.value(key)
                entries.append(
                    {"variant": column.name, "players": column.players, "measure": key}
                    | {"estimate": estimate, "difference": column.change(key, tests)}
                    | {"clear": bool(designs.direction(card, column, key))}
                    | {"reason": reason_of(estimate) or None}
                )
        return entries

    def _leaders(self) -> list[Finding]:
        """How the leaders did on fresh games, and what the best variant among them changes."""
        if not self.fresh:
            return [] if self.partial else [Note(Caveat.LEADERS_UNCONFIRMED)]
        outcomes = tuple((d[0].name, self.latest(n)[1].status) for n, d in self.confirmed.items())
        best = next(design for index, design in self.confirmed.items() if index)
        games = max(column.games for column in best)
        leader = designs.design_finding(self.fresh, best, self.keys, self.margin)
        return [Confirmation(games, outcomes), leader]


def compare(
    variants: Any = (),
    *,
    measure: str | Sequence[str] = (),
    goals: str | Sequence[str] = (),
    for_players: PlayerCounts = None,
    seconds_per_turn: float | None = None,
    margin: float | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    stored: StrPath | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Score and rank variants beside the baseline that the options describe, on paired games.

    A variant is a rules name, a rules file, "key=value key=value" or a dict of such keys; many may
    come as a DataFrame or a .csv file. With none, the baseline is scored alone. `out` stores the
    study, and `resume` adds to it. `stored` is a run, study or report whose design is the baseline.
    """

    def plan_of(start: Plan | None) -> Plan:
        plan = read_plan(start, "compare", options, for_players, measure, seconds_per_turn)
        baseline = plan.baseline
        first_setup(baseline.designs({}).values())
        given = baseline.read_variants(variants)
        by_name = {variant.name: variant for variant in given}
        merged = [by_name.pop(variant.name, variant) for variant in plan.variants]
        merged += [variant for variant in given if variant.name in by_name]
        check_number_of(merged)
        baseline.check_line_up_stays(key for variant in merged for key in variant.changes)
        texts = (goals,) if isinstance(goals, str) else tuple(goals)
        limit = plan.margin if margin is None else values.number("margin", margin, 0.001, 50)
        plan = replace(plan, variants=tuple(merged), goals=texts or plan.goals, margin=limit)
        goals_of(plan)  # refuse a faulty one before anything is stored
        return plan

    has_variants = not isinstance(variants, list | tuple) or bool(variants)
    return study("compare", plan_of, run_comparison, has_variants, options, out, resume, stored)


def goals_of(plan: Plan) -> list[Goal]:
    has_line_ups = any("players" in variant.changes for variant in plan.variants)
    counts = () if has_line_ups else plan.baseline.counts
    return read_goals(plan.goals, fair_seats(plan.margin), counts)


def run_comparison(pool: Pool | None, plan: Plan, counts: Counts) -> Comparison:
    """Play what `counts` lack. Without a pool, the result is of what they hold."""
    named, goals = plan.baseline.beside(plan.variants), goals_of(plan)
    aimed = [goal.measure for goal in goals]
    keys = list(plan.measures or default_measures(setups_in(named)))
    if plan.goals:
        keys += [
            goal.measure for goal in goals if goal.measure not in keys and goal != GAMES_FINISH
        ]
    measures = read_measures([*keys, *aimed], plan.seconds_per_turn)
    card = scorecard_of(named, measures, counts)

    def result() -> Comparison:
        first = first_setup(c.setup or c.unplayable for c in card.by_design[0])
        return Comparison(
            setup=first,
            card=card,
            keys=list(dict.fromkeys(keys)),
            goals=goals,
            has_own_goals=bool(plan.goals),
            given=plan.variants,
            margin=plan.margin,
            seconds_per_turn=float(plan.seconds_per_turn),
        )

    is_study = len(plan.variants) > MOST_DESCRIBED
    if pool:
        share = 1 - is_study * LEADERS / (LEADERS + len(plan.variants) + 1)
        with (
            on_interrupt(pool, lambda: result() if has_games(card) else None),
            pool.stage("", share),
        ):
            play_scorecard(pool, card, plan.effort)
    if not all(map(card.is_complete, card.by_count)):
        return replace(result(), partial=True)
    comparison = replace(result(), notes=plan.effort.shortfall(win_rates(card.columns)))
    return _confirmed(pool, comparison, plan) if is_study else comparison


def scorecard_of(named: Designs, measures: Iterable[Measure], counts: Counts) -> Scorecard:
    """With the measures that every comparison has, as they cost no more games."""
    most = max((len(setup.players) for setup in setups_in(named)), default=0)
    always = read_measures([*_DIFFERENCES, *PLAYER_RATES[:most]], defaults.SECONDS_PER_TURN)
    return Scorecard(named, [*always, *measures], counts)


def setups_in(named: Designs) -> list[Setup]:
    return [design for pairs in named.values() for _, design in pairs if isinstance(design, Setup)]


def has_games(card: Scorecard) -> bool:
    return any(columns[0].games for columns in card.by_count.values())


def as_fraction(estimate: Estimate, measure: Measure) -> Estimate:
    """Undo the catalogue's hundreds, for the JSON keys whose rates are fractions."""
    unscaled = scaled(estimate, 0.01) if measure.unit in HUNDREDS else estimate
    return Estimate(unscaled.value, unscaled.low, unscaled.high)


def first_few(notes: list[Finding]) -> list[Finding]:
    rest = len(notes) - MOST_NOTES
    return [*notes[:MOST_NOTES], Note(Caveat.MORE_NOTES, (rest,))] if rest > 1 else notes


def _confirmed(pool: Pool | None, comparison: Comparison, plan: Plan) -> Comparison:
    """The best of many flatters itself, so the leaders play again under the next seed."""
    card = comparison.card
    leaders = [place.index for place in comparison.ranked.places[:LEADERS]]
    others = [index for index in leaders if index]
    named = plan.baseline.on_next_seed.beside(plan.variants[index - 1] for index in others)
    fresh = Scorecard(named, card.measures.values(), card.counts)
    if pool:
        with on_interrupt(pool, lambda: comparison), pool.stage("confirming the leaders", 1):
            for count, at_count in card.by_count.items():
                games = max(column.games for column in at_count)
                with pool.stage("", count / sum(card.by_count)):
                    fresh.play(pool, count, games)
                    fresh.play_placement(pool, count, games)
    if not all(map(fresh.is_complete, fresh.by_count)):
        return comparison  # a stored study, asked for goals that have other leaders
    by_index = dict(zip([0, *others], fresh.by_design, strict=True))
    return replace(comparison, fresh=fresh, confirmed={index: by_index[index] for index in leaders})
