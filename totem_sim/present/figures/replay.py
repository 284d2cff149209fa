"""The figure of a reviewed `Replay`."""

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from totem_sim.analysis.replay import Replay
from totem_sim.errors import InputError
from totem_sim.findings.review import Review
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, PAINTS, PALE, draw, footer, new_figure
from totem_sim.stats.estimate import Estimate, scaled

_LINES = ("-", "--", "-.", ":")
_HOLLOW = (
    "A hollow bar is a loss that the curves do not show in full: they know the hidden cards, "
    "expect each player's usual play, and include the draw. "
)


@draw.register
def _replay(result: Replay) -> SubFigure:
    if not (review := result.review):
        raise InputError("a Replay has a figure only with its review")
    luck = {number: turn.luck[turn.mover] for number, turn in enumerate(review.turns, 1)}
    losses = {number: mistake.better.loss for number, mistake in review.mistakes.items()}
    muffled = {number: mistake.better.loss for number, mistake in review.muffled_mistakes.items()}
    masked = {number for number, mistake in review.mistakes.items() if mistake.masks}
    panels = [
        ("What each draw gave the player who drew it", luck, set()),
        ("What each clear mistake gave away, from what its player could see", losses, masked),
        (
            "Mistakes that show in full only if everybody plays well from there on",
            muffled,
            {*muffled},
        ),
    ]
    panels = [panel for panel in panels if panel[1]]
    notes = _HOLLOW * bool(masked or muffled) + footer(result, "Bands and thin lines")
    figure = new_figure(result.ending, 4.4 + 1.3 * len(panels), notes)
    heights = [3, *[1.3] * len(panels)]
    axes = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    _curves(axes[0], result, review)
    for panel, (title, by_turn, hollow) in zip(axes[1:], panels, strict=True):
        _bars(panel, review, by_turn, hollow)
        panel.set_title(title)
    axes[-1].set_xlabel("Turn")
    axes[-1].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    plotting.legend(figure)
    return figure


def _curves(axes: Axes, result: Replay, review: Review) -> None:
    for seat, colour in enumerate(review.colours):
        chances, paint = review.curve(seat), PAINTS[colour]
        turns, label = range(len(chances)), f"{colour} ({result.deal[colour]['player']})"
        value, low, high = ([100 * getattr(c, end) for c in chances] for end in vars(Estimate()))
        axes.plot(turns, value, _LINES[seat], color=paint, label=label)
        axes.fill_between(turns, low, high, color=paint, alpha=0.25, linewidth=0)
    if point := review.turning_point:
        number = point.turn.number
        axes.axvspan(number - 1, number, color=PALE, zorder=0)
        label = f"turning point: turn {number}"
        axes.text(number - 0.5, 103, label, ha="center", va="bottom", color=GREY)
    axes.set(ylim=(-2, 102), ylabel="%")
    axes.set_title("Chance to win after each turn", pad=16)


def _bars(axes: Axes, review: Review, by_turn: dict[int, Estimate], hollow: set[int]) -> None:
    """In points, in the mover's colour."""
    numbers, points = list(by_turn), [scaled(estimate, 100) for estimate in by_turn.values()]
    paints = [PAINTS[review.played[number - 1].colour] for number in numbers]
    fills = ["white" if n in hollow else paint for n, paint in zip(numbers, paints, strict=True)]
    axes.bar(numbers, [e.value or 0 for e in points], color=fills, edgecolor=paints)
    lows, highs = [e.low or 0 for e in points], [e.high or 0 for e in points]
    axes.vlines(numbers, lows, highs, color=INK, linewidth=0.8)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set_ylabel("Points")
