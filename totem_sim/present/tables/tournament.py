"""The tables of a `Tournament`."""

from totem_sim.analysis.common.wording import counted
from totem_sim.analysis.tournament import Tournament
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import Estimate


def tables(result: Tournament) -> list[Table]:
    order, labels = [place for place, _, _ in result.ladder], result.setup.labels
    matrix = [
        [labels[a], *(cell(result.rate(a, b), True) if a != b else "" for b in order)]
        for a in order
    ]
    ladder = [[labels[n], _rating(rating)] for n, rating, _ in result.ladder]
    unfinished, _ = result.left_out()
    played = f"{counted(result.games, 'game')} for each pair; {unfinished:,} unfinished in all."
    scale = "Bradley-Terry ratings, centred on 0: a lead of 400 means odds of ten to one."
    return [
        Table(
            "How often the row beats the column", ["", *(labels[n] for n in order)], matrix, played
        ),
        Table("Ratings", ["Player", "Rating"], ladder, scale),
    ]


def _rating(rating: Estimate) -> str:
    if (rating.low is None) == (rating.high is None):
        return cell(rating, signed=True)
    return f"at most {rating.high:+.0f}" if rating.low is None else f"at least {rating.low:+.0f}"
