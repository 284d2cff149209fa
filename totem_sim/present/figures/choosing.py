"""The figure that `--plot` draws for each kind of result."""

from matplotlib.figure import SubFigure

from totem_sim.analysis.common.result import Result
from totem_sim.errors import InputError
from totem_sim.present.figures import plotting
from totem_sim.present.finding import presenter


def plot_bytes(result: Result, kind: str) -> bytes:
    with plotting.styled():
        return plotting.saved(figure_of(result), kind)


def figure_of(result: Result) -> SubFigure:
    module = presenter("figures", result)
    if not module:
        raise InputError(f"a {type(result).__name__} has no figure")
    if result.doubt:
        return plotting.new_figure(result.doubt, 1.5, plotting.footer(result))
    figure: SubFigure = module.draw(result)
    return figure
