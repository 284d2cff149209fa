"""Each result's tables as text cells, shared by the terminal, the HTML report and the Markdown."""

from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.summary import Simulation
from totem_sim.present.finding import presenter
from totem_sim.present.terminal.console import Table


def tables(result: Result) -> list[Table]:
    """From too few games, only a plain run's counts are shown."""
    module = presenter("tables", result)
    if not module or (result.doubt and not isinstance(result, Simulation)):
        return []
    return list(module.tables(result))
