"""The figure of a `Calibration`: its people, or else its games over the simulated lengths."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.output.numbers import counted
from totem_sim.present.charts import exhibits
from totem_sim.present.figures import plotting
from totem_sim.present.figures.exhibits import page
from totem_sim.present.figures.plotting import SERIES, draw, footer, new_figure
from totem_sim.stats.extremes import Floats

_BINS = 28
_LOG_PAINT = "#bbbbbb"


@draw.register
def _calibration(result: Calibration) -> SubFigure:
    log = result.log
    if shown := exhibits(result):
        return page(f"The people in {result.playtests.name}", shown, footer(result))
    counts = list(log.lengths) or [count for count in sorted(log.counts) if log.minutes(count)]
    if not counts:
        return new_figure(result.sentences()[0], 1.5, footer(result, ""))
    title = "Your games beside simulated ones"
    if result.outside:
        title = f"Your games are {result.outside} than any simulated players'"
    elif not log.lengths:
        title = "Minutes alone fit careful, slow players as well as careless, quick ones"
    elif result.fits is False:
        title = "Your games do not look like simulated ones"
    source = footer(result, "")
    notes = f"From {result.playtests.name}. A few games make ragged bars even if they fit. {source}"
    figure = new_figure(title, 1.7 + 2.1 * len(counts), notes)
    panels = figure.subplots(len(counts), squeeze=False)[:, 0]
    for axes, count in zip(panels, counts, strict=True):
        _panel(axes, result, count)
    plotting.legend(figure)
    return figure


def _panel(axes: Axes, result: Calibration, count: int) -> None:
    log, curves = result.log, {}
    logged: Floats = np.array(log.minutes(count))
    if log.lengths:
        logged = np.repeat(np.arange(len(log.lengths[count]), dtype=float), log.lengths[count])
    fitted = {result.setup.players[0].options["mistakes"]: result.replays}
    for level, replays in (result.guesses or fitted).items():
        name, unit = f"Simulated, mistakes={level:g}", 1.0
        if not log.lengths:
            unit = replays.pace_to_match(log) / 60
            name = f"mistakes={level:g}, {60 * unit:.0f} s a turn"
        lengths = replays.lengths(count)
        curves[name] = (np.arange(len(lengths)) + 0.5) * unit, np.cumsum(lengths) / lengths.sum()
    ends = [np.interp((0.0005, 0.9995), below, at) for at, below in curves.values()]
    low, high = (end(np.hstack([logged, *ends])) for end in (np.min, np.max))
    step = max(high - low, 1) / _BINS
    if log.lengths:  # whole rounds, as games end more often early in a round
        step, low = count * np.ceil(step / count), np.floor(low) - 0.5
    edges = np.arange(max(low - step, -0.5), high + 2 * step, step)
    weights = np.full(len(logged), 100 / len(logged))
    axes.hist(
        logged, edges.tolist(), weights=weights, color=_LOG_PAINT, ec="white", label="Your games"
    )
    for (colour, marker), (name, (at, below)) in zip(SERIES, curves.items(), strict=False):
        shares = 100 * np.diff(np.interp(edges, at, below))
        axes.plot(edges[1:] - step / 2, shares, color=colour, marker=marker, ms=4, label=name)
    axes.set(xlabel="Turns" if log.lengths else "Minutes", ylabel="Games, %")
    axes.set_title(f"{counted(count, 'player')}, {counted(len(logged), 'game')}")
