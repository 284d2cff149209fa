"""A designer's goals, and the one judge of whether a design meets them."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from totem_sim.errors import InputError, quoted
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.output.numbers import bare, led_by, with_players
from totem_sim.stats.estimate import Estimate, bounds, not_applicable, reason_of
from totem_sim.study.evidence import FEWEST_GAMES, MOST_UNFINISHED, finishes, obstacle
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import Column
from totem_sim.study.seats import SEAT_KINDS, skill_hides_seats

Status = Literal["met", "undecided", "missed"]
STATUS_WORDS = {"met": "met", "missed": "missed", "undecided": "too close to call"}
UNKNOWN_MISS = 1e6  # how far a measure that cannot be estimated is taken to be from its goal
NOTHING_MET = 0.05  # with more games unfinished, no other goal is met, whatever is asked of them
_NUMBER = r"(\d{1,12}(?:\.\d*)?|\.\d+)%?"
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

    @property
    def words(self) -> str:
        """As "mean length at most 40 turns"."""
        words = f"{MEASURES[self.measure].title} {self.limits}"
        return f"{words} with {self.players}" if self.players else words

    @property
    def limits(self) -> str:
        """In the unit in which its figure is shown."""
        measure = MEASURES[self.measure]
        shown = measure.shown(Estimate(None, self.low, self.high))
        if math.isinf(self.low):
            limits = f"at most {shown.high:g}"
        elif math.isinf(self.high):
            limits = f"at least {shown.low:g}"
        else:
            limits = f"{shown.low:g} to {shown.high:g}"
        unit = measure.suffix.removesuffix("s") if limits.endswith(" 1") else measure.suffix
        return limits + unit

    def applies_to(self, players: int) -> bool:
        return self.players in (None, players) and players >= MEASURES[self.measure].fewest_players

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
class JudgedGoal:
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

    @property
    def is_held_back(self) -> bool:
        """Whether its figure would decide it, if only enough games had finished."""
        return self.status != self.goal.status(self.estimate)

    def entry(self) -> dict[str, Any]:
        """For the JSON and the CSV."""
        return {
            "goal": str(self.goal),
            "players": self.players,
            "status": self.status,
            "value": self.estimate,
            "reason": reason_of(self.estimate) or None,
        }


@dataclass(frozen=True)
class Judgement:
    """One design against all its goals."""

    columns: Sequence[Column]
    goals: Sequence[JudgedGoal]
    is_widened: bool = False  # alone it meets them, so its intervals allow for the other designs

    @property
    def status(self) -> Status:
        return worst_status(goal.status for goal in self.goals)

    @property
    def miss(self) -> float:
        return sum(goal.miss[0] for goal in self.goals)

    @property
    def causes(self) -> list[JudgedGoal]:
        """The goals that keep it from being met, the furthest first."""
        unmet = [goal for goal in self.goals if goal.status == self.status != "met"]
        return sorted(unmet, key=lambda goal: goal.miss, reverse=True)

    @property
    def cause(self) -> str:
        """A sentence on what most keeps it from being met, if anything does."""
        if not self.causes:
            return ""
        judged = self.causes[0]
        (column,) = (column for column in self.columns if column.players == judged.players)
        measure, table = judged.measure, with_players([judged.players])
        doubt, reason = obstacle(column), reason_of(judged.estimate)
        if doubt and (judged.is_held_back or judged.estimate.value is None):
            return led_by(table, str(doubt))
        if judged.estimate.value is None:
            return led_by(table, f"there is no {measure.title}: {reason or 'too few games'}.")
        if judged.goal == GAMES_FINISH and judged.status == "undecided":
            return f"It takes more games to meet the goal that {1 - MOST_UNFINISHED:.0%} finish."
        value, limits = bare(measure.shown(judged.estimate), measure.suffix), judged.goal.limits
        if judged.status == "missed":
            return led_by(table, f"the {measure.title} is {value}, and should be {limits}.")
        return led_by(table, f"the {measure.title} is {value}: too close to call.")

    def at(self, players: int) -> "Judgement":
        columns = [column for column in self.columns if column.players == players]
        return Judgement(columns, [goal for goal in self.goals if goal.players == players])


def worst_status(statuses: Iterable[Status]) -> Status:
    found = set(statuses)
    if "missed" in found:
        return "missed"
    return "undecided" if "undecided" in found else "met"


def judge(columns: Sequence[Column], goals: Sequence[Goal], tests: float = 1) -> Judgement:
    """One design's columns against the goals, with intervals that hold for `tests` at once."""
    pairs = [(c, goal) for c in columns for goal in goals if goal.applies_to(c.players)]
    return Judgement(columns, [judge_goal(column, goal, tests) for column, goal in pairs])


