"""The figure of a `Tournament`."""

import itertools

from matplotlib.figure import SubFigure

from totem_sim.analysis.tournament import Tournament
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure
from totem_sim.stats.estimate import Estimate, scaled


def draw(result: Tournament) -> SubFigure:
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
