"""The figure of a `Simulation`: how long its games last."""

import numpy as np
from matplotlib.figure import SubFigure

from totem_sim.analysis.common.simulation import Simulation
from totem_sim.output.numbers import counted
from totem_sim.present.figures.plotting import SERIES, draw, footer, new_figure
from totem_sim.stats.estimate import scaled
from totem_sim.stats.rates import wilson

_MOST_BINS = 60


@draw.register
def _lengths(run: Simulation) -> SubFigure:
    notes = f"A turn is one card from one player. {footer(run, 'Bands')}"
    figure = new_figure("How long a game lasts", 4.2, notes)
    if not run.tally.finished:
        return figure
    axes, players, lengths = figure.subplots(), len(run.setup.players), run.tally.lengths
    # Whole rounds, as games end more often early in a round.
    step = players * max(-(-len(lengths) // (players * _MOST_BINS)), 1)
    starts = np.arange(1, len(lengths), step)
    counts = np.add.reduceat(lengths, starts)
    shown = slice(max(int(np.flatnonzero(counts)[0]) - 1, 0), None)
    shares = [scaled(wilson(int(count), run.tally.finished), 100) for count in counts[shown]]
    middles, colour = starts[shown] + (step - 1) / 2, SERIES[0][0]
    value, low, high = np.array([(share.value, share.low, share.high) for share in shares]).T
    axes.plot(middles, value, color=colour, marker="o", markersize=4)
    axes.fill_between(middles, low, high, color=colour, alpha=0.25, linewidth=0)
    axes.set(xlabel="Turns", ylabel=f"Games, % in each {counted(step, 'turn')}", ylim=0)
    axes.set_title(f"Half end within {run.turns.median} turns, and 19 in 20 within {run.turns.p95}")
    return figure
