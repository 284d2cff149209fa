"""The tables of a reviewed `Replay`."""

from totem_sim.analysis.replay import Replay
from totem_sim.findings.review import PARTS, Mistake, MistakeInGoodPlay, Review
from totem_sim.output.exhibits import Table
from totem_sim.output.names import card_title, move_words
from totem_sim.output.numbers import capital, whole_percent
from totem_sim.present.tables.cells import cell, ends, tables_of
from totem_sim.stats.estimate import Estimate, half_width, reason_of, scaled
from totem_sim.wording import review as words
from totem_sim.wording.replay import effect_done

_MISTAKE_HEADERS = ["Turn", "Move", "Better", "Wins, %", "Loss, points"]
_WEIGHED = "From what its player could see, the move wins so often; Loss is what the better adds."


@tables_of.register
def _replay(result: Replay) -> list[Table]:
    if not (review := result.review) or not review.turns:
        return []
    tables = [_turns(review), _mistakes(review), _muffled(review), _account(review)]
    return [table for table in (*tables, _losses(review)) if table.rows]


def _turns(review: Review) -> Table:
    turning = review.turning_point and review.turning_point.turn.number
    rows = [["", "the deal", "", *map(whole_percent, review.opening.chances), ""]]
    for played, turn in zip(review.played, review.turns, strict=True):
        number, luck = played.number, turn.luck[turn.mover]
        signs = "*" * (number == turning) + "?" * (number in review.mistakes)
        move = f"{played.colour}: {move_words(played.move)}"
        rows.append(
            [
                f"{number} {signs}".strip(),
                f"{move}, {effect_done(played)}" if played.effect else move,
                card_title(played.drew) if played.drew else "",
                *map(whole_percent, turn.chances),
                "" if reason_of(luck) else f"{100 * (luck.value or 0):z.0f}",
            ]
        )
    shown = [e for turn in review.turns for e in (*turn.chances, turn.luck[turn.mover])]
    note = "* is the turning point. " * bool(turning) + "? is a mistake. " * bool(review.mistakes)
    note += (
        "The curve is the chance to win after each turn, with every hand known, if these players "
        "go on as they usually do. Luck is what the draw gave the mover, in points. Each figure is "
        f"within {100 * max(map(half_width, shown)):.1f} points, at 95%."
    )
    chances = [f"{capital(colour)}, %" for colour in review.colours]
    return Table("The curve", ["Turn", "Move", "Drew", *chances, "Luck"], rows, note, labels=3)


def _mistake_row(mistake: Mistake | MistakeInGoodPlay) -> list[str]:
    turn, better = mistake.turn, mistake.better
    moves = [f"{turn.colour}: {move_words(turn.move)}", move_words(better.move)]
    figures = [whole_percent(better.played_wins), cell(scaled(better.loss, 100))]
    return [str(turn.number), *moves, *figures]


def _mistakes(review: Review) -> Table:
    rows, hint = ends(
        [
            [*_mistake_row(mistake), ", ".join(words.MASKS[mask] for mask in mistake.masks)]
            for mistake in review.mistakes.values()
        ]
    )
    note = (
        f"{_WEIGHED} The curve can mask a loss: it knows the rivals' hands, it expects each "
        "player's usual play, and it includes the draw."
    )
    headers = [*_MISTAKE_HEADERS, "Masked by"]
    return Table("Clear mistakes, worst first", headers, rows, note, labels=3, hint=hint)


def _muffled(review: Review) -> Table:
    rows, hint = ends(list(map(_mistake_row, review.muffled_mistakes.values())))
    title = "Mistakes that show in full only if everybody plays well from there on"
    note = "The curve is for the players at this table, so it shows little or none of these."
    return Table(title, _MISTAKE_HEADERS, rows, note, labels=3, hint=hint)


def _account(review: Review) -> Table:
    rows = [
        [f"{capital(PARTS[part])}: {meaning}", cell(review.account[part], True, signed=True)]
        for part, meaning in words.PARTS.items()
        if review.account and (review.account[part].value or half_width(review.account[part]))
    ]
    note = (
        "A player's usual mistakes are part of its strength, so between players who always play "
        "alike, luck is all that is left."
    )
    return Table("How the winner got from a fair share to the win", ["", "Points"], rows, note)


def _total(loss: Estimate) -> str:
    return cell(scaled(loss, 100)) if half_width(loss) else "none found"


def _losses(review: Review) -> Table:
    totals = {"Points": review.losses()}
    if (in_good_play := review.losses(in_good_play=True)) != review.losses():
        totals = {"Between these players": review.losses(), "In good play": in_good_play}
    rows = [
        [colour, *(_total(losses[colour]) for losses in totals.values())]
        for colour in review.colours
    ]
    note = (
        "Each of a colour's moves against the best one found, added up in points. A chance that "
        "is missed on several turns counts each time, so a sum may pass 100."
    )
    return Table("What the moves gave away", ["Colour", *totals], rows, note)
