"""A designer's goals, whether a design meets them, and the ranking of many designs by them."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from totem_sim.errors import InputError, quoted
from totem_sim.findings.designs import direction
from totem_sim.findings.evidence import (
    MOST_UNFINISHED,
    Finding,
    Unfinished,
    Unplayable,
    obstacle,
    unfinished_of,
)
from totem_sim.findings.seats import SEAT_KINDS, skill_hides_seats
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.stats.estimate import Estimate, bounds, not_applicable, reason_of
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import Column, Scorecard

Status = Literal["met", "undecided", "missed"]
UNKNOWN_MISS = 1e6  # how far a measure that cannot be estimated is taken to be from its goal
_STALLS = 1  # the tier of designs that do not finish; those that cannot be played follow
_NUMBER = r"(\d{1,12}(?:\.\d*)?|\.\d+)"
_GOAL = re.compile(rf"([\w-]+)(?:@(\w*))?(?:(<=?|>=?){_NUMBER}|={_NUMBER}\.\.{_NUMBER})")


@dataclass(frozen=True)
class Goal:
    measure: str
    low: float = -math.inf
    high: float = math.inf
    players: int | None = None  # the only count at which it holds

    def __str__(self) -> str:
        name = self.measure + (f"@{self.players}" if self.players else "")
        if math.isinf(self.low):
            return f"{name}<={self.high:g}"
        if math.isinf(self.high):
            return f"{name}>={self.low:g}"
        return f"{name}={self.low:g}..{self.high:g}"

    def status(self, estimate: Estimate) -> Status:
        """Met if the whole interval is within the goal, missed if none of it is."""
        ends = bounds(estimate)
        if not ends:  # it is not applicable, or there are too few games as yet
            return "missed" if reason_of(estimate) else "undecided"
        if ends[2] < self.low or ends[1] > self.high:
            return "missed"
        return "met" if self.low <= ends[1] and ends[2] <= self.high else "undecided"

    def miss(self, estimate: Estimate) -> tuple[float, float, float]:
        """How far a figure is from the goal: by its value, at the least, and at the most."""
        if not (ends := bounds(estimate)):
            return UNKNOWN_MISS, UNKNOWN_MISS if reason_of(estimate) else 0, UNKNOWN_MISS
        value, low, high = ends
        return (
            max(self.low - value, value - self.high, 0),
            max(self.low - high, low - self.high, 0),
            max(self.low - low, high - self.high, 0),
        )


# Rules under which few games finish can look fair, so this holds unless a goal overrides it.
GAMES_FINISH = Goal("unfinished", high=MOST_UNFINISHED)


@dataclass(frozen=True)
class GoalFinding(Finding):
    """One goal at one player count."""

    goal: Goal
    measure: Measure
    players: int
    status: Status
    estimate: Estimate

    @property
    def miss(self) -> tuple[float, ...]:
        """As `Goal.miss`, in changes that a designer would notice."""
        return tuple(end / self.measure.noticeable for end in self.goal.miss(self.estimate))


@dataclass(frozen=True)
class GoalsFinding(Finding):
    """One design against all its goals."""

    goals: tuple[GoalFinding, ...]
    is_widened: bool = False  # alone it meets them, so its intervals allow for the other designs

    @property
    def status(self) -> Status:
        statuses = {goal.status for goal in self.goals}
        return (
            "missed" if "missed" in statuses else "undecided" if "undecided" in statuses else "met"
        )

    @property
    def miss(self) -> float:
        return sum(goal.miss[0] for goal in self.goals)

    @property
    def least_miss(self) -> float:
        return sum(goal.miss[1] for goal in self.goals)

    def at(self, players: int) -> "GoalsFinding":
        return GoalsFinding(tuple(goal for goal in self.goals if goal.players == players))


@dataclass(frozen=True)
class Place:
    """One design in a ranking."""

    index: int  # among the scorecard's designs; 0 is the baseline
    name: str
    rank: int
    outcome: GoalsFinding
    obstacle: tuple[int, Unfinished | Unplayable] | None  # the count, and why it comes last
    beats_baseline: bool  # which sharing the first rank does not show


@dataclass(frozen=True)
class Ranking(Finding):
    goals: tuple[Goal, ...]
    counts: tuple[int, ...]
    places: tuple[Place, ...]  # best first
    is_provisional: bool = False  # as a `Confirmation` follows

    def with_status(self, status: Status) -> list[Place]:
        return [p for p in self.places if not p.obstacle and p.outcome.status == status]

    @property
    def leaders(self) -> list[Place]:
        """Those that no other design clearly beats."""
        return [place for place in self.places if place.rank == 1 and not place.obstacle]

    @property
    def improvements(self) -> list[Place]:
        """The leaders that clearly beat the baseline."""
        return [place for place in self.leaders if place.beats_baseline]


@dataclass(frozen=True)
class Confirmation(Finding):
    """The leaders' names and outcomes, on games that the ranking never saw."""

    games: int
    outcomes: tuple[tuple[str, Status], ...]


def fair_seats(margin: float, colours: str = "seating_gap") -> list[Goal]:
    return [Goal("order_gap", high=margin), Goal(colours, high=margin)]


def read_goals(
    texts: str | Sequence[str], default: Sequence[Goal], counts: Collection[int] = ()
) -> list[Goal]:
    """Goals that are given replace the default ones. `counts` are those played, if known."""
    goals = list(dict.fromkeys(map(_goal, [texts] if isinstance(texts, str) else texts)))
    for goal in goals:
        if counts and goal.players not in (None, *counts):
            raise InputError(
                f"goal {goal} is for {goal.players} players, and no game has that many: add "
                f"{goal.players} to --for-players"
            )
    goals = goals or list(default)
    overridden = {goal.players for goal in goals if goal.measure == GAMES_FINISH.measure}
    if not overridden:
        return [*goals, GAMES_FINISH]
    others = [] if None in overridden else [count for count in counts if count not in overridden]
    return [*goals, *(Goal("unfinished", high=MOST_UNFINISHED, players=n) for n in others)]


