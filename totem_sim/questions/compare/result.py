"""A scorecard of variants beside a baseline, with its ranking, tables and JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from totem_sim.output.exhibits import Exhibit, Table
from totem_sim.output.names import line_up
from totem_sim.output.numbers import counted, led_by, with_players
from totem_sim.questions.compare import answer
from totem_sim.questions.simulate import Simulation, run_of, who_wins
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.study import defaults
from totem_sim.study.changes import Consequences, consequences
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import Goal, judge
from totem_sim.study.measures.catalogue import PLAYER_RATES
from totem_sim.study.measures.measure import HUNDREDS, Measure
from totem_sim.study.ranking import Ranked, fairest
from totem_sim.study.result import Result, Row
from totem_sim.study.scorecard import Column, Scorecard, first_setup
from totem_sim.study.scores import (
    caveats,
    changes_table,
    entries,
    keys_of,
    score_charts,
    score_table,
)
from totem_sim.study.seats import SEAT_KINDS, usual_verdicts

MOST_SHOWN = 10  # variants; among more, the leaders play again
DIFFERENCES = ("turns", "first_player", "unfinished")  # with the players' rates, in `Compared`
_MOST_CHANGES = 6  # rows, unless the details are asked for
_MOST_ACROSS = 6  # columns of figures, in a table that has a row for each measure
_MOST_BARS = 70  # on one page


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


class Comparison(Result):
    """Its attributes are all views of one scorecard, and are worked out when they are read."""

    card: Scorecard
    measures: Sequence[str]  # those that are reported; the scorecard has more
    goals: Sequence[Goal]
    ranked: Sequence[Ranked]  # a leader's judgement is from its fresh games, if it played any
    has_own_goals: bool = False
    has_own_measures: bool = False
    remarks: Mapping[str, str] = field(default_factory=dict)  # the user's notes, by variant
    margin: float = defaults.MARGIN
    seconds_per_turn: float = defaults.SECONDS_PER_TURN
    checked: Consequences | None = None  # of taking `advised`, with every cost measured
    to_play: str = ""  # the command that plays what a stored study lacks; it may hold a full path

    main_column = "value"

    @property
    def games(self) -> int:
        return self.baseline.games

    @property
    def as_given(self) -> Scorecard:
        """What `baseline` and `variants` are taken from."""
        return self.card

    @cached_property
    def baseline(self) -> Simulation:
        """At the first count that it fits, as is each of `variants`."""
        return next(filter(None, map(run_of, self.as_given.by_design[0])))

    @cached_property
    def variants(self) -> list[Compared]:
        played = (next(filter(run_of, design), None) for design in self.as_given.by_design[1:])
        return [_compared(column) for column in played if column]

    @cached_property
    def scorecard(self) -> list[Row]:
        return entries(self.card.columns, self.measures)

    @property
    def verdicts(self) -> list[Row]:
        unplayable = dict.fromkeys(SEAT_KINDS, "unplayable")
        return [
            {"variant": column.name, "players": column.players}
            | (unplayable if column.unplayable else usual_verdicts(column, self.margin))
            for column in self.card.columns
            if column.players > 1
        ]

    @property
    def ranking(self) -> list[Row]:
        rows = []
        for place in self.ranked:
            row = {"variant": place.name, "rank": place.rank, "met": place.is_met, "reason": None}
            if place.obstacle:
                count, doubt = place.obstacle
                row["reason"] = led_by(with_players([count]), str(doubt))
            if place.is_confirmed:
                row["confirmed"] = entries(place.judgement.columns, self.measures)
            rows.append(row)
        return rows

    @property
    def fairest(self) -> str | None:
        return fairest(self.card)

    @property
    def is_ranked(self) -> bool:
        """Whether the answer is about goals. Fair seats are none where players differ."""
        setups = [column.setup for column in self.card.by_design[0] if column.setup]
        has_seats = all(setup.equal_players and len(setup.players) > 1 for setup in setups)
        return self.has_own_goals or has_seats or len(self.ranked) > 1 + MOST_SHOWN

    @cached_property
    def best(self) -> Ranked:
        """Of the leaders, one without a clear cost goes before one that is nearer by chance."""
        leaders = [p for p in self._shown if p.is_confirmed and not p.obstacle]
        leaders = leaders or [p for p in self._shown if p.rank == self.ranked[0].rank]

        def standing(place: Ranked) -> tuple[bool, bool, bool, float]:
            is_worth_it = place.is_met or place.beats_baseline
            has_cost = bool(place.index and self._changes[place.name].costs)
            return not place.is_met, not is_worth_it, has_cost, place.judgement.miss

        return min(leaders, key=standing)

    @property
    def advised(self) -> Ranked | None:
        """The variant that the answer names as the best, if it names one."""
        if not self.is_ranked or not (best := self.best).index or best.obstacle:
            return None
        return best if best.is_met or best.beats_baseline else None

    @property
    def warnings(self) -> tuple[str, ...]:
        notes = [*self.notes, *caveats(c for p in self._shown for c in p.judgement.columns)]
        table = self.baseline
        if self.is_ranked and not table.setup.equal_players and not table.doubt:
            notes.insert(0, who_wins(table.setup, table.tally))
        return tuple(notes)

    def headline(self) -> str:
        if not self.is_ranked:
            if all(map(obstacle, self.card.columns)):
                return str(self.baseline.doubt)
            return answer.without_goals(self.baseline, self._all_changes)
        if len(self.ranked) == 1:
            return answer.alone(self.best, self.has_own_goals)
        verdict = answer.ranking(self.ranked, self.best, self.has_own_goals)
        if not self.advised:
            return verdict
        found = self._all_changes[self.advised.name]
        return f"{verdict} {answer.cost(found, self.goals, self.checked is not None)}"

    def exhibits(self) -> list[Exhibit]:
        designs = [place.judgement for place in self._shown]
        aims = keys_of(designs) if self.is_ranked else []
        others = [key for key in self.measures if key not in aims]
        exhibits: list[Exhibit] = []
        if len(designs) == 1 or not aims:
            exhibits.append(self._scores("Scorecard", [*aims, *others]))
        else:
            exhibits.append(self._ranking(aims))
            if self.has_own_measures and others:
                exhibits.append(self._scores("The other measures", others))
            if changes := self._other_changes(aims):
                exhibits.append(changes)
        drawn = [*aims, *others] if self.has_own_measures or not aims else aims
        room = max(_MOST_BARS // sum(len(design.columns) for design in designs), 1)
        return [*exhibits, *score_charts(designs, drawn[:room], self._names)]

    def details(self) -> list[Exhibit]:
        tables: list[Exhibit] = []
        if self._all_changes:
            tables.append(changes_table("Every clear change", self._all_changes))
        for columns in self.card.by_count.values():
            if any(column.games for column in columns):
                title = f"Scorecard, {line_up(first_setup(columns).labels)}"
                designs = [judge([column], []) for column in columns]
                by_measure = len(designs) <= _MOST_ACROSS
                tables.append(score_table(title, designs, self.measures, by_measure=by_measure))
        return tables

    def rows(self) -> list[Row]:
        cells = [(column, key) for column in self.card.columns for key in self.measures]
        return [
            {
                "variant": column.name,
                "players": column.players,
                "measure": key,
                "unit": self.card.measures[key].unit,
                "value": entry["estimate"],
                "change": entry["difference"],
                "clear": entry["clear"],
                "reason": entry["reason"],
                "games": column.games,
                "seed": self.setup.seed,
                "played_on": (column.setup or self.setup).board.label,
            }
            for (column, key), entry in zip(cells, self.scorecard, strict=True)
        ]

    def document(self) -> dict[str, Any]:
        variants = [
            {
                "name": variant.name,
                "note": self.remarks.get(variant.name) or None,
                "result": variant.result,
                "difference": {key: getattr(variant, key) for key in (*DIFFERENCES, "by_player")},
                "narrowing": variant.narrowing,
            }
            for variant in self.variants
        ]
        advised = None
        if self.advised:
            changes = [change.entry() for change in self.checked.changes] if self.checked else None
            advised = {"variant": self.advised.name, "changes": changes}
        return {
            "baseline": self.baseline,
            "variants": variants,
            "scorecard": self.scorecard,
            "verdicts": self.verdicts,
            "goals": list(map(str, self.goals)),
            "ranking": self.ranking,
            "advised": advised,
            "fairest": self.fairest,
            "seconds_per_turn": self.seconds_per_turn,
            "margin": self.margin,
        }

    def setups(self) -> list[Setup]:
        return [self.setup, *(column.setup for column in self.card.columns if column.setup)]

    @cached_property
    def _shown(self) -> list[Ranked]:
        """The first of the ranking, and the baseline. Without goals, all as they were given."""
        if not self.is_ranked:
            unjudged = (replace(p, judgement=judge(p.judgement.columns, [])) for p in self.ranked)
            return sorted(unjudged, key=lambda place: place.index)
        if len(self.ranked) <= 1 + MOST_SHOWN:
            return list(self.ranked)
        return [place for n, place in enumerate(self.ranked) if n < MOST_SHOWN or not place.index]

    @property
    def _names(self) -> list[str]:
        return [f"{place.name} +" if place.is_confirmed else place.name for place in self._shown]

    @cached_property
    def _changes(self) -> dict[str, Consequences]:
        """Of each variant that is shown, in the measures that are reported."""
        variants = (place for place in self._shown if place.index)
        return {p.name: consequences(p.judgement.columns, self.measures) for p in variants}

    @property
    def _all_changes(self) -> dict[str, Consequences]:
        """The same, with the advised variant first, and with all its costs."""
        if not self.advised:
            return self._changes
        name = self.advised.name
        others = {other: found for other, found in self._changes.items() if other != name}
        return {name: self.checked or self._changes[name], **others}

    def _ranking(self, keys: Sequence[str]) -> Table:
        labels = {"Rank": [str(place.rank) for place in self._shown], "Design": self._names}
        notes = ["Designs that cannot be told apart share a rank."]
        if any(place.is_confirmed for place in self._shown):
            notes.append("The best of many flatters itself, so + marks figures from fresh games.")
        if rest := len(self.ranked) - len(self._shown):
            notes.append(f"Not shown: {counted(rest, 'design')} of no higher rank.")
        designs = [place.judgement for place in self._shown]
        return score_table("Ranking", designs, keys, labels, note=" ".join(notes))

    def _scores(self, title: str, keys: Sequence[str]) -> Table:
        designs = [place.judgement for place in self._shown]
        by_measure = len(designs) * len(self.card.by_count) <= min(_MOST_ACROSS, 3 * len(keys))
        return score_table(title, designs, keys, {"Design": self._names}, by_measure)

    def _other_changes(self, aims: Sequence[str]) -> Table | None:
        """All that the advised variant changes beside its goals, and some of the others."""
        shown: dict[str, Consequences] = {}
        for name, found in self._all_changes.items():
            if self.has_own_measures and not (self.advised and name == self.advised.name):
                break  # the table of those measures marks each clear change
            rest = found.beside(aims)
            if shown and sum(len(c.changes) or 1 for c in (*shown.values(), rest)) > _MOST_CHANGES:
                break
            shown[name] = rest
        hint = "--details has the other variants." if len(shown) < len(self._all_changes) else ""
        return changes_table("What else changes", shown, hint=hint) if shown else None


def as_fraction(estimate: Estimate, measure: Measure) -> Estimate:
    """Undo the catalogue's hundreds, for the JSON keys whose rates are fractions."""
    unscaled = scaled(estimate, 0.01) if measure.unit in HUNDREDS else estimate
    return Estimate(unscaled.value, unscaled.low, unscaled.high)


def _compared(column: Column) -> Compared:
    run = run_of(column)
    assert run
    turns, first_player, unfinished, *by_player = (
        as_fraction(column.change(key, column.card.pairs), column.card.measures[key])
        for key in (*DIFFERENCES, *PLAYER_RATES[: column.players])
    )
    narrowing = {key: column.narrowing(key) for key in ("turns", "first_player")}
    return Compared(column.name, run, turns, first_player, unfinished, by_player, narrowing)
