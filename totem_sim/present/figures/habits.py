"""The figure of a `Habits`."""

from matplotlib.figure import SubFigure

from totem_sim.analysis.habits import HABITS, Habits
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure


def draw(result: Habits) -> SubFigure:
    rows = max(len(result.habits), len(result.cards))
    title = f"What habits and cards are worth, with {len(result.setup.players)} players"
    figure = new_figure(title, 1.7 + 0.4 * rows, footer(result))
    habits, cards = figure.subplots(1, 2)
    names = [
        HABITS[habit.habit].name.capitalize() + ("" if habit.is_clear else " (not clear)")
        for habit in result.habits
    ]
    dot_rows(habits, names, {"": [habit.worth for habit in result.habits]}, "Points of win rate")
    habits.set_title("Having the habit")
    names = [
        card.card + (f" ({card.verdict})" if card.verdict in ("useless", "dominant") else "")
        for card in result.cards
    ]
    dot_rows(cards, names, {"": [card.worth for card in result.cards]}, "Points of win rate")
    cards.set_title("Holding it, not an average card")
    for axes in (habits, cards):
        plotting.reference(axes, 0)
    return figure
