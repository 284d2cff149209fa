"""What the analyses that play positions out share."""

from collections.abc import Iterable, Mapping
from typing import Any

from totem_sim.analysis.common.options import WorkOptions
from totem_sim.findings.evidence import Caveat, Finding, Note
from totem_sim.game import values


class BudgetOptions(WorkOptions, total=False):
    """And how many games to play out."""

    games: int | str | None


def read_budget(options: Mapping[str, Any], most: int) -> int | None:
    games = options.get("games")
    return None if games is None else values.integer("games", games, 1, most)


def position_notes(warnings: Iterable[str]) -> tuple[Finding, ...]:
    return tuple(Note(Caveat.POSITION, (warning,)) for warning in warnings)