def judge_goals(
    card: Scorecard, columns: Iterable[Column], goals: Sequence[Goal], tests: float = 1
) -> GoalsFinding:
    """One design's columns against the goals, with intervals that hold for `tests` at once."""
    findings = []
    for column in columns:
        for goal in (goal for goal in goals if goal.players in (None, column.players)):
            measure, estimate = card.measures[goal.measure], column.value(goal.measure, tests)
            if measure.gap in SEAT_KINDS and column.setup and skill_hides_seats(column.setup):
                estimate = not_applicable("unequal players keep their places, so it is only skill")
            status = goal.status(estimate)
            if measure.gap and column.setup and obstacle(column):
                status = "undecided"  # the games that happened to finish show no seat to be fair
            findings.append(GoalFinding(goal, measure, column.players, status, estimate))
    return GoalsFinding(tuple(findings))


def judge_among(
    card: Scorecard, design: Sequence[Column], goals: Sequence[Goal], designs: int
) -> GoalsFinding:
    """One of so many designs, of which any might meet the goals by chance."""
    outcome = judge_goals(card, design, goals)
    if outcome.status != "met" or designs == 1:
        return outcome
    return replace(judge_goals(card, design, goals, designs), is_widened=True)


def rank_designs(card: Scorecard, goals: Sequence[Goal], sizes: Sequence[float]) -> Ranking:
    """Those that meet the goals first, then the smaller miss, then the smaller of `sizes`."""
    designs = card.by_design
    outcomes = [judge_among(card, design, goals, len(designs)) for design in designs]
    obstacles = list(map(_worst_obstacle, designs))
    tiers = [0 if not last else _STALLS + isinstance(last[1], Unplayable) for last in obstacles]
    order = sorted(
        range(len(designs)),
        key=lambda n: (tiers[n], outcomes[n].status != "met", outcomes[n].miss, sizes[n]),
    )
    beats = _clearly_better(card, goals, tiers)
    beaten_by = beats.sum(axis=0)[order]
    # No design has a worse rank than one that is listed after it; but the baseline may, as its
    # games are paired with all the others', which shows more.
    ranks = 1 + np.minimum.accumulate(beaten_by[::-1])[::-1]
    ranks[order.index(0)] = 1 + beats[:, 0].sum()
    places = [
        Place(n, designs[n][0].name, int(rank), outcomes[n], obstacles[n], bool(beats[n, 0]))
        for n, rank in zip(order, ranks, strict=True)
    ]
    return Ranking(tuple(goals), tuple(card.by_count), tuple(places))


def _worst_obstacle(design: Sequence[Column]) -> tuple[int, Unfinished | Unplayable] | None:
    for column in design:
        if column.unplayable:
            return column.players, Unplayable(column.unplayable)
    for column in design:
        if (tally := column.tally) and (
            unfinished := unfinished_of(column.players, tally.games, tally.games - tally.finished)
        ):
            return column.players, unfinished
    return None


def _clearly_better(card: Scorecard, goals: Sequence[Goal], tiers: Sequence[int]) -> np.ndarray:
    """For each pair of designs, whether the first clearly beats the second.

    It must miss by less in all, and either clearly so, or clearly at some goal with no goal
    clearly the other way. The intervals hold for every design, goal and count at once. Beside
    the baseline, a change that the scorecard calls clear counts too.
    """
    designs = card.by_design
    slots = [(count, goal) for count in range(len(card.by_count)) for goal in goals]
    misses = np.zeros((len(designs), len(slots), 3))
    for n, design in enumerate(designs):
        for slot, (count, goal) in enumerate(slots):
            for judged in judge_goals(card, [design[count]], [goal], misses[..., 0].size).goals:
                misses[n, slot] = judged.miss
    value, least, most = misses.transpose(2, 0, 1)
    at_some_goal = np.asarray((most[:, None] < least).any(axis=2))
    for n, design in enumerate(designs[1:], 1):
        for slot, (count, goal) in enumerate(slots):
            better, worse = (n, 0) if value[n, slot] < value[0, slot] else (0, n)
            if least[worse, slot] and direction(card, design[count], goal.measure):
                at_some_goal[better, worse] = True
    in_all = most.sum(axis=1)[:, None] < least.sum(axis=1)
    by_less = value.sum(axis=1)[:, None] < value.sum(axis=1)
    tier = np.array(tiers)[:, None]
    are_alike = (tier == tier.T) & (tier != _STALLS)
    is_better = in_all | (by_less & at_some_goal & ~at_some_goal.T)
    return np.asarray((tier < tier.T) | (are_alike & is_better))


def _goal(text: str) -> Goal:
    parts = _GOAL.fullmatch("".join(str(text).split()))
    if not parts:
        raise InputError(
            f"a goal is written order_gap<=1, turns>=40 or minutes@2=6..9, not {quoted(text)}"
        )
    name, count, comparison, limit, low, high = parts.groups()
    measure = values.choice("measure", name, list(MEASURES))
    players = (
        None if count is None else values.integer(f"in {name}@, the count", count, 1, MAX_PLAYERS)
    )
    if comparison:
        low, high = ("-inf", limit) if "<" in comparison else (limit, "inf")
    if float(low) > float(high):
        raise InputError(f"goal {quoted(text)}: a range goes from low to high")
    return Goal(measure, float(low), float(high), players)
