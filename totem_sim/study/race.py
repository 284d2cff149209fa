"""The race of candidates that every search holds, and the confirmation of its best.

A search only proposes. The race spends games on the close calls, and fresh games then judge.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from totem_sim.runner.setup import Changes
from totem_sim.runner.variants import Variant
from totem_sim.stats.estimate import simultaneous
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.changes import Consequences, consequences
from totem_sim.study.counting import Counts
from totem_sim.study.goals import (
    GAMES_FINISH,
    Goal,
    JudgedGoal,
    Judgement,
    judge,
    judge_among,
    worst_status,
)
from totem_sim.study.measures.catalogue import MEASURES, cost_measures, read_measures
from totem_sim.study.measures.measure import Measure
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import BASELINE, Column, Design, Scorecard, first_setup, setups_in

CONFIRMING = 2  # times `--games`, for a search's best
_GROWTH = 3  # of a candidate's games, from one look to the next
_PLACEMENT = "placement_gap"
_FEWEST_GAMES, _FEWEST_PLACED = 200, 3000
_BOLD = 0.2  # as a number of tests, it narrows an interval to about one standard error
_ROOM = 0.6  # of a noticeable change
_ASIDE = 1 / 4  # the share of the games for a slow measure that is only a cost


class Heat(NamedTuple):
    """The games at one count that some goals rest on."""

    players: int
    measure: str = ""  # one that has games of its own; or none, for all the others


@dataclass(eq=False)
class Candidate:
    variant: Variant
    size: float  # of its change: of those that meet the goals, the smallest wins
    columns: Sequence[Column]  # one for each count
    goals: dict[Heat, Sequence[JudgedGoal]] = field(default_factory=dict)
    wishes: dict[Heat, Sequence[JudgedGoal]] = field(default_factory=dict)
    fate: str = "dropped"  # or "not needed"; or none, once it has run to the end

    @property
    def changes(self) -> Changes:
        return self.variant.changes

    @property
    def games(self) -> int:
        return max(column.games for column in self.columns)

    @property
    def unplayable(self) -> str:
        """The reason, if it fits no count."""
        return "" if any(c.setup for c in self.columns) else self.columns[-1].unplayable

    @property
    def status(self) -> str:
        """On the goals that it has been tried on."""
        return worst_status(goal.status for heat in self.goals.values() for goal in heat)

    @property
    def outcome(self) -> str:
        return "impossible" if self.unplayable else self.fate or self.status

    @property
    def miss(self) -> float:
        return _miss(self.goals, self.goals)

    @property
    def wish_miss(self) -> float:
        return _miss(self.wishes, self.wishes)

    @property
    def rank(self) -> tuple[float, ...]:
        """Lowest is best. Of those that fell out, the one that got furthest."""
        tier = {"met": 0, "undecided": 1, "missed": 1, "impossible": 3}.get(self.outcome, 2)
        return tier, -len(self.goals), self.miss, self.size, self.wish_miss


class Race:
    """Plays candidates heat by heat, in growing looks, and drops each once it cannot be the best.

    A heat whose goals are met is not played again, and no set-up plays the same game twice.
    """

    def __init__(
        self,
        sampler: Sampler,
        baseline: Baseline,
        goals: Sequence[Goal],
        games: tuple[float, int],
        measures: Iterable[Measure] = (),
        wishes: Sequence[Goal] = (),
        is_bold: bool = False,
        counts: Counts | None = None,
    ) -> None:
        """`games` are the fewest and the most that a candidate plays at a count.

        `measures` take the place of the catalogue's. `wishes` choose among those that meet the
        goals. A bold race is for candidates that are plenty: it drops one that merely looks worse.
        """
        self._sampler, self._baseline, self._is_bold = sampler, baseline, is_bold
        self._goals, self._wishes = goals, wishes
        self._counts: Counts = {} if counts is None else counts
        self._measures = _measures([goal.measure for goal in (*goals, *wishes)], measures)
        fewest, most = games
        self.looks = [most]
        while self.looks[0] // _GROWTH >= max(fewest, _FEWEST_GAMES):
            self.looks.insert(0, self.looks[0] // _GROWTH)
        self.candidates: list[Candidate] = []

    @property
    def ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda candidate: candidate.rank)

    @property
    def best(self) -> Candidate:
        """If no candidate can be played, the reason is the error."""
        best = min(self.candidates, key=lambda candidate: candidate.rank)
        first_setup(best.columns)
        return best

    def enter(self, changes: Changes, size: float = 0, name: str = "") -> Candidate:
        variant = Variant(name or f"candidate {len(self.candidates) + 1}", changes)
        designs = {n: [(variant.name, d)] for n, d in self._baseline.designs(changes).items()}
        card = Scorecard(designs, self._measures, self._counts)
        self.candidates.append(Candidate(variant, size, card.columns))
        return self.candidates[-1]

    def run(self, candidates: Sequence[Candidate]) -> None:
        """Race some that have been entered against the best so far."""
        finishers = [c for c in self.candidates if not c.fate and not c.unplayable]
        best = min(finishers, key=lambda candidate: candidate.rank, default=None)
        for candidate in candidates:
            if best and best.outcome == "met" and best.size < candidate.size:
                candidate.fate = "not needed"
        running = [c for c in candidates if c.fate != "not needed" and not c.unplayable]
        steps = self._steps()
        for games, heat in steps:
            if self._is_bold and best and (games, heat) == (self.looks[-1], self._heats[0]):
                # The last look costs twice all the others, so it is for those that are ahead.
                running = [c for c in running if c.miss < best.miss or c.wish_miss < best.wish_miss]
            with self._sampler.stage("", 1 / len(steps)):
                self._play([c for c in running if self._is_open(c, heat, games)], heat, games)
            if best:
                running = [c for c in running if not self._is_beaten(c, best)]
            if self._is_bold and running:
                least = min(candidate.miss for candidate in running)
                running = [c for c in running if _hope(c.goals, _BOLD) <= least]
        for candidate in running:
            candidate.fate = ""

    def measure(self, candidates: Sequence[Candidate], games: int) -> None:
        """Bring these up to so many games, whatever their chances."""
        for heat in self._sampler.each(self._heats):
            self._play(candidates, heat, games)

    @cached_property
    def _heats(self) -> list[Heat]:
        """Three players are the hardest to seat fairly, and two the easiest. Placement is slow."""
        names = sorted({_heat_of(measure) for measure in self._measures} | {""})
        names.sort(key=lambda name: name == _PLACEMENT)
        counts = sorted(self._baseline.counts, key=lambda count: (count != 3, -count))
        return [Heat(count, name) for count in counts for name in names]

    def _steps(self) -> list[tuple[int, Heat]]:
        """A measure with games of its own waits for a look at which they would say something.

        In a bold race the other counts skip the first look, as setting a table costs more than it.
        """
        shares = {measure.key: measure.source.share for measure in self._measures} | {"": 1}
        steps = []
        for games, heat in itertools.product(self.looks, self._heats):
            fewest: float = _FEWEST_PLACED if heat.measure == _PLACEMENT else _FEWEST_GAMES
            if self._is_bold and heat.players != self._heats[0].players:
                fewest = max(fewest, shares[heat.measure] * self.looks[0] * _GROWTH)
            if games * shares[heat.measure] >= fewest or games == self.looks[-1]:
                steps.append((games, heat))
        return steps

    def _is_open(self, candidate: Candidate, heat: Heat, games: int) -> bool:
        if heat not in candidate.goals:
            return True
        if candidate.status == "missed" and (self._is_bold or games == self.looks[-1]):
            return False  # the looks before the last give a fair figure for the nearest miss
        for judged in candidate.goals[heat]:  # any one of the looks might be lucky
            if judged.goal.status(simultaneous(judged.estimate, len(self.looks))) != "met":
                return True
        return any(j.status != "met" for j in (*candidate.goals[heat], *candidate.wishes[heat]))

    def _play(self, candidates: Sequence[Candidate], heat: Heat, games: int) -> None:
        if not candidates:
            return
        place = self._baseline.counts.index(heat.players)
        columns = [candidate.columns[place] for candidate in candidates]
        aimed = {
            goal.measure
            for goal in (*self._goals, *self._wishes)
            if any(goal.applies_to(column.players) for column in columns)
        }
        measures = [m for m in self._measures if m.key in aimed and _heat_of(m) == heat.measure]
        designs = {heat.players: [(column.name, column.design) for column in columns]}
        card = Scorecard(designs, measures, self._counts, paired=False)
        if heat.measure == _PLACEMENT:
            card.play_placement(self._sampler.pool, heat.players, games)
        elif measures or not heat.measure:
            card.play(self._sampler.pool, heat.players, games)
        goals = [goal for goal in self._goals if goal.measure in card.measures]
        wishes = [wish for wish in self._wishes if wish.measure in card.measures]
        for candidate, column in zip(candidates, columns, strict=True):
            candidate.wishes[heat] = judge([column], wishes).goals
            candidate.goals[heat] = judge([column], goals).goals

    def _is_beaten(self, candidate: Candidate, best: Candidate) -> bool:
        """A bold race takes it to do no better than the best in the heats that are to come."""
        heats = candidate.goals if self._is_bold else best.goals
        tests = _BOLD if self._is_bold else 1
        if _hope(candidate.goals, tests) > _miss(best.goals, heats):
            return True
        return not best.miss and _hope(candidate.wishes, tests) > _miss(best.wishes, heats)


def _heat_of(measure: Measure) -> str:
    has_own_games = measure.key == _PLACEMENT or measure.source.share < 1
    return measure.key if has_own_games else ""


def _miss(judged: dict[Heat, Sequence[JudgedGoal]], heats: Iterable[Heat]) -> float:
    return sum(goal.miss[0] for heat in heats for goal in judged.get(heat, ()))


def _hope(judged: dict[Heat, Sequence[JudgedGoal]], tests: float) -> float:
    """The least that it may miss by."""
    return sum(
        goal.goal.miss(simultaneous(goal.estimate, tests))[1] / goal.measure.noticeable
        for heat in judged.values()
        for goal in heat
    )


def _measures(keys: Sequence[str], given: Iterable[Measure]) -> list[Measure]:
    usual = read_measures(keys, defaults.SECONDS_PER_TURN)
    return list({measure.key: measure for measure in (*usual, *given)}.values())


def tightened(goals: Iterable[Goal]) -> list[Goal]:
    """As wishes: a candidate that lies this far inside its goals will meet them on fresh games."""
    wishes = []
    for goal in goals:
        if goal.measure != "unfinished":
            width = goal.high - max(goal.low, 0)
            room = min(_ROOM * MEASURES[goal.measure].noticeable, width * 0.4)
            wishes.append(replace(goal, low=goal.low + room, high=goal.high - room))
    return wishes


def search_games(sampler: Sampler, baseline: Baseline) -> int:
    """A search's `--games`. With a precision, those that the start takes to reach it."""
    if not sampler.effort.precision:
        return sampler.effort.games
    setup = first_setup(baseline.designs({}).values())
    card = Scorecard({len(setup.players): [(BASELINE, Design(setup))]}, [])
    with sampler.stage("preparing the search", 0):
        sampler.fill(card)
    return max(card.columns[0].games, 1)


