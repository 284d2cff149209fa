"""The tables of a `Habits`."""

from totem_sim.analysis.common.cards import DOMINANT, USELESS
from totem_sim.analysis.habits import COUNTING, HABITS, Habits
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import reason_of


def tables(result: Habits) -> list[Table]:
    habits = [
        [
            HABITS[habit.habit].name.capitalize(),
            "" if habit.is_clear else reason_of(habit.worth) or "no clear difference",
            cell(habit.worth, signed=True),
        ]
        for habit in result.habits
    ]
    note = (
        "What a player loses without that habit alone, against rivals who have it. Habits overlap, "
        "so they do not add up: minding the cards kept includes the passes and the slides."
    )
    if all(habit.habit != COUNTING for habit in result.habits):
        note += " habits --count-cards tries counting cards too."
    found = [Table("What each habit is worth", ["Habit", "", "Points"], habits, note, labels=2)]
    cards = [
        [
            card.card,
            "" if card.verdict in (None, "ordinary") else str(card.verdict),
            cell(card.worth, signed=True),
            "" if card.card == "pass" else cell(card.over_pass, signed=True),
        ]
        for card in result.cards
    ]
    note = (
        "Points of win rate, for one card handed to the player to move at a random turn. A card is "
        f"useless if its lead over a pass is under {USELESS:.0%} of the other moving cards', and "
        f"dominant if over {DOMINANT:g} times theirs."
    )
    if cards:
        headers = ["Card", "", "Against an average card", "Against a pass"]
        found.append(Table("What each card is worth to hold", headers, cards, note, labels=2))
    return found
