"""The scorecard: variants across, measures down, and one table for each player count."""

from collections.abc import Sequence

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.scorecard import SEATS, Column
from totem_sim.analysis.compare import Comparison
from totem_sim.measures.measure import Measure
from totem_sim.present.tables.cells import NOTHING, cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import reason_of, sign


def tables(result: Comparison) -> list[Table]:
    return [_scorecard(card, result.measures) for card in result.cards.values()]


def _scorecard(card: Sequence[Column], measures: Sequence[Measure]) -> Table:
    headers = ["", *(column.variant for column in card)]
    rows = [[m.label, *(_marked(column, m.key) for column in card)] for m in measures]
    if any(column.is_judged for column in card):
        for by, noun in SEATS.items():
            verdicts = [column.verdict[by] if column.is_judged else NOTHING for column in card]
            rows.append([f"{noun.capitalize()} is", *verdicts])
    if len(card) == 2:
        headers.append("difference")
        changes = [cell(card[1].differences[m.key], signed=True) for m in measures]
        rows = [[*row, change] for row, change in zip(rows, [*changes, "", ""], strict=False)]
    notes = [
        f"n/a for the {m.title}: {why}."
        if why != column.unfit
        else f"n/a for {column.variant}: {why}."
        for column in card
        for m in measures
        if column.values[m.key].value is None and (why := reason_of(column.values[m.key]))
    ]
    if any(NOTHING in row[1 : 1 + len(card)] for row in rows[: len(measures)]):
        notes.append(f"{NOTHING}: too few games finished to say.")
    if len(card) > 1:
        notes.insert(0, "* clearly differs from the baseline.")
    title = wording.counted(card[0].players, "player")
    return Table(f"Scorecard, {title}", headers, rows, " ".join(dict.fromkeys(notes)))


def _marked(column: Column, key: str) -> str:
    if column.run and column.run.doubt and key != "unfinished":
        return NOTHING
    return f"{'* ' if sign(column.differences[key]) else ''}{cell(column.values[key])}"