@dataclass(frozen=True)
class Confirmation:
    """The start and then some variants under the next seed, whose games no search has seen."""

    card: Scorecard
    goals: Sequence[Goal]
    keys: Sequence[str]  # the measures that the goals name, and then the costs

    @classmethod
    def of(
        cls,
        baseline: Baseline,
        variants: Sequence[Variant],
        goals: Sequence[Goal],
        measures: Iterable[Measure] = (),
        costs: bool = True,
        counts: Counts | None = None,
        more_costs: Sequence[str] = (),
    ) -> "Confirmation":
        """It plays nothing. `measures` are taken too, and in the place of the catalogue's."""
        designs = baseline.on_next_seed.beside(variants)
        aimed = [goal.measure for goal in goals if goal != GAMES_FINISH]
        checked = cost_measures(setups_in(designs)) if costs else []
        keys = list(dict.fromkeys([*aimed, *checked, *more_costs]))
        chosen = []
        for measure in _measures([*keys, *(goal.measure for goal in goals)], measures):
            is_slow = measure.reviewed or measure.key == _PLACEMENT
            is_aside = costs and is_slow and measure.key not in aimed
            chosen.append(measure.cheaper(_ASIDE) if is_aside else measure)
        return cls(Scorecard(designs, chosen, counts), goals, keys)

    def played(self, sampler: Sampler, games: int) -> "Confirmation":
        sampler.at(sampler.start, games).fill(self.card)
        return self

    def judgement(self, index: int = 1) -> Judgement:
        """0 is the start. A variant's allows for the others, as any might pass by chance."""
        designs = self.card.by_design
        return judge_among(designs[index], self.goals, len(designs) - 1 if index else 1)

    def consequences(self, index: int = 1) -> Consequences:
        return consequences(self.card.by_design[index], self.keys)
