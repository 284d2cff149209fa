"""The figure of a `Simulation`."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.summary import Simulation
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import SERIES, footer, new_figure
from totem_sim.stats.estimate import scaled
from totem_sim.stats.rates import wilson

_MOST_BINS = 60


def draw(result: Simulation) -> SubFigure:
    return length_chart({"Finished games": result})


def length_chart(runs: Mapping[str, Simulation]) -> SubFigure:
    first = next(iter(runs.values()))
    notes = footer(first).replace("Bars", "Bands")
    figure = new_figure(
        "How long a game lasts", 4.2, f"A turn is one card from one player. {notes}"
    )
    axes, players = figure.subplots(), len(first.setup.players)
    longest = max(len(run.tally.lengths) for run in runs.values())
    # Whole rounds, as games end more often early in a round.
    step = players * max(-(-longest // (players * _MOST_BINS)), 1)
    for (colour, marker), (name, run) in zip(SERIES, runs.items(), strict=False):
        if not run.tally.finished:
            continue
        starts = np.arange(1, len(run.tally.lengths), step)
        counts = np.add.reduceat(run.tally.lengths, starts)
        shown = slice(max(int(np.flatnonzero(counts)[0]) - 1, 0), None)
        shares = [scaled(wilson(int(count), run.tally.finished), 100) for count in counts[shown]]
        middles = starts[shown] + (step - 1) / 2
        value, low, high = np.array([(s.value, s.low, s.high) for s in shares]).T
        label = f"{name}: median {run.turns.median}, 95% within {run.turns.p95}"
        axes.plot(middles, value, color=colour, marker=marker, markersize=4, label=label)
        axes.fill_between(middles, low, high, color=colour, alpha=0.25, linewidth=0)
    axes.set(xlabel="Turns", ylabel=f"Games, % in each {wording.counted(step, 'turn')}", ylim=0)
    plotting.legend(figure)
    return figure
