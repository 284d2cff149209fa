"""How to play: the best move, habits and cards."""

import math
from typing import NamedTuple

from totem_sim.findings.strategy import DOMINANT, BestMove, CardsFinding, HabitsFinding
from totem_sim.output.names import move_words, quoted_card
from totem_sim.output.numbers import capital, figure, listed, percent, points, with_players
from totem_sim.stats.estimate import reason_of, scaled
from totem_sim.wording.base import headline, lines, sentence


class HabitWords(NamedTuple):
    name: str
    tip: str
    instead: str  # what the player without it does


HABITS = {
    "route": HabitWords(
        "planning the route",
        "Plan the order of your pickups, not just the next one",
        "going for the nearest piece first",
    ),
    "keep_cards": HabitWords(
        "minding the cards kept",
        "Think about the cards that you keep",
        "taking every kept card for an average one",
    ),
    "dump_passes": HabitWords(
        "getting rid of passes", "Get rid of pass cards", "taking a pass for an average card"
    ),
    "save_slides": HabitWords(
        "saving slides",
        "Save the long slides until they count",
        "taking a slide for an average card",
    ),
    "steer": HabitWords(
        "steering",
        "Steer round the pieces in your way, your rivals' and your own",
        "planning as if the board were bare",
    ),
    "effects": HabitWords(
        "using effects", "Play a card's effect when it counts", "paying no heed to effects"
    ),
    "block": HabitWords(
        "blocking", "Block the leader when it costs you less", "never blocking on purpose"
    ),
    "count_cards": HabitWords(
        "counting cards", "Count the cards played", "forgetting the discards"
    ),
}


@sentence.register
def _best_move(finding: BestMove) -> str:
    best, *others = finding.choices
    mover, move, chance = capital(finding.colour), move_words(best.move), percent(best.win)
    if finding.verdict == "wins":
        return f"{mover} wins at once, with {move}."
    if finding.verdict == "forced":
        return f"{mover} has no choice: {move}. It then wins {chance} of games."
    if finding.verdict != "close":
        gives = "is all but as good: it gives" if finding.verdict == "barely" else "gives"
        return (
            f"{mover}'s best move is {move}: it then wins {chance} of games. The next best, "
            f"{move_words(others[0].move)}, {gives} away {points(others[0].loss)}."
        )
    settled = f", in a game that is all but {finding.settled}" if finding.settled else ""
    as_good = [move_words(choice.move) for choice in finding.contenders[1:]]
    risk = math.ceil(1000 * (best.loss.high or 0)) / 10
    return (
        f"{mover}'s best move is too close to call{settled}. Try {move}: it wins {chance} of "
        f"games, and gives away at most {risk} points. "
        f"But {listed(as_good, most=3)} may be as good."
    )


@sentence.register
def _habits(finding: HabitsFinding) -> str:
    return " ".join(lines(finding))


@lines.register
def _habit_lines(finding: HabitsFinding) -> list[str]:
    table = capital(with_players([finding.players]))
    sentences = [f"{table}, no habit is shown to pay."]
    if tips := [habit for habit in finding.habits if habit.verdict == "pays"]:
        sentences = [f"{table}, these tips pay. Each figure is the extra wins in 100 games."]
    for habit in tips:
        words = HABITS[habit.habit]
        sentences.append(f"{words.tip}: {figure(habit.worth)}, against {words.instead}.")
    for habit in finding.habits:
        name = capital(HABITS[habit.habit].name)
        if habit.verdict == "harms":
            sentences.append(f"{name} does harm: it costs {figure(scaled(habit.worth, -1))}.")
        elif reason := reason_of(habit.worth):
            sentences.append(f"{name} cannot matter: {reason}.")
        elif not habit.verdict:
            worth = figure(habit.worth, signed=True)
            sentences.append(f"{name} is too close to call among so many habits, at {worth}.")
    return sentences


@headline.register
def _habits_headline(finding: HabitsFinding) -> str:
    paying = [HABITS[habit.habit].name for habit in finding.habits if habit.verdict == "pays"]
    return f"By {listed(paying, most=3)}" if paying else "No habit is shown to pay"


@sentence.register
def _cards(finding: CardsFinding) -> str:
    cards = finding.cards
    sentences = ["No kind of card is shown to be better or worse to hold than an average one."]
    if finding.differ:
        best, worst = (
            f"{figure(card.worth, signed=True)} for {quoted_card(card.card)}"
            for card in (cards[0], cards[-1])
        )
        sentences = [
            f"In wins of 100, a card held for an average one is worth {best} down to {worst}."
        ]
    for verdict, meaning in (
        ("dominant", f"over {DOMINANT:g} times as good as the others that move"),
        ("useless", "hardly better than a pass"),
    ):
        sure = [quoted_card(card.card) for card in cards if card.verdict == verdict]
        unsure = [
            quoted_card(c.card) for c in cards if c.verdict in (f"maybe {verdict}", "undecided")
        ]
        if sure:
            sentences.append(f"{capital(verdict)}, or {meaning}: {listed(sure)}.")
        if unsure:
            sentences.append(
                f"These games cannot tell whether {listed(unsure, 'or')} is {verdict}."
            )
        if not sure and not unsure and any(card.verdict for card in cards):
            sentences.append(f"No card that moves is {verdict}.")
    return " ".join(sentences)