def judge_among(columns: Sequence[Column], goals: Sequence[Goal], designs: int) -> Judgement:
    """One of so many designs, of which any might meet the goals by chance."""
    alone = judge(columns, goals)
    if alone.status != "met" or designs == 1:
        return alone
    return replace(judge(columns, goals, designs), is_widened=True)


def judge_goal(column: Column, goal: Goal, tests: float = 1) -> JudgedGoal:
    measure, estimate = column.card.measures[goal.measure], column.value(goal.measure, tests)
    if is_only_skill(column, measure):
        estimate = not_applicable("unequal players keep their places, so it is only skill")
    status = goal.status(estimate)
    if column.setup and (tally := column.tally):
        is_thin = tally.finished < max(FEWEST_GAMES, tally.games - NOTHING_MET * tally.games)
        if status == "met" and is_thin and goal.measure != "unfinished":
            status = "undecided"
        if measure.gap and not finishes(tally):
            status = "undecided"  # the games that happened to finish say nothing of a seat
    return JudgedGoal(goal, measure, column.players, status, estimate)


def is_only_skill(column: Column, measure: Measure) -> bool:
    """Whether a gap between seats is really one between the players who keep them."""
    return measure.gap in SEAT_KINDS and bool(column.setup and skill_hides_seats(column.setup))


def fair_seats(margin: float, colours: str = "seating_gap") -> list[Goal]:
    return [Goal("order_gap", high=margin), Goal(colours, high=margin)]


def read_goals(
    texts: str | Sequence[str], default: Sequence[Goal], counts: Collection[int]
) -> list[Goal]:
    """Goals that are given replace the default ones. `counts` are those that are played."""
    goals = list(dict.fromkeys(map(_goal, [texts] if isinstance(texts, str) else texts)))
    for goal in goals:
        if not any(map(goal.applies_to, counts)):
            count = goal.players or MEASURES[goal.measure].fewest_players
            raise InputError(
                f"goal {goal} is for {count} players, and no game has that many: add {count} to "
                "--for-players"
            )
    goals = goals or list(default)
    overridden = {goal.players for goal in goals if goal.measure == GAMES_FINISH.measure}
    if not overridden:
        return [*goals, GAMES_FINISH]
    others = [] if None in overridden else [count for count in counts if count not in overridden]
    return [*goals, *(replace(GAMES_FINISH, players=count) for count in others)]


def stored_goal(text: str) -> str:
    """A stored study may have a bare limit of 1 or more on `unfinished`. It is still a fraction."""
    name, low, high, players = _parts(text)
    if name != "unfinished" or "%" in text or not _has_whole_limit(low, high):
        return text
    return f"{Goal(name, 100 * low, 100 * high, players)}%"


def _goal(text: str) -> Goal:
    name, low, high, players = _parts(text)
    measure, is_percentage = MEASURES[name], "%" in text
    if low > high:
        raise InputError(f"goal {quoted(text)}: a range goes from low to high")
    if is_percentage and not measure.is_rate:
        raise InputError(f"goal {quoted(text)}: {name} is no share, so it takes no %")
    if players and players < measure.fewest_players:
        raise InputError(f"goal {quoted(text)}: {name} needs {measure.fewest_players} players")
    if measure.unit == "fraction" and is_percentage:
        low, high = low / 100, high / 100
    elif measure.unit == "fraction" and _has_whole_limit(low, high):
        raise InputError(
            f"goal {quoted(text)}: a bare limit on {name} is a fraction, below 1. For a "
            f"percentage write {text.strip()}%"
        )
    return Goal(name, low, high, players)


def _has_whole_limit(*limits: float) -> bool:
    return any(1 <= limit < math.inf for limit in limits)


def _parts(text: str) -> tuple[str, float, float, int | None]:
    parts = _GOAL.fullmatch("".join(str(text).split()))
    if not parts:
        raise InputError(
            f"a goal is written order_gap<=1, ties<=2% or minutes@2=6..9, not {quoted(text)}"
        )
    name, count, comparison, limit, low, high = parts.groups()
    name, players = values.choice("measure", name, list(MEASURES)), None
    if count is not None:
        players = values.integer(f"in {name}@, the count", count, 1, MAX_PLAYERS)
    if comparison:
        low, high = ("-inf", limit) if "<" in comparison else (limit, "inf")
    return name, float(low), float(high), players
