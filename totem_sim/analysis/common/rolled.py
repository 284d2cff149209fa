"""What the analyses that play positions out share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from totem_sim.analysis.common.options import WorkOptions
from totem_sim.analysis.common.result import Result
from totem_sim.game import values

_WORRYING_UNFINISHED = 0.001


class BudgetOptions(WorkOptions, total=False):
    """And how many games to play out."""

    games: int | str | None


def read_budget(options: Mapping[str, Any], most: int) -> int | None:
    games = options.get("games")
    return None if games is None else values.integer("games", games, 1, most)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class RolledOut(Result):
    """Its chances leave no game out, or a move that stalls the game would look like a good one."""

    def __post_init__(self) -> None:
        unfinished, games = self.left_out()
        if _WORRYING_UNFINISHED * games < unfinished < games:
            note = (
                f"{unfinished:,} of the {games:,} games played out did not finish, and count as "
                "won by nobody."
            )
            object.__setattr__(self, "warnings", tuple(dict.fromkeys([*self.warnings, note])))
