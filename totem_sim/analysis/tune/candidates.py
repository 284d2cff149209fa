"""The candidates that a search tries: the size of each change, and how near it comes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from totem_sim.analysis.common.options import Effort, play_scorecard
from totem_sim.analysis.tune.marks import marks_moved
from totem_sim.errors import InputError
from totem_sim.findings.goals import UNKNOWN_MISS, Goal, GoalsFinding, judge_goals, rank_designs
from totem_sim.game.board import Board
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Changes, Setup
from totem_sim.stats.estimate import Estimate
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.scorecard import Column, Scorecard, first_setup, fitted
from totem_sim.study.vary import MARKS, present_value

# A candidate's games, as shares of `games`. Few reach the last, which settles close calls.
_STAGES = (1 / 32, 1 / 8, 1 / 2, 2)
_FEWEST_GAMES = 200
CONFIRMING = 2  # times `games`, for the best


@dataclass
class Candidate:
    settings: dict[str, Any]
    change: float
    games: int = 0  # at each count
    values: dict[int, dict[str, Estimate]] = field(default_factory=dict)  # by count and measure
    miss: float = UNKNOWN_MISS
    outcome: str = "impossible"  # or met, undecided, missed, dropped, or not needed
    reason: str = ""

    @property
    def changes(self) -> Changes:
        """Its settings as `--set` takes them: moved marks are a board."""
        return {("board" if key == MARKS else key): value for key, value in self.settings.items()}

    @property
    def rank(self) -> tuple[int, float, float]:
        """Lowest is best: met before probably met, then the smaller change; or the nearer miss."""
        if self.outcome == "met" or (self.outcome == "undecided" and not self.miss):
            return self.outcome != "met", self.change, self.games
        tier = {"missed": 2, "undecided": 2, "impossible": 4}.get(self.outcome, 3)
        return tier, self.miss, self.change

    def note(self, games: int, columns: Sequence[Column], outcome: GoalsFinding) -> None:
        self.games, self.miss, self.outcome = games, outcome.miss, outcome.status
        self.values = {column.players: column.values() for column in columns}


class Runner(NamedTuple):
    """A board in a race, with its figures at each count."""

    board: Board
    columns: Sequence[Column]
    outcome: GoalsFinding


class Search:
    """Plays candidates in stages, at every count, and drops each once it cannot be the best.

    Give it any candidates, the smallest changes first. In a `survey` every candidate is measured,
    on at least an eighth of the games.
    """

    def __init__(
        self,
        pool: Pool,
        baseline: Baseline,
        goals: Sequence[Goal],
        games: int,
        seconds_per_turn: float,
        survey: bool = False,
    ) -> None:
        self.pool, self.baseline, self.goals = pool, baseline, goals
        self.games, self.seconds_per_turn = games, seconds_per_turn
        starts = baseline.designs({})
        self.start = first_setup(starts[count] for count in sorted(starts, reverse=True))
        self.candidates: list[Candidate] = []
        self._measures = read_measures([goal.measure for goal in goals], seconds_per_turn)
        shares, self._survey = _STAGES[1:] if survey else _STAGES, survey
        self._stages = sorted({share_of(games, share) for share in shares})

    @property
    def best(self) -> Candidate:
        return min(self.candidates, key=lambda candidate: candidate.rank)

    def change_of(self, settings: dict[str, Any]) -> float:
        """The number of keys changed, plus a fraction below 1 that grows with how far they move."""
        steps = [self._step(key, value) for key, value in settings.items()]
        return sum(map(bool, steps)) + sum(steps) / (1 + sum(steps))

    def attempt(self, settings: dict[str, Any]) -> Candidate:
        best = self.best if self.candidates else None
        candidate = Candidate(settings, self.change_of(settings))
        is_needed = not (best and best.outcome == "met" and best.change <= candidate.change)
        try:
            if is_needed or self._survey:
                self._play(candidate, best, self._stages if is_needed else self._stages[:1])
            if not is_needed:
                candidate.outcome, candidate.miss = "not needed", 0
        except InputError as error:
            candidate.reason = str(error)
        self.candidates.append(candidate)
        return candidate

    def _play(self, candidate: Candidate, best: Candidate | None, stages: list[int]) -> None:
        designs = self.baseline.designs(candidate.changes)
        card = Scorecard(
            {count: [("", design)] for count, design in designs.items()}, self._measures
        )
        for games in stages:
            with self.pool.stage("", games / sum(self._stages)):
                play_scorecard(self.pool, card, Effort(games))
            first_setup(column.setup or column.unplayable for column in card.columns)
            outcome = judge_goals(card, card.columns, self.goals)
            candidate.note(games, card.columns, outcome)
            if outcome.status == "missed" and best and outcome.least_miss > best.miss:
                candidate.outcome = "dropped"
                return
            # A small sample flatters some measures, and a near miss needs a fair figure too.
            if outcome.status != "undecided" and games >= self._stages[-2:][0]:
                return

    def _step(self, key: str, value: Any) -> float:
        if key == MARKS:
            return marks_moved(self.start.board, value)
        if changes_nothing(self.start, key, value):
            return 0
        present = present_value(self.start, key)
        if key == "extra_cards":
            return max(abs(sum(value) - sum(present)), 1)
        if isinstance(value, int | float) and isinstance(present, int | float):
            return abs(value - present) / (present or 1)
        return float(value != present)


class Race:
    """Plays many boards side by side, and ranks them as a study does.

    Of boards that the goals rank alike, the one that is furthest inside them and inside the
    `wishes` comes first. A board that runs again keeps its games, so it must not run for fewer.
    """

    def __init__(
        self,
        pool: Pool,
        baseline: Baseline,
        goals: Sequence[Goal],
        seconds_per_turn: float,
        wishes: Sequence[Goal] = (),
    ) -> None:
        self._pool, self._baseline, self._goals = pool, baseline, goals
        self._hopes = [*goals, *wishes]
        self._measures = read_measures([goal.measure for goal in self._hopes], seconds_per_turn)
        self._counts: Counts = {}

    def card(self, boards: Sequence[Board]) -> Scorecard:
        """With whatever these boards have played."""
        named = [(board.name, self._baseline.designs({"board": board})) for board in boards]
        by_count = {n: [(name, at[n]) for name, at in named] for n in self._baseline.counts}
        return Scorecard(by_count, self._measures, self._counts, paired=False)

    def run(self, boards: Sequence[Board], games: int) -> list[Runner]:
        """The best first."""
        card = self.card(boards)
        for count in card.by_count:
            aimed = {goal.measure for goal in self._hopes if goal.players in (None, count)}
            with self._pool.stage("", count / sum(card.by_count)):
                with self._pool.stage("", 0.6 if "placement_gap" in aimed else 1):
                    card.play(self._pool, count, games)
                if "placement_gap" in aimed:
                    card.play_placement(self._pool, count, games)
        designs = card.by_design
        at_worst = [
            sum(goal.miss[2] for goal in judge_goals(card, design, self._hopes).goals)
            for design in designs
        ]
        places = rank_designs(card, self._goals, at_worst).places
        return [Runner(boards[p.index], designs[p.index], p.outcome) for p in places]


def share_of(games: int, share: float) -> int:
    return max(int(games * share), min(_FEWEST_GAMES, games))


def changes_nothing(start: Setup, key: str, value: Any) -> bool:
    # One that does not fit may do so with another change.
    other = fitted(start, lambda setup: setup.changed({key: value}))
    return isinstance(other, Setup) and other.plays_like(start)
