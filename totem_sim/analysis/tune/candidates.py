"""The candidates that `tune` tries: the size of each change, and how near it comes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from totem_sim.analysis.common.counts import Tables, changed, first_setup
from totem_sim.analysis.common.options import Effort, fill
from totem_sim.analysis.common.vary import MARKS, present_value
from totem_sim.analysis.tune.goals import UNKNOWN_MISS, Figures, Goal, missed_by, overall
from totem_sim.analysis.tune.marks import marks_moved
from totem_sim.errors import InputError
from totem_sim.measures.catalogue import read_measures
from totem_sim.measures.sheet import Design, Sheet
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_SEED, Setup

# A candidate's games, as shares of `games`. Few reach the last, which settles close calls.
_STAGES = (1 / 32, 1 / 8, 1 / 2, 2)
_FEWEST_GAMES = 200
CONFIRMING = 2  # times `games`, for the best


@dataclass
class Candidate:
    settings: dict[str, Any]
    change: float
    games: int = 0  # at each count
    figures: Figures = field(default_factory=dict)
    miss: float = UNKNOWN_MISS
    outcome: str = "impossible"  # or met, undecided, missed, dropped, or not needed
    reason: str = ""

    @property
    def rank(self) -> tuple[int, float, float]:
        """Lowest is best: met before probably met, then the smaller change; or the nearer miss."""
        if self.outcome == "met" or (self.outcome == "undecided" and not self.miss):
            return self.outcome != "met", self.change, self.games
        return (
            {"missed": 2, "undecided": 2, "impossible": 4}.get(self.outcome, 3),
            self.miss,
            self.change,
        )


class Judge:
    """Plays candidates in stages, at every count, and drops each once it cannot be the best.

    Give it any candidates, the smallest changes first; `confirmed` then makes the result. In a
    `survey` every candidate is measured, on at least an eighth of the games.
    """

    def __init__(
        self,
        pool: Pool,
        tables: Tables,
        goals: Sequence[Goal],
        games: int,
        seconds: float,
        survey: bool = False,
    ) -> None:
        self.pool, self.tables, self.goals = pool, tables, goals
        self.games, self.seconds = games, seconds
        self.start = first_setup(changed(tables[count], {}) for count in sorted(tables)[::-1])
        self.candidates: list[Candidate] = []
        self._measures = read_measures([goal.measure for goal in goals], seconds)
        shares, self._survey = _STAGES[1:] if survey else _STAGES, survey
        self._stages = sorted({max(int(games * s), min(_FEWEST_GAMES, games)) for s in shares})
        self.fresh_seed = (self.start.seed + 1) % (MAX_SEED + 1)  # different seeds share no games

    @property
    def best(self) -> Candidate:
        return min(self.candidates, key=lambda candidate: candidate.rank)

    def designs_of(self, settings: dict[str, Any]) -> dict[int, Design]:
        changes = {("board" if key == MARKS else key): value for key, value in settings.items()}
        return {count: changed(table, changes) for count, table in self.tables.items()}

    def change_of(self, settings: dict[str, Any]) -> float:
        """The number of keys changed, plus a fraction below 1 that grows with how far they move."""
        steps = [self._step(key, value) for key, value in settings.items()]
        return sum(map(bool, steps)) + sum(steps) / (1 + sum(steps))

    def judge(self, settings: dict[str, Any]) -> Candidate:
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
        designs = self.designs_of(candidate.settings)
        first_setup(designs.values())
        sheets = {count: Sheet([design], self._measures) for count, design in designs.items()}
        for games in stages:
            with self.pool.stage("", games / sum(self._stages)):
                fill(self.pool, sheets, Effort(games))
            found = {count: sheet.values(0) for count, sheet in sheets.items()}
            candidate.games, candidate.figures = games, found
            candidate.miss = missed_by(self.goals, self._measures, found)
            candidate.outcome = overall(self.goals, found)
            at_best = missed_by(self.goals, self._measures, found, hopeful=True)
            if candidate.outcome == "missed" and best and at_best > best.miss:
                candidate.outcome = "dropped"
                return
            # A small sample flatters some measures, and a near miss needs a fair figure too.
            if candidate.outcome != "undecided" and games >= self._stages[-2:][0]:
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


def changes_nothing(start: Setup, key: str, value: Any) -> bool:
    other = changed(start, {key: value})  # one that does not fit may do so with another change
    return isinstance(other, Setup) and other.plays_like(start)
