"""Each result's tables as text cells, shared by the terminal, the HTML report and the Markdown."""

from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.output.exhibits import Table
from totem_sim.present.tables import (  # noqa: F401
    boards,
    calibration,
    designs,
    family,
    games,
    replay,
    strategy,
)
from totem_sim.present.tables.cells import tables_of


def tables(result: Result) -> list[Table]:
    """From too few games, only a plain run's counts are shown."""
    return [] if result.doubt and not isinstance(result, Simulation) else tables_of(result)
