"""Figures of estimates: seats, variants, length, luck, ratings and robustness."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import SubFigure

from totem_sim.analysis import young
from totem_sim.analysis.common import wording
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.compare import Comparison
from totem_sim.analysis.luck import Luck
from totem_sim.analysis.robustness import AS_GIVEN, FINDINGS, Robustness
from totem_sim.analysis.seats import Seats
from totem_sim.analysis.tournament import Tournament
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, SERIES, dot, dot_rows, footer, new_figure
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.stats.rates import wilson

_MOST_BINS = 60


def seats_chart(runs: Sequence[Simulation]) -> SubFigure:
    """A column for each run."""
    groupings = ["order", "colour", *["player"] * (not runs[0].setup.equal_players)]
    margin = runs[0].margin if isinstance(runs[0], Seats) else 0
    band = f", and the grey band is within {margin:g} point of it" if margin else ""
    who = f"{runs[0].setup.labels[0]} players" if len(runs) > 1 else ""
    notes = f"The dashed line is a fair share{band}. {footer(runs[0], who)}"
    figure = new_figure("Who wins, by turn order and by colour", 1.2 + 2.1 * len(groupings), notes)
    panels = figure.subplots(len(groupings), len(runs), squeeze=False, sharex="col")
    for column, run in zip(panels.T, runs, strict=True):
        count = len(run.setup.players)
        for axes, by in zip(column, groupings, strict=True):
            names = [wording.ORDINALS[n - 1] if by == "order" else n for n, _, _ in run.entries(by)]
            dot_rows(axes, names, {by: [scaled(r, 100) for r in run.tally.rates(by)]}, "")
            plotting.reference(axes, 100 / count, margin)
            axes.set_title(f"{wording.counted(count, 'player')}, by {by}")
        column[-1].set_xlabel("Games won, %")
    return figure


def young_chart(result: young.Young) -> SubFigure:
    shown = ["turns", "no_move", "first_player", "placement_gap", "weaker_wins", "child_wins"]
    notes = (
        f"The weaker player is {result.weaker}. "
        f"{footer(result, f'{result.setup.labels[0]} players')}"
    )
    figure = new_figure("What the young rule changes", 6, notes)
    labels = [f"{count} players" for count in result.by_count]
    for axes, name in zip(figure.subplots(2, 3, sharey=True).flat, shown, strict=True):
        title, is_fraction = young.MEASURES[name]
        changes, factor = [c[name] for c in result.by_count.values()], 100 if is_fraction else 1
        series = {
            "Standard rules": [scaled(change.standard, factor) for change in changes],
            "Young rule": [scaled(change.young, factor) for change in changes],
        }
        unit = "Points" if name.endswith("gap") else "%" if is_fraction else "Turns"
        dot_rows(axes, labels, series, unit)
        axes.set_title(textwrap.fill(title, 27))
    plotting.legend(figure)
    return figure


def comparison_chart(levels: Mapping[str, Comparison]) -> SubFigure:
    """The same variants for one or more line-ups."""
    first = next(iter(levels.values()))
    names = [variant.name for variant in first.variants]
    notes = f"The dashed line is the baseline. {footer(first, ', or by '.join(levels))}"
    figure = new_figure("What each variant changes", 2.4 + 0.55 * len(names), notes)
    shown = {
        "turns": ("Length", "Turns", 1),
        "first_player": ("First player wins", "Points", 100),
        "unfinished": ("Unfinished games", "Points", 100),
    }
    if not all(setup.equal_players for setup in first.setups()):
        shown["player1"] = ("Player 1 wins", "Points", 100)
    for axes, (name, (title, unit, factor)) in zip(
        figure.subplots(1, len(shown), sharey=True), shown.items(), strict=True
    ):
        series = {
            level: [scaled(variant.measure(name)[2], factor) for variant in result.variants]
            for level, result in levels.items()
        }
        dot_rows(axes, names, series, unit)
        plotting.reference(axes, 0)
        axes.locator_params(axis="x", nbins=3)
        axes.set_title(title)
    if len(levels) > 1:
        plotting.legend(figure)
    return figure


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


def luck_chart(results: Sequence[Luck]) -> SubFigure:
    who = ", or by ".join(wording.line_up(result.setup) for result in results)
    figure = new_figure("What decides who wins", 4, footer(results[0], who))
    labels = ["Seat", "Placement of the pieces", "Order of the cards", "Gap in skill", "The rest"]
    for axes, result in zip(
        figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0],
        results,
        strict=True,
    ):
        shares = [scaled(share, 100) for share in result.shares.values()]
        axes.barh(range(len(shares)), [share.value or 0 for share in shares], 0.2, color="#c6dcec")
        dot_rows(axes, labels, {"share": shares}, "Share of the variance in who wins, %")
        plotting.reference(axes, 0)
        axes.use_sticky_edges = False
        axes.set_title(textwrap.fill(wording.line_up(result.setup), 36))
    return figure


def ladder_chart(result: Tournament) -> SubFigure:
    order, labels = [place for place, _, _ in result.ladder], result.setup.labels
    notes = f"A lead of 400 in rating means odds of ten to one. {footer(result, 'every pair')}"
    figure = new_figure("The ladder of players", 2 + 0.5 * len(order), notes)
    ratings, steps = figure.subplots(1, 2, sharey=True)
    bounds = {"lower": " (at least)", "upper": " (at most)", None: ""}
    names = [labels[place] + bounds[bound] for place, _, bound in result.ladder]
    dot_rows(ratings, names, {"rating": [rating for _, rating, _ in result.ladder]}, "Rating")
    below = [scaled(result.rate(a, b), 100) for a, b in itertools.pairwise(order)]
    dot_rows(steps, names, {"rate": [*below, Estimate()]}, "Games won, %")
    plotting.reference(steps, 50)
    ratings.set_title("Bradley-Terry rating")
    steps.set_title("Against the next player down")
    return figure


def robustness_chart(result: Robustness) -> SubFigure:
    looks: dict[str, dict[str, Any]] = {
        AS_GIVEN: {"color": INK, "marker": "s"},
        "holds": {"color": SERIES[0][0], "marker": "o"},
        "changes": {"color": SERIES[1][0], "marker": "X", "markersize": 9},
        "unclear": {"color": GREY, "marker": "D", "markerfacecolor": "white"},
    }
    names = {
        AS_GIVEN: "As given",
        "holds": "Holds",
        "changes": "Changes",
        "unclear": "Too close to call",
    }
    notes = (
        "Each row changes one assumption. An effect holds if it stays on its side of the "
        "grey band, "
        f"and length if it stays within the band. {footer(result)}"
    )
    figure = new_figure(
        "Which findings depend on an assumption?", 2.6 + 0.42 * len(result.found), notes
    )
    panels = figure.subplots(2, 3, sharey=True).flat
    for axes, (name, finding) in zip(panels, FINDINGS.items(), strict=True):
        for row, assumption in enumerate(result.found):
            status = result.status(assumption, name) if row else AS_GIVEN
            if status in looks:
                dot(axes, result.found[assumption][name], row, label=names[status], **looks[status])
        plotting.rows_of(axes, list(result.found), finding.unit.capitalize())
        plotting.reference(axes, *result.band(name))
        axes.set_title(textwrap.fill(finding.title.capitalize(), 24))
        axes.tick_params(axis="y", labelsize=9)
    plotting.legend(figure)
    return figure
