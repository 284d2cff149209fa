"""The tables of a reviewed `Replay`."""

from totem_sim.analysis.common.review import PARTS, Review
from totem_sim.analysis.replay import Replay
from totem_sim.present.tables.cells import cell, tables_of
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import Estimate, half_width, reason_of, scaled


@tables_of.register
def _replay(result: Replay) -> list[Table]:
    if not (review := result.review):
        return []
    losses = [[colour, cell(scaled(loss, 100))] for colour, loss in review.losses.items()]
    note = "All of a colour's moves, each against the best move found, with noise left to cancel."
    given = Table("What the moves gave away", ["Colour", "Points"], losses, note)
    return [_turns(result, review), *_account(review), given]


def _turns(result: Replay, review: Review) -> Table:
    curves = [review.chances(seat) for seat in range(len(review.colours))]
    rows = [["", "the deal", "", "", *(_whole(curve[0]) for curve in curves), "", ""]]
    for number, (told, turn) in enumerate(zip(result.turns, review.turns, strict=True), 1):
        better, luck = review.better(number), turn.luck[turn.mover]
        rows.append(
            [
                f"{number}{' *' if number == review.turning_point else ''}",
                f"{told['colour']}: {review.played[number - 1]}",
                told["drew"] or "",
                str(better or ""),
                *map(_whole, turn.chances),
                "" if reason_of(luck) else f"{100 * (luck.value or 0):+z.0f}",
                cell(scaled(turn.loss, 100)) if better else "",
            ]
        )
    shown = [e for turn in review.turns for e in (*turn.chances, turn.luck[turn.mover])]
    note = "* is the turning point. " if review.turning_point else ""
    note += (
        "Chances are after the turn. Luck is what the draw gave the mover, in points, and loss "
        "what a clear mistake cost. Each chance and luck is within "
        f"{100 * max(map(half_width, shown), default=0):.1f} points, at 95%."
    )
    chances = [f"{colour.capitalize()}, %" for colour in review.colours]
    headers = ["Turn", "Move", "Drew", "Better", *chances, "Luck", "Loss"]
    return Table("Turn by turn", headers, rows, note, labels=4)


def _account(review: Review) -> list[Table]:
    if review.winner is None:
        return []
    rows = [
        [f"{kind.capitalize()}: {meaning}", cell(review.account[part], True, signed=True)]
        for part, (kind, meaning) in PARTS.items()
        if review.account[part].value or half_width(review.account[part])
    ]
    title = f"How {review.colours[review.winner]} got from a fair share to the win"
    note = (
        "A player's usual mistakes are part of its strength, so between players who always play "
        "alike, luck is all that is left."
    )
    return [Table(title, ["", "Points"], rows, note)]


def _whole(chance: Estimate) -> str:
    return f"{100 * (chance.value or 0):.0f}"
