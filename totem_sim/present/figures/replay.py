"""The figure of a reviewed `Replay`."""

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from totem_sim.analysis.common.review import Review
from totem_sim.analysis.replay import Replay
from totem_sim.errors import InputError
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, PAINTS, PALE, draw, footer, new_figure
from totem_sim.stats.estimate import Estimate, scaled

_LINES = ("-", "--", "-.", ":")


@draw.register
def _replay(result: Replay) -> SubFigure:
    if not (review := result.review):
        raise InputError("a Replay has a figure only with its review")
    notes = footer(result, "Bands and thin lines")
    figure = new_figure(result.ending, 7, notes)
    curves, luck, losses = figure.subplots(3, sharex=True, height_ratios=[3, 1.3, 1.3])
    for seat, colour in enumerate(review.colours):
        chances, paint = review.chances(seat), PAINTS[colour]
        turns, label = range(len(chances)), f"{colour} ({result.deal[colour]['player']})"
        value, low, high = ([100 * getattr(c, end) for c in chances] for end in vars(Estimate()))
        curves.plot(turns, value, _LINES[seat], color=paint, label=label)
        curves.fill_between(turns, low, high, color=paint, alpha=0.25, linewidth=0)
    if number := review.turning_point:
        curves.axvspan(number - 1, number, color=PALE, zorder=0)
        curves.text(number - 0.5, 101, "turning point", ha="center", va="bottom", color=GREY)
    curves.set(ylim=(0, 100), ylabel="%")
    curves.set_title("Chance to win after each turn", pad=16)
    _bars(luck, review, {n: turn.luck[turn.mover] for n, turn in enumerate(review.turns, 1)})
    _bars(losses, review, {n: review.turns[n - 1].loss for n in review.mistakes})
    luck.set_title("What each draw gave the player who drew it")
    losses.set_title("What each clear mistake cost" if review.mistakes else "No clear mistake")
    losses.set_xlabel("Turn")
    losses.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    plotting.legend(figure)
    return figure


def _bars(axes: Axes, review: Review, found: dict[int, Estimate]) -> None:
    """In points, by turn, in the mover's colour."""
    points = [scaled(estimate, 100) for estimate in found.values()]
    paints = [PAINTS[review.colours[review.turns[n - 1].mover]] for n in found]
    axes.bar(list(found), [e.value or 0 for e in points], color=paints)
    lows, highs = [e.low or 0 for e in points], [e.high or 0 for e in points]
    axes.vlines(list(found), lows, highs, color=INK, linewidth=0.8)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set_ylabel("Points")
