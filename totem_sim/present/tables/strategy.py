"""The tables about players and how to play."""

from totem_sim.analysis.advise import Advice
from totem_sim.analysis.habits import COUNTING, Habits
from totem_sim.analysis.tournament import Tournament
from totem_sim.findings.strategy import DOMINANT, USELESS
from totem_sim.output.exhibits import Table
from totem_sim.output.names import card_title, move_words
from totem_sim.output.numbers import capital, counted
from totem_sim.output.rules_words import effects_words
from totem_sim.present.tables.cells import cell, tables_of
from totem_sim.stats.estimate import Estimate, reason_of, scaled
from totem_sim.wording.strategy import HABITS


@tables_of.register
def _advice(result: Advice) -> list[Table]:
    close = result.contenders if result.too_close else []
    rows = [
        [
            str(rank),
            f"{move_words(choice.move)}{' *' if choice in close else ''}",
            cell(choice.win, True),
            cell(scaled(choice.loss, 100)),
            f"{choice.games:,}",
        ]
        for rank, choice in enumerate(result.actions, 1)
    ]
    note = "* may be the best. " if close else ""
    note += "The chances are for these players, playing on with the unseen cards dealt at random."
    note = f"{note} {effects_words(result.setup.rules)}".strip()
    headers = ["", "Action", "Chance to win", "Points below the best", "Games"]
    return [Table(f"{capital(result.to_move)}'s actions", headers, rows, note, labels=2)]


@tables_of.register
def _habits(result: Habits) -> list[Table]:
    habits = [
        [
            capital(HABITS[habit.habit].name),
            HABITS[habit.habit].instead,
            habit.verdict or reason_of(habit.worth) or "too close to call",
            cell(habit.worth, signed=True),
        ]
        for habit in result.in_order
    ]
    note = (
        "What a player loses without that habit alone, against rivals who have it. A worth depends "
        "on what is done in the habit's place, and habits overlap, so they neither rank nor add up."
    )
    hint = "" if COUNTING in result.worths else "--count-cards tries counting cards too."
    headers = ["Habit", "Against", "", "Points"]
    tables = [Table("What each habit is worth", headers, habits, note, labels=3, hint=hint)]
    cards = [
        [
            card_title(card.card),
            "" if card.verdict in (None, "ordinary") else str(card.verdict),
            cell(card.worth, signed=True),
            "" if card.card == "pass" else cell(card.over_pass, signed=True),
        ]
        for card in result.cards
    ]
    note = "Points of win rate, for one card handed to the player to move at a random turn. "
    if "pass" in result.setup.rules.effects:
        note += "A pass has an effect here, so it is no yardstick for a useless or a dominant card."
    else:
        note += (
            f"A card is useless if its lead over a pass is under {USELESS:.0%} of the other moving "
            f"cards', and dominant if over {DOMINANT:g} times theirs."
        )
    if cards:
        headers = ["Card", "", "Against an average card", "Against a pass"]
        tables.append(Table("What each card is worth to hold", headers, cards, note, labels=2))
    return tables


@tables_of.register
def _tournament(result: Tournament) -> list[Table]:
    order, labels = [place for place, _, _ in result.ladder], result.setup.labels
    matrix = [
        [labels[a], *(cell(result.rate(a, b), True) if a != b else "" for b in order)]
        for a in order
    ]
    ladder = [[labels[n], _rating(rating)] for n, rating, _ in result.ladder]
    played = f"{counted(result.games, 'game')} for each pair; {result.left_out()[0]:,} unfinished."
    scale = "Bradley-Terry ratings, centred on 0: a lead of 400 means odds of ten to one."
    headers = ["", *(labels[n] for n in order)]
    return [
        Table("How often the row beats the column", headers, matrix, played),
        Table("Ratings", ["Player", "Rating"], ladder, scale),
    ]


def _rating(rating: Estimate) -> str:
    if (rating.low is None) == (rating.high is None):
        return cell(rating, signed=True)
    return f"at most {rating.high:+.0f}" if rating.low is None else f"at least {rating.low:+.0f}"
