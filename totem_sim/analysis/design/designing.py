"""The boards that `design` offers, each measured beside the board to compare with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.analysis.check import goal_entry
from totem_sim.analysis.sweep import Settings
from totem_sim.analysis.tune.tuning import SearchResult
from totem_sim.findings.boards import BoardsOutcome, OtherBoard, order_left
from totem_sim.findings.designs import changes_of
from totem_sim.findings.evidence import Finding, Unfinished, obstacle
from totem_sim.findings.goals import GoalsFinding, rank_designs
from totem_sim.game.board import Board
from totem_sim.stats.estimate import Estimate
from totem_sim.study import defaults
from totem_sim.study.scorecard import Column


@dataclass(frozen=True)
class Offer:
    """A new board, and how it plays."""

    board: Board
    columns: Sequence[Column]
    outcome: GoalsFinding

    @property
    def name(self) -> str:
        return self.board.name

    @property
    def toml(self) -> str:
        return self.board.to_toml()

    @property
    def met(self) -> bool:
        return self.outcome.status == "met"

    @property
    def by_count(self) -> dict[int, dict[str, Estimate]]:
        return {column.players: column.values() for column in self.columns if column.setup}

    @property
    def measures(self) -> dict[str, Estimate]:
        """At the first count that it fits."""
        return next(iter(self.by_count.values()), {})

    def json_keys(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "toml": self.toml,
            "met": self.met,
            "measures": self.measures,
            "by_count": [{"players": n, "measures": at} for n, at in self.by_count.items()],
            "goals": list(map(goal_entry, self.outcome.goals)),
        }


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Designing(SearchResult):
    """Up to three unlike boards, the best first. A partial one has only the search's own games."""

    offered: Sequence[Board]

    @cached_property
    def boards(self) -> list[Offer]:
        card, offered = self.comparison.card, self.offered
        places = rank_designs(card, self.comparison.goals, range(1 + len(offered))).places
        outcomes = {place.index: place.outcome for place in places}
        return [Offer(b, card.by_design[n], outcomes[n]) for n, b in enumerate(offered, 1)]

    @cached_property
    def outcome(self) -> GoalsFinding:
        return self.boards[0].outcome

    @property
    def scorecard(self) -> list[dict[str, Any]]:
        return [] if self.partial else self.comparison.scorecard

    @property
    def notice(self) -> str:
        start, subject = self.setup.board, "These boards are reconstructions"
        if not self.offered[0].is_reconstruction:
            subject = f"The board {start.name}, which these are compared with, is a reconstruction"
        return f"{subject}: the published board is not known." * start.is_reconstruction

    def shown(self, settings: Settings) -> Settings:
        return {"board": settings["board"].name}

    def board_text(self) -> str:
        return f"{len(self.candidates):,} boards tried"

    def conclude(self) -> Sequence[Finding]:
        best, card = self.boards[0], self.comparison.card
        findings: list[Finding] = [
            blocked for c in best.columns if isinstance(blocked := obstacle(c), Unfinished)
        ]
        statuses = tuple((offer.name, offer.outcome.status) for offer in self.boards)
        goals = tuple(self.comparison.goals)
        findings.append(BoardsOutcome(statuses, goals, tuple(card.by_count), not self.partial))
        findings += [goal for goal in best.outcome.goals if goal.status != "met"]
        if self.partial:
            return findings
        keys = [key for key in self.comparison.keys if key != "colour_gap"]  # seating_gap has it
        changes = changes_of(card, best.columns, keys)
        findings.append(OtherBoard(best.name, self.setup.board.name, changes))
        return [*findings, *order_left(best.columns, defaults.MARGIN)]

    def json_keys(self) -> dict[str, Any]:
        return super().json_keys() | {"boards": [offer.json_keys() for offer in self.boards]}
