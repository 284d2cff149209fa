"""The tables and the chart of a review."""

from totem_sim.output.exhibits import Curves, Exhibit, Table
from totem_sim.output.names import card_title, move_words
from totem_sim.output.numbers import capital, cell, listed, whole_percent
from totem_sim.questions.replay.review import NOTICEABLE, Review
from totem_sim.questions.replay.turns import PlayedTurn
from totem_sim.stats.estimate import Estimate, half_width, reason_of, scaled
from totem_sim.study.one_game import chance_cell

_MOST_MISTAKES = 5
_PARTS = {
    "deal": "Luck: the seat, the pieces' places and the first hands",
    "draws": "Luck: the cards that everybody drew",
    "lots": "Luck: the lots after a tie",
    "strength": "Skill: being the stronger player, or the weaker",
    "moves": "Skill: moves that were better or worse than usual",
}


def review_exhibits(review: Review) -> list[Exhibit]:
    tables = [_moments(review), _mistakes(review), _account(review)]
    return [*(table for table in tables if table.rows), _curves(review)]


def _moments(review: Review) -> Table:
    moments = {0: "The deal"}
    note = "With every hand known, if these players go on as they usually do."
    if point := review.turning_point:
        moments.setdefault(point.turn.number - 1, f"Turn {point.turn.number - 1}")
        moments[point.turn.number] = f"Turn {point.turn.number}, the turning point"
        if point.cause != "move":
            note = f"{_use_of_draw(review, point.turn)} {note}".strip()
        if point.alike:
            turns = listed(map(str, point.alike), "or", most=5)
            note += f" Turn {turns} may have done as much."
    if review.winner is None:
        moments.setdefault(len(review.turns), f"Turn {len(review.turns)}, the last")
    rows = [
        [moment, *map(chance_cell, review.chances_after(number).values())]
        for number, moment in moments.items()
    ]
    headers = ["After", *map(capital, review.colours)]
    return Table("Chance to win", headers, rows, note, hint="--details has every turn.")


def _use_of_draw(review: Review, drawn: PlayedTurn) -> str:
    """What the player did with the next such card, if anything."""
    for turn in review.played[drawn.number :]:
        if (turn.colour, turn.move.card) == (drawn.colour, drawn.drew):
            deeds = listed(turn.deeds) or turn.move_words
            return f"With such a card, {turn.colour} {deeds} at turn {turn.number}."
    return ""


def _mistakes(review: Review) -> Table:
    worst = list(review.mistakes.values())[:_MOST_MISTAKES]
    rows = [
        [
            f"{mistake.turn.number}{' *' if mistake.needs_good_play else ''}",
            f"{mistake.turn.colour}: {move_words(mistake.turn.move)}",
            move_words(mistake.better.move),
            cell(scaled(mistake.better.loss, 100)),
        ]
        for mistake in worst
    ]
    note = f"From what its player knew. Losses under {100 * NOTICEABLE:g} points are left out."
    if any(mistake.needs_good_play for mistake in worst):
        note += " * If everybody plays well from there on."
    return Table("The worst mistakes", ["Turn", "Played", "Better", "Points lost"], rows, note, 3)


def _account(review: Review) -> Table:
    rows = [
        [words, cell(scaled(share, 100), signed=True)]
        for part, words in _PARTS.items()
        if (share := review.account.get(part)) and (share.value or half_width(share))
    ]
    note = "Usual mistakes are part of a player's strength, so between equals luck is what is left."
    return Table("How the winner got from a fair share to the win", ["", "Points"], rows, note)


def turns_table(review: Review) -> Table:
    rows, arms = [], [0.0]
    for played, turn in zip(review.played, review.turns, strict=True):
        luck = turn.luck[turn.mover]
        move = f"{played.colour}: {move_words(played.move)}"
        arms += map(half_width, [luck, *turn.chances])
        rows.append(
            [
                f"{played.number} ?" if played.number in review.mistakes else str(played.number),
                f"{move}, {played.effect_words}" if played.effect else move,
                card_title(played.drew) if played.drew else "",
                *map(whole_percent, turn.chances),
                "" if reason_of(luck) else f"{100 * (luck.value or 0):z.0f}",
            ]
        )
    note = (
        "? is a mistake. The chances can hide one: they know the rivals' hands, expect the usual "
        "move, and include the draw. Luck is what the draw gave the mover, in points. Each figure "
        f"is ±{100 * max(arms):.1f} or better."
    )
    headers = ["Turn", "Move", "Drew", *(f"{capital(c)}, %" for c in review.colours), "Luck"]
    return Table("Chance to win after each turn", headers, rows, note, labels=3)


def _curves(review: Review) -> Curves:
    lines: dict[str, dict[float, Estimate]] = {
        colour: {number: scaled(chance, 100) for number, chance in enumerate(review.curve(seat))}
        for seat, colour in enumerate(review.colours)
    }
    point = review.turning_point
    marks: dict[float, str] = {point.turn.number: "turning point"} if point else {}
    return Curves("Chance to win after each turn", "Turn", "%", lines, marks)
