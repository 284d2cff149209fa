"""What tables share: figures as text cells, and the function that each result registers with."""

from collections.abc import Sequence
from functools import singledispatch

from totem_sim.analysis.common.result import Result
from totem_sim.game.squares import square_name
from totem_sim.output.exhibits import Table
from totem_sim.output.numbers import figure, percent
from totem_sim.stats.estimate import Estimate, reason_of, scaled

MOST_ROWS = 24
TOO_FEW = "too few"


@singledispatch
def tables_of(result: Result) -> list[Table]:
    return []


def cell(estimate: Estimate, is_fraction: bool = False, signed: bool = False) -> str:
    if estimate.value is None:
        return "n/a" if reason_of(estimate) else TOO_FEW
    if is_fraction and not signed:
        return percent(estimate)
    return figure(scaled(estimate, 100) if is_fraction else estimate, signed=signed)


def squares(squares: Sequence[int]) -> str:
    return " ".join(map(square_name, squares))


def ends(rows: list[list[str]]) -> tuple[list[list[str]], str]:
    """A long ranking cut down to its two ends, and a hint that says so."""
    if len(rows) <= MOST_ROWS:
        return rows, ""
    half = MOST_ROWS // 2
    gap = ["..."] + [""] * (len(rows[0]) - 1)
    return [*rows[:half], gap, *rows[-half:]], f"--csv and --json list all {len(rows)}."


def par_cell(par: float | None) -> str:
    return "n/a" if par is None else f"{par:.2f}"
