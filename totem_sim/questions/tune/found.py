"""What `tune` and `design` share: the best candidate, confirmed beside the start."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from totem_sim.output.exhibits import Table
from totem_sim.output.numbers import with_players
from totem_sim.questions.sweep import Point, Settings, tidy_row
from totem_sim.runner.setup import Changes, Setup
from totem_sim.study.evidence import Doubt, obstacle
from totem_sim.study.goals import Judgement
from totem_sim.study.race import Candidate, Confirmation
from totem_sim.study.result import Result, Row
from totem_sim.study.scores import caveats, entries, keys_of, score_table


class SearchResult(Result):
    """`best` and `start` describe the first count that they fit."""

    changes: Changes  # the best candidate's
    confirmation: Confirmation  # of the start, the best, and any others that are offered
    candidates: Sequence[Candidate]  # as they were tried

    @abstractmethod
    def settings_of(self, changes: Changes) -> Settings:
        """A candidate's changes, for output."""

    @cached_property
    def judgement(self) -> Judgement:
        return self.confirmation.judgement()

    @property
    def met(self) -> bool:
        """Whether every goal holds at every count, over the whole of its confirmed interval."""
        return self.judgement.status == "met" and not self.partial

    @property
    def games(self) -> int:
        return max(column.games for column in self.judgement.columns)

    @cached_property
    def points(self) -> dict[int, tuple[Point | None, Point | None]]:
        """For each count, the start and the best. None does not fit that count."""
        return {
            new.players: (Point.of({}, old), Point.of(self.settings_of(self.changes), new))
            for old, new, *_ in self.confirmation.card.by_count.values()
        }

    @property
    def best(self) -> Point:
        return next(filter(None, (best for _, best in self.points.values())))

    @property
    def start(self) -> Point:
        return next(filter(None, (start for start, _ in self.points.values())))

    @property
    def scorecard(self) -> list[dict[str, Any]]:
        columns = [] if self.partial else self.confirmation.card.columns
        return entries(columns, self.confirmation.keys)

    @cached_property
    def doubt(self) -> Doubt | None:
        """A goal may allow more unfinished games than is usual."""
        if self.judgement.status == "met" or self.partial:
            return None
        doubts = (obstacle(column) for column in self.judgement.columns if column.setup)
        return next(filter(None, doubts), None)

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self.notes, *caveats(self.judgement.columns)

    def board_toml(self) -> str:
        """The best board, as a file that `--board` reads."""
        return self.best.result.setup.board.to_toml()

    def setups(self) -> list[Setup]:
        return [column.setup for column in self.confirmation.card.columns if column.setup]

    @property
    def table_words(self) -> str:
        return with_players(self.points)

    @property
    def cost(self) -> str:
        """The worst that the best does, if anything."""
        costs = self.confirmation.consequences().costs
        return f"There is a cost: {costs[0].words}." if costs else ""

    @property
    def aimed(self) -> list[str]:
        return keys_of([self.judgement]) or ["unfinished"]

    def full_scorecard(self, names: Sequence[str]) -> Table:
        designs = [self.confirmation.judgement(index) for index in range(len(names))]
        keys, labels = self.confirmation.keys, {"Design": names}
        return score_table("Every measure", designs, keys, labels, by_measure=True)

    def rows(self) -> list[Row]:
        rows = []
        for candidate in sorted(self.candidates, key=lambda candidate: candidate.rank):
            settings = self.settings_of(candidate.changes)
            played = [column for column in candidate.columns if column.games]
            for column in played or candidate.columns[:1]:
                cells: Row = {"outcome": candidate.outcome, "games": column.games}
                if len(self.points) > 1:
                    cells = {"players": column.players if played else None} | cells
                row = tidy_row(settings, cells, column.values() if played else {})
                rows.append(row | {"reason": candidate.unplayable or None})
        return rows

    def document(self) -> dict[str, Any]:
        by_count = [
            {
                "players": count,
                "met": self.judgement.at(count).status == "met" and not self.partial,
                "start": start and start.document(),
                "best": best and best.document(),
            }
            for count, (start, best) in self.points.items()
        ]
        return {
            "met": self.met,
            "goals": [goal.entry() for goal in self.judgement.goals],
            "best": self.best.document(),
            "start": self.start.document(),
            "by_count": by_count,
            "scorecard": self.scorecard,
            "candidates": [
                {"settings": self.settings_of(c.changes), "outcome": c.outcome, "games": c.games}
                for c in self.candidates
            ],
        }
