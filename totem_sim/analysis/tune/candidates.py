"""The candidates that `tune` tries: the size of each change, and how near it comes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.common.vary import MARKS, present_value
from totem_sim.analysis.measures import measured
from totem_sim.analysis.tune.goals import UNKNOWN_MISS, Goal
from totem_sim.analysis.tune.marks import marks_moved
from totem_sim.errors import InputError
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally, tally_chunk
from totem_sim.runner.task import Side, Task
from totem_sim.stats.estimate import Estimate

# A candidate's games, as shares of `games`. Few reach the last, which settles close calls.
_STAGES = (1 / 32, 1 / 8, 1 / 2, 2)
_FEWEST_GAMES = 200


@dataclass
class Candidate:
    settings: dict[str, Any]
    change: float
    setup: Setup | None = None
    games: int = 0
    measures: dict[str, Estimate] = field(default_factory=dict)
    miss: float = UNKNOWN_MISS
    outcome: str = "impossible"  # or met, undecided, missed, dropped, or not needed
    reason: str = ""

    @property
    def rank(self) -> tuple[int, float, float]:
        """Lowest is best: met before probably met, then the smaller change; or the nearer miss."""
        if self.outcome == "met" or (self.outcome == "undecided" and not self.miss):
            return self.outcome != "met", self.change, self.games
        return 2 if self.outcome in ("missed", "undecided") else 3, self.miss, self.change


class Judge:
    """Plays candidates in stages, and drops each as soon as it cannot be the best."""

    def __init__(self, pool: Pool, start: Setup, goals: Sequence[Goal], games: int) -> None:
        self._pool, self._start, self._goals = pool, start, goals
        self._stages = sorted(
            {max(int(games * share), min(_FEWEST_GAMES, games)) for share in _STAGES}
        )
        self.candidates: list[Candidate] = []

    @property
    def best(self) -> Candidate:
        return min(self.candidates, key=lambda candidate: candidate.rank)

    def setup_of(self, settings: dict[str, Any]) -> Setup:
        return self._start.changed({("board" if k == MARKS else k): v for k, v in settings.items()})

    def change_of(self, settings: dict[str, Any]) -> float:
        """The number of keys changed, plus a fraction below 1 that grows with how far they move."""
        steps = [self._step(key, value) for key, value in settings.items()]
        return sum(map(bool, steps)) + sum(steps) / (1 + sum(steps))

    def judge(self, settings: dict[str, Any]) -> Candidate:
        best = self.best if self.candidates else None
        candidate = Candidate(settings, self.change_of(settings))
        if best and best.outcome == "met" and best.change <= candidate.change:
            candidate.outcome, candidate.miss = "not needed", 0
        else:
            try:
                self._play(candidate, best)
            except InputError as error:
                candidate.setup, candidate.reason = None, str(error)
        self.candidates.append(candidate)
        return candidate

    def _play(self, candidate: Candidate, best: Candidate | None) -> None:
        candidate.setup = setup = self.setup_of(candidate.settings)
        task, tally = Task([Side(setup)], tally_chunk), Tally.empty(len(setup.players))
        for games in self._stages:
            tally = self._pool.total(task, range(tally.games, games), tally)
            run = Simulation(setup=setup, tally=tally)
            found = measured(self._pool, run, [goal.measure for goal in self._goals])
            candidate.games, candidate.measures = games, found
            candidate.miss = sum(goal.miss(found) for goal in self._goals)
            candidate.outcome = overall(self._goals, found)
            at_best = sum(goal.miss(found, hopeful=True) for goal in self._goals)
            if candidate.outcome == "missed" and best and at_best > best.miss:
                candidate.outcome = "dropped"
                return
            # A small sample flatters some measures, and a near miss needs a fair figure too.
            if candidate.outcome != "undecided" and games >= self._stages[-2:][0]:
                return

    def _step(self, key: str, value: Any) -> float:
        if key == MARKS:
            return marks_moved(self._start.board, value)
        if changes_nothing(self._start, key, value):
            return 0
        present = present_value(self._start, key)
        if key == "extra_cards":
            return max(abs(sum(value) - sum(present)), 1)
        if isinstance(value, int | float) and isinstance(present, int | float):
            return abs(value - present) / (present or 1)
        return float(value != present)


def overall(goals: Sequence[Goal], measures: dict[str, Estimate]) -> str:
    statuses = {goal.status(measures) for goal in goals}
    return "missed" if "missed" in statuses else "undecided" if "undecided" in statuses else "met"


def changes_nothing(start: Setup, key: str, value: Any) -> bool:
    try:
        return start.changed({key: value}).plays_like(start)
    except InputError:  # it may be possible together with another change
        return False
