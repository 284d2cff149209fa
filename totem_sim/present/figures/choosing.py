"""The figure that `--plot` draws for each kind of result."""

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.compare import Comparison
from totem_sim.analysis.flow import Flow
from totem_sim.analysis.luck import Luck
from totem_sim.analysis.placement import Placement
from totem_sim.analysis.robustness import Robustness
from totem_sim.analysis.seats import Seats
from totem_sim.analysis.sweep import Sweep
from totem_sim.analysis.tournament import Tournament
from totem_sim.analysis.young import Young
from totem_sim.errors import InputError
from totem_sim.present.figures import charts, maps, plotting, sweeps


def plot_bytes(result: Result, kind: str) -> bytes:
    with plotting.styled():
        return plotting.saved(_figure(result), kind)


def _figure(result: Result) -> SubFigure:
    match result:
        case Seats():
            return charts.seats_chart([result])
        case Simulation():
            return charts.length_chart({"Finished games": result})
        case Young() if result.by_count:
            return charts.young_chart(result)
        case Comparison():
            return charts.comparison_chart({wording.line_up(result.setup): result})
        case Placement():
            return maps.placement_gallery(result)
        case Luck():
            return charts.luck_chart([result])
        case Flow():
            return maps.flow_map(result)
        case Tournament():
            return charts.ladder_chart(result)
        case Robustness():
            return charts.robustness_chart(result)
        case Sweep():
            return sweeps.sweep_chart(result)
    raise InputError(f"a {type(result).__name__} has no figure")
