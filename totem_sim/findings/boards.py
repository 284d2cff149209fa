"""What a new board should be unless its designer says otherwise, and what a search came to."""

from collections.abc import Sequence
from dataclasses import dataclass

from totem_sim.findings.designs import Changes
from totem_sim.findings.evidence import Finding, obstacle
from totem_sim.findings.goals import Goal, Status
from totem_sim.findings.seats import seat_findings, summaries
from totem_sim.study.scorecard import Column

_EVEN = {"seating_gap": 1.5, "placement_gap": 20}  # the most, in points
_LENGTH_WITHIN, _SKILL_WITHIN = 0.15, 3  # a share, and points


@dataclass(frozen=True)
class BoardsOutcome(Finding):
    """The boards that are offered, the best first."""

    statuses: tuple[tuple[str, Status], ...]
    goals: tuple[Goal, ...]
    counts: tuple[int, ...]
    is_confirmed: bool  # on games that the search never saw


@dataclass(frozen=True)
class OtherBoard(Finding):
    """How a new board differs from the one that it is compared with."""

    name: str
    start: str
    changes: Changes


@dataclass(frozen=True)
class OrderLeft(Finding):
    """The counts at which turn order is unfair, which is no fault of the board."""

    counts: tuple[int, ...]
    is_rotating: bool


def even_board(counts: Sequence[int]) -> list[Goal]:
    """Fair colours and a small weight of placement, wherever a player has rivals."""
    at: list[int | None] = [n for n in counts if n > 1] if 1 in counts else [None]
    return [Goal(measure, high=most, players=n) for measure, most in _EVEN.items() for n in at]


def like_the_start(columns: Sequence[Column]) -> list[Goal]:
    """About the length and the reward for skill of these columns, where they have one."""
    goals = []
    for measure in ("turns", "skill"):
        for column in columns:
            if not obstacle(column) and (value := column.value(measure).value) is not None:
                room = _LENGTH_WITHIN * value if measure == "turns" else _SKILL_WITHIN
                ends = round(value - room, 1), round(value + room, 1)
                goals.append(Goal(measure, *ends, column.players))
    return goals


def order_left(columns: Sequence[Column], margin: float) -> list[OrderLeft]:
    seats = summaries([finding for column in columns for finding in seat_findings(column, margin)])
    counts = [n for kind in seats if kind.by == "order" for n in kind.counts_that_are("unfair")]
    is_rotating = any(c.setup and c.setup.rules.turn_order == "rotating" for c in columns)
    return [OrderLeft(tuple(counts), is_rotating)] if counts else []
